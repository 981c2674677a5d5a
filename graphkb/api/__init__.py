"""`KnowledgeBase`, with a module for each group of commands."""
