"""The two places where we reach into `evaluate`, as version 0.4.6 offers no public way to either end."""

from __future__ import annotations

from typing import Any

import evaluate
from evaluate.evaluator import base as evaluator

# The evaluator asks whether what it was given is of this class, which transformers 5 removed. The question
# comes before any code of ours runs, so without a stand-in no ready-made pipeline could be evaluated.
if not hasattr(evaluator.transformers, "TFPreTrainedModel"):
    evaluator.transformers.TFPreTrainedModel = type("TFPreTrainedModel", (), {})


class MetricOfCheckedRows(evaluate.Metric):
    def _enforce_nested_string_type(self, schema: Any, obj: Any) -> None:
        """Every cell has been checked already, and the base class would refuse a None to be skipped."""
