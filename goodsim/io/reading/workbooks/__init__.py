"""Spreadsheets: a module for each format gives sheets, and one reader finds their table."""
