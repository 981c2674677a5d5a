"""Tables, linked data and other files made from the graph."""
