"""Shares by group, effects, flags and the tree, estimated from an analysis."""
