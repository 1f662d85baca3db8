"""The docstring sections that models share."""

import re
from inspect import cleandoc, signature
from textwrap import dedent
from typing import TypeVar

ModelT = TypeVar("ModelT", bound=type)

_ENTRY = re.compile(r"^(\w+) : (.+)((?:\n .+)+)", re.MULTILINE)

_PARAMETERS = """
    n_components : int
        Number of topics.
    negative_sampling : bool, None or {"decoder", "encoder"}
        True and "decoder" add a triplet loss, which pushes a document's reconstruction
        away from one made without its main topics. "encoder" adds a contrastive loss
        against a copy without its key words. Either changes the loss and nothing else.
    vectorizer : scikit-learn vectorizer
        Cloned and fitted when ``X`` is text. None means :class:`TopicVectorizer`.
        Token lists bypass its analyzer, but not its frequency limits.
    text_column : str or None
        The column of the documents, if ``X`` is a DataFrame that has one.
    weighting : {"auto", "tfidf"} or None
        How the matrix becomes the training target; decided once, at ``fit``. "tfidf"
        applies idf if all values are integers, and scales each row to sum to the mean
        number of distinct words in a document. "auto" does the same, but leaves
        counts alone if that mean is below 10, except in far longer documents. None
        takes the matrix as given.
    init : {"auto", "nmf", "random"}
        How the topics start. "auto" is "nmf", unless there are fewer documents or
        words than topics.
    word_ranking : {"auto", "correlation", "weight"}
        What orders ``components_``. "correlation", which "auto" means, is that between
        a word's use and the topic's squared share over the training documents.
        "weight" is the decoder's weight, as published.
    max_iter : int or "auto"
        Number of epochs. "auto" makes about 500 updates: fewer on a small corpus,
        three times as many from a random start, and at least two epochs.
    batch_size : int or "auto"
        Most documents in a batch. "auto" is 64 below 2,000 documents, 256 below
        200,000, and otherwise 1,024.
    learning_rate : float
        Adam's rate, at its peak.
    learning_rate_schedule : {"one_cycle", "constant"}
        "one_cycle" rises for a fifth of the fit and then falls to zero. ``partial_fit``
        keeps to its mean, half the peak. Use "constant" with a scheduler in
        ``net_callbacks``.
    beta_1 : float
        Adam's decay for the first moment.
    beta_2 : float
        Adam's decay for the second moment.
    device : str or torch.device
        "cpu", "cuda" or "cuda:1". "auto" uses CUDA if it is present.
    net_callbacks : list of skorch callbacks
        Callbacks for the net. As in skorch, they are not copied, and may keep state.
        Unless data is held out, let ``EarlyStopping`` monitor "train_loss" and
        ``Checkpoint`` "train_loss_best", and pass scorers ``on_train=True``.
    checkpoint_dir : str, path or None
        A folder in which ``fit`` keeps its state after each epoch. If it is killed, a
        fit with the same parameters and data resumes there. The file goes at the end.
    verbose : int
        Whether to show a progress bar.
    random_state : int, RandomState instance or None
        The only source of randomness. Global generators are neither read nor changed.
    n_masked_topics : int
        How many of a document's largest topics its negative sample lacks (M). Must be
        below ``n_components``.
    negative_weight : float
        Weight of the strategy's loss (λ). 0 gives the model without negatives.
    margin : float
        Margin of the triplet loss. Its hinge is active for all but the shortest
        documents, so the margin seldom changes the fit.
    hardness : float
        Weight of the negative within the contrastive loss (η).
    n_replaced_words : int
        How many of a document's words, at most half, the contrastive loss replaces
        (k): those of highest tf-idf in the negative, and of lowest in the positive.
    word_vectors : KeyedVectors, mapping, path, array of shape (n_words, size) or None
        Pretrained vectors. A file is word2vec or GloVe text, or if named ``*.bin``
        binary word2vec or fastText; each may end in .gz or .bz2. Case must match, and
        missing words get random vectors of the same spread. Clones share the object.
    freeze_word_vectors : bool
        Whether ``word_vectors`` stay as given, or are fine-tuned.
    hidden_layer_sizes : int or sequence of int
        Widths of the encoder's layers.
    dropout : float
        Dropout after the encoder's last hidden layer.
    batch_norm : bool
        Whether the encoder's output is batch-normalised, which keeps topics in use.
    topic_dropout : float
        Dropout on the topic mixture before it is decoded.
    kl_weight : float
        Weight of the KL term. 1 gives the evidence lower bound, under which short
        texts can collapse all topics into one, unless the decoder has batch norm.
    learn_prior : bool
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
        Mean loss per document in each epoch. For adversarial models, it is the critics'
        estimate of the distance between real and generated samples.
    n_iter_ : int
        Number of epochs run.
    n_features_in_ : int
        Number of columns, if ``X`` was a matrix.
    feature_names_in_ : ndarray of shape (n_words,)
        The words, if ``X`` was a DataFrame with string column names.
"""


def fill_docstring(model: ModelT) -> ModelT:
    """Put the model's parameters, in order and with its defaults, in its docstring.

    The shared entries are extended or replaced by those of a family, in its
    ``_parameter_docs``, and by the model's own, below ``{parameters}``.
    """
    # Python 3.13 strips the indentation of docstrings, and earlier versions keep it.
    head, _, rest = cleandoc(model.__doc__ or "").partition("{parameters}")
    own, _, tail = rest.partition("\n\n")
    entries: dict[str, re.Match[str]] = {}
    for section in (_PARAMETERS, *_inherited(model, "_parameter_docs"), own):
        entries |= {
            entry[1]: entry for entry in _ENTRY.finditer(dedent(section).strip())
        }
    parameters = [
        f"{name} : {entries[name][2]}, default={_show(parameter.default)}"
        + entries[name][3]
        for name, parameter in signature(model).parameters.items()
    ]
    attributes = (_ATTRIBUTES, *_inherited(model, "_attribute_docs"))
    tail = tail.replace(
        "{attributes}", "\n".join(dedent(a).strip() for a in attributes)
    )
    model.__doc__ = head + "\n".join(parameters) + "\n\n" + tail
    return model


def _inherited(model: type, name: str) -> list[str]:
    return [vars(base)[name] for base in reversed(model.__mro__) if name in vars(base)]


def _show(default: object) -> str:
    return repr(default).replace("'", '"')
