"""The live view: Python solves, and one body of JavaScript draws."""
