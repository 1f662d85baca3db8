"""From raw text to tokens and counts. Imports no torch."""
