"""The benchmarks' models as KenLM binaries, made once with the program that KENLM_BUILD_BINARY names."""

import os
import subprocess

from fastsubs_module.formats.kenlm.binary import Binary

ARGUMENTS = {
    "probing": ["probing"],
    "trie": ["trie"],
    "quantised array trie": ["-q", "8", "-a", "255", "trie"],
}


def converted(arpa, kind):
    path = arpa.with_suffix(f".{kind.replace(' ', '_')}.bin")
    if not path.exists() or path.stat().st_mtime < arpa.stat().st_mtime:
        if not (program := os.environ.get("KENLM_BUILD_BINARY")):
            print("Skipped: set KENLM_BUILD_BINARY to the path of KenLM's build_binary.")
            raise SystemExit
        unfinished = path.with_suffix(".partial")
        subprocess.run([program, *ARGUMENTS[kind], arpa, unfinished], check=True, capture_output=True)
        unfinished.replace(path)
    return path


def open_binary(path):
    return Binary(path, path.name)


def verdict(met):
    return "met" if met else "MISSED"
