"""Scores, intervals, paired tests and diagnostics."""
