"""One reader for each kind of input. A model composes those that it needs."""
