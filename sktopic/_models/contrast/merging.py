"""Join the communities that the texts cannot tell apart."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from sktopic._models.contrast.clusters import Floats, Labels, centres_of, indicators
from sktopic._models.contrast.space import topic_logits
from sktopic._topics.noise import Verdict, judge

_MOST_TOPICS = 300
#: A theme leads at least so many documents.
_FEWEST = 5
#: Two communities are parts of one theme if their cosine plus twice their leak is above
#: this. The leak is the links between them, as a share of what a random cut would part.
_SAME_THEME = 1.43
#: A small one is more often a fragment: the limit moves by this, times the logarithm of
#: its size against the median, within these bounds.
_BY_SIZE, _LOG_SIZES = 0.3, (-1, 0.3)
#: A lower leak counts as this, so that much alike communities are joined without links.
_LEAST_LEAK = 0.25
# Communities whose known words have a higher cosine differ only by turns of phrase. One
# word rules the centre of short texts, so their limit is higher.
_N_WORDS, _SAME_WORDS = (3, 5), (0.99, 0.68)
#: Families of communities, joined down to these cosines, must hold more than chance.
_RELATED = (0.5, 0.15)
#: A few known words prove little, so a family of short texts must also leak this much.
_TIGHT = 0.3
#: A few stray texts give their pairs of words a lead over chance of up to this.
_LEAD = 1.25
#: Themes of this cosine are one in two languages, if that of their words is below this.
_TRANSLATION, _NO_WORDS = 0.65, 0.02


def merge_communities(
    features: Floats,
    matrix: sparse.csr_array,
    graph: sparse.csr_array,
    labels: Labels,
    seed: int,
) -> Labels:
    """Return the themes of texts with these features, weighted words and neighbours."""
    n_words = np.median(np.diff(matrix.indptr))
    same_words = np.interp(n_words, _N_WORDS, _SAME_WORDS)
    usual_size = np.median(np.bincount(labels))

    def excess(places: Floats, words: Floats, links: Floats) -> Floats:
        sizes = np.sqrt(places[1].diagonal() + 1)
        log_sizes = np.log(np.minimum.outer(sizes, sizes) / usual_size)
        limits = _SAME_THEME + _BY_SIZE * log_sizes.clip(*_LOG_SIZES)
        likeness = _cosines(places) + 2 * np.maximum(_leaks(links), _LEAST_LEAK)
        return np.maximum(likeness - limits, _cosines(words) - same_words)

    tables = [_products(rows, labels) for rows in (features, normalize(matrix))]
    labels = _merge([*tables, _links(graph, labels)], labels, excess)
    least_leak = _TIGHT if n_words < _N_WORDS[0] else 0
    return _merge_chance(matrix, _links(graph, labels), labels, least_leak, seed)


def merge_translations(
    features: Floats, matrix: sparse.csr_array, labels: Labels
) -> Labels:
    """Join the themes that mean the same, but share no words.

    A text's nearest neighbours are in its own language, so no links lead across.
    """
    is_akin = _cosines(_products(normalize(matrix), labels)) >= _NO_WORDS
    # A language shifts all of its themes one way, and those have words in common.
    centring = np.eye(len(is_akin)) - is_akin / (is_akin.sum(axis=1)[:, None] + 1)
    products = centring @ _cosines(_products(features, labels)) @ centring.T
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-6))
    cosines = np.where(is_akin, -1, products / np.outer(lengths, lengths))
    # A theme has at most one partner in each language.
    is_best = np.array([own >= (own * is_akin).max(axis=1) for own in cosines])
    is_pair = is_best & is_best.T & (cosines > _TRANSLATION)
    return connected_components(is_pair, directed=False)[1][labels].astype(np.intp)


def without_crumbs(points: Floats, labels: Labels, weights: Floats) -> Labels:
    """Give the texts of a theme that would lead too few to the nearest other."""
    sizes = np.bincount(labels, weights)
    logits = topic_logits(points, centres_of(points, labels), np.log(sizes))
    n_led = np.bincount(logits.argmax(axis=1), weights, len(sizes))
    is_kept = n_led >= min(_FEWEST, n_led.max())
    others = np.where(is_kept, logits, -np.inf).argmax(axis=1)
    return np.unique(np.where(is_kept[labels], labels, others), return_inverse=True)[1]


def _merge(
    tables: list[Floats], labels: Labels, excess: Callable[..., Floats]
) -> Labels:
    """Join the two communities of the highest ``excess``, while that is positive.

    Each table has sums over pairs of texts, and ends in two axes of communities.
    """
    targets = np.arange(labels.max() + 1)
    while len(left := np.unique(targets)) > 1:
        scores = excess(*(table[..., left[:, None], left] for table in tables))
        np.fill_diagonal(scores, -np.inf)
        if scores.max() < 0 and len(left) <= _MOST_TOPICS:
            break
        kept, lost = left[list(divmod(int(scores.argmax()), len(left)))]
        for table in tables:
            table[..., kept, :] += table[..., lost, :]
            table[..., kept] += table[..., lost]
        targets[targets == lost] = kept
    return np.unique(targets[labels], return_inverse=True)[1]


def _merge_chance(
    matrix: sparse.csr_array,
    links: Floats,
    labels: Labels,
    least_leak: float,
    seed: int,
) -> Labels:
    """Join communities of like words, if shuffling those words would give as much."""
    families, merged = labels, labels.copy()
    for limit in _RELATED:
        words = _products(normalize(matrix), families)
        families = _merge([words], families, lambda own, n=limit: _cosines(own) - n)
        for family in np.unique(families):
            rows = np.flatnonzero(families == family)
            parts = np.unique(labels[rows])
            if (
                np.ptp(merged[rows])
                and _leak(links[np.ix_(parts, parts)]) >= least_leak
                and judge(matrix[rows].sign(), seed, least_lead=_LEAD)
                is not Verdict.SOUND
            ):
                merged[rows] = merged[rows[0]]
    return np.unique(merged, return_inverse=True)[1]


def _products(rows: Any, labels: Labels) -> Floats:
    """Return the sums of cosines between communities, and the numbers of those pairs.

    ``rows`` have length 1, or 0 and then do not count. Nor does a text with itself,
    which would make a small community seem tighter, and so less like any other.
    """
    members = indicators(labels, labels.max() + 1)
    sums, sizes = members @ rows, (members @ row_norms(rows, squared=True)).round()
    products = safe_sparse_dot(sums, sums.T, dense_output=True)
    return np.array([products, np.outer(sizes, sizes)], np.float64) - np.diag(sizes)


def _cosines(products: Floats) -> Floats:
    """Return the cosines between communities, given their :func:`_products`."""
    sums, n_pairs = products
    means = sums / np.maximum(n_pairs, 1)
    squares = np.where(n_pairs.diagonal() > 0, np.maximum(means.diagonal(), 1e-6), 1)
    return means / np.sqrt(np.outer(squares, squares))


def _links(graph: sparse.csr_array, labels: Labels) -> Floats:
    members = indicators(labels, labels.max() + 1)
    return (members @ graph @ members.T).toarray()


def _leaks(links: Floats) -> Floats:
    """Return the :func:`_leak` of each two communities."""
    degrees = links.diagonal()[:, None] + links
    by_chance = degrees * degrees.T / np.maximum(degrees + degrees.T, 1)
    return links / np.maximum(by_chance, 1)


def _leak(links: Floats) -> float:
    """Return the links between communities, as a share of those by chance."""
    degrees, total = links.sum(axis=1), max(links.sum(), 1)
    by_chance = total - degrees @ degrees / total
    return float((links.sum() - links.trace()) / max(by_chance, 1))
