# `evaluate.load` copies this file and takes the first module class in it, so it imports no other.
# The import is indented, or `evaluate` would check it first and advise installing the wrong name.
from importlib.util import find_spec

if find_spec("polywer_metric"):
    from polywer_metric.metric import PolyWER  # noqa: F401
else:
    raise ImportError(
        "This module needs the package polywer-fastsubs. Install it from its repository: run "
        "`pip install .` in a clone, or `pip install git+URL`."
    )
