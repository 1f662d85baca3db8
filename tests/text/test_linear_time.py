"""No repeated fragment makes reading a text quadratic.

These compare two sizes of one input in CPU time, so the machine's speed cancels out.
"""

import time
from functools import partial

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sktopic import TopicVectorizer
from sktopic._cli.files.delimited import Delimited
from sktopic._cli.spreadsheets import defused
from sktopic._data.dates import looks_like_date
from sktopic._text.clauses import cut_clauses
from sktopic._text.cutting import cut_text
from sktopic._text.masking import mask
from sktopic._text.non_answers import is_non_answer

PIECES = st.sampled_from(
    [
        *"aabA777é中가  \n\t.,/:-_@<>&;=\"'()[+#!$\u0301\u00ad\u200d😀",
        *["www.", "http://", ".com", "<a ", "<script>", "\x1b]", "qu", "n't", " at "],
        *[
            "From: ",
            "Sent: ",
            "On 1:11 ",
            "wrote:",
            "\n> ",
            "Hi ",
            "Thanks,",
            "Ã©",
            "? ",
        ],
        *["**", "[b]", "[/", "</p>", "<blockquote>", "This email ", "confidential"],
    ]
)
FRAGMENTS = st.lists(PIECES, min_size=1, max_size=5).map("".join)
LENGTH, GROWTH = 25_000, 8


def vectorizer(**options):
    return TopicVectorizer(min_df=1, **options)


READERS = {
    "vectorizer": lambda text: vectorizer().fit([f"cat {text}"]).dropped([text]),
    "other rules": lambda text: vectorizer(
        language=["de", "fr", "tr", "vi", "ar"], negation=True, keep_words=["c++"]
    ).fit([f"katze {text}"]),
    "passages": partial(cut_text, length=100),
    "clauses": cut_clauses,
    "non-answers": is_non_answer,
    "masks": mask,
    "dates": looks_like_date,
    "rows": lambda text: Delimited(text, None, None, plain_quotes=False),
    "formulas": defused,
}


def seconds(read, text):
    start = time.process_time()
    read(text)
    return time.process_time() - start


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("reader", READERS)
@given(st.just("") | FRAGMENTS, FRAGMENTS, st.just("") | FRAGMENTS)
@example("", "a/b7,", "")
@example("", "a", "")
@example("", "a.b at ", "")
@example("", "a7:", "")
@example("", "a?;", "")
@example("", "7 ", "")
@example("", 'a","b\n', "")
@example("", "aqu", "a'b")
@example("", "가는a", "")
@example("", "中", "")
@example("", "リ食べっกย์", "")
@example("http://a.com/", ".", "")
def test_time_grows_with_the_length(reader, opening, fragment, end):
    read, n = READERS[reader], LENGTH // len(fragment)

    def is_linear():
        texts = (opening + fragment * n * k + end for k in (1, GROWTH))
        short, long = (seconds(read, text) for text in texts)
        # Quadratic time would grow 64-fold.
        return long < 3 * GROWTH * max(short, 0.004)

    assert is_linear() or is_linear()  # A garbage collection can spoil one try.
