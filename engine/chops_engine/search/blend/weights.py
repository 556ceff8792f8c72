"""The blend's fitted numbers. `benchmarks/refit.py` writes the file."""

import functools
import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ...base.stages import Stage

FILE = Path(__file__).with_name("weights.json")


class StageWeights(NamedTuple):
    literal: Mapping[str, float]
    """Signal weights for a query whose words all occur in one section somewhere."""
    loose: Mapping[str, float]
    """Signal weights for any other query, which describes what it wants in its own words."""
    relevance: Mapping[str, float]
    """The logistic model of whether the query is about the site at all."""


Weights = Mapping[Stage, StageWeights]


@functools.cache
def fitted() -> Weights:
    return {stage: StageWeights(**table) for stage, table in json.loads(FILE.read_bytes()).items()}
