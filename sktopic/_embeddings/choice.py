"""What ``embedding_model="auto"`` stands for."""

from typing import Any

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def encoder_for(vectorizer: Any) -> str:
    """Return the name of an encoder that knows a fitted vectorizer's languages."""
    if hasattr(vectorizer, "languages_"):
        is_english = vectorizer.languages_ == ("en",)
    else:  # scikit-learn's vectorizers name a language only by their stop list.
        stop_words = getattr(vectorizer, "stop_words", None)
        is_english = isinstance(stop_words, str) and stop_words == "english"
    return ENGLISH if is_english else MULTILINGUAL
