"""Reading tables, scoring a file, and the model file."""
