import pickle
import warnings

import pytest

from sktopic import TopicVectorizer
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
