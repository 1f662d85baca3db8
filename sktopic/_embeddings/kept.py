"""Keep what an encoder makes of some texts, so that a later run can do without it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize

Vectors = NDArray[np.float32]
Encoder = Callable[[list[str]], Vectors]

#: With more unseen texts than this, and than this share of the kept, the encoder runs.
_FEW, _SMALL_SHARE = 500, 0.1
#: A power of the cosines, so that the most alike texts make up most of a stand-in.
_SHARPNESS = 6


@dataclass(eq=False)
class KeptEmbeddings:
    """One encoder's vectors, by text."""

    vectors: dict[str, Vectors] = field(default_factory=dict)
    #: Whether a few unseen texts, such as a changed topic's words, get stand-ins.
    is_complete: bool = False

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Have every model take its embeddings from here, and add those it makes."""
        token = _IN_USE.set(self)
        try:
            yield
        finally:
            _IN_USE.reset(token)

    def embed(self, texts: list[str], encoder: Encoder) -> Vectors:
        """Return a vector for each text."""
        kept, guessed = self.vectors, {}
        if unseen := [text for text in dict.fromkeys(texts) if text not in kept]:
            are_few = len(unseen) <= max(_FEW, _SMALL_SHARE * len(kept))
            if self.is_complete and kept and are_few:
                guessed = dict(zip(unseen, self._stand_ins(unseen), strict=True))
            else:
                kept.update(zip(unseen, encoder(unseen), strict=True))
        return np.array(
            [kept[text] if text in kept else guessed[text] for text in texts]
        )

    def _stand_ins(self, texts: list[str]) -> Vectors:
        """Average the vectors of the kept texts that have much the same words."""
        counts = HashingVectorizer(alternate_sign=False, norm=None).transform(
            [*texts, *self.vectors]
        )
        words = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
        cosines = words[: len(texts)] @ words[len(texts) :].T
        weights = normalize(cosines.power(_SHARPNESS), norm="l1")
        return (weights @ np.array([*self.vectors.values()])).astype(np.float32)


_IN_USE: ContextVar[KeptEmbeddings | None] = ContextVar("embeddings", default=None)


def kept_or_encoded(texts: list[str], encoder: Encoder) -> Vectors:
    """Embed the texts, through the ``KeptEmbeddings`` that are in use, if any."""
    kept = _IN_USE.get()
    return kept.embed(texts, encoder) if kept and texts else encoder(texts)
