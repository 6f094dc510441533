"""The paper's study: its protocol, its tables, and the folder that lets it resume."""
