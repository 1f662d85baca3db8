"""The geometry of the report's pictures, which its template writes as SVG."""

import unicodedata
from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import minmax_scale

from sktopic.inspection._groups import show_group
from sktopic.inspection._map import densest_points, map_captions, place_labels
from sktopic.inspection._prevalence import time_axis
from sktopic.inspection._topics import shorten

_FONT_SIZE = 12
_BORDER = 20
_TIMELINE_SIZE = 300, 60


def map_chart(points: pd.DataFrame) -> dict[str, Any]:
    """Return the map's size, its points by topic, and its labels."""
    frame = np.array([1200, 640 if points["topic"].nunique() <= 40 else 960])
    scaled = (
        minmax_scale(points[["x", "y"]] * [1, -1]) * (frame - 2 * _BORDER) + _BORDER
    )
    points = points.assign(x=scaled[:, 0], y=scaled[:, 1])
    anchors = densest_points(points)
    texts = map_captions(points.groupby("topic")["name"].first()[anchors.index])
    sizes = np.array([[_width(text) + 8, _FONT_SIZE + 6] for text in texts])
    centres = place_labels(anchors.to_numpy(), sizes + 2, frame)
    labels = anchors.assign(text=texts)
    labels[["cx", "cy", "width", "height"]] = np.hstack([centres, sizes])
    return {
        "width": frame[0],
        "height": frame[1],
        "font_size": _FONT_SIZE,
        "radius": round(float(np.clip(170 / len(points) ** 0.5, 2.5, 6)), 1),
        "n_points": len(points),
        "points": {
            topic: own[["x", "y", "text"]].itertuples(index=False)
            for topic, own in points.groupby("topic")
        },
        "labels": labels.dropna().to_dict("index"),
    }


def timeline_chart(table: pd.DataFrame) -> dict[str, Any]:
    """Return the outlines of one topic's share over time and of its interval."""
    width, height = _TIMELINE_SIZE
    x = minmax_scale(pd.to_numeric(time_axis(table["group"])).astype(float)) * width
    top = table[["share", "high"]].max(axis=None) or 1

    def outline(column: str) -> list[str]:
        y = height * (1 - table[column].fillna(table["share"]) / top)
        return [f"{a:.1f},{b:.1f}" for a, b in zip(x, y, strict=True)]

    peaks = table[~table["thin"]].nlargest(1, "share").to_dict("records")
    return {
        "width": width,
        "height": height,
        "line": " ".join(outline("share")),
        "band": " ".join(outline("high") + outline("low")[::-1]),
        "top": top,
        "first": shorten(show_group(table["group"].iloc[0]), 24),
        "last": shorten(show_group(table["group"].iloc[-1]), 24),
        "peak": peaks
        and peaks[0] | {"group": shorten(show_group(peaks[0]["group"]), 24)},
        "counts": table["n_documents"].agg(["min", "max"]).tolist(),
    }


def _width(text: str) -> float:
    """Estimate a label's width. The reader's font is then stretched to match it."""

    def ems(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF" or letter in "mwMW…":
            return 0.92
        return 0.3 if letter in " ,.'fijlrt" else 0.68 if letter.isupper() else 0.57

    return _FONT_SIZE * sum(map(ems, text))
