"""Models and checkpoints as files that hold no code."""
