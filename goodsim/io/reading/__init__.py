"""Users' files, as people really save them, to a Dataset."""
