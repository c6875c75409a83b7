"""Start the Space: `python space/app.py`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])  # where `space` and both packages are
    from space.server import serve

    serve()
