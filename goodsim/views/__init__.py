"""What a page shows, as plain data and captions; and links and drawings."""
