"""The blend's fitted numbers. `benchmarks/refit.py` writes the file."""

import dataclasses
import functools
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...base.stages import Stage
from .constants import CONSTANTS

FILE = Path(__file__).with_name("weights.json")


class StageWeights(NamedTuple):
    literal: Mapping[str, float]
    """Of the pages, for a query whose words all occur in one section somewhere."""
    loose: Mapping[str, float]
    """Of the pages, for any other query, which describes what it wants in its own words."""
    sections: Mapping[str, float]
    relevance: Mapping[str, float]
    """The logistic model of whether the query is about the site at all."""
    confidence: Mapping[str, float]
    """The logistic model of whether the first result answers it."""


Weights = Mapping[Stage, StageWeights]


@functools.cache
def fitted() -> Weights:
    return {stage: StageWeights(**table) for stage, table in json.loads(FILE.read_bytes()).items()}


def as_data(*stages: Stage) -> dict[str, Any]:
    """Every number that ranking at these stages needs, for another runtime."""
    weights = {stage: fitted()[stage]._asdict() for stage in stages}
    return {"constants": dataclasses.asdict(CONSTANTS), "weights": weights}
