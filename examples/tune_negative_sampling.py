"""
Which negative-sampling settings give the most coherent topics?
===============================================================

``GridSearchCV`` tunes the number of masked topics (M) and the weight of the triplet
loss (λ). In a Pipeline, one search scores both the topics and the classifier that uses
them. A weight of 0 is the model without negatives.
"""

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC

from sktopic import ProdLDA
from sktopic.datasets import fetch_20ng_raw
from sktopic.inspection import top_words
from sktopic.metrics import irbo_scorer, make_topic_scorer
from sktopic.plotting import SearchHeatmapDisplay

corpus = fetch_20ng_raw()
posts = pd.DataFrame({"text": corpus.data, "group": corpus.target})
posts = posts[posts["group"].str.startswith(("sci.", "rec."))]

pipeline = Pipeline(
    [
        ("tfidf", TfidfVectorizer(max_features=2000, stop_words="english")),
        ("topics", ProdLDA(8, negative_sampling=True, max_iter=10, random_state=0)),
        ("svc", LinearSVC()),
    ]
)
search = GridSearchCV(
    pipeline,
    {"topics__n_masked_topics": [1, 2, 3], "topics__negative_weight": [0, 0.5, 1]},
    scoring={
        "npmi": make_topic_scorer("npmi", reference=posts["text"]),
        "irbo": irbo_scorer,
        "accuracy": "accuracy",
    },
    refit="npmi",
    cv=2,
).fit(posts["text"], posts["group"])

results = pd.DataFrame(search.cv_results_).filter(regex="param_|mean_test_|std_test_n")
results.columns = results.columns.str.replace(
    "param_topics__|mean_test_", "", regex=True
)
print(results.round(4).to_string(index=False))

# %%
# Read the colour bar: the candidates differ by less than the folds do. That is usual,
# as the :ref:`ablation <ablation>` shows.

SearchHeatmapDisplay.from_estimator(search)
plt.show()

# %%
# Read the topics too. A signature's words always occur together, so its topic scores
# well. ``TopicVectorizer`` removes signatures, and ``TfidfVectorizer`` does not.

for words in top_words(search, 8):
    print(*words)
