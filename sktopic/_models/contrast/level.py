"""What finding broad themes and finding fine ones have in common."""

from abc import ABCMeta, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from sktopic._data.corpus import Corpus
from sktopic._models.contrast.clusters import Floats, Labels, indicators
from sktopic._models.contrast.placing import Placer
from sktopic._models.contrast.topics import Centres
from sktopic._negative_sampling.halves import HalfNegatives

#: A number of topics above this may ask for fine themes.
MOST_BROAD = 30
_MOST_COPIES = 20


class TopicSettings(NamedTuple):
    """How to find topics."""

    n_components: int | str
    strategy: HalfNegatives | None
    betas: tuple[float, float]
    seed: int
    #: The denied words and their plain forms, as two rows of columns of spellings.
    opposites: NDArray[np.intp] | None = None

    @property
    def n_topics(self) -> int | None:
        """None finds their number."""
        return None if isinstance(self.n_components, str) else int(self.n_components)

    @property
    def fewest(self) -> int:
        """So many topics leave one for the negative sample."""
        return self.strategy.n_masked_topics + 1 if self.strategy else 2


def asks_for_fine(n_components: int | str) -> bool:
    """Tell whether a value of that parameter means fine themes."""
    if isinstance(n_components, str):
        return n_components != "broad"
    return bool(n_components > MOST_BROAD)


@dataclass(frozen=True, eq=False)
class Level(metaclass=ABCMeta):
    """Find the themes of one grain in a sample of weighted documents."""

    placer: Placer
    sample: Corpus
    settings: TopicSettings

    @abstractmethod
    def to_cluster(self, n_topics: int) -> Corpus:
        """Return the different documents to group."""

    @abstractmethod
    def group(self, documents: Corpus, n_topics: int | None, fewest: int) -> Labels:
        """Return each document's cluster. With None, find their number."""

    def places(self, documents: Corpus) -> Floats:
        """Return the documents' vectors."""
        return self.placer.places(documents)

    def whole_themes(
        self, documents: Corpus, is_claimed: NDArray[np.bool_]
    ) -> NDArray[np.bool_]:
        """Return the documents that go to seeded topics, given those near seeds."""
        return is_claimed

    def train(self, centres: Centres, share: float) -> Centres:
        """Improve the free topics, at this share of the full rate."""
        return centres

    @property
    def n_seeded(self) -> int:
        """How many of the first topics keep to their seeds."""
        return len(self.placer.codebook.names) if self.placer.codebook else 0

    def cluster(
        self, documents: Corpus, n_topics: int | None, fewest: int = 1
    ) -> tuple[Floats, Floats]:
        """Return the centres and sizes of clusters of documents, the largest first."""
        labels = np.zeros(0, np.intp)
        if len(documents):
            labels = self.group(documents, n_topics, fewest)
        # A cluster is empty only if there are fewer different documents than clusters.
        members = indicators(labels, n_topics or max(labels.max(initial=0) + 1, fewest))
        places = self.places(documents if len(documents) else self.sample[:1])
        sums, sizes = members @ places[: len(labels)], members @ weights_of(documents)
        order = np.argsort(-sizes, kind="stable")
        return normalize(sums[order]), sizes[order] + 0.1


def weights_of(documents: Corpus) -> Floats:
    """Count copies, but not so many that one text would draw in the themes near it."""
    copies = documents.side.get("copies", np.ones(len(documents)))
    return np.minimum(copies, _MOST_COPIES)


def log_shares(sizes: Floats) -> Floats:
    """Return the logarithms of the topics' shares of the documents."""
    return np.log(sizes / sizes.sum()).astype(np.float32)
