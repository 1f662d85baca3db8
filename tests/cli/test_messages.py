import pickle
import warnings
from unittest.mock import Mock

import psutil
import pytest

from sktopic import GSM, TopicVectorizer
from sktopic._cli.messages import in_options


def test_an_error_has_a_remedy_for_each_kind_of_user():
    with pytest.raises(ValueError, match="pass language=None") as caught:
        TopicVectorizer(language="klingon").fit(["tea"])
    assert in_options(caught.value).endswith("zulu. Or pass --language none.")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_remedy_without_an_option_is_marked_and_users_text_is_left_alone():
    with warnings.catch_warnings(record=True, action="always") as caught:
        TopicVectorizer().fit(["n_components seed_topics"] * 40 + ["car bus"] * 20)
    note = in_options(caught[0].message)
    assert "['n_components', 'seed_topics']" in note
    assert ". From Python: If they name its main theme" in note


def test_only_memory_that_the_rows_take_is_blamed_on_them(planted, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: Mock(total=1e6))
    with pytest.raises(MemoryError, match="Lower n_components") as caught:
        GSM(5000).fit(planted.counts)
    assert in_options(caught.value).startswith("--topics 5000 and 120 words need")
    assert "sample of the rows" in in_options(MemoryError())
