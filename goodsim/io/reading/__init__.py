"""Reading a user's file: bytes, text, cells, header, typed columns and label, in that order.

What has one reading is read. What has two raises a DataError that gives both, and names the option
that settles it. docs/formats.md states the rules.
"""
