"""This project's own metric: an edit distance through a lattice, with more kinds of match."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import chain

from polywer_metric.alignment.edits import STEPS
from polywer_metric.alignment.lattice_aligner import LatticeAligner
from polywer_metric.configs.config import Config, advisers_of, normalizer_of, signature_of
from polywer_metric.matchers.abbreviations import Abbreviations
from polywer_metric.matchers.fillers import Fillers
from polywer_metric.matchers.found_translation import FoundTranslation
from polywer_metric.matchers.joins import Joins
from polywer_metric.matchers.lexicon import Lexicon
from polywer_metric.matchers.lexicon_files import read_lexicon
from polywer_metric.matchers.numerals.guard import WithoutWrongNumbers
from polywer_metric.matchers.numerals.matcher import Numerals
from polywer_metric.matchers.numerals.reader import reader_for
from polywer_metric.matchers.protocol import Matcher
from polywer_metric.matchers.sound.matcher import Sound
from polywer_metric.matchers.spelling import Spelling
from polywer_metric.matchers.translation import Translation
from polywer_metric.matchers.transliteration import Transliteration
from polywer_metric.matchers.variants import Variants
from polywer_metric.options import Options
from polywer_metric.reference import advice, pairing_by_span, switching, tagging
from polywer_metric.reference.reading import Adviser, Reader
from polywer_metric.text import markup, normalizers, orthography, unspaced
from polywer_metric.text.languages import scripts_of
from polywer_metric.text.noise import NoiseTags
from polywer_metric.text.vocabulary import script_pattern
from polywer_metric.text.words import Tokenizer

# Raise this with any change that can move a figure. tests/polywer/test_rules_version.py holds to that.
RULES_VERSION = 1
MAX_WORDS = 200_000  # about twenty hours of speech

# Of two equally cheap matches, the one listed first is taken.
MATCHERS: tuple[type[Matcher], ...] = (
    Transliteration,
    Lexicon,
    Variants,
    Abbreviations,
    Joins,
    Numerals,
    Spelling,
    Sound,
    Translation,
    FoundTranslation,
    Fillers,
)
# These match what is only alike, which two numbers must never be.
GRADED = (Transliteration, Joins, Spelling, Sound, Translation, FoundTranslation)
# Every kind of step, by its number. Both configs report them all, so that their results have the same keys.
KINDS = (*STEPS, *(matcher.kind for matcher in MATCHERS))


def robust(options: Options) -> Config:
    if options.main_script:
        script_pattern(options.main_script)
    lexicon = read_lexicon(options.lexicon)
    if lexicon.variants:
        options = replace(options, lexicon=lexicon)  # so that it is read once
    tags = NoiseTags(options.noise_tags, options.normalizer if callable(options.normalizer) else None)
    tokenizer = _tokenizer(options, tags, lexicon.variants)
    matchers = [matcher(options, tokenizer) for matcher in MATCHERS]
    reader = reader_for(options, tokenizer)
    matchers = [WithoutWrongNumbers(each, reader) if isinstance(each, GRADED) else each for each in matchers]
    settings = {
        **{name: value for matcher in matchers for name, value in matcher.signature.items()},
        "noise": ",".join(sorted(options.noise_tags)) or None,
        "script": options.main_script or "auto",
        "language": ",".join(options.language) or "any",
        "alternatives": "on" if options.alternatives else None,
        "rules": RULES_VERSION,
    }
    find_switched = partial(switching.in_spans_or_other_scripts, _main_scripts(options))
    advisers: list[Adviser] = [
        *advisers_of(options),
        partial(advice.on_languages, options.language),
        lambda *_: lexicon.notes(),
    ]
    if options.numerals and not options.language:
        advisers.append(advice.on_number_words)
    if options.optional_fillers and not options.language:
        advisers.append(advice.on_fillers)
    without_tags = partial(tagging.without_tags, tags, options.alternatives)
    return Config(
        Reader(tokenizer, pairing_by_span.pair, find_switched, MAX_WORDS, advisers, without_tags),
        LatticeAligner(matchers, KINDS, looks_again=options.find_translations),
        # Its own name, so that it is not cited as the paper's.
        signature_of("polywer-robust", options, [matcher.kind for matcher in matchers], settings),
        takes_more_references=True,
        matchers=matchers,
    )


def _main_scripts(options: Options) -> tuple[str, ...]:
    if options.main_script:
        return (options.main_script,)
    return scripts_of(options.language[0]) if options.language else ()


def _tokenizer(options: Options, tags: NoiseTags, lexicon: list[list[str]]) -> Tokenizer:
    row_steps, normalizer = normalizer_of(options)
    if options.normalizer == "unicode":
        normalizer = orthography.normalizer_for(options.language, orthography.lost_symbols(chain(*lexicon)))
        row_steps = [unspaced.spaced_out]
    split = [] if normalizer.splits_characters else [normalizers.split_characters]
    return Tokenizer(
        blank_tags=tags,
        row_steps=[markup.to_brackets],
        users_steps=row_steps,
        token_steps=[normalizer.spell, *split, normalizers.glue_clitics, normalizer.fold],
        losses=normalizer.losses,
        splits_characters=True,
        reads_alternatives=options.alternatives,
    )
