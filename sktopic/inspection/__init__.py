"""Read a fitted topic model."""

from sktopic.inspection._top_words import top_words

__all__ = ["top_words"]
