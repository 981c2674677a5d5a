"""What people watched, listened to, searched for, browsed and liked: each thing's topics and links."""
