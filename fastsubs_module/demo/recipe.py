"""Print the text that the bundled model was trained on: WordNet's example sentences, in lower case.

With Debian's `wordnet-base` installed, this makes the model again:

    python -m fastsubs_module.demo.recipe | fastsubs-lm train - --order 4 --prune 0,0,0,1 -o wordnet.arpa.xz
"""

import re
from collections.abc import Iterator
from pathlib import Path

WORDNET = Path("/usr/share/wordnet")


def sentences() -> Iterator[str]:
    for part in ("noun", "verb", "adj", "adv"):
        for line in (WORDNET / f"data.{part}").read_text(encoding="utf-8").splitlines():
            gloss = line.partition(" | ")[2]
            for example in re.findall(r'"([^"]+)"', gloss):
                yield " ".join(re.findall(r"[a-z0-9]+(?:['-][a-z0-9]+)*", example.lower()))


if __name__ == "__main__":
    print(*sentences(), sep="\n")
