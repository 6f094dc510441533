"""Lessons: their files, their scenes, and the numbers that they quote."""
