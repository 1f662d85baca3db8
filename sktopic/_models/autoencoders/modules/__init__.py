"""The autoencoders' torch modules."""
