"""What people look at in a web browser."""
