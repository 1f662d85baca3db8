"""The docstring sections that models share."""

from inspect import cleandoc
from textwrap import dedent
from typing import TypeVar

ModelT = TypeVar("ModelT", bound=type)

_PARAMETERS = """
    n_components : int, default=10
        Number of topics.
    negative_sampling : bool, None or "decoder", default=False
        True and "decoder" add a triplet loss, which pushes a document's reconstruction
        away from one made without its main topics. It changes the loss and nothing
        else.
    vectorizer : scikit-learn vectorizer, default=None
        Cloned and fitted when ``X`` is text. None means :class:`TopicVectorizer`.
        Token lists bypass its analyzer, but not its frequency limits.
    weighting : {"auto", "tfidf"} or None, default="auto"
        How the matrix becomes the training target; decided once, at ``fit``. "tfidf"
        applies idf if all values are integers, and scales each row to sum to the mean
        number of distinct words in a document. "auto" does the same, but leaves
        counts alone if that mean is below 10. None takes the matrix as given.
    init : {"auto", "nmf", "random"}, default="auto"
        How the topics start. "auto" is "nmf", unless there are fewer documents or
        words than topics.
    word_ranking : {"auto", "correlation", "weight"}, default="auto"
        What orders ``components_``. "correlation", which "auto" means, is that between
        a word's use and the topic's share over the training documents. "weight" is
        the decoder's weight, as published.
    max_iter : int or "auto", default="auto"
        Number of epochs. "auto" makes about 500 updates: fewer on a small corpus,
        three times as many from a random start, and at least two epochs.
    batch_size : int or "auto", default="auto"
        Most documents in a batch. "auto" is 64 below 2,000 documents, 256 below
        200,000, and otherwise 1,024.
    learning_rate : float, default=0.01
        Adam's rate, at its peak.
    learning_rate_schedule : {"one_cycle", "constant"}, default="one_cycle"
        "one_cycle" rises for a fifth of the fit and then falls to zero. Use "constant"
        with a scheduler in ``net_callbacks``.
    beta_1 : float, default=0.9
        Adam's decay for the first moment.
    beta_2 : float, default=0.99
        Adam's decay for the second moment.
    device : str or torch.device, default="auto"
        "cpu", "cuda" or "cuda:1". "auto" uses CUDA if it is present.
    net_callbacks : list of skorch callbacks, default=None
        Callbacks for the net. As in skorch, they are not copied, and may keep state.
        No data is held out, so let them monitor "train_loss".
    verbose : int, default=0
        Whether to show a progress bar.
    random_state : int, RandomState instance or None, default=None
        The only source of randomness. Global generators are neither read nor changed.
"""

_VAE_PARAMETERS = """
    n_masked_topics : int, default=1
        How many of a document's largest topics its negative sample lacks (M). Must be
        below ``n_components``.
    negative_weight : float, default=1.0
        Weight of the triplet loss (λ). 0 gives the model without negatives.
    margin : float, default=1.0
        Margin of the triplet loss. Its hinge is active for all but the shortest
        documents, so the margin seldom changes the fit.
    hidden_layer_sizes : int or sequence of int, default=(100,)
        Widths of the encoder's layers.
    dropout : float, default=0.2
        Dropout after the encoder's last hidden layer.
    topic_dropout : float, default=0.0
        Dropout on the topic mixture before it is decoded.
    learn_prior : bool, default=True
        Whether the prior's mean and variance are trained.
"""

_ATTRIBUTES = """
    components_ : ndarray of shape (n_components, n_words)
        Weights that rank each topic's words. They are non-negative, and rows sum to 1.
    topic_word_distribution_ : ndarray of shape (n_components, n_words)
        The decoder's word probabilities for a document of one topic alone.
    vectorizer_ : vectorizer or None
        The fitted vectorizer, if ``X`` was text.
    weighting_ : {"tfidf", "scaled"} or None
        The weighting in force. "scaled" is row scaling without idf.
    init_, word_ranking_, device_ : str
        The values in force, with "auto" resolved.
    max_iter_, batch_size_ : int
        The values in force, with "auto" resolved.
    net_ : skorch.NeuralNet
        The trained net. Its ``history`` has each loss term by epoch.
    loss_curve_ : list of float
        Mean loss per document in each epoch.
    n_iter_ : int
        Number of epochs run.
    n_features_in_ : int
        Number of columns, if ``X`` was a matrix.
    feature_names_in_ : ndarray of shape (n_words,)
        The words, if ``X`` was a DataFrame with string column names.
"""

_SECTIONS = {
    "{parameters}": _PARAMETERS,
    "{vae_parameters}": _VAE_PARAMETERS,
    "{attributes}": _ATTRIBUTES,
}


def fill_docstring(model: ModelT) -> ModelT:
    """Replace the placeholders in a model's docstring."""
    # Python 3.13 strips the indentation of docstrings, and earlier versions keep it.
    docstring = cleandoc(model.__doc__ or "")
    for placeholder, section in _SECTIONS.items():
        docstring = docstring.replace(placeholder, dedent(section).strip())
    model.__doc__ = docstring
    return model
