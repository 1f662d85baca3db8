"""Models whose generator learns against a critic."""
