"""Where to look for the words of a KenLM binary that was built without them."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from fastsubs_module.errors import ModelError
from fastsubs_module.sources.choice import model_stem

MAX_BYTES = 1 << 28
_MOST_TRIED = 10

# The likeliest first.
_NAMES = ("alphabet", "unigram", "vocab", "word", "lexicon", "dict", r"\.(dic|lex|lst|wlist)\b")
_TEXT = re.compile(
    r"[^.]*$|.*\.(txt|vocab|words|lst|wlist|lex|lexicon|dic|dict|tsv|csv|json)(\.(gz|bz2|xz))?$"
)


class WordList(NamedTuple):
    name: str
    read: Callable[[], bytes]  # downloads it, if need be
    is_alphabet: bool = False  # by its name, so of use only to a scorer package


def given_words(words: Iterable[str]) -> WordList:
    return WordList("the given vocabulary", lambda: "\n".join(words).encode(errors="surrogateescape"))


def word_file(name: str, fetch: Callable[[], Path]) -> WordList:
    return WordList(name, partial(_read, name, fetch))


def lists_near(model: str, files: Iterable[str], fetch: Callable[[str], Path]) -> Iterator[WordList]:
    """Those of `files` that are named as lists of words are, or as the model is. The nearest come first."""
    folder, stem = PurePosixPath(model).parent, model_stem(PurePosixPath(model).name).lower()
    patterns = [*_NAMES, rf"^{re.escape(stem)}\."]
    ranked = []
    for file in files:
        path = PurePosixPath(file)
        name = path.name.lower()
        likeness = next((rank for rank, pattern in enumerate(patterns) if re.search(pattern, name)), None)
        if likeness is not None and _TEXT.match(name) and file != model:
            distance = len({folder, *folder.parents} ^ {*path.parents})
            ranked.append((distance, name.endswith(".json"), likeness, file))
    for _, _, likeness, file in sorted(ranked)[:_MOST_TRIED]:
        yield word_file(file, partial(fetch, file))._replace(is_alphabet=likeness == 0)


def _read(name: str, fetch: Callable[[], Path]) -> bytes:
    from xopen import xopen

    path = fetch()
    try:
        with path.open("rb") as packed, xopen(packed, "rb", threads=0) as file:
            text = file.read(MAX_BYTES + 1)
    except MemoryError:
        raise
    except Exception as error:  # each decompressor has an error class of its own
        raise ModelError(f"the list of words {name} cannot be read ({error})") from error
    if len(text) > MAX_BYTES:
        raise ModelError(f"the list of words {name} is past the limit of {MAX_BYTES:,} bytes")
    return text
