"""Layers, encoders, decoders and priors that models share."""
