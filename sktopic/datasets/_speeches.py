"""Where the State of the Union addresses are published, one file for each."""

import json
from pathlib import Path

import pandas as pd
from sklearn.utils import Bunch

from sktopic.datasets._download import Source
from sktopic.datasets._loaders import make_corpus

# Each president's first and last address. The files' names end in the party's initial.
_TERMS = {
    "william_mc_kinley_r": (1900, 1900),
    "theodore_roosevelt_r": (1901, 1908),
    "william_h_taft_r": (1909, 1912),
    "woodrow_wilson_d": (1913, 1920),
    "warren_g_harding_r": (1921, 1922),
    "calvin_coolidge_r": (1923, 1928),
    "herbert_hoover_r": (1929, 1932),
    "franklin_d_roosevelt_d": (1934, 1945),
    "harry_s_truman_d": (1946, 1953),
    "dwight_d_eisenhower_r": (1953, 1961),
    "john_f_kennedy_d": (1961, 1963),
    "lyndon_b_johnson_d": (1964, 1969),
    "richard_nixon_r": (1970, 1974),
    "gerald_r_ford_r": (1975, 1977),
    "jimmy_carter_d": (1978, 1981),
    "ronald_reagan_r": (1982, 1988),
    "george_bush_r": (1989, 1992),
    "william_j_clinton_d": (1993, 2000),
    "george_w_bush_r": (2001, 2008),
    "barack_obama_d": (2009, 2016),
    "donald_j_trump_r": (2017, 2020),
    "joseph_r_biden_d": (2021, 2021),
}
_FILES = [
    f"{year}_{name}.json"
    for name, (first, last) in _TERMS.items()
    for year in range(first, last + 1)
]


def as_corpus(frame: pd.DataFrame) -> Bunch:
    """Return a table of speeches in the form that every loader returns."""
    return Bunch(**make_corpus(frame["text"], None, frame["party"]), frame=frame)


def _read(folder: Path) -> Bunch:
    frame = pd.DataFrame([json.loads((folder / name).read_bytes()) for name in _FILES])
    return as_corpus(frame.rename(columns={"name": "president"}))


SPEECHES = Source(
    "speeches",
    "stdlib-js/datasets-sotu/v0.2.3/data/",
    dict.fromkeys(_FILES),
    n_documents=len(_FILES),
    read=_read,
    local="tables/speeches.csv",
)
