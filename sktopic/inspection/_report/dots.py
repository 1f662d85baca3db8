"""The map's documents, for its script."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.preprocessing import minmax_scale

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._views.map import (
    MAX_DOCUMENTS,
    densest_points,
    map_documents,
)


class Dots:
    """A sample of the documents or passages on a plane."""

    def __init__(self, parts: Analysis, random_state: Any) -> None:
        self.points = points = map_documents(parts, MAX_DOCUMENTS, random_state)
        points[["x", "y"]] = minmax_scale(points[["x", "y"]].astype(float)).round(4)
        points["topic"] = parts.topics.numbers.get_indexer(points["topic"])
        self._centres = densest_points(points).reset_index(names="topic")
        self._marks = parts.marks

    def for_script(self, quoted: NDArray[np.intp]) -> dict[str, Any]:
        """Return the dots, with the position of each one's text among the ``quoted``.

        Topics are given by their columns.
        """
        places = pd.Index(quoted).get_indexer(self.points.index)
        points = self.points.assign(text=places)
        if (places >= 0).any():
            points = points[places >= 0]
        columns = points[["x", "y", "topic", "text"]].to_dict("list")
        marks = self._marks[points.index]
        columns["mentions"] = [np.flatnonzero(own).tolist() for own in marks]
        return {"points": columns, "centres": self._centres.to_dict("records")}
