"""Telling which of a repository's or a folder's files is the language model, by their names."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from fastsubs_module.errors import ModelError, printable

MAX_FILES = 100_000  # in a folder or a repository that is searched

_PACKED = r"(\.(gz|bz2|xz|zst))?$"
# The forms that one model can take, the most useful first.
_FORMS = [
    re.compile(r"\.fastsubs$", re.IGNORECASE),
    re.compile(r"(\.lm)?\.(arpa|lm)" + _PACKED, re.IGNORECASE),
    re.compile(r"(\.arpa|\.lm)?\.(binary|klm|kenlm|trie|scorer|bin)$", re.IGNORECASE),
    re.compile(r"(\.lm)?\.(dmp|blm|carpa)$", re.IGNORECASE),  # not read, but an error can name its converter
]
_NEURAL = re.compile(r"(pytorch|adapter|openvino|ggml|diffusion|training_args|optimizer|scheduler|rng_state)")
_NGRAM = re.compile(r"gram|arpa|kenlm|(?<![a-z])(k?lm|trie|probing)(?![a-z])|language_model")


def has_model_suffix(name: str) -> bool:
    return any(form.search(name) for form in _FORMS)


def model_stem(name: str) -> str:
    """The name less its model suffix: `lm/5gram` for `lm/5gram.arpa.gz`."""
    return next((name[: match.start()] for form in _FORMS if (match := form.search(name))), name)


def choose(files: Collection[str], folder: str, where: str) -> str:
    """The one model among the files under `folder`. The same name in several forms is one model."""
    inside = sorted(file for file in files if PurePosixPath(file).is_relative_to(folder))
    models: dict[str, str] = {}
    for form in _FORMS:
        for file in inside:
            if form.search(file) and _is_plausible(file, files):
                models.setdefault(model_stem(file), file)
    found = sorted(models.values())
    decoders = [
        file for file in found if PurePosixPath(file).parent == PurePosixPath(folder, "language_model")
    ]
    if len(decoders or found) == 1:
        return (decoders or found)[0]
    if found:
        raise ModelError(f"{where} holds several models; choose one as the filename: {listing(found)}")
    raise ModelError(
        f"{where} holds no n-gram model (*.arpa, *.lm, *.fastsubs, *.binary, *.scorer or "
        "language_model/*.bin). "
        f"If one of its files is one, give it as the filename: {listing(inside) or 'it has no files'}"
    )


def listing(files: list[str]) -> str:
    return printable(", ".join(files[:30])) + (f" and {len(files) - 30:,} more" if len(files) > 30 else "")


def _is_plausible(file: str, files: Collection[str]) -> bool:
    """Anything can be called *.bin, so such a file needs a second sign: its path, or pyctcdecode's files."""
    path = PurePosixPath(file)
    if path.suffix.lower() != ".bin":
        return True
    if _NEURAL.match(path.name.lower()):
        return False
    companions = (str(path.with_name(name)) for name in ("attrs.json", "unigrams.txt"))
    return bool(_NGRAM.search(file.lower())) or any(companion in files for companion in companions)
