"""Settings and a dataset in, results as plain data out."""
