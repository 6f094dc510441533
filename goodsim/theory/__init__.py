"""The paper's guarantees, each set against a measurement on the current data."""
