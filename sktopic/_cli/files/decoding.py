"""Turn a file's bytes into text."""

import gzip
import re
import zlib
from pathlib import Path

import chardet

#: What Windows, macOS and their spreadsheets write. Rarer ones need --encoding.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))),
    *("ascii", "gb18030", "big5hkscs"),
]
#: Control codes, as in logs, make chardet give no name.
_NAMES = dict.fromkeys([None, "ascii", "UTF-8-SIG"], "UTF-8")
#: Usual accents and marks. Each Western encoding turns the other's into rare signs.
_USUAL = re.compile(
    r"[ß-öø-ÿ\u2018\u2019“”…€£°™•]|(?<![a-z])[À-Ö]|[\u2013\u2014](?![a-z]\b)"
)
_REMEDY = "Name its encoding, as in --encoding cp1252, or save it again as UTF-8."


def read_text(path: Path, encoding: str | None = None) -> tuple[str, str]:
    """Return a file's text, with Unix line ends, and the name of its encoding."""
    data = path.read_bytes()
    try:
        data = gzip.decompress(data) if path.suffix.lower() == ".gz" else data
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{path} is no whole gzip file. Get it again.") from error
    name = encoding or _likeliest(data)
    try:
        text = data.decode(name).removeprefix("\ufeff")
    except UnicodeError as error:
        raise ValueError(f"{path} is not {name} text. {_REMEDY}") from error
    except LookupError as error:
        raise ValueError(f"There is no encoding {name!r}. {_REMEDY}") from error
    if "\0" in text[:4]:
        raise ValueError(f"{path} is not {name} text. {_REMEDY}")
    if not (encoding or name.startswith("UTF")):
        _refuse_mixture(path, data)
    return text.replace("\r\n", "\n").replace("\r", "\n"), name


def _likeliest(data: bytes) -> str:
    guesses = chardet.detect_all(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS
    )
    # English with a few foreign names fits Windows and Mac equally well.
    best = [
        _NAMES.get(name := guess["encoding"], name or "").replace("utf", "UTF")
        for guess in guesses
        if guess["confidence"] == guesses[0]["confidence"]
    ]
    if len(best) == 1:
        return best[0]
    return max(best, key=lambda e: len(_USUAL.findall(data.decode(e, "replace"))))


def _refuse_mixture(path: Path, data: bytes) -> None:
    """Refuse UTF-8 with a few foreign bytes, which any other encoding would garble."""
    text = data.decode(errors="replace")
    n_foreign = len(text) - len(text.encode("ascii", "ignore"))
    if n_foreign > 2 * text.count("\ufffd") > 0:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise ValueError(
            f"Line {line} of {path} is not UTF-8, though most of the file seems to be. "
            f"Correct that line. Or, if the file is something else: {_REMEDY}"
        )
