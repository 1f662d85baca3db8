"""Corpora: on disk, to download, or made up with known topics."""

from sktopic.datasets._fetchers import (
    fetch_20ng,
    fetch_20ng_raw,
    fetch_google_news,
    fetch_m10,
    fetch_r8,
    fetch_r52,
    fetch_speeches,
    fetch_webkb,
    fetch_wiki40b,
    load_lee,
)
from sktopic.datasets._loaders import load_octis_corpus
from sktopic.datasets._synthetic import make_topic_corpus, make_two_level_corpus

__all__ = [
    "fetch_20ng",
    "fetch_20ng_raw",
    "fetch_google_news",
    "fetch_m10",
    "fetch_r8",
    "fetch_r52",
    "fetch_speeches",
    "fetch_webkb",
    "fetch_wiki40b",
    "load_lee",
    "load_octis_corpus",
    "make_topic_corpus",
    "make_two_level_corpus",
]
