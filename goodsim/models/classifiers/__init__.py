"""The classifiers that work from a similarity."""
