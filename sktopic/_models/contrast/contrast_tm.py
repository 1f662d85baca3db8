"""ContrastTM: topics from negative documents."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray

from sktopic._data.readers.base import Given
from sktopic._models.contrast import derived
from sktopic._models.contrast.base import BaseContrastModel
from sktopic._models.vector_space import VectorSpaceMixin
from sktopic._training.devices import cpu_by_default
from sktopic._utils.constraints import COUNT, Interval, StrOptions, validate_params
from sktopic._utils.docstrings import fill_docstring

_NUMBER = {"n_components": [StrOptions({"auto"}), *COUNT]}


@fill_docstring
@dataclass(eq=False, repr=False)
class ContrastTM(VectorSpaceMixin, BaseContrastModel):
    """Topics from telling a document's halves and neighbours from negative documents.

    This is the model to start with. Words, documents and topics are vectors in one
    space. The contrast of halves shows the broad themes in it, and that of neighbours
    the fine ones. Topics are numbered roughly from the largest down, after seeded ones.

    Parameters
    ----------
    {parameters}
    n_components : int, "auto" or "broad"
        Number of topics, the seeded ones included. "auto" finds every fine theme that
        the texts support, up to 300, and "broad" an overview of up to 100. Either finds
        at least two. Over 30 topics are fine themes, if that is over twice the number
        of broad ones.

    Attributes
    ----------
    {attributes}

    See Also
    --------
    TopicVec : One space too, with a vector for each training document and tag.

    References
    ----------
    Tosh, Krishnamurthy and Hsu (2021). Contrastive estimation reveals topic posterior
    information to linear models.

    Rosvall and Bergstrom (2008). Maps of random walks on complex networks reveal
    community structure.

    Examples
    --------
    >>> from sktopic import ContrastTM
    >>> from sktopic.datasets import load_lee
    >>> model = ContrastTM(8, random_state=0).fit(load_lee().data)
    >>> topic = model.transform(["Israeli troops entered Gaza"]).argmax()
    >>> "palestinian" in model.top_words()[topic]
    True
    """

    def embed(self, X: Any, embeddings: Any = None) -> NDArray[np.float32]:
        """Return each document's vector, in the space of the words and the topics.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            Documents, or a matrix of the kind and with the columns seen in ``fit``.
        embeddings : array-like of shape (n_documents, embedding_size), default=None
            Precomputed embeddings, if ``fit`` had them.

        Returns
        -------
        vectors : ndarray of shape (n_documents, size)
            Of length 1, or zeros without a known word and an embedding.
        """
        chunks = self._read(Given(X, embeddings=embeddings), whole=True).chunks()
        with cpu_by_default():
            places = [self._placer()(chunk, torch.float64).places for chunk in chunks]
        return np.vstack(places, dtype=np.float32)

    @validate_params(
        {"n_components": [StrOptions({"auto", "broad"}), *COUNT]},
        prefer_skip_nested_validation=False,
    )
    def regroup(self, X: Any, n_components: int | str, embeddings: Any = None) -> Self:
        """Find another number of topics, without training the words again.

        Seeded topics keep their numbers and names. The others are found anew. Going
        from broad topics to fine ones adds the contrast of neighbours.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            The documents to group, usually those of ``fit``.
        n_components : int, "auto" or "broad"
            Number of topics, the seeded ones included.
        embeddings : array-like of shape (n_documents, size), default=None
            Precomputed embeddings, if ``fit`` had them.

        Returns
        -------
        model : ContrastTM
            A new fitted model.
        """
        with cpu_by_default():
            return derived.regroup(self, Given(X, embeddings=embeddings), n_components)

    @validate_params(
        {
            "topic": [Integral, str],
            "n_components": [Interval(Integral, 2, None, closed="left")],
        },
        prefer_skip_nested_validation=False,
    )
    def split(
        self, X: Any, topic: int | str, n_components: int = 2, embeddings: Any = None
    ) -> Self:
        """Divide one topic into several.

        The largest part keeps the topic's number, and the rest come after the last
        topic. In every document, the parts' shares add up to the topic's, and all
        other shares stay exactly as they are.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            Documents, usually those of ``fit``. Those of the topic are divided.
        topic : int or str
            The topic's number, or its name in ``seed_topics``.
        n_components : int, default=2
            Number of parts.
        embeddings : array-like of shape (n_documents, size), default=None
            Precomputed embeddings, if ``fit`` had them.

        Returns
        -------
        model : ContrastTM
            A new fitted model.
        """
        with cpu_by_default():
            return derived.split(
                self, Given(X, embeddings=embeddings), topic, n_components
            )

    @validate_params(_NUMBER, prefer_skip_nested_validation=False)
    def extend(
        self, X: Any, n_components: int | str = "auto", embeddings: Any = None
    ) -> Self:
        """Add topics, and words, for the documents that fit none of the topics.

        The old topics keep their numbers and meaning, and the new ones follow them.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            New documents, alone or with the old ones. Only text can bring new words.
        n_components : int or "auto", default="auto"
            Number of topics to add. "auto" adds none if ``X`` has no new theme.
        embeddings : array-like of shape (n_documents, size), default=None
            Precomputed embeddings, if ``fit`` had them.

        Returns
        -------
        model : ContrastTM
            A new fitted model.
        """
        with cpu_by_default():
            return derived.extend(self, Given(X, embeddings=embeddings), n_components)
