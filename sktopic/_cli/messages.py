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
    r"\bembedding_model=None": "--embedding-model none",
    r"\bembedding_sample=None": "--embedding-sample all",
    r"\bembedding_sample\b": "--embedding-sample",
    r"\bdevice=": "--device ",
    r"\bembedding_model=": "--embedding-model ",
    r"\bembedding_model\b": "--embedding-model",
    r"document_table marks": "documents.csv marks",
    r"the text and its vectorizer": "the column and --language",
}
#: A sentence of advice that only a program can follow.
_FOR_PYTHON = (
    r"(?<=\. )(?=(?:(?!\. ).)*(?:TopicVectorizer|tokenizer|joblib|long_documents))"
)
#: What PyTorch says of a GPU that is full, taken or unsupported. It has no one class.
_GPU_FAULT = (
    r"CUDA (?:error: )?out of memory|CU\w+_ALLOC_FAILED|no kernel image is available|"
    r"device\(s\) is/are busy or unavailable"
)


def tell(message: str) -> None:
    """Print progress or a problem, apart from the results on standard output."""
    print(message, file=sys.stderr, flush=True)


def gpu_fault(error: Exception) -> str | None:
    """Return what is wrong with the GPU, if that is the error's cause."""
    found = isinstance(error, RuntimeError) and re.search(_GPU_FAULT, str(error))
    return found[0] if found else None


def in_options(problem: BaseException | str) -> str:
    """Return an error's or a warning's text, in the command's terms."""
    if isinstance(problem, OSError) and problem.strerror:
        place = f": {problem.filename}" if problem.filename else ""
        return f"{problem.strerror}{place}"
    text = str(problem)
    for parameter, option in _OPTIONS.items():
        text = re.sub(parameter, option, text)
    return re.sub(_FOR_PYTHON, "From Python: ", text)
