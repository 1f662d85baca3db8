"""Find terms of several words, such as "apple pie", among single tokens."""

import warnings
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import regex
from numpy.typing import NDArray

from sktopic._text.tokens import Tokens

_JOINT = regex.compile(r"[\s_]+")
_PUNCTUATION = regex.compile(r"^\p{P}++|(?<!\p{P})\p{P}++$")


def bare(piece: str) -> str:
    """Return a piece of text in lower case, without the punctuation around it."""
    return _PUNCTUATION.sub("", piece).lower()


def with_terms(
    tokens: Tokens, vocabulary: Mapping[str, int]
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Return each token's number in ``vocabulary`` or -1, and the documents' offsets.

    A term of several words is put before each place where they stand in a row. They
    stay, since a topic can hold "apple" beside "apple pie". A term that is a token
    already is left alone.
    """
    ids = tokens.lookup(vocabulary)
    terms = {term: _parts(term) for term in vocabulary if len(_parts(term)) > 1}
    joined = terms.keys() & tokens.words
    terms = {term: parts for term, parts in terms.items() if term not in joined}
    if not terms:
        return ids, tokens.offsets
    spellings = defaultdict(list)
    for number, word in enumerate(tokens.words):
        spellings[_parts(word.replace("-", " "))].append(number)
    documents, places, numbers, absent = tokens.document_of_each(), [], [], []
    for term, parts in terms.items():
        starts = np.flatnonzero(np.isin(tokens.ids, spellings[parts[:1]]))
        for shift, part in enumerate(parts[1:], 1):
            starts = starts[starts + shift < len(ids)]
            follows = np.isin(tokens.ids[starts + shift], spellings[part,])
            starts = starts[follows & (documents[starts + shift] == documents[starts])]
        own = [*starts, *np.flatnonzero(np.isin(tokens.ids, spellings[parts]))]
        # In a reference of joined phrases, a missing one is like any missing word.
        absent += [] if own or (joined and " " not in term) else [term]
        places += own
        numbers += [vocabulary[term]] * len(own)
    if absent:
        warnings.warn(
            f"The reference never has the words of {absent[0]!r} in a row, so its "
            "pairs score the minimum. If a vectorizer dropped words between them, "
            "use npmi_scorer, which reads the reference as the model does.",
            stacklevel=5,
        )
    offsets = tokens.offsets + np.searchsorted(np.sort(places), tokens.offsets)
    return np.insert(ids, places, numbers), offsets


def _parts(term: str) -> tuple[str, ...]:
    return tuple(filter(None, map(bare, _JOINT.split(term))))
