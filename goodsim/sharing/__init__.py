"""What leaves the app or returns to it: links, sources, pins, stored records and exports."""
