"""Corpora whose topics are known."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Bunch

from sktopic._text.tokens import Tokens
from sktopic._utils.constraints import Interval, validate_params
from sktopic._utils.seeds import draw_seeds

_COUNT = [Interval(Integral, 1, None, closed="left")]


@validate_params(
    {
        "n_documents": _COUNT,
        "n_topics": _COUNT,
        "words_per_topic": _COUNT,
        "document_length": _COUNT,
        "shares": ["array-like", None],
        "concentration": [Interval(Real, 0.01, None, closed="left")],
        "noise": [Interval(Real, 0, 1, closed="both")],
        "random_state": ["random_state"],
    },
    prefer_skip_nested_validation=True,
)
def make_topic_corpus(
    n_documents: int = 1000,
    n_topics: int = 5,
    *,
    words_per_topic: int = 40,
    document_length: int = 40,
    shares: ArrayLike | None = None,
    concentration: float = 0.3,
    noise: float = 0.1,
    random_state: int | np.random.RandomState | None = None,
) -> Bunch:
    """Generate documents from planted topics, as LDA assumes they arise.

    Each topic has words of its own, named like "t2w07", whose probability falls with
    the square root of their rank.

    Parameters
    ----------
    n_documents : int, default=1000
        Number of documents.
    n_topics : int, default=5
        Number of topics.
    words_per_topic : int, default=40
        Number of words that belong to each topic.
    document_length : int, default=40
        Mean number of tokens in a document. None is empty.
    shares : array-like of shape (n_topics,), default=None
        Each topic's expected share of the corpus, in any unit. None is equal shares.
    concentration : float, default=0.3
        Sum of the parameters of the Dirichlet that mixtures are drawn from. The lower
        it is, the more each document keeps to one topic.
    noise : float, default=0.1
        Share of tokens drawn evenly from the whole vocabulary.
    random_state : int, RandomState instance or None, default=None
        Decides the corpus.

    Returns
    -------
    corpus : Bunch
        ``data`` is the list of texts, ``counts`` their sparse document-term matrix,
        and ``vocabulary`` its words. The truth is in ``topics`` (each topic's words,
        likeliest first), ``components`` (its word probabilities), ``mixtures`` (each
        document's shares) and ``target`` (each document's largest topic).

    Examples
    --------
    >>> from sktopic.datasets import make_topic_corpus
    >>> corpus = make_topic_corpus(100, 3, random_state=0)
    >>> corpus.counts.shape, corpus.topics[2][:2]
    ((100, 120), ['t2w00', 't2w01'])
    """
    sizes = np.ones(n_topics) if shares is None else np.asarray(shares, dtype=float)
    if sizes.shape != (n_topics,) or not (np.isfinite(sizes) & (sizes > 0)).all():
        raise ValueError(
            f"shares must be n_topics={n_topics} positive numbers: {shares!r}."
        )

    topic_digits, word_digits = len(str(n_topics - 1)), len(str(words_per_topic - 1))
    topics = [
        [
            f"t{topic:0{topic_digits}}w{rank:0{word_digits}}"
            for rank in range(words_per_topic)
        ]
        for topic in range(n_topics)
    ]
    vocabulary = [word for topic in topics for word in topic]
    profile = np.arange(1, words_per_topic + 1) ** -0.5
    own_words = np.kron(np.eye(n_topics), profile / profile.sum())
    components = (1 - noise) * own_words + noise / len(vocabulary)

    # RandomState's Dirichlet gives NaN for small parameters; Generator's does not.
    generator = np.random.default_rng(draw_seeds(random_state, 1)[0])
    mixtures = generator.dirichlet(concentration * sizes / sizes.sum(), n_documents)
    lengths = 1 + generator.poisson(document_length - 1, n_documents)
    words = np.array(vocabulary, dtype=object)
    documents = [
        generator.choice(words, length, p=mixture @ components)
        for mixture, length in zip(mixtures, lengths, strict=True)
    ]
    return _as_corpus(
        documents,
        vocabulary,
        topics=topics,
        components=components,
        mixtures=mixtures,
        target=mixtures.argmax(axis=1),
    )


@validate_params(
    {
        "n_documents": _COUNT,
        "words_per_set": _COUNT,
        "document_length": _COUNT,
        "random_state": ["random_state"],
    },
    prefer_skip_nested_validation=True,
)
def make_two_level_corpus(
    n_documents: int = 400,
    *,
    words_per_set: int = 50,
    document_length: int = 100,
    random_state: int | np.random.RandomState | None = None,
) -> Bunch:
    """Generate four groups of documents that form two pairs (Shamanta et al. 2015).

    There are seven sets of words: one for each group, named like "group2w07", one for
    each pair ("pair1w07") and a common one ("commonw07"). A document draws evenly from
    the three sets that it belongs to. The paper gives neither the sizes of the sets
    nor their shares.

    Parameters
    ----------
    n_documents : int, default=400
        Number of documents. The groups take turns.
    words_per_set : int, default=50
        Number of words in each set.
    document_length : int, default=100
        Number of tokens in each document.
    random_state : int, RandomState instance or None, default=None
        Decides the corpus.

    Returns
    -------
    corpus : Bunch
        ``data`` is the list of texts, ``counts`` their sparse document-term matrix,
        and ``vocabulary`` its words. The truth is in ``topics`` (each group's own
        words), ``target`` (each document's group) and ``pair`` (0 for groups 0 and 1,
        and 1 for groups 2 and 3).

    Examples
    --------
    >>> from sktopic.datasets import make_two_level_corpus
    >>> corpus = make_two_level_corpus(random_state=0)
    >>> corpus.counts.shape, corpus.target[:4], corpus.pair[:4]
    ((400, 350), array([0, 1, 2, 3]), array([0, 0, 1, 1]))
    """
    names = ["group0", "group1", "group2", "group3", "pair0", "pair1", "common"]
    digits = len(str(words_per_set - 1))
    sets = [[f"{name}w{i:0{digits}}" for i in range(words_per_set)] for name in names]
    groups = np.arange(n_documents) % 4
    generator = np.random.default_rng(draw_seeds(random_state, 1)[0])
    documents = [
        generator.choice(sets[group] + sets[4 + group // 2] + sets[6], document_length)
        for group in groups
    ]
    vocabulary = sorted(word for words in sets for word in words)
    return _as_corpus(
        documents, vocabulary, topics=sets[:4], target=groups, pair=groups // 2
    )


def _as_corpus(documents: list[Any], vocabulary: list[str], **truth: Any) -> Bunch:
    return Bunch(
        data=[" ".join(document) for document in documents],
        counts=Tokens.from_lists(documents).restrict(vocabulary).to_matrix(),
        vocabulary=vocabulary,
        **truth,
    )
