"""From what users pass to what models train on. Imports no torch."""
