"""Rivals beyond the paper's. Each module here has a `METHOD`, and is found without being listed."""
