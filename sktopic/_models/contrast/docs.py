"""The docstring entries that ContrastTM and its classifier share."""

PARAMETERS = """
    negative_sampling : bool, None or "documents"
        True and "documents" train against other documents and their halves. False draws
        no negatives, so all vectors stay at their start.
    negative_weight : float
        λ. For fine themes, the weight of the negatives against the neighbour. For broad
        ones, that of the triplet loss, which keeps topics amid their documents.
    n_masked_topics : int
        M. For fine themes, a document draws no negative from its M nearest themes. For
        broad ones, the triplet's negative lacks its M largest topics.
    margin : float
        A negative counts until it is this much further away than the positive.
        Distances lie between 0 and 2.
    weighting : {"auto", "tfidf"} or None
        How much each word moves a document. "auto" and "tfidf" give a count the weight
        (1 + log count) times idf, if all values are integers. Otherwise, and with None,
        values are taken as given.
    init : {"auto", "svd", "random"}
        How the words' vectors start. "auto" is "svd", the matrix's singular vectors.
    word_ranking : {"auto", "lift", "weight"}
        What orders ``components_``. "lift", which "auto" means, favours words that many
        of a topic's typical documents hold, and few others. "weight" is the word's
        probability in the topic.
    max_iter : int or "auto"
        Number of epochs. "auto" is 20, or as many as make 100 to 1,000 updates, and at
        least one.
    batch_size : int or "auto"
        Most documents in a batch. All but one are a document's negatives. "auto" is 64
        below 2,000 documents, 256 below 200,000, and otherwise 1,024.
    learning_rate : float
        The rate of Adagrad, which trains the words, at its peak.
    beta_1 : float
        Decay for the first moment of Adam, which trains the topics.
    beta_2 : float
        Decay for its second moment.
    embedding_model : str, path, object with ``encode``, or None
        A sentence-transformers model, its name or its folder, such as
        "sentence-transformers/all-MiniLM-L6-v2". Its embeddings join the documents'
        vectors, as do precomputed ones. Clones share the object. "auto" takes one that
        suits the vectorizer's language, and words alone if it cannot be downloaded.
    seed_topics : dict or None
        Themes to count, as in ``{"Billing": ["invoice", "credit card"], "Delivery":
        "parcels that arrive late"}``: a name, and keywords or a sentence. They are the
        first topics, in order, and tables show their names. The vectorizer reads the
        seeds, and ``embedding_model``, if there is one, the sentences.
    vector_size : int
        Length of a word's trained vector, and of the start that it keeps beside it.
    temperature : float
        Cosines between halves are divided by this. The lower it is, the more the
        nearest negatives count.
    calibrate_mixtures : bool
        Whether ``transform`` gives the topics' shares of a document's words. False
        gives a flat softmax of its cosines to the topics, which classifies better.
"""

ATTRIBUTES = """
    n_components_ : int
        Number of topics.
    parents_ : ndarray of shape (n_components,)
        The number of each topic's broad theme. A broad topic is its own.
    stability_ : ndarray of shape (n_components,)
        A fine topic's best F1 with the themes of a second grouping, which has another
        seed and no contrast of neighbours. Under 0.5 it is unstable. NaN for others.
    word_vectors_ : ndarray of shape (n_words, size)
        Each word's vector, as if it were a document. For broad topics, ``size`` is
        twice ``vector_size`` plus ``embedding_size_``, which is 0 without embeddings.
    topic_vectors_ : ndarray of shape (n_components, size)
        The topics' vectors, of length 1.
"""
