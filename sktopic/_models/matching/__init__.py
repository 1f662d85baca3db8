"""Models that match contexts of words with documents."""
