"""Starts, word rankings and shares, as plain arrays."""
