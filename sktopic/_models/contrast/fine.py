"""Find fine themes: the communities of neighbouring texts, behind a trained lens."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from sktopic._data.corpus import Corpus
from sktopic._models.contrast.clusters import (
    Floats,
    Labels,
    centres_of,
    indicators,
    kmeans,
    nearest,
)
from sktopic._models.contrast.communities import find_communities
from sktopic._models.contrast.lens import Lens, main_axes, train_layers
from sktopic._models.contrast.level import Level, TopicSettings
from sktopic._models.contrast.placing import Placer
from sktopic._models.contrast.space import topic_logits
from sktopic._models.contrast.spelling import SpellingBasis

#: A theme of one text in a thousand has enough of them in a sample of this size.
MAX_SAMPLE = 24_000
MOST_TOPICS = 300
#: A text's partners in training are among so many of its neighbours.
_PARTNERS = 10
# The graph links a text to so many others, and to more in a corpus that is not small.
# With a fixed number, the themes would get ever finer as the corpus grows.
_LINKS, _SMALL, _TEXTS_PER_LINK = 20, 4500, 100
#: A small community of a lower cosine than this to the rest of its theme is no part of it.
_UNRELATED = 0.2
#: A theme leads at least so many documents.
_FEWEST = 5
#: Communities whose centres have a higher cosine than this are parts of one theme.
_SAME_THEME = 0.8
# So are those whose known words have a higher one: they differ by turns of phrase, or
# by chance. That limit falls as texts grow, since one word rules the centre of short ones.
_N_WORDS, _SAME_WORDS = (2, 5), (1.0, 0.68)
#: A text of this many copies can be a theme by itself, if that is this share of all.
_COPIES, _COPIED_SHARE = 10, 0.005


def train_lens(placer: Placer, sample: Corpus, settings: TopicSettings) -> Lens:
    """Learn from the different texts of a weighted sample."""
    sample, spellings = sample.distinct(), None
    lens = Lens(2 * placer.space.sizes[0], None, [])
    if "spelling" in sample.side:
        spellings = sample.side["spelling"]
        lens = replace(lens, basis=SpellingBasis.learn(spellings, settings.seed))
    if settings.strategy is None or len(sample) < 2 * _PARTNERS:
        return lens
    features = lens.features(replace(placer, lens=None).places(sample), spellings)
    axes = main_axes(features)
    inputs = normalize(features @ axes)
    neighbours = _neighbours(inputs, _PARTNERS)
    first, second = train_layers(
        inputs,
        neighbours,
        find_communities(_graph(neighbours), settings.seed),
        settings.strategy,
        settings.betas,
        settings.seed,
        placer.space.mean.device,
    )
    return replace(lens, layers=[axes @ first, second])


@dataclass(frozen=True, eq=False)
class Fine(Level):
    """The themes that the contrast of neighbours shows."""

    def to_cluster(self, n_topics: int) -> Corpus:
        """Leave out copies, which crowd out other neighbours."""
        return self.sample.distinct()

    def group(self, documents: Corpus, n_topics: int | None, fewest: int) -> Labels:
        """Return each document's theme. With None, find their number."""
        features, sharpened = self._views(documents)
        if n_topics is None:
            themes = _themes(documents, features, sharpened, self.settings.seed)
            themes = _without_crumbs(sharpened, themes, documents.side["copies"])
            if themes.max() + 1 >= fewest:
                return themes
        return kmeans(sharpened, n_topics or fewest, 3, self.settings.seed)

    def whole_themes(
        self, documents: Corpus, is_claimed: NDArray[np.bool_]
    ) -> NDArray[np.bool_]:
        """Give seeds all of a theme that they mostly claim, and leave it no rival."""
        themes = self.group(documents, None, 1)
        return (np.bincount(themes, is_claimed) >= np.bincount(themes) / 2)[themes]

    def stability(self, documents: Corpus, topics: Labels, n_topics: int) -> Floats:
        """Return each topic's best F1 with the themes that are found without layers."""
        features, _ = self._views(documents)
        inputs = normalize(features @ main_axes(features))
        others = _themes(documents, features, inputs, self.settings.seed + 1)
        shared = (
            indicators(topics, n_topics) @ indicators(others, others.max() + 1).T
        ).toarray()
        sizes = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0)
        return (2 * shared / sizes).max(axis=1).astype(np.float64)

    def _views(self, documents: Corpus) -> tuple[Floats, Floats]:
        """Return the input of the lens's layers, and their output."""
        lens, places = (
            self.placer.lens,
            replace(self.placer, lens=None).places(documents),
        )
        assert lens is not None
        features = lens.features(places, documents.side.get("spelling"))
        return features, lens.sharpen(features)


def _themes(documents: Corpus, features: Floats, points: Floats, seed: int) -> Labels:
    """Return the communities of the ``points``, merged where ``features`` are alike."""
    if len(points) < 2:
        return np.zeros(len(points), np.intp)
    n_links = _LINKS + max(len(points) - _SMALL, 0) // _TEXTS_PER_LINK
    neighbours = _neighbours(points, n_links)
    labels = find_communities(_graph(neighbours), seed)
    if n_links > _LINKS:
        narrow = find_communities(_graph(neighbours[:, :_LINKS]), seed)
        labels = _set_apart(features, labels, narrow)
    copies = documents.side["copies"]
    is_mass = copies >= max(_COPIES, _COPIED_SHARE * copies.sum())
    labels[is_mass] = labels.max() + 1 + np.arange(is_mass.sum())
    limit = np.interp(
        np.median(np.diff(documents.matrix.indptr)), _N_WORDS, _SAME_WORDS
    )
    views = [(features, _SAME_THEME), (normalize(documents.matrix), float(limit))]
    return _merge_alike(views, np.unique(labels, return_inverse=True)[1])


def _without_crumbs(points: Floats, labels: Labels, copies: Labels) -> Labels:
    """Give the texts of a theme that would lead too few to the nearest other."""
    sizes = np.bincount(labels, copies)
    logits = topic_logits(points, centres_of(points, labels), np.log(sizes))
    n_led = np.bincount(logits.argmax(axis=1), copies, len(sizes))
    is_kept = n_led >= min(_FEWEST, n_led.max())
    others = np.where(is_kept, logits, -np.inf).argmax(axis=1)
    return np.unique(np.where(is_kept[labels], labels, others), return_inverse=True)[1]


def _set_apart(features: Floats, wide: Labels, narrow: Labels) -> Labels:
    """Free the rare themes, which a wide graph links to whatever is least far."""
    parts, wholes = (indicators(each, each.max() + 1) for each in (narrow, wide))
    homes, sums = (parts @ wholes.T).argmax(axis=1), parts @ features
    rests = (wholes @ features)[homes] - sums
    is_apart = (normalize(sums) * normalize(rests)).sum(axis=1) < _UNRELATED
    return np.where(is_apart[narrow], wide.max() + 1 + narrow, wide)


def _neighbours(points: Floats, n: int) -> Labels:
    """Return each point's nearest others, or fewer in a small corpus."""
    return nearest(points, 1 + max(min(n, len(points) // 10), 1), points)[:, 1:]


def _graph(neighbours: Labels) -> sparse.csr_array:
    n, k = neighbours.shape
    entries = np.ones(n * k), neighbours.ravel(), k * np.arange(n + 1)
    links = sparse.csr_array(entries, shape=(n, n))
    return links + links.T


def _merge_alike(views: list[tuple[Any, float]], labels: Labels) -> Labels:
    """Join the most alike communities, until the texts tell all of them apart.

    Each view has rows of length 1 or 0, and the cosine from which two are one theme.
    """
    members, targets = indicators(labels, labels.max() + 1), np.arange(labels.max() + 1)
    sizes = np.array([members @ row_norms(rows, squared=True) for rows, _ in views])
    sizes, sums = sizes.round().astype(np.float64), [members @ r for r, _ in views]
    products = [safe_sparse_dot(own, own.T, dense_output=True) for own in sums]
    pairs, limits = np.array(products, np.float64), [limit for _, limit in views]
    while len(left := np.unique(targets)) > 1:
        likeness = np.max(
            [
                _cosines(own[np.ix_(left, left)], n[left]) / limit
                for own, n, limit in zip(pairs, sizes, limits, strict=True)
            ],
            axis=0,
        )
        np.fill_diagonal(likeness, -np.inf)
        if likeness.max() < 1 and len(left) <= MOST_TOPICS:
            break
        kept, lost = left[list(divmod(int(likeness.argmax()), len(left)))]
        for table in (pairs, pairs.swapaxes(1, 2), sizes):
            table[:, kept] += table[:, lost]
        targets[targets == lost] = kept
    return np.unique(targets[labels], return_inverse=True)[1]


def _cosines(pairs: Floats, sizes: Floats) -> Floats:
    """Return the cosines between communities' centres, from sums over pairs of texts."""
    # Pairs of a text with itself would make a small community seem tighter, and so less
    # like any other.
    n_pairs = np.outer(sizes, sizes) - np.diag(sizes)
    means = (pairs - np.diag(sizes)) / np.maximum(n_pairs, 1)
    lengths = np.sqrt(np.where(sizes > 1, np.maximum(means.diagonal(), 1e-6), 1))
    return means / np.outer(lengths, lengths)
