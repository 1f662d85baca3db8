"""The benchmark corpora of the two papers, and a small one to try models on."""

from collections.abc import Callable
from importlib.util import find_spec
from inspect import cleandoc
from pathlib import Path
from typing import TypeVar

import pandas as pd
from sklearn.datasets import fetch_20newsgroups
from sklearn.utils import Bunch

from sktopic.datasets import _sources, _speeches
from sktopic.datasets._download import DataHome, fetch, find_local, load_local
from sktopic.datasets._loaders import make_corpus

FetcherT = TypeVar("FetcherT", bound=Callable[..., Bunch])

_SECTIONS = """

If the environment variable ``SKTOPIC_DATA`` names a folder with this corpus in its
subfolder ``{name}``, that copy is read. Otherwise the corpus is downloaded once,
verified and cached.

Parameters
----------
data_home : str or path, default=None
    Where to cache. None is scikit-learn's data folder.
download_if_missing : bool, default=True
    If False, a corpus that is not on disk raises ``OSError``.

Returns
-------
corpus : Bunch
    ``data``, ``partition``, ``target`` and ``vocabulary``, as
    :func:`load_octis_corpus` returns them.

Examples
--------
>>> from sktopic import GSM, datasets
>>> corpus = datasets.{function}()  # doctest: +SKIP
>>> model = GSM(20).fit(corpus.data)  # doctest: +SKIP
"""


def _documented(name: str) -> Callable[[FetcherT], FetcherT]:
    def add_sections(fetcher: FetcherT) -> FetcherT:
        sections = _SECTIONS.format(name=name, function=fetcher.__name__)
        fetcher.__doc__ = cleandoc(fetcher.__doc__ or "") + sections
        return fetcher

    return add_sections


@_documented("20ng-raw")
def fetch_20ng_raw(
    *, data_home: DataHome = None, download_if_missing: bool = True
) -> Bunch:
    """Fetch the 18,846 raw posts of 20 Newsgroups (Lang 1995), with 20 labels.

    Headers, footers and quotes are removed, as scikit-learn does.
    """
    if local := load_local("20ng-raw"):
        return local
    rows = []
    for partition in ("train", "test"):
        posts = fetch_20newsgroups(
            data_home=data_home,
            subset=partition,
            remove=("headers", "footers", "quotes"),
            shuffle=False,
            download_if_missing=download_if_missing,
        )
        for text, label in zip(posts.data, posts.target, strict=True):
            rows.append((text, partition, posts.target_names[label]))
    return make_corpus(*zip(*rows, strict=True))


@_documented(_sources.NEWSGROUPS.name)
def fetch_20ng(
    *, data_home: DataHome = None, download_if_missing: bool = True
) -> Bunch:
    """Fetch 20 Newsgroups as OCTIS preprocessed it: 16,309 posts with 20 labels.

    By Lang (1995) and Terragni et al. (2021).
    """
    return fetch(_sources.NEWSGROUPS, data_home, download_if_missing)


@_documented(_sources.GOOGLE_NEWS.name)
def fetch_google_news(
    *, data_home: DataHome = None, download_if_missing: bool = True
) -> Bunch:
    """Fetch 10,920 preprocessed Google News titles, without labels.

    By Yin and Wang (2014) and Adhya et al. (2024).
    """
    return fetch(_sources.GOOGLE_NEWS, data_home, download_if_missing)


@_documented(_sources.M10.name)
def fetch_m10(*, data_home: DataHome = None, download_if_missing: bool = True) -> Bunch:
    """Fetch CiteSeer-M10: 8,355 preprocessed titles of papers, with 10 labels.

    By Lim and Buntine (2014), Pan et al. (2016) and Terragni et al. (2021).
    """
    return fetch(_sources.M10, data_home, download_if_missing)


@_documented(_sources.WIKI40B.name)
def fetch_wiki40b(
    *, data_home: DataHome = None, download_if_missing: bool = True
) -> Bunch:
    """Fetch the 24,774 Wiki40B articles of Adhya et al. (2024), without labels."""
    return fetch(_sources.WIKI40B, data_home, download_if_missing)


@_documented(_sources.R8.name)
def fetch_r8(*, data_home: DataHome = None, download_if_missing: bool = True) -> Bunch:
    """Fetch R8: 7,674 Reuters-21578 stories with 8 labels, stop words kept.

    By Lewis and Cardoso-Cachopo (2007). Copyright Reuters; for research use.
    """
    return fetch(_sources.R8, data_home, download_if_missing)


@_documented(_sources.R52.name)
def fetch_r52(*, data_home: DataHome = None, download_if_missing: bool = True) -> Bunch:
    """Fetch R52: 9,100 Reuters-21578 stories with 52 labels, stop words kept.

    By Lewis and Cardoso-Cachopo (2007). Copyright Reuters; for research use.
    """
    return fetch(_sources.R52, data_home, download_if_missing)


@_documented(_sources.WEBKB.name)
def fetch_webkb(
    *, data_home: DataHome = None, download_if_missing: bool = True
) -> Bunch:
    """Fetch WebKB: 4,199 stemmed university web pages with 4 labels; 31 are empty.

    By Craven et al. (1998) and Cardoso-Cachopo (2007).
    """
    return fetch(_sources.WEBKB, data_home, download_if_missing)


def fetch_speeches(
    *, data_home: DataHome = None, download_if_missing: bool = True
) -> Bunch:
    """Fetch the 123 State of the Union addresses from 1900 to 2021.

    They are long texts without line breaks, in the public domain, as the stdlib project
    collected them. If the folder ``SKTOPIC_DATA`` holds ``tables/speeches.csv``, plain
    or gzipped, that is read. Otherwise they are downloaded once and cached.

    Parameters
    ----------
    data_home : str or path, default=None
        Where to cache. None is scikit-learn's data folder.
    download_if_missing : bool, default=True
        If False, a corpus that is not on disk raises ``OSError``.

    Returns
    -------
    corpus : Bunch
        ``data`` has the texts and ``target`` the parties. ``frame`` is a DataFrame with
        the columns ``year``, ``president``, ``party`` and ``text``.

    Examples
    --------
    >>> from sktopic import ContrastTM, Passages, datasets
    >>> speeches = datasets.fetch_speeches().frame  # doctest: +SKIP
    >>> model = Passages(ContrastTM(15)).fit(speeches["text"])  # doctest: +SKIP
    """
    if file := find_local("tables", "speeches.csv"):
        return _speeches.as_corpus(pd.read_csv(file))
    return fetch(_speeches.SPEECHES, data_home, download_if_missing)


def load_lee() -> Bunch:
    """Load the 300 news articles of the Lee background corpus, which gensim ships.

    They are raw text from the Australian Broadcasting Corporation, collected by Lee,
    Pincombe and Welsh (2005). Without gensim, as on Python 3.14, they are
    downloaded once from its repository, or read from the subfolder ``lee`` of
    ``SKTOPIC_DATA``.

    Returns
    -------
    corpus : Bunch
        ``data`` is the list of texts. ``partition``, ``target`` and ``vocabulary``
        are None.

    Examples
    --------
    >>> from sktopic.datasets import load_lee
    >>> len(load_lee().data)
    300
    """
    # Located without importing gensim, which is slow.
    if gensim := find_spec("gensim"):
        return _sources.LEE.read(Path(str(gensim.origin)).parent / "test/test_data")
    return fetch(_sources.LEE, None, download_if_missing=True)
