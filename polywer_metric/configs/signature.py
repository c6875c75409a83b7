"""One line that names all that moves a score, so that a figure can be cited and reproduced."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from polywer_metric.options import Options

VERSION = "0.1.0"


@dataclass(frozen=True)
class Signature:
    settings: str
    model: str | None
    commit: str | None = None  # known only if the model was needed

    @classmethod
    def of(cls, options: Options, lexicon: str) -> Signature:
        fields = {
            "config": options.config,
            "cer": options.cer_threshold,
            "cosine": options.cosine_threshold,
            "normalizer": _describe(options.normalizer),
        }
        if options.robust:
            fields |= {
                "sound": "on" if options.sound else None,
                "joins": "on" if options.joins else None,
                "spelling": options.spelling_threshold,
                "lexicon": lexicon,
                "noise": ",".join(sorted(options.noise_tags)) or None,
                "script": options.main_script or "auto",
            }
        settings = "|".join(f"{name}:{'off' if value is None else value}" for name, value in fields.items())
        return cls(settings, None if options.cosine_threshold is None else options.model)

    def shared_with(self, other: Signature) -> Signature:
        """The signature of both, if their scores may be added or compared."""
        commit = self.commit or other.commit
        if replace(self, commit=commit) != replace(other, commit=other.commit or commit):
            raise ValueError(
                f"These were scored differently; use the same options for both:\n{self}\n{other}"
            )
        return replace(self, commit=commit)

    def __str__(self) -> str:
        model = f"|model:{self.model}{f'@{self.commit}' if self.commit else ''}" if self.model else ""
        # This project's own metric must not be cited as the paper's.
        name = "polywer-robust" if self.settings.startswith("config:robust") else "polywer"
        return f"{name}|{self.settings}{model}|version:{VERSION}"


def _describe(normalizer: str | Callable[[str], Any]) -> str:
    if isinstance(normalizer, str):
        return normalizer
    if steps := getattr(normalizer, "transforms", None):  # jiwer.Compose
        return "+".join(map(_describe, steps))
    return getattr(normalizer, "__qualname__", type(normalizer).__name__)
