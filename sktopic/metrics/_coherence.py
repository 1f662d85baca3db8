"""Coherence: how often a topic's words occur together in a reference corpus."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sktopic._text.documents import Documents, is_tokenized, require_documents
from sktopic._text.tokens import Tokens
from sktopic._utils.constraints import Interval, StrOptions, validate_params
from sktopic.metrics._cooccurrence import window_probabilities
from sktopic.metrics._terms import bare, with_terms
from sktopic.metrics._topics import Scores, TopicArray, encode_topics, summarize

WINDOW = [StrOptions({"auto", "document"}), Interval(Integral, 2, None, closed="left")]

_EPSILON = 1e-12
_validated = validate_params(
    {"window": WINDOW, "average": ["boolean"]}, prefer_skip_nested_validation=True
)

Floats = NDArray[np.float64]


@_validated
def npmi_score(
    topics: Iterable[Iterable[str]],
    reference: Any,
    *,
    window: int | str = "auto",
    average: bool = True,
) -> Scores:
    """Compute the mean normalised pointwise mutual information of topics' word pairs.

    It runs from -1 (never together) through 0 (independent) to 1 (always together),
    and equals gensim's ``"c_npmi"``. A pair with a word that the reference lacks
    scores -1. So, as in gensim, does a pair that is in every window of the reference.

    Parameters
    ----------
    topics : list of lists of str
        The top words of each topic, usually ten.
    reference : list of lists of str, or list of str
        The documents in which to count. Strings are split at white space, and a
        piece matches a word also in another case or with punctuation around it. A term
        such as "apple pie" or "apple_pie" also matches its words in a row.
    window : int, "auto" or "document", default="auto"
        Width of the sliding window, in tokens. "auto" is 10.
    average : bool, default=True
        Whether to return the mean over topics.

    Returns
    -------
    score : float or ndarray of shape (n_topics,)
        Higher is more coherent.

    Examples
    --------
    >>> from sktopic.metrics import npmi_score
    >>> reference = ["cat dog", "cat dog", "car bus", "cat bus"]
    >>> npmi_score([["cat", "dog"], ["cat", "bus"]], reference, average=False).round(2)
    array([ 0.42, -0.29])
    """
    return summarize(COHERENCES["npmi"].of_words(topics, reference, window), average)


@_validated
def c_v_score(
    topics: Iterable[Iterable[str]],
    reference: Any,
    *,
    window: int | str = "auto",
    average: bool = True,
) -> Scores:
    """Compute the C_V coherence of topics.

    Each word has a vector of its NPMI with the topic's words; C_V is the mean cosine
    between those vectors and their sum, and equals gensim's ``"c_v"``. A word that
    the reference lacks has cosine 0, and no part in the other words' vectors.

    Parameters
    ----------
    topics : list of lists of str
        The top words of each topic, usually ten.
    reference : list of lists of str, or list of str
        The documents in which to count, as for :func:`npmi_score`.
    window : int, "auto" or "document", default="auto"
        Width of the sliding window, in tokens. "auto" is 110.
    average : bool, default=True
        Whether to return the mean over topics.

    Returns
    -------
    score : float or ndarray of shape (n_topics,)
        At most 1. Higher is more coherent.

    Examples
    --------
    >>> from sktopic.metrics import c_v_score
    >>> round(c_v_score([["cat", "dog"]], ["cat dog", "cat dog", "car bus"]), 2)
    1.0
    """
    return summarize(COHERENCES["c_v"].of_words(topics, reference, window), average)


@_validated
def quality_score(
    topics: Iterable[Iterable[str]],
    reference: Any,
    *,
    window: int | str = "auto",
    average: bool = True,
) -> Scores:
    """Compute a mean NPMI in which repeating a topic earns nothing.

    A pair of words that a more coherent topic already holds counts at most 0.

    Parameters
    ----------
    topics : list of lists of str
        The top words of each topic, usually ten.
    reference : list of lists of str, or list of str
        The documents in which to count, as for :func:`npmi_score`.
    window : int, "auto" or "document", default="auto"
        Width of the sliding window, in tokens. "auto" is 10.
    average : bool, default=True
        Whether to return the mean over topics.

    Returns
    -------
    score : float or ndarray of shape (n_topics,)
        At most the NPMI. Higher is better.

    Examples
    --------
    >>> from sktopic.metrics import quality_score
    >>> topics = [["cat", "dog"], ["dog", "cat"]]
    >>> quality_score(topics, ["cat dog", "car bus"], average=False).round(2)
    array([1., 0.])
    """
    return summarize(COHERENCES["quality"].of_words(topics, reference, window), average)


@dataclass(frozen=True)
class Coherence:
    """A way to get each topic's score from the probabilities of its word pairs."""

    reduce: Callable[[TopicArray, Floats], Floats]
    default_window: int

    def of_columns(
        self,
        topics: TopicArray,
        ids: NDArray[np.integer],
        offsets: NDArray[np.integer],
        window: int | str,
    ) -> Floats:
        """Score topics against documents that share their numbering of words."""
        named = {"auto": self.default_window, "document": None}
        width = named[window] if isinstance(window, str) else window
        return self.reduce(topics, window_probabilities(topics, ids, offsets, width))

    def of_words(self, topics: Any, reference: Any, window: int | str) -> Floats:
        """Score word lists against strings or token lists."""
        topics, vocabulary = encode_topics(topics)
        if (topics >= 0).sum(axis=1).min() < 2:
            raise ValueError("Coherence compares words: give each topic two or more.")
        documents = require_documents(reference, "reference")
        tokens = split_plainly(documents, vocabulary)
        ids, offsets = with_terms(tokens, vocabulary)
        return self.of_columns(topics, ids, offsets, window)


def split_plainly(documents: Documents, words: Iterable[str]) -> Tokens:
    """Split strings at white space, and spell pieces as the ``words`` they match."""
    if is_tokenized(documents):
        return Tokens.from_lists(documents)
    tokens = Tokens.from_lists(map(str.split, documents))
    exact = set(words)
    loose = {word.lower(): word for word in sorted(exact)}

    def respell(piece: str) -> str:
        if piece in exact:
            return piece
        return loose.get(bare(piece), piece)

    return Tokens(
        tokens.ids, tokens.offsets, [respell(piece) for piece in tokens.words]
    )


def _pair_npmi(joint: Floats, *, unseen: float) -> Floats:
    single = np.diagonal(joint, axis1=1, axis2=2)
    independent = single[:, :, None] * single[:, None, :]
    seen = independent > 0
    pmi = np.log((joint + _EPSILON) / np.where(seen, independent, 1))
    return np.where(seen, pmi / -np.log(joint + _EPSILON), unseen)


def _mean_over_pairs(topics: TopicArray, npmi: Floats) -> Floats:
    # Padding comes last, so above the diagonal the column tells a real pair.
    pairs = np.triu(np.broadcast_to(topics[:, None, :] >= 0, npmi.shape), k=1)
    return (npmi * pairs).sum(axis=(1, 2)) / np.maximum(pairs.sum(axis=(1, 2)), 1)


def _npmi(topics: TopicArray, joint: Floats) -> Floats:
    return _mean_over_pairs(topics, _pair_npmi(joint, unseen=-1))


def _c_v(topics: TopicArray, joint: Floats) -> Floats:
    # With -1, the vectors of unseen words would agree, and nonsense would score 1.
    vectors = _pair_npmi(joint, unseen=0)
    total = vectors.sum(axis=1, keepdims=True)
    norms = np.linalg.norm(vectors, axis=2) * np.linalg.norm(total, axis=2)
    cosines = (vectors * total).sum(axis=2) / np.where(norms > 0, norms, 1)
    return cosines.sum(axis=1) / (topics >= 0).sum(axis=1)


def _quality(topics: TopicArray, joint: Floats) -> Floats:
    npmi = _pair_npmi(joint, unseen=-1)
    held: set[frozenset[int]] = set()
    for topic in np.argsort(-_mean_over_pairs(topics, npmi), kind="stable"):
        for (i, a), (j, b) in combinations(enumerate(topics[topic].tolist()), 2):
            pair = frozenset((a, b))
            if pair in held:
                npmi[topic, i, j] = min(npmi[topic, i, j], 0)
            held.add(pair)
    return _mean_over_pairs(topics, npmi)


COHERENCES = {
    "npmi": Coherence(_npmi, default_window=10),
    "c_v": Coherence(_c_v, default_window=110),
    "quality": Coherence(_quality, default_window=10),
}
