"""What people watch, listen to, search for, browse and like."""
