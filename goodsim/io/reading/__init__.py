"""Reading a user's file: bytes, text, cells, header, typed columns and label, in that order."""
