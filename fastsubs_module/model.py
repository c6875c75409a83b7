"""`FastSubs`: a loaded model, and the questions it answers."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from fastsubs_module.errors import ModelError
from fastsubs_module.index.saving import save_index, saved_name
from fastsubs_module.loading import find_model, load_index, load_search
from fastsubs_module.results import Batch, Substitute
from fastsubs_module.search.auto import announce
from fastsubs_module.search.base import Search
from fastsubs_module.search.indexed import IndexSearch
from fastsubs_module.search.running import Options, check_count, find_best
from fastsubs_module.search.sampling import draw
from fastsubs_module.sources.source import Source
from fastsubs_module.vocabulary import Positions, Sentence, split_sentences, split_words


class FastSubs:
    """The likeliest substitutes for the words of a sentence under an n-gram model, exactly.

    Make one with `from_pretrained` or `from_hub`. It is safe to share between threads, and it pickles
    as a reference to its files. A sentence is a string, split at ASCII white space, or a list of words;
    `index` counts its words from 0. Results leave out `</s>` and `<unk>` unless `special_tokens` is set,
    which also makes the sentence's end a position.
    """

    def __init__(self, search: Search, name: str, source: Source) -> None:
        self._search, self._name, self._source = search, name, source

    @classmethod
    def from_pretrained(
        cls,
        model: str | os.PathLike[str] | None = None,
        filename: str | None = None,
        revision: str | None = None,
        *,
        subfolder: str | None = None,
        repo_type: str | None = None,
        token: str | bool | None = None,
        local_files_only: bool = False,
        max_bytes: int | None = None,
        method: str = "auto",
    ) -> "FastSubs":
        """Load a Hub repository, a local file or folder, or by default the bundled English model.

        The first load builds an index and caches it. A model that cannot be used raises `ModelError`.

        Args:
            filename: the model's file, needed only where there are several.
            revision: a branch, tag or commit on the Hub.
            subfolder: look only here.
            repo_type: "model" or "dataset"; by default, whichever exists.
            token: for private and gated repositories; by default the stored one, and False for none.
            local_files_only: use the Hub's cache and make no request.
            max_bytes: refuse a larger file before downloading it, and stop unpacking one at this size.
            method: for a KenLM binary, "index" builds the index now, and "scan" reads the binary at each
                query instead. "auto" scans a large one until enough is asked for an index to pay.
        """
        name = Path(model) if isinstance(model, os.PathLike) else model
        options = filename, revision, subfolder, repo_type, token, local_files_only, max_bytes
        return cls._load(Source(name, *options, method=method))

    @classmethod
    def from_hub(
        cls,
        repo: str,
        filename: str | None = None,
        revision: str | None = None,
        *,
        subfolder: str | None = None,
        repo_type: str | None = None,
        token: str | bool | None = False,
        local_files_only: bool = False,
        max_bytes: int | None = None,
        method: str = "auto",
    ) -> "FastSubs":
        """Like `from_pretrained`, for names from strangers: never a local path, and by default no token."""
        options = filename, revision, subfolder, repo_type, token, local_files_only, max_bytes
        return cls._load(Source(repo or "", *options, hub_only=True, method=method))

    @classmethod
    def _load(cls, source: Source) -> "FastSubs":
        file = find_model(source)
        return cls(load_search(file), file.name, file.source)

    def save_pretrained(self, folder: str | os.PathLike[str]) -> Path:
        """Write the index into a folder and return its path. It loads at once, from disk or the Hub."""
        search, path = self._search, Path(folder) / saved_name(self._name)
        save_index(
            search.index if isinstance(search, IndexSearch) else load_index(find_model(self._source)), path
        )
        return path

    @property
    def order(self) -> int:
        return len(self._search.counts)

    @cached_property
    def vocabulary(self) -> tuple[str, ...]:
        """The candidates, which are all unigrams but `<s>`, in the order that breaks ties."""
        return tuple(self._search.vocabulary.words[: self._search.vocabulary.candidates])

    def substitutes(
        self,
        sentence: Sentence,
        index: int,
        n: int | None = 10,
        *,
        p: float | None = None,
        special_tokens: bool = False,
    ) -> list[Substitute]:
        """The best words for one position: `n` of them, or fewer if they surely hold a share `p` of it."""
        options = Options(n, p, special_tokens)
        words, position = self._position(sentence, index, special_tokens)
        return Batch(self._search.vocabulary, [words], position, find_best(self._search, position, options))[
            0
        ]

    def iter_substitutes(
        self, sentence: Sentence, index: int, *, special_tokens: bool = False
    ) -> Iterator[Substitute]:
        """Every substitute, best first, each found only when it is asked for."""
        vocabulary = self._search.vocabulary
        _, position = self._position(sentence, index, special_tokens)
        total = float(find_best(self._search, position, Options(n=1)).total[0])
        hidden = vocabulary.hidden(special_tokens)
        ranked = self._search.ranked(position.tokens, int(position.at[0]))
        return (Substitute(vocabulary.words[i], s, 10 ** (s - total)) for i, s in ranked if i not in hidden)

    def sample(
        self,
        sentence: Sentence,
        index: int,
        k: int = 1,
        seed: int | np.random.Generator | None = None,
        *,
        special_tokens: bool = False,
    ) -> list[Substitute]:
        """`k` independent draws from the position's whole distribution. The same seed gives the same."""
        check_count("k", k)
        words, position = self._position(sentence, index, special_tokens)
        drawn = draw(
            self._search, position, k, Options(special_tokens=special_tokens), np.random.default_rng(seed)
        )
        return Batch(self._search.vocabulary, [words], position, drawn)[0]

    def batch(
        self,
        sentences: Iterable[Sentence],
        n: int | None = 100,
        threads: int | None = None,
        *,
        p: float | None = None,
        special_tokens: bool = False,
    ) -> Batch:
        """Every position of every sentence, as arrays, on all cores unless `threads` is fewer."""
        options, vocabulary = Options(n, p, special_tokens, threads), self._search.vocabulary
        words = split_sentences(sentences)
        vocabulary.warn_of_mismatch(words)
        positions = vocabulary.encode(words, ends=special_tokens)
        announce(self._search, len(positions.at))
        return Batch(vocabulary, words, positions, find_best(self._search, positions, options))

    def _position(self, sentence: Sentence, index: int, ends: bool) -> tuple[list[str], Positions]:
        words, vocabulary = split_words(sentence), self._search.vocabulary
        check_count("index", index, least=0)
        if index >= len(words) + ends:
            raise ValueError(f"index {index} is outside a sentence of {len(words)} words, counted from 0")
        vocabulary.warn_of_mismatch([words[:index] + words[index + 1 :]])
        announce(self._search, 1)
        return words, vocabulary.encode([words], ends)._replace(at=np.array([index + 1], np.int64))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._search.reference(), self._name, self._source)

    def __repr__(self) -> str:
        counts = self._search.counts
        return f"<FastSubs {self._name}: order {len(counts)}, {counts[0]:,} words, {sum(counts):,} n-grams>"


def _restore(reopen: Callable[[], Search], name: str, source: Source) -> FastSubs:
    try:
        return FastSubs(reopen(), name, source)
    except (OSError, ModelError):  # on another machine, or after the cache was cleared
        return FastSubs._load(source)
