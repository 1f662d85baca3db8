"""Vector algebra across words, topics, documents and tags."""

from collections import Counter
from collections.abc import Hashable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted

from sktopic._utils.constraints import Interval, StrOptions, validate_params
from sktopic._utils.extras import import_gensim

_KINDS = ("word", "topic", "document", "tag")


class VectorSpaceMixin:
    """For a model with ``<kind>_vectors_`` of words, topics and more, in one space."""

    tags_: list[Any]
    word_vectors_: NDArray[np.float32]

    @validate_params(
        {
            "kind": [StrOptions(set(_KINDS))],
            "n": [Interval(Integral, 1, None, closed="left")],
        },
        prefer_skip_nested_validation=True,
    )
    def most_similar(
        self,
        positive: Any = None,
        negative: Any = None,
        *,
        kind: str = "word",
        n: int = 10,
    ) -> list[tuple[Any, float]]:
        """Find what lies nearest to a sum of words, topics, documents and tags.

        A term is a word, a vector, or a pair such as ``("topic", 3)``,
        ``("document", 17)`` or ``("tag", "sport")``. Each is scaled to length 1.
        Only ``TopicVec`` keeps documents and tags; otherwise pass a row of ``embed``.

        Parameters
        ----------
        positive : term or list of terms, default=None
            What to add.
        negative : term or list of terms, default=None
            What to subtract.
        kind : {"word", "topic", "document", "tag"}, default="word"
            What to look for.
        n : int, default=10
            How many to return, at most.

        Returns
        -------
        neighbours : list of tuples
            Each one's word, number or tag, and its cosine, nearest first. The terms
            themselves are left out, and so are documents without known words.
        """
        check_is_fitted(self)
        keys, table = self._keys(kind), self._table(kind)
        if not len(keys):
            raise ValueError("This model has no tags. Pass tags= to fit.")
        query, is_candidate = (
            np.zeros(table.shape[1]),
            np.count_nonzero(table, axis=1) > 0,
        )
        for sign, terms in ((1, positive), (-1, negative)):
            for term in _as_terms(terms):
                vector, term_kind, row = self._look_up(term)
                query += sign * normalize([vector])[0]
                if term_kind == kind:
                    is_candidate[row] = False
        if np.allclose(query, 0):
            raise ValueError(
                "The terms are missing, cancel out, or are documents without known "
                "words. Pass a word or another term as positive."
            )
        cosines = normalize(table) @ normalize([query])[0]
        order = np.argsort(-cosines, kind="stable")
        return [(keys[i], float(cosines[i])) for i in order[is_candidate[order]][:n]]

    def to_keyed_vectors(self) -> Any:
        """Copy all vectors into gensim's container.

        Returns
        -------
        vectors : gensim.models.KeyedVectors
            Words are their own keys, and the others have keys like "topic:3",
            "document:17" and "tag:sport". Documents without known words are left out.
            After a fit on a bare matrix, words have keys like "word:5".
        """
        check_is_fitted(self)
        gensim = import_gensim("to_keyed_vectors", "use most_similar")
        names, tables = [], []
        for kind in (k for k in _KINDS if hasattr(self, f"{k}_vectors_")):
            keys, table = self._keys(kind), self._table(kind)
            rows = np.flatnonzero(table.any(axis=1) | (kind != "document")).tolist()
            is_plain = kind == "word" and not isinstance(keys, range)
            names += [keys[i] if is_plain else f"{kind}:{keys[i]}" for i in rows]
            tables.append(table[rows])
        [(commonest, count)] = Counter(names).most_common(1)
        if count > 1:
            raise ValueError(
                f"Two vectors would have the key {str(commonest)!r}. "
                "Rename that word or tag, and fit again."
            )
        vectors = gensim.KeyedVectors(self.word_vectors_.shape[1])
        vectors.add_vectors(names, np.vstack(tables))
        return vectors

    def _table(self, kind: str) -> NDArray[np.float32]:
        if not hasattr(self, f"{kind}_vectors_"):
            raise ValueError(
                f"{type(self).__name__} keeps no vector for each {kind}. Compute the "
                "documents' vectors with embed(X), and pass or search those."
            )
        return getattr(self, f"{kind}_vectors_")

    def _keys(self: Any, kind: str) -> Sequence[Hashable]:
        if kind == "word" and (words := self._schema_.words()) is not None:
            return list(map(str, words))
        rows = range(len(self._table(kind)))
        return self.tags_ if kind == "tag" else rows

    def _look_up(self, term: Any) -> tuple[NDArray[Any], str | None, int]:
        """Return a term's vector and, if it is one of the model's, its kind and row."""
        size = self.word_vectors_.shape[1]
        if isinstance(term, np.ndarray) and term.shape == (size,):
            return term, None, 0
        if not (isinstance(term, str) or _is_pair(term)):
            raise ValueError(
                f"Cannot look up {term!r}. Pass a word, a pair such as ('topic', 3), "
                f"or an array of {size} values."
            )
        kind, key = ("word", term) if isinstance(term, str) else term
        keys = self._keys(kind)
        if key not in keys:
            known = (
                f"from 0 to {len(keys) - 1}"
                if isinstance(keys, range)
                else (
                    f"of its {len(keys)}, spelled as in "
                    + ("tags_" if kind == "tag" else "top_words")
                )
            )
            raise ValueError(f"The model has no {kind} {key!r}. Pass one {known}.")
        row = keys.index(key)
        return self._table(kind)[row], kind, row


def _is_pair(term: Any) -> bool:
    is_two = isinstance(term, tuple) and len(term) == 2
    return is_two and isinstance(term[0], str) and term[0] in _KINDS


def _as_terms(terms: Any) -> list[Any]:
    if terms is None:
        return []
    if isinstance(terms, np.ndarray) and terms.dtype.kind in "iuf":
        return list(np.atleast_2d(terms))
    is_one = isinstance(terms, str) or _is_pair(terms) or not np.iterable(terms)
    return [terms] if is_one else list(terms)
