"""What a model makes of some documents, computed once. All else here reads that."""
