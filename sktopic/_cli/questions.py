"""Tell a title and its body, which are one text, from the answers to two questions."""

import numpy as np
import pandas as pd
import regex
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import TfidfVectorizer

from sktopic._text.cleaning import UNSPACED
from sktopic._text.cutting import count_words

#: For each question, the columns that are joined to make its answers.
Questions = list[list[str]]

_TITLE = regex.compile(
    r"(?:sub)?titles?|subject|summary|head(?:line|ing|er)|abstract|titel|betreff|"
    r"überschrift|onderwerp|titre|objet|sujet|t[ií]tulo|ass?unto|titolo|oggetto|"
    r"rubrik|tytuł|заголовок|标题|標題|タイトル|件名|제목"
)
_BODY = regex.compile(
    r"body|(?:self|full)?text|contents?|description|details|message|review|article|"
    r"post|abstract|narrative"
)
#: A name's words, also those of "reviewTitle".
_NAME_PART = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}[\p{Lo}\p{Lm}]*")
_ASKS = regex.compile(r"[?\uff1f\u061f]")
#: The start of each word, which its forms share, or two characters of unspaced text.
_STEM = regex.compile(rf"(?V1)[{UNSPACED}]{{2}}|\b[\w--[{UNSPACED}]]{{1,5}}")

_SAMPLE, _FEWEST_ROWS, _OPENING = 1000, 10, 2000
#: A usual title has at most so many words. Its body has at least so many, and double.
_TITLE_WORDS, _BODY_WORDS = 20, 8
#: Its body repeats this much more of it than another row's does, and so many times.
_LEAST_ECHO, _TIMES_CHANCE = 0.2, 2


def find_questions(texts: pd.DataFrame, *, join: bool | None) -> Questions:
    """Group the columns: all in one, each alone, or with None each title and body."""
    names = texts.columns.tolist()
    if join is not None:
        return [names] if join else [[name] for name in names]
    heads = pd.DataFrame(
        [[a != b and _heads(texts[a], texts[b]) for b in names] for a in names]
    ).to_numpy()
    is_title = heads.any(axis=1)
    is_body = np.array([any(map(_BODY.fullmatch, _parts(name))) for name in names])
    links = np.zeros_like(heads)
    for title, bodies in enumerate(heads):
        # A title above "pros" and "cons" belongs to neither, and must not count twice.
        for chosen in (bodies, bodies & ~is_title, bodies & ~is_title & is_body):
            if chosen.sum() == 1:
                links[title] = chosen
    n_questions, numbers = connected_components(links, directed=False)
    return [texts.columns[numbers == n].tolist() for n in range(n_questions)]


def _heads(title: pd.Series, body: pd.Series) -> bool:
    """Tell whether one column holds the titles of another."""
    if _is_named_title(str(title.name), str(body.name)):
        return True
    # "Why?" repeats the words of the answer before it, as a body would.
    return not _ASKS.search(str(title.name)) and _is_echoed(title, body)


def _is_named_title(title: str, body: str) -> bool:
    """Tell "review_title" beside "review" from "favourite subject" beside "why"."""
    own = _parts(title) - _parts(body)
    if own == {"short"} and "description" in _parts(body):
        return True
    if _ASKS.search(title) or not any(map(_TITLE.fullmatch, own)):
        return False
    return len(own) == 1 or any(map(_BODY.fullmatch, _parts(body)))


def _parts(name: str) -> set[str]:
    return {part.casefold() for part in _NAME_PART.findall(name)}


def _is_echoed(title: pd.Series, body: pd.Series) -> bool:
    """Tell whether short texts, each of its own, share words with their rows' long."""
    pairs = pd.DataFrame({"title": title.str.strip(), "body": body.str.strip()})
    pairs = pairs[(pairs != "").all(axis=1)].drop_duplicates()
    pairs = pairs.sample(min(len(pairs), _SAMPLE), random_state=0)
    # A product's name recurs in what is said of it too, but many rows have the same.
    if len(pairs) < _FEWEST_ROWS or 2 * pairs["title"].nunique() < len(pairs):
        return False
    pairs = pairs.map(lambda text: text[:_OPENING].casefold())
    n_title, n_body = pairs.map(count_words).median()
    if n_title > _TITLE_WORDS or n_body < max(_BODY_WORDS, 2 * n_title):
        return False
    if not pairs["title"].map(_STEM.search).any():
        return False
    vectorizer = TfidfVectorizer(analyzer=_STEM.findall, binary=True, norm="l1")
    vectorizer.fit(pairs.to_numpy().ravel())
    titles, bodies = (vectorizer.transform(pairs[part]) for part in pairs)
    rows = np.arange(len(pairs))
    own, chance = (
        titles.multiply(bodies[others].sign()).sum() / len(pairs)
        for others in (rows, np.roll(rows, 1))
    )
    return bool(own >= max(chance + _LEAST_ECHO, _TIMES_CHANCE * chance))
