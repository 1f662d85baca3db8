"""The matching models' torch modules."""
