"""What every later stage needs of a post: its cleaned text, its language, its words and its embedding."""
