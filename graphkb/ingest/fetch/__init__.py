"""`fetch`: public data from the network. Nothing about a person is ever sent."""
