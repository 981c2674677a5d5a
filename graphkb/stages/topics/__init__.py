"""What each post is about (thesis, chapter 5)."""
