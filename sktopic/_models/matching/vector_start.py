"""Place TopicVec's topics where its documents' vectors gather."""

from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from sktopic._models.matching.modules.topic_vec import TopicVecModule
from sktopic._training.batches import ShuffledBatches


def warm_up(
    module: TopicVecModule,
    batches: ShuffledBatches,
    n_epochs: int,
    rate: float,
    n_threads: int,
) -> NDArray[np.float32]:
    """Train the vector network without topics, and return the documents' vectors."""
    corpus = batches.corpus
    batches = replace(batches, corpus=corpus.with_side(rows=np.arange(len(corpus))))
    network = module.to(batches.device).vectors
    vectors = network.inputs.new_zeros(len(corpus), network.inputs.shape[1])
    rates = iter(np.linspace(rate, 0, n_epochs * len(batches), endpoint=False))
    for _ in range(n_epochs):
        for batch in batches:
            own = vectors[batch.side["rows"]]
            labels = module.labels(batch, own, topics=False)
            network.learn(batch.side["tokens"], own, labels, next(rates), n_threads)
            vectors[batch.side["rows"]] = own
    if not vectors.square().sum().isfinite():
        raise ValueError(
            "Training diverged while the vectors warmed up: they are no longer finite. "
            f"Lower vector_learning_rate (now {rate:g})."
        )
    return vectors.cpu().numpy()


def centres(
    vectors: NDArray[np.float32], topics: NDArray[np.intp], n_topics: int
) -> NDArray[np.float32]:
    """Return each topic's mean vector, with all documents at their mean length."""
    sums = np.zeros((n_topics, vectors.shape[1]))
    np.add.at(sums, topics, normalize(vectors))
    sizes = np.bincount(topics, minlength=n_topics).clip(min=1)
    length = np.linalg.norm(vectors, axis=1).mean()
    return (length * sums / sizes[:, None]).astype(np.float32)


@torch.no_grad()
def centre_topics(module: TopicVecModule, documents: NDArray[np.float32]) -> None:
    """Set each topic's vector to the centre of the documents that it leads."""
    vectors, table = documents[documents.any(axis=1)], module.tables()[1]
    precise = torch.tensor(vectors, dtype=torch.float64, device=table.device)
    topics = module.mixtures_of(precise).argmax(dim=1).cpu().numpy()
    table.copy_(torch.from_numpy(centres(vectors, topics, module.n_topics)))
