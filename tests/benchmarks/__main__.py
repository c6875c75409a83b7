"""Run every benchmark, or those whose names start with an argument, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

wanted = tuple(sys.argv[1:]) or ("",)
scripts = [path for path in sorted(Path(__file__).parent.glob("[a-z]*.py")) if "__main__" in path.read_text()]
chosen = [path.stem for path in scripts if path.stem.startswith(wanted)]
if not chosen:
    sys.exit(f"No such benchmark. There are: {', '.join(path.stem for path in scripts)}")
failed = []
for name in chosen:
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"{__package__}.{name}"], check=False).returncode:
        failed.append(name)
sys.exit(f"\nFailed: {', '.join(failed)}" if failed else 0)
