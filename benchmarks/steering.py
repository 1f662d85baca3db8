"""Seeded topics, finer views, unassigned documents, and themes that come later."""

import corpora
import numpy as np
from harness import Row, collect, grid, seconds, show
from sklearn.metrics import f1_score, normalized_mutual_info_score, roc_auc_score

from sktopic import GSM, ContrastTM
from sktopic.inspection import EditedTopics, document_table

KEYWORDS = {
    "alt.atheism": ["atheism", "atheist", "atheists"],
    "comp.graphics": ["graphics", "image", "polygon"],
    "comp.os.ms-windows.misc": ["windows", "microsoft"],
    "comp.sys.ibm.pc.hardware": ["ide", "motherboard", "bios"],
    "comp.sys.mac.hardware": ["mac", "apple"],
    "comp.windows.x": ["x11", "motif", "xterm"],
    "misc.forsale": ["sale", "shipping", "offer"],
    "rec.autos": ["car", "cars", "engine"],
    "rec.motorcycles": ["bike", "motorcycle"],
    "rec.sport.baseball": ["baseball", "pitcher"],
    "rec.sport.hockey": ["hockey", "nhl"],
    "sci.crypt": ["encryption", "clipper"],
    "sci.electronics": ["circuit", "voltage", "electronics"],
    "sci.med": ["doctor", "disease", "medical"],
    "sci.space": ["space", "nasa", "orbit"],
    "soc.religion.christian": ["christian", "church", "jesus"],
    "talk.politics.guns": ["gun", "guns", "firearms"],
    "talk.politics.mideast": ["israel", "arab", "armenian"],
    "talk.politics.misc": ["president", "government", "tax"],
    "talk.religion.misc": ["religion", "morality"],
}
#: In the order of the labels of stackoverflow, which count from 1.
TAGS = [
    *("wordpress", "oracle", "svn", "apache", "excel"),
    *("matlab", "visual studio", "cocoa", "osx", "bash"),
    *("spring", "hibernate", "scala", "sharepoint", "ajax"),
    *("qt", "drupal", "linq", "haskell", "magento"),
]
ABSENT = {
    "Weather": ["rain", "snow"],
    "Music": ["guitar", "album"],
    "Gardening": ["garden", "plants"],
}
LATER = ["rec.motorcycles", "sci.med", "sci.crypt", "talk.politics.mideast"]


def matches(corpus: str, keywords: list[str]) -> np.ndarray:
    """Count in each document the keywords whose words it all holds."""
    data = corpora.load_as_users_do(corpus)
    columns = [np.flatnonzero(np.isin(data.words, k.split())) for k in keywords]
    return sum(data.counts[:, c].toarray().min(axis=1) for c in columns)


def newsgroups(n_keywords: int, seed: int) -> Row:
    """Seed every newsgroup. A post without a known word counts as wrong."""
    posts = corpora.fetch("20ng-raw")
    seeds = {name: words[:n_keywords] for name, words in KEYWORDS.items()}
    model = ContrastTM(20, seed_topics=seeds, random_state=seed).fit(posts.data)
    table = document_table(model, posts.data)
    is_right = table["name"].fillna("") == posts.target
    found = np.column_stack([matches("20ng-raw", words) for words in seeds.values()])
    matched = np.where(found.any(axis=1), np.array(list(seeds))[found.argmax(1)], "")
    return {
        "right": is_right.mean(),
        "right if assigned": is_right[table["assigned"]].mean(),
        "right by matching": np.mean(matched == posts.target),
    }


def tags(first: int, seed: int) -> Row:
    """Seed five tags of stackoverflow with their names, and leave 15 topics free."""
    titles, five = corpora.fetch("stackoverflow"), TAGS[first : first + 5]
    model = ContrastTM(20, seed_topics={t: [t] for t in five}, random_state=seed)
    top = model.fit_transform(titles.data).argmax(axis=1)
    is_filled = corpora.load_as_users_do("stackoverflow").counts.getnnz(axis=1) > 0
    scores = [
        [
            f1_score(titles.target == str(first + topic + 1), found)
            for found in ((top == topic) & is_filled, matches("stackoverflow", [t]) > 0)
        ]
        for topic, t in enumerate(five)
    ]
    return dict(zip(["F1", "F1 by matching"], np.mean(scores, axis=0), strict=True))


def absent(corpus: str, seed: int) -> Row:
    """Return the share of the documents that each absent theme gets."""
    texts = corpora.fetch(corpus).data
    model = ContrastTM(20, seed_topics=ABSENT, random_state=seed).fit(texts)
    names = document_table(model, texts)["name"]
    return {name: (names == name).mean() for name in ABSENT}


def later(model: str, seed: int) -> Row:
    """Fit on the train rows of 16 newsgroups, and meet the test rows of all 20."""
    posts = corpora.fetch("20ng-raw")
    texts, is_new = np.array(posts.data, dtype=object), np.isin(posts.target, LATER)
    is_seen = posts.partition == "train"
    old, unseen = texts[is_seen & ~is_new], texts[~is_seen]
    labels, is_new = posts.target[~is_seen], is_new[~is_seen]
    fitted = {"ContrastTM": ContrastTM, "GSM": GSM}[model](16, random_state=seed)
    table = document_table(fitted.fit(old), unseen)
    is_long = np.array([len(text.split()) >= 30 for text in unseen])
    row = {
        "known unassigned": 1 - table["assigned"][~is_new].mean(),
        "new unassigned": 1 - table["assigned"][is_new].mean(),
        "AUC": roc_auc_score(~is_new[is_long], table["fit"][is_long].fillna(0)),
    }
    if model != "ContrastTM":
        return row
    extended = fitted.extend(unseen)
    before, after = (document_table(m, old) for m in (fitted, extended))
    top, new = extended.transform(unseen).argmax(axis=1), range(16, 20)
    return row | {
        "topics added": extended.n_components_ - 16,
        "added without a new theme": fitted.extend(unseen[~is_new]).n_components_ - 16,
        "words added": extended.components_.shape[1] - fitted.components_.shape[1],
        "old kept": (before["topic"] == after["topic"]).mean(),
        **{n: max(f1_score(labels == n, top == k) for k in new) for n in LATER},
    }


def views(corpus: str, seed: int) -> Row:
    """Score 20 topics that are fitted, regrouped from 10, or reduced from 40."""
    data = corpora.load_as_users_do(corpus)
    X, coarse = data.counts, ContrastTM(10, random_state=seed).fit(data.counts)
    models = {
        "fit": ContrastTM(20, random_state=seed).fit(X),
        "regroup": coarse.regroup(X, 20),
        "reduced": EditedTopics.reduced(coarse.regroup(X, 40), X, 20),
    }
    return {
        name: normalized_mutual_info_score(data.target, m.transform(X).argmax(axis=1))
        for name, m in models.items()
    }


def times(corpus: str, form: str, seed: int) -> Row:
    """Time a fit of 20 topics, a regrouping into 40, and a split of the largest."""
    data = corpora.load_as_users_do(corpus)
    X, model = data.data if form == "text" else data.counts, ContrastTM(20)
    model.set_params(random_state=seed).fit(data.counts[:300])  # Loads the kernels.
    fit = seconds(model.fit, X)
    return {
        "fit": fit,
        "regroup / fit": seconds(model.regroup, X, 40) / fit,
        "split / fit": seconds(model.split, X, 0) / fit,
    }


def main() -> None:
    """Print the tables."""
    both = list(filter(corpora.is_available, ["20ng-raw", "stackoverflow"]))
    for title, measure, cases in [
        ("Seeded newsgroups", newsgroups, grid(n_keywords=[3, 2, 1])),
        ("Seeded tags", tags, grid(first=[0, 5, 10, 15]) if len(both) > 1 else []),
        ("Absent themes", absent, grid(corpus=both[:1])),
        ("Later themes", later, grid(model=["ContrastTM", "GSM"])),
        ("Other numbers of topics", views, grid(corpus=both)),
        ("Times", times, grid(corpus=both, form=["matrix", "text"])),
    ]:
        if cases:
            name, timed = f"steering-{measure.__name__}", measure is times
            show(title, collect(name, measure, cases, timed=timed, n_seeds=5))


if __name__ == "__main__":
    main()
