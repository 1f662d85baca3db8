import re

import pandas as pd
import pytest

import sktopic
from sktopic.datasets import make_topic_corpus
from sktopic.model_selection import compare_models
from tests.helpers import ROOT


@pytest.mark.slow
@pytest.mark.parametrize("shares", [None, [8, 6, 4, 4, 2, 2, 1, 1]])
def test_the_manuals_recipe_finds_eight_planted_topics(shares):
    manual = (ROOT / "docs/evaluation.md").read_text("utf-8")
    recipe = re.search(r"## Choosing the number.*?```python(.*?)```", manual, re.DOTALL)
    texts = make_topic_corpus(500, 8, shares=shares, random_state=0).data
    names = {"GSM": sktopic.GSM, "compare_models": compare_models, "texts": texts}
    exec(recipe[1].replace("seeds=3", "seeds=1"), names)
    assert 6 <= names["n_topics"] <= 10


def test_the_recipe_copes_with_negative_scores():
    quality = pd.Series({2: -0.3, 4: -0.1, 6: -0.102, 8: -0.2})
    for page in ("docs/evaluation.md", "examples/number_of_topics.py"):
        line = re.search(r"^n_topics = .*", (ROOT / page).read_text("utf-8"), re.M)[0]
        assert eval(line.removeprefix("n_topics = "), {"quality": quality}) == 6
