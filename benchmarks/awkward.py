"""Time the vectorizer on one awkward document, of 1 MB and of 10 MB."""

import warnings

from harness import Row, collect, grid, seconds, show

from sktopic import TopicVectorizer

#: Each document is a start, and then a piece over and over.
DOCUMENTS = {
    "prose": ("", "The river rose, and the boats of the town sailed out. "),
    "dots": ("", "a."),
    "paths": ("", "/usr/lib/a.b,"),
    "e-mail starts": ("", "a@"),
    "one word": ("", "a"),
    "apostrophes": ("", "l'"),
    "combining marks": ("a", "\u0301\u0316"),
    "entities": ("", "&amp;amp;"),
    "an open entity": ("&#", "1"),
    "open tags": ("", "<a b="),
    "an open tag": ("<a x=1", " b"),
    "open scripts": ("", "<script>a"),
    "terminal codes": ("", "\x1b]a\x1b[3"),
    "divided words": ("", "ab-\n"),
    "emoji": ("", "\U0001f468\u200d"),
    "negations": ("", "not "),
}


def vectorize(document: str, seed: int) -> Row:
    """Fit on the document and a plain one, with every rule that needs no extra."""
    start, piece = DOCUMENTS[document]
    vectorizer = TopicVectorizer(negation=True, keep_emoji=True)
    texts = {
        f"{size} MB": start + piece * (size * 10**6 // len(piece.encode()))
        for size in (1, 10)
    }
    with warnings.catch_warnings(action="ignore"):
        return {n: seconds(vectorizer.fit, [t, "river"]) for n, t in texts.items()}


if __name__ == "__main__":
    cases = grid(document=DOCUMENTS)
    show("Seconds", collect("awkward", vectorize, cases, timed=True, n_seeds=1))
