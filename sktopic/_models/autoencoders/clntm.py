"""The contrastive-learning neural topic model."""

from dataclasses import dataclass
from typing import Any, ClassVar

from sktopic._models.autoencoders.scholar import SCHOLAR
from sktopic._negative_sampling.decoder import DecoderNegatives
from sktopic._negative_sampling.encoder import EncoderNegatives
from sktopic._utils.docstrings import fill_docstring


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class CLNTM(SCHOLAR):
    """SCHOLAR with a contrastive loss on its encoder.

    A document should be encoded near a copy whose least salient words are replaced by
    their reconstruction, and far from one whose most salient words are. This is the
    loss that Nguyen and Luu published. Their code, which Adhya et al. ran, optimises
    another and overwrites the document, so do not expect its scores.

    Parameters
    ----------
    {parameters}
    negative_sampling : bool, None or {"encoder", "decoder"}
        True and "encoder" add the contrastive loss. "decoder" adds the triplet loss of
        :class:`ProdLDA` instead.

    Attributes
    ----------
    {attributes}

    References
    ----------
    Nguyen and Luu (2021). Contrastive learning for neural topic model.

    Examples
    --------
    >>> from sktopic import CLNTM
    >>> from sktopic.datasets import load_lee
    >>> model = CLNTM(8, random_state=0).fit(load_lee().data)
    >>> any({"israeli", "palestinian"} <= set(words) for words in model.top_words())
    True
    """

    negative_sampling: bool | str | None = True

    _strategies: ClassVar[dict[str, Any]] = {
        "encoder": EncoderNegatives,
        "decoder": DecoderNegatives,
    }
    _published: ClassVar[dict[str, Any]] = {"learning_rate": 2e-3}
