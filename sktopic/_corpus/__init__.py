"""From text or a matrix to what models train on. Imports no torch."""
