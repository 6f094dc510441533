"""Arrays in, a result with its certificate out."""
