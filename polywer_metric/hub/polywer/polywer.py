# `evaluate.load` copies this file and takes the first metric class in it, so it imports nothing else.
from polywer_metric.metric import PolyWER  # noqa: F401
