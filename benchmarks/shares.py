"""Whether shares mean what they say, and how many topics "broad" finds."""

import corpora
import numpy as np
from entries import ENTRIES
from harness import Row, collect, grid, show
from quality import CORPORA, FURTHER_CORPORA
from scipy.optimize import linear_sum_assignment
from scores import nmi

from sktopic import ContrastTM, TopicVectorizer

MODELS = ["ContrastTM", "GSM"]
THEMES = {
    "rec.sport.hockey": 900,
    "sci.med": 300,
    "comp.windows.x": 150,
    "talk.politics.mideast": 75,
    "sci.space": 75,
}


def long_enough() -> np.ndarray:
    """Mark the posts of 20ng-raw that have ten known words or more."""
    return np.ravel(corpora.load_as_users_do("20ng-raw").counts.sum(axis=1)) >= 10


def sizes(model: str, seed: int) -> Row:
    """Return the mean share of each theme's topic, in a new sample for each seed."""
    posts, rng = corpora.load_as_users_do("20ng-raw"), np.random.default_rng(seed)
    rows = [
        rng.permutation(np.flatnonzero(long_enough() & (posts.target == theme)))[:size]
        for theme, size in THEMES.items()
    ]
    X = TopicVectorizer().fit_transform([posts.data[i] for i in np.concatenate(rows)])
    mixtures = ENTRIES[model](len(THEMES), random_state=seed).fit_transform(X)
    parts = np.split(mixtures, np.cumsum([len(part) for part in rows[:-1]]))
    _, topics = linear_sum_assignment([p.mean(axis=0) for p in parts], maximize=True)
    found = mixtures.mean(axis=0)[topics]
    errors = np.abs(found - [len(part) / len(mixtures) for part in parts])
    return dict(zip(THEMES, found, strict=True)) | {"largest error": errors.max()}


def confidence(model: str, seed: int) -> Row:
    """Join posts of 20ng-raw in nines, and cut others down to a few of their words."""
    X = corpora.load_as_users_do("20ng-raw").counts
    fitted, rng = ENTRIES[model](20, random_state=seed), np.random.default_rng(seed)
    mixtures, lengths = fitted.fit_transform(X), np.ravel(X.sum(axis=1))
    groups = rng.choice(np.flatnonzero(long_enough()), (200, 9))
    joined = fitted.transform(np.vstack([X[rows].sum(axis=0).A for rows in groups]))
    means = [np.average(mixtures[rows], 0, lengths[rows]) for rows in groups]
    row = {"joined": np.abs(joined - means).sum(axis=1).mean() / 2}
    posts = X[groups[:, 0]].toarray()
    for n in (1, 8):
        few = np.array([rng.multivariate_hypergeometric(post, n) for post in posts])
        row[f"top share of {n}"] = fitted.transform(few).max(axis=1).mean()
    return row


def auto(corpus: str, seed: int) -> Row:
    """Let ContrastTM find the number of broad themes."""
    data = corpora.load_as_users_do(corpus)
    model = ContrastTM("broad", random_state=seed)
    topics = model.fit_transform(data.counts).argmax(axis=1)
    return {"topics": model.n_components_, "NMI": nmi(topics, data)}


def main() -> None:
    """Print the tables."""
    cases = grid(model=MODELS)
    show("Sizes", collect("sizes", sizes, cases, timed=False, n_seeds=5))
    show("Confidence", collect("confidence", confidence, cases, timed=False))
    cases = grid(corpus=filter(corpora.is_available, CORPORA + FURTHER_CORPORA))
    show("Number of topics", collect("auto", auto, cases, timed=False))


if __name__ == "__main__":
    main()
