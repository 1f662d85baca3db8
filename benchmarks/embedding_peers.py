"""Other libraries' models that need a corpus's text and its sentence embeddings.

Each function returns the topics' word weights, and the documents' features and topics.
"""

import contextlib
import io

import numpy as np
import peers  # noqa: F401  It puts the other libraries on the path.
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.utils import Bunch

from sktopic import CombinedTM

Found = tuple[np.ndarray, np.ndarray, np.ndarray]


def bertopic(corpus: Bunch, embeddings: np.ndarray, n_topics: int, seed: int) -> Found:
    """Fit BERTopic 0.17.4, reduced to ``n_topics``, and reassign its outliers."""
    from bertopic import BERTopic
    from umap import UMAP

    texts, vectorizer = _same_words(corpus)
    model = BERTopic(
        language="multilingual",  # "english" would strip letters from the words.
        nr_topics=n_topics + 1,  # It counts the outliers as one.
        # Its own settings, with a seed.
        umap_model=UMAP(15, 5, "cosine", min_dist=0.0, random_state=seed),
        vectorizer_model=vectorizer,
    )
    topics, _ = model.fit_transform(texts, embeddings)
    centres = model.topic_embeddings_[int(-1 in topics) :]
    if -1 in topics:
        topics = model.reduce_outliers(
            texts, topics, strategy="embeddings", embeddings=embeddings
        )
        model.update_topics(texts, topics=topics, vectorizer_model=vectorizer)
    weights = model.c_tf_idf_.toarray()[int(-1 in topics) :]
    # It gives no mixtures by default, so the features are the cosines to its topics.
    return weights, 1 + cosine_similarity(embeddings, centres), np.array(topics)


def keynmf(corpus: Bunch, embeddings: np.ndarray, n_topics: int, seed: int) -> Found:
    """Fit the KeyNMF of Turftopic 0.28.0."""
    from turftopic import KeyNMF

    texts, vectorizer = _same_words(corpus)
    model = KeyNMF(
        n_topics, CombinedTM().embedding_model, vectorizer, random_state=seed
    )
    with contextlib.redirect_stdout(io.StringIO()):
        mixtures = model.fit_transform(texts, embeddings=embeddings)
    weights = np.zeros((n_topics, len(corpus.words)))
    weights[:, [vectorizer.vocabulary[w] for w in model.get_vocab()]] = (
        model.components_
    )
    return weights, mixtures, mixtures.argmax(axis=1)


def _same_words(corpus: Bunch) -> tuple[list[str], CountVectorizer]:
    """Return texts and a vectorizer that give the matrix that all other models get."""
    columns = {word: column for column, word in enumerate(corpus.words)}
    vectorizer = CountVectorizer(analyzer=str.split, vocabulary=columns)
    return list(map(" ".join, corpus.tokens)), vectorizer


EMBEDDING_PEERS = {"BERTopic": bertopic, "KeyNMF": keynmf}
