"""Where each person stays, and which places matter to them (thesis, chapter 7)."""
