"""One short description for each method. No other folder asks which method it has."""
