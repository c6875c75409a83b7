"""A KenLM binary of any of the six types, opened and checked."""

import warnings
from pathlib import Path

import numpy as np

from fastsubs_module.kenlm.header import Sections, check_values, damaged, read_header
from fastsubs_module.kenlm.probing import ProbingTables
from fastsubs_module.kenlm.recovery import recover
from fastsubs_module.kenlm.trie import Trie
from fastsubs_module.kenlm.vocabulary import Beside, read_probing_hashes, read_trie_hashes, read_words
from fastsubs_module.tables import UNLISTED, Ngrams, NgramTables


class Binary:
    """Opening one maps the file and reads only its words and unigrams."""

    def __init__(self, path: Path, name: str, beside: Beside) -> None:
        self.name = name
        sections = Sections(path, name)
        self.header = header = read_header(sections)
        hashes, reachable = (read_probing_hashes if header.is_probing else read_trie_hashes)(sections, header)
        self.store = (ProbingTables if header.is_probing else Trie)(sections, header, len(hashes) + 1)
        check_values(name, 1, self.store.unigram_logp, self.store.unigram_backoff)
        spellings = read_words(sections, header, hashes, beside)

        self.word_ids = np.flatnonzero(np.append(self._has_unknown_word(), reachable))
        self.words = [spellings[word].decode(errors="surrogateescape") for word in self.word_ids.tolist()]
        if not reachable.all():
            repeated = spellings[1 + reachable.argmin()].decode(errors="replace")
            warnings.warn(
                f"{name}: the unigram {repeated!r} is repeated; KenLM's choice counts.", stacklevel=2
            )

    def unigrams(self) -> Ngrams:
        """Row `i` is `words[i]`, which KenLM knows as `word_ids[i]`."""
        ids = np.arange(len(self.words), dtype=np.int32)[:, None]
        return Ngrams(ids, self.store.unigram_logp[self.word_ids], self.store.unigram_backoff[self.word_ids])

    def tables(self) -> NgramTables:
        orders = recover(self.store) if isinstance(self.store, ProbingTables) else self.store.list_ngrams()
        if len(self.words) < len(self.store.unigram_logp):
            orders = [self._renumbered(ngrams) for ngrams in orders]
        while orders and not len(orders[-1].logp):
            orders.pop()
        return NgramTables(self.words, [self.unigrams(), *orders])

    def _renumbered(self, ngrams: Ngrams) -> Ngrams:
        rows = np.full(len(self.store.unigram_logp), -1, np.int32)
        rows[self.word_ids] = np.arange(len(self.words))
        ids = rows[ngrams.ids]
        if (ids < 0).any():
            raise damaged(self.name, f"one of its {ids.shape[1]}-grams has a word that KenLM cannot reach")
        return ngrams._replace(ids=ids)

    def _has_unknown_word(self) -> bool:
        """Id 0 is always <unk>. Where the ARPA file had none, it has a stock value and no bigram."""
        if self.store.unigram_logp[0] != UNLISTED:
            return True
        words = np.arange(len(self.store.unigram_logp))
        unknown = np.zeros_like(words)
        last, first = np.append(words, unknown), np.append(unknown, words)
        return len(self.store.extend_left(2, last.view(np.uint64), first).asked) > 0
