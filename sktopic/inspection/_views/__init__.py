"""Tables, examples and the map of an analysis."""
