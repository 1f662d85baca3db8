"""Name the topics with a language model."""
