"""
Which negative-sampling settings give the best topics?
======================================================

``GridSearchCV`` tunes the number of masked topics (M) and the weight of the triplet
loss (λ). In a Pipeline, one search scores both the topics and the classifier that uses
them.
"""

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC

from sktopic import ContrastTM
from sktopic.datasets import fetch_20ng_raw
from sktopic.inspection import top_words
from sktopic.metrics import irbo_scorer, make_topic_scorer, nmi_scorer
from sktopic.plotting import SearchHeatmapDisplay

corpus = fetch_20ng_raw()
posts = pd.DataFrame({"text": corpus.data, "group": corpus.target})
posts = posts[posts["group"].str.startswith(("sci.", "rec."))]

pipeline = Pipeline(
    [
        ("tfidf", TfidfVectorizer(max_features=2000, stop_words="english")),
        ("topics", ContrastTM(8, random_state=0)),
        ("svc", LinearSVC()),
    ]
)
search = GridSearchCV(
    pipeline,
    {"topics__n_masked_topics": [1, 2, 3], "topics__negative_weight": [0.1, 1, 10]},
    scoring={
        "npmi": make_topic_scorer("npmi", reference=posts["text"]),
        "nmi": nmi_scorer,
        "irbo": irbo_scorer,
        "accuracy": "accuracy",
    },
    refit="npmi",
    cv=2,
).fit(posts["text"], posts["group"])

results = pd.DataFrame(search.cv_results_).filter(regex="param_|mean_test_|std_test_np")
results.columns = results.columns.str.replace(
    "param_topics__|mean_test_", "", regex=True
)
print(results.round(4).to_string(index=False))

# %%
# Read the colour bar: M and λ move the scores, but less than the folds do. What matters
# is to have negatives at all.

plain = clone(pipeline).set_params(topics__negative_sampling=False)
without = cross_val_score(plain, posts["text"], posts["group"], cv=2).mean()
print(f"Accuracy without negatives: {without:.3f}")

SearchHeatmapDisplay.from_estimator(search)
plt.show()

# %%
# Read the topics too. The numbers of a table always occur together, so their topic
# scores well. ``TopicVectorizer`` drops numbers, and ``TfidfVectorizer`` does not.

for words in top_words(search, 8):
    print(*words)
