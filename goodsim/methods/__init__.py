"""A `Description` of each method, so that no other folder has code for a particular one."""
