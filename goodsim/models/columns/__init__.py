"""From a table's raw columns to rows in the unit ball."""
