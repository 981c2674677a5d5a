"""Who replies to, reposts and mentions whom, among the people of one knowledge base."""
