"""Sentence embeddings and word vectors."""
