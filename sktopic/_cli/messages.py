"""Speak to the user of the command."""

import re
import sys

#: The library's advice names its parameters. These are the options for them.
_OPTIONS = {
    r"TopicVectorizer\(language='(\w+)'\), or a list of languages; language=None": (
        r"--language \1, or several with commas; --language none"
    ),
    r"language=None and your own list as extra_stop_words": "--language none",
    r"for language=": "for --language ",
    r"\bn_components=": "--topics ",
    r"\bn_components\b": "--topics",
    r"\bseed_topics\b": "--seeds",
    r"\bfreq=": "--period ",
    r"\bfreq, round the numbers.*": "--period.",
    r"\bembedding_model=": "--embedding-model ",
    r"\bembedding_model\b": "--embedding-model",
    r"document_table marks": "documents.csv marks",
    r"the text and its vectorizer": "the column and --language",
}
#: A sentence of advice that only a program can follow.
_FOR_PYTHON = (
    r"(?<=\. )(?=(?:(?!\. ).)*(?:TopicVectorizer|tokenizer|joblib|long_documents))"
)


def tell(message: str) -> None:
    """Print progress or a problem, apart from the results on standard output."""
    print(message, file=sys.stderr, flush=True)


def in_options(problem: BaseException | str) -> str:
    """Return an error's or a warning's text, in the command's terms."""
    if isinstance(problem, OSError) and problem.strerror:
        place = f": {problem.filename}" if problem.filename else ""
        return f"{problem.strerror}{place}"
    text = str(problem)
    for parameter, option in _OPTIONS.items():
        text = re.sub(parameter, option, text)
    return re.sub(_FOR_PYTHON, "From Python: ", text)
