"""Models that encode a document into topics, and reconstruct it."""
