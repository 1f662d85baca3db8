"""SCHOLAR."""

from dataclasses import dataclass

from sktopic._models.autoencoders.scholar_base import BaseSCHOLAR
from sktopic._utils.docstrings import fill_docstring


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class SCHOLAR(BaseSCHOLAR):
    """A neural topic model for documents with metadata.

    Topics are deviations from the words' background frequencies. Covariates can change
    how much a document speaks of each topic, and which words it uses, as in the
    structural topic model. They are columns of a DataFrame ``X``, beside
    ``text_column`` or the word counts. Unlike in the code of Adhya et al., negative
    samples are decoded with the covariates too, and word vectors are really loaded.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    {attributes}

    See Also
    --------
    SCHOLARClassifier : The supervised form.
    CLNTM : The same model with a contrastive loss.

    References
    ----------
    Card, Tan and Smith (2018). Neural models for documents with metadata.

    Examples
    --------
    >>> import pandas as pd
    >>> from sktopic import SCHOLAR
    >>> from sktopic.datasets import make_topic_corpus
    >>> texts = make_topic_corpus(300, 3, random_state=0).data
    >>> table = pd.DataFrame({"text": texts, "desk": ["news", "sport", "arts"] * 100})
    >>> table["text"] = ["", "referee ", ""] * 100 + table["text"]
    >>> model = SCHOLAR(3, text_column="text", topic_covariates="desk", random_state=0)
    >>> model.fit(table).covariate_words(1)["desk=sport"]
    ['referee']
    """
