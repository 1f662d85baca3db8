"""Plumbing that knows nothing of topics."""
