"""Tell the texts that say a word from those that deny it: praise from complaint."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.preprocessing import normalize

from sktopic._data.corpus import Corpus
from sktopic._data.schema import Schema
from sktopic._models.contrast.clusters import Floats, Labels, indicators
from sktopic._models.contrast.level import weights_of
from sktopic._models.contrast.spelling import whole_word_columns

#: A word is disputed in a theme if so many texts take each side, and this share.
_DISPUTANTS, _MINORITY = 2, 0.05
#: A side is a theme if it has so many texts, and this share of the whole.
_FEWEST, _LEAST_SHARE = 5, 0.08
#: This share of the whole must take a side, or the dispute is not what it is about.
_DECIDED = 0.7
#: Two themes are opposed if this share of each takes its own side against the other,
_OPPOSED = 0.3
#: and about one thing if their words, denied or not, have this cosine.
_SAME_THING = 0.4


def find_opposites(schema: Schema) -> NDArray[np.intp] | None:
    """Return the spellings' columns of the known denied words, and of plain ones."""
    if not schema.is_spelled or not (negation := schema.vectorizer._analyzer_.negation):
        return None
    denied = [word for word in schema.words() if negation.plain(word)]
    if not denied:
        return None
    plain = list(map(negation.plain, denied))
    return np.array([whole_word_columns(denied), whole_word_columns(plain)])


class Stances:
    """Which of the ``opposites`` some different texts deny, and which they say."""

    def __init__(self, documents: Corpus, opposites: NDArray[np.intp]) -> None:
        spellings, self._weights = documents.side["spelling"], weights_of(documents)
        # A word that is denied in two ways, with "no" and "not", is one word.
        plain, numbers = np.unique(opposites[1], return_inverse=True)
        denied = spellings[:, opposites[0]] @ indicators(numbers, len(plain)).T
        self._denied, self._said = denied.sign(), spellings[:, plain].sign()
        self._documents = documents

    def sides(self, rows: Labels) -> Floats:
        """Return 1 for a theme's texts that say its disputed words, and -1 if denied.

        The others get 0, and so do all unless the dispute divides the theme.
        """
        said, denied, weights = (
            self._said[rows],
            self._denied[rows],
            self._weights[rows],
        )
        counts = np.array([weights @ said, weights @ denied])
        least = np.maximum(_DISPUTANTS, _MINORITY * counts.sum(axis=0))
        sides = np.sign((said - denied) @ (counts.min(axis=0) >= least))
        sizes, total = (
            np.array([weights @ (sides > 0), weights @ (sides < 0)]),
            weights.sum(),
        )
        is_divided = sizes.min() >= max(_FEWEST, _LEAST_SHARE * total)
        return sides * (is_divided and sizes.sum() >= _DECIDED * total)

    def divide(self, labels: Labels, places: Floats) -> Labels:
        """Give each side of a divided theme a label. The undecided join the nearer."""
        divided = 2 * labels
        for label in np.unique(labels):
            rows = np.flatnonzero(labels == label)
            if (sides := self.sides(rows)).any():
                centres = normalize(
                    [(sides == side) @ places[rows] for side in (1, -1)]
                )
                nearer = (places[rows] @ centres.T).argmax(axis=1)
                divided[rows] += np.where(sides, sides < 0, nearer)
        return np.unique(divided, return_inverse=True)[1]

    def without_opponents(self, neighbours: Labels) -> Labels:
        """Put a text itself in place of each neighbour that says its opposite."""
        own = np.arange(len(neighbours))[:, None].repeat(neighbours.shape[1], axis=1)
        signs = self._said - self._denied
        agreement = signs[own.ravel()].multiply(signs[neighbours.ravel()]).sum(axis=1)
        return np.where(agreement.reshape(own.shape) < 0, own, neighbours)

    def as_siblings(self, topics: Labels, parents: Labels) -> Labels:
        """Join the parents of themes that say opposite things about one thing."""
        means = normalize(indicators(topics, len(parents)), norm="l1")
        said, denied = ((means @ m).toarray() for m in (self._said, self._denied))
        # For two themes, the words that the first mostly says and the second denies.
        leads = said * (said > 2 * denied), denied * (denied > 2 * said)
        is_opposed = (leads[0] @ (leads[1] > 0).T >= _OPPOSED) & (
            (leads[0] > 0) @ leads[1].T >= _OPPOSED
        )
        if not is_opposed.any():
            return parents
        either = (self._said + self._denied).sign()
        idf = np.log(len(topics) / np.maximum(either.sum(axis=0), 1))
        parts = normalize(self._documents.matrix), normalize(either * idf)
        words = sparse.hstack(parts, format="csr")
        centres = normalize((means @ words).toarray() - words.mean(axis=0))
        first, second = np.nonzero(is_opposed & (centres @ centres.T >= _SAME_THING))
        links = np.ones(len(first)), (parents[first], parents[second])
        graph = sparse.csr_array(links, shape=(parents.max() + 1,) * 2)
        return connected_components(graph, directed=False)[1][parents].astype(np.intp)
