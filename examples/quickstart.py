"""
What are the topics in my CSV file?
===================================

Read a column of text, fit the recommended model, and get a table of topics, each
document's shares, and a report to pass on.
"""

import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

from sktopic import ContrastTM
from sktopic.datasets import load_lee
from sktopic.inspection import document_table, top_documents, topic_report, topic_table
from sktopic.plotting import TopWordsDisplay

# %%
# This stand-in holds 300 news articles.

stand_in = Path(tempfile.mkdtemp(), "news.csv")
pd.DataFrame({"text": load_lee().data}).to_csv(stand_in, index=False)

# %%
# Put your own file and column here.

path, column = Path(stand_in), "text"

# %%
# Text goes straight in. Stop words, addresses and signatures are removed on the way.
# The language is detected, and its stop words are left out.

texts = pd.read_csv(path, dtype=str, keep_default_na=False)[column]
model = ContrastTM(10, random_state=0).fit(texts)

topics = topic_table(model, texts, n_words=6)
print(topics[["words", "prevalence", "npmi"]].round(2).to_string())
TopWordsDisplay.from_estimator(model, n_words=8)
plt.show()

# %%
# A topic is best understood from its documents.

print(top_documents(model, texts, n=1).to_string(max_colwidth=70))

# %%
# The shares have the rows of the file, so they can be joined to its other columns. The
# report is one page that opens in any browser.

shares = document_table(model, texts)
print(shares.head().round(2).to_string())

report = path.with_name(f"{path.stem}-topics.html")
topic_report(model, texts, report)
print("Wrote", report)
