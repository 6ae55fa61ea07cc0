"""Figures: declared once, and drawn by the same code on screen and in files."""
