"""One speaker's part in a recording's score."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class SpeakerScore:
    """A missing partner is None. With no words, the rates are the errors, as a `Row`'s are."""

    recording: str
    speaker: str | None
    predicted_speaker: str | None
    errors: float
    word_errors: int
    words: int

    @property
    def polywer(self) -> float:
        return self.errors / max(self.words, 1)

    @property
    def wer(self) -> float:
        return self.word_errors / max(self.words, 1)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"polywer": self.polywer, "wer": self.wer}
