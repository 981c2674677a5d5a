"""What each person cares about, and who is like whom (thesis, chapter 6 and section 8.3)."""
