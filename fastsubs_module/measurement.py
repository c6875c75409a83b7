"""FASTSUBS as an `evaluate.Measurement`."""

import inspect
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any

import datasets
import evaluate

from fastsubs_module.model import FastSubs
from fastsubs_module.predictability import measure
from fastsubs_module.search.running import Options, check_count
from fastsubs_module.vocabulary import Sentence, split_sentences

_CITATION = """@article{yuret2012fastsubs,
  author = {Deniz Yuret},
  title = {{FASTSUBS}: An Efficient and Exact Procedure for Finding the Most Likely Lexical Substitutes
           Based on an N-gram Language Model},
  journal = {IEEE Signal Processing Letters},
  volume = {19},
  number = {11},
  year = {2012}
}"""

_INPUTS = """
Args:
    data: sentences, each a string or a list of words, split as the model's training text was.
    model: a Hub repository, a local file or folder, or a `FastSubs`. By default the bundled English model.
    model_revision, filename, subfolder, model_token: as in `FastSubs.from_pretrained`.
    n: how many substitutes count for `top_n_accuracy`, and are returned. 10 by default.
    return_substitutes: add `substitutes`, a list for each word of each sentence.
    threads: at most this many. By default one a core.
Returns:
    top_1_accuracy, top_n_accuracy, mean_reciprocal_rank, pseudo_perplexity: over the words the model knows.
    oov_rate: the share of words that it does not know.
    words: how many there are in all.
"""


@dataclass(frozen=True)
class _Settings:
    model: Any = None
    model_revision: str | None = None  # `evaluate.load` keeps `revision` and `token` for itself
    model_token: str | bool | None = None
    filename: str | None = None
    subfolder: str | None = None
    n: int = 10
    return_substitutes: bool = False
    threads: int | None = None

    def __post_init__(self) -> None:
        check_count("n", self.n)
        Options(threads=self.threads)

    def updated(self, options: dict[str, Any]) -> "_Settings":
        names = [field.name for field in fields(self)]
        if unknown := sorted(options.keys() - names):
            raise ValueError(f"unknown option {', '.join(unknown)}; the options are {', '.join(names)}")
        return replace(self, **options)


class FastSubsMeasurement(evaluate.Measurement):
    """Options go to `evaluate.load`, or to `compute` for that call alone."""

    def __init__(self, config_name: str | None = None, **options: Any) -> None:
        if config_name not in (None, "default"):
            raise ValueError(f"there is no config {config_name!r}; name a model with model=")
        inherited = options.keys() & inspect.signature(evaluate.Measurement.__init__).parameters.keys()
        self._settings = _Settings().updated({name: options[name] for name in options.keys() - inherited})
        self._loaded: tuple[tuple[Any, ...], FastSubs] | None = None
        super().__init__(config_name, **{name: options[name] for name in inherited})
        self.info.module_name = "fastsubs"

    def _info(self) -> evaluate.MeasurementInfo:
        return evaluate.MeasurementInfo(
            description="How well an n-gram model finds each word of a text from its neighbours.",
            citation=_CITATION,
            inputs_description=_INPUTS,
            features=datasets.Features({"data": datasets.List(datasets.Value("string"))}),
        )

    def compute(self, *, data: Iterable[Sentence] | None = None, **options: Any) -> dict[str, Any] | None:
        """Measure `data` and any rows added before."""
        # All that can fail comes first: an error inside the base class would lose the added rows.
        settings = self._settings.updated(options)
        rows = None if data is None else split_sentences(data)
        if rows is None and self.writer is None:
            raise ValueError("there is nothing to measure; pass data=, or call add or add_batch first")
        return super().compute(data=rows, lm=self._model(settings), settings=settings)

    def add_batch(self, *, data: Iterable[Sentence]) -> None:
        """Keep these sentences for `compute`."""
        super().add_batch(data=split_sentences(data))

    def add(self, *, data: Sentence) -> None:
        """Keep this sentence for `compute`."""
        self.add_batch(data=[data])

    def _compute(self, data: list[list[str]], lm: FastSubs, settings: _Settings) -> dict[str, Any]:
        return measure(lm, data, settings.n, settings.threads, settings.return_substitutes)

    def _model(self, settings: _Settings) -> FastSubs:
        if isinstance(settings.model, FastSubs):
            return settings.model
        name = settings.model, settings.filename, settings.model_revision
        key = (*name, settings.subfolder)
        if self._loaded is None or self._loaded[0] != key:
            lm = FastSubs.from_pretrained(*name, subfolder=settings.subfolder, token=settings.model_token)
            self._loaded = key, lm
        return self._loaded[1]
