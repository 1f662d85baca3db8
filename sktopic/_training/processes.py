"""The steps in which a fit on several processes differs from a fit in one."""

from typing import Any

from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import Given
from sktopic._data.readers.words import Readers
from sktopic._data.schema import Schema
from sktopic._training.net import TopicNet
from sktopic._training.plan import Seeds


class OneProcess:
    """A fit that has all documents to itself."""

    def place(self, device: str) -> str:
        """Return the device to train on, given the one that the user chose."""
        return device

    def agree(self, seeds: Seeds) -> Seeds:
        """Return the seeds that all processes use."""
        return seeds

    def fit_read(
        self, readers: Readers, given: Given, *, stream: bool
    ) -> tuple[Schema, Corpus]:
        """Return the schema, and the documents that set the fit up and rank words."""
        return readers.fit_read(given, stream=stream)

    def count(self, corpus: Corpus) -> int:
        """Return how many documents there are to train on."""
        return len(corpus)

    def train(self, net: TopicNet, target: Corpus, **fit_params: Any) -> TopicNet:
        """Return the trained net."""
        return net.fit(target, **fit_params)
