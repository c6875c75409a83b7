"""The places where we reach into `evaluate`, as version 0.4.6 offers no public way to these ends."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

import evaluate
from evaluate.evaluator import base as evaluator
from evaluate.module import CombinedEvaluations

# The evaluator asks whether what it was given is of this class, which transformers 5 removed. The question
# comes before any code of ours runs, so without a stand-in no ready-made pipeline could be evaluated.
if not hasattr(evaluator.transformers, "TFPreTrainedModel"):
    evaluator.transformers.TFPreTrainedModel = type("TFPreTrainedModel", (), {})


class MetricOfCheckedRows(evaluate.Metric):
    """Its inputs past predictions and references are optional, which `evaluate` has no way to declare."""

    def _enforce_nested_string_type(self, schema: Any, obj: Any) -> None:
        """Every cell has been checked already, and the base class would refuse a None to be skipped."""


def _with_optional_inputs(add: Callable[..., None]) -> Callable[..., None]:
    """A combination demands every input that a module declares, and drops any that it does not declare."""

    @wraps(add)
    def add_with_defaults(combined: Any, *given: Any, **inputs: Any) -> None:
        ours = [module for module in combined.evaluation_modules if isinstance(module, MetricOfCheckedRows)]
        optional = {name for module in ours for name in module.features} - {"predictions", "references"}
        add(combined, *given, **dict.fromkeys(optional) | inputs)

    return add_with_defaults


CombinedEvaluations.add = _with_optional_inputs(CombinedEvaluations.add)
CombinedEvaluations.add_batch = _with_optional_inputs(CombinedEvaluations.add_batch)
