"""Sound matching in each script, through the scorer: `python -m tests.benchmarks.sound_scripts`.

Every list of pairs is the half that the rules were not tuned on. The peer is a consonant skeleton.
"""

import random
import warnings
from itertools import permutations, product

import wordfreq
from babel import Locale

from tests.benchmarks.sound_accuracy import DATA, share_by_skeleton
from tests.polywer.sound import samples
from tests.polywer.sound.samples import credited, forgiven, mismatched, share_forgiven

RANDOM_PAIRS = 50_000
FREQUENT = 200
CODES = samples.SAMPLED | {
    "Arabic": "ar",
    "Persian": "fa",
    "Hebrew": "he",
    "Greek": "el",
    "Kazakh": "kk",
    "Gujarati": "gu",
    "Punjabi": "pa",
    "Odia": "or",
    "Kannada": "kn",
    "Mandarin": "zh",
}
SUFFIXES = {
    "Hindi": "ों ें वाला वाले",
    "Bengali": "ের কে টা তে গুলো",
    "Telugu": "లో లు కి తో ని",
    "Tamil": "இல் க்கு கள் ஓடு ல",
    "Malayalam": "ഇൽ ന്റെ കൾ ക്ക് ഉം",
    "Korean": "을 은 이 에 에서 도",
    "Kazakh": "да де ға ге тар дың",
    "Arabic": "ات ين ها ك ي",
}


def show_pairs(language, pairs):
    wrong = mismatched(pairs, min(RANDOM_PAIRS, len(pairs) ** 2 // 2))
    in_part = credited(wrong)
    print(
        f"  {language:10} {len(pairs):5,} {share_forgiven(pairs):7.1%} ({share_by_skeleton(pairs):3.0%})"
        f" {len(forgiven(in_part)) / len(wrong):8.3%} {len(in_part) / len(wrong):8.3%}"
        f" ({share_by_skeleton(wrong):.2%})"
    )


def cities(code):
    """The Unicode CLDR's names of the time zones' cities that are one word in English."""
    named = [
        (zone.rpartition("/")[2].lower(), of.get("city", "")) for zone, of in Locale(code).time_zones.items()
    ]
    pairs = [(latin, own) for latin, own in named if latin.isalpha() and not own.isascii()]
    return samples.split_by_spelling(pairs, held_back=True)


def measure_pairs():
    columns = "pairs, true pairs accepted (skeleton), random pairs accepted, credited in part (skeleton)"
    if DATA.is_dir():
        print(f"People's spellings: {columns}")
        for language, code in samples.SAMPLED.items():
            show_pairs(language, samples.script_pairs(DATA, code, held_back=True))
        show_pairs("Arabic", samples.names(DATA, held_back=True))
    else:
        print("Skipped people's spellings: no ../shared/data beside the checkout.")
    print(f"Cities: {columns}")
    for language, code in CODES.items():
        show_pairs(language, cities(code))


def frequent(code):
    words = wordfreq.top_n_list(code, 2 * FREQUENT)
    return [word for word in words if word.isascii() == (code == "en") and not word.isdigit()][:FREQUENT]


def measure_frequent_words():
    print(f"Frequent words against the {FREQUENT} most frequent in English: words, pairs credited (skeleton)")
    for language, code in CODES.items():
        is_counted = code in wordfreq.available_languages()
        words = frequent(code) if is_counted else samples.common_words(language)
        if pairs := list(product(frequent("en"), words)):
            print(
                f"  {language:10} {len(words):5} {len(credited(pairs)) / len(pairs):7.2%}"
                f" ({share_by_skeleton(pairs):.1%})  {'wordfreq' if is_counted else 'model-written'}"
            )


def loans(language):
    return [(latin, own.replace(" ", "")) for latin, own in samples.loans(language, held_back=True)]


def measure_loans():
    print("Model-written loans: accepted (skeleton)")
    for language in samples.LANGUAGES:
        pairs = loans(language)
        print(f"  {language:10} {len(forgiven(pairs)):3} of {len(pairs):<3} ({share_by_skeleton(pairs):.0%})")


def measure_suffixes():
    print("Accepted loans under a suffix, still accepted: with the same one, another, none on one side")
    for language, suffixes in SUFFIXES.items():
        stems, suffixes = forgiven(loans(language)), suffixes.split()
        same = [(suffix, suffix) for suffix in suffixes]
        missing = [*product(suffixes, [""]), *product([""], suffixes)]
        shares = [
            share_forgiven(
                [(latin + one, own + other) for (latin, own), (one, other) in product(stems, endings)]
            )
            for endings in (same, list(permutations(suffixes, 2)), missing)
        ]
        print(f"  {language:10}", *(f"{share:7.1%}" for share in shares))


def measure_running_text(language, spellings):
    """No space says where the loan ends, so its neighbours may be read into it."""
    draw, words = random.Random(0), samples.common_words(language)
    pairs = [
        (f"{before} {latin} {after}", before + own + after)
        for latin, own in spellings
        for before, after in [draw.choices(words, k=2) for _ in range(10)]
    ]
    print(f"{language} between two frequent words: {share_forgiven(pairs):.1%} accepted")


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)  # the hints to name a language
    measure_pairs()
    measure_frequent_words()
    measure_loans()
    measure_suffixes()
    measure_running_text("Mandarin", cities("zh"))
    if DATA.is_dir():
        measure_running_text("Thai", samples.script_pairs(DATA, "th", held_back=True))
