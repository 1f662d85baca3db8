"""Tell the words that a vectorizer does not know from those that it ignores."""

from collections.abc import Container
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sktopic._text.tokens import Tokens
from sktopic._text.vectorizer import TopicVectorizer


def is_ignored(vectorizer: Any, word: str) -> bool:
    """Tell whether one of the vectorizer's tokens is a stop word or too common."""
    # scikit-learn's analyzers drop stop words themselves, and forget the common ones.
    return isinstance(vectorizer, TopicVectorizer) and (
        vectorizer._is_stop_word(word) or word in vectorizer.common_words_
    )


def count_unknown(
    vectorizer: Any, tokens: Tokens, known: Container[str]
) -> NDArray[np.float64]:
    """Return how many of each document's tokens are neither known nor ignored."""
    is_unknown = np.array(
        [w not in known and not is_ignored(vectorizer, w) for w in tokens.words], bool
    )
    return np.diff(tokens.keep(is_unknown[tokens.ids]).offsets).astype(float)
