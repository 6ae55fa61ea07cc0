"""Splits, the one fold runner, and the statistics of what it holds out."""
