"""Find fine themes: the communities of neighbouring texts, behind a trained lens."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from sktopic._data.corpus import Corpus
from sktopic._models.contrast.clusters import (
    Floats,
    Labels,
    indicators,
    kmeans,
    nearest,
)
from sktopic._models.contrast.communities import find_communities
from sktopic._models.contrast.lens import Lens, main_axes, train_layers
from sktopic._models.contrast.level import Level, TopicSettings, weights_of
from sktopic._models.contrast.merging import (
    merge_communities,
    merge_translations,
    without_crumbs,
)
from sktopic._models.contrast.placing import Placer
from sktopic._models.contrast.spelling import SpellingBasis
from sktopic._models.contrast.stance import Stances

#: A theme of one text in a thousand has enough of them in a sample of this size.
MAX_SAMPLE = 24_000
#: A text's partners in training are among so many of its neighbours.
_PARTNERS = 10
#: They are sought once each text is averaged with so many, which evens out its quirks.
_SMOOTHED = 5
#: How many others the graph links a text to, by the number of texts. With a fixed
#: number, a small corpus would have few themes, and a large one ever finer ones.
_N_TEXTS, _N_LINKS = (1000, 3000, 4500, MAX_SAMPLE), (8, 20, 20, 215)
#: With so many links, a rare theme is still a community.
_NARROW = 20
#: It is one if its cosine to the rest of its wider community is below this.
_UNRELATED = 0.33
#: The vocabulary may lack a word that this share of the different texts holds.
_TOO_COMMON = 0.25
#: Seeds that claim this share of a theme get all of it.
_CLAIMED = 0.25
#: A text of this many copies can be a theme by itself, if that is this share of all.
_COPIES, _COPIED_SHARE = 10, 0.005


def train_lens(placer: Placer, sample: Corpus, settings: TopicSettings) -> Lens:
    """Learn from the different texts of a weighted sample."""
    sample = sample.distinct()
    spellings, is_mass = sample.side.get("spelling"), _are_sent_by_many(sample)
    lens = Lens(2 * placer.space.sizes[0], None, [])
    if spellings is not None:
        # Only a text that many have sent counts as several, and so gets a direction.
        weights = np.where(is_mass, weights_of(sample), 1)
        basis = SpellingBasis.learn(spellings, weights, settings.seed)
        lens = replace(lens, basis=basis)
    if settings.strategy is None or len(sample) < 2 * _PARTNERS:
        return lens
    features = lens.features(replace(placer, lens=None).places(sample), spellings)
    axes = main_axes(features)
    inputs = normalize(features @ axes)
    around = _directed(_neighbours(inputs, _SMOOTHED))
    smooth = normalize(inputs + normalize(around, norm="l1") @ inputs)
    neighbours = _neighbours(smooth.astype(inputs.dtype), _PARTNERS)
    # The nearest neighbours of a text that many have sent are its own copies.
    masses = np.flatnonzero(is_mass)
    themes = _with_own_labels(
        find_communities(_graph(neighbours), settings.seed), masses
    )
    neighbours[masses] = masses[:, None]
    if settings.opposites is not None:
        stances = Stances(sample, settings.opposites)
        themes = stances.divide(themes, inputs)
        neighbours = stances.without_opponents(neighbours)
    first, second = train_layers(
        inputs,
        neighbours,
        themes,
        settings.strategy,
        settings.betas,
        settings.seed,
        placer.space.mean.device,
    )
    return replace(lens, layers=[axes @ first, second])


class _Views(NamedTuple):
    """Documents before a lens's layers, and behind them."""

    features: Floats
    #: By the features, the nearest first.
    neighbours: Labels
    places: Floats


@dataclass(frozen=True, eq=False)
class Fine(Level):
    """The themes that the contrast of neighbours shows."""

    def to_cluster(self, n_topics: int) -> Corpus:
        """Leave out copies, which crowd out other neighbours."""
        return self._distinct

    def places(self, documents: Corpus) -> Floats:
        """Return the documents' vectors behind the lens."""
        if documents is self._distinct:
            return self._distinct_views.places
        return super().places(documents)

    def group(self, documents: Corpus, n_topics: int | None, fewest: int) -> Labels:
        """Return each document's theme. With None, find their number."""
        views, seed = self._views(documents), self.settings.seed
        if n_topics is None:
            neighbours = _neighbours(views.places, views.neighbours.shape[1])
            themes = self._themes(documents, views, neighbours, seed)
            themes = without_crumbs(views.places, themes, weights_of(documents))
            if themes.max() + 1 >= fewest:
                return themes
        return kmeans(self._lens.sharpen(views.features), n_topics or fewest, 3, seed)

    def whole_themes(
        self, documents: Corpus, is_claimed: NDArray[np.bool_]
    ) -> NDArray[np.bool_]:
        """Give seeds all of a theme that they partly claim, and leave it no rival."""
        themes = self.group(documents, None, 1)
        shares = np.bincount(themes, is_claimed) / np.bincount(themes)
        return shares[themes] >= _CLAIMED

    def stability(self, documents: Corpus, topics: Labels, n_topics: int) -> Floats:
        """Return each topic's best F1 with the themes that are found without layers."""
        views = self._views(documents)
        others = self._themes(
            documents, views, views.neighbours, self.settings.seed + 1
        )
        shared = (
            indicators(topics, n_topics) @ indicators(others, others.max() + 1).T
        ).toarray()
        sizes = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0)
        return (2 * shared / sizes).max(axis=1).astype(np.float64)

    def _themes(
        self, documents: Corpus, views: _Views, neighbours: Labels, seed: int
    ) -> Labels:
        """Return the themes, with praise and complaint about one thing apart."""
        themes = _communities(documents, views, neighbours, seed)
        if self.placer.space.joins_languages:
            themes = merge_translations(views.features, documents.matrix, themes)
        if self.settings.opposites is None:
            return themes
        return Stances(documents, self.settings.opposites).divide(themes, views.places)

    @property
    def _lens(self) -> Any:
        return self.placer.lens

    @cached_property
    def _distinct(self) -> Corpus:
        return self.sample.distinct()

    @cached_property
    def _distinct_views(self) -> _Views:
        return self._look_at(self._distinct)

    def _views(self, documents: Corpus) -> _Views:
        is_all = documents is self._distinct
        return self._distinct_views if is_all else self._look_at(documents)

    def _look_at(self, documents: Corpus) -> _Views:
        places = replace(self.placer, lens=None).places(documents)
        features = self._lens.features(places, documents.side.get("spelling"))
        n_links = round(np.interp(len(documents), _N_TEXTS, _N_LINKS))
        neighbours = _neighbours(normalize(features @ main_axes(features)), n_links)
        return _Views(features, neighbours, self._lens.join(features))


def _communities(
    documents: Corpus, views: _Views, neighbours: Labels, seed: int
) -> Labels:
    """Return the communities of ``neighbours``, merged where the texts are alike."""
    if len(documents) < 2:
        return np.zeros(len(documents), np.intp)
    labels = find_communities(_graph(neighbours), seed)
    if neighbours.shape[1] > _NARROW:
        narrow = find_communities(_graph(neighbours[:, :_NARROW]), seed)
        labels = _set_apart(views.features, labels, narrow)
    is_mass = _are_sent_by_many(documents)
    labels = _with_own_labels(labels, np.flatnonzero(is_mass))
    # The true neighbours of a text that many have sent are its own copies.
    others = sparse.diags_array(~is_mass, dtype=np.float32)
    graph = others @ _graph(views.neighbours) @ others
    return merge_communities(views.features, _words(documents), graph, labels, seed)


def _words(documents: Corpus) -> sparse.csr_array:
    """Return the known words. A text that has none gets those that most texts hold."""
    if (spellings := documents.side.get("spelling")) is None:
        return documents.matrix
    columns, frequencies = np.unique(spellings.indices, return_counts=True)
    common = spellings[:, columns[frequencies > _TOO_COMMON * len(documents)]]
    own = sparse.diags_array(~documents.has_words, dtype=np.float32) @ common
    return sparse.hstack([documents.matrix, own], format="csr")


def _are_sent_by_many(documents: Corpus) -> NDArray[np.bool_]:
    copies = documents.side["copies"]
    return copies >= max(_COPIES, _COPIED_SHARE * copies.sum())


def _with_own_labels(labels: Labels, rows: Labels) -> Labels:
    labels = labels.copy()
    labels[rows] = labels.max() + 1 + np.arange(len(rows))
    return np.unique(labels, return_inverse=True)[1]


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


def _directed(neighbours: Labels) -> sparse.csr_array:
    n, k = neighbours.shape
    entries = np.ones(n * k), neighbours.ravel(), k * np.arange(n + 1)
    return sparse.csr_array(entries, shape=(n, n))


def _graph(neighbours: Labels) -> sparse.csr_array:
    links = _directed(neighbours)
    return links + links.T
