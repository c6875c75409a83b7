"""The wheel, in a new environment outside the checkout, where nothing can be written beside the packages."""

import json
import os
import site
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
USE = """
import json, evaluate, fastsubs_module, polywer_metric
metric = evaluate.load(polywer_metric.PATH).compute(predictions=["a b"], references=["a c"])
measurement = evaluate.load(fastsubs_module.PATH).compute(data=["she opened the door"])
print(json.dumps([polywer_metric.PATH, fastsubs_module.PATH, metric["wer"], measurement["words"]]))
"""


def test_everything_works_from_the_wheel(tmp_path):
    def run(*command, text=""):
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
        environment.pop("PYTHONPATH", None)
        done = subprocess.run(
            command, input=text, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", "new")
    programs, (packages,) = tmp_path / "new/bin", tmp_path.glob("new/lib/*/site-packages")
    (wheel,) = tmp_path.glob("dist/*.whl")
    run(sys.executable, "-m", "pip", "--python", "new", "install", "--no-deps", "--no-compile", wheel)
    for folder in {source.parent for source in packages.rglob("*.py")}:
        (folder / "__pycache__").touch()  # unlike a permission, this stops root too
    # Borrowed, to save minutes. The link to the checkout is itself a .pth file, so it is not followed.
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))

    *paths, wer, words = json.loads(run(programs / "python", "-c", USE))
    assert all(Path(path).is_relative_to(packages) for path in paths)
    assert (wer, words) == (0.5, 4)
    sample = ROOT / "examples/arabic_english.csv"
    run(programs / "polywer", "score", sample, "--cosine-threshold", "-1", "--html", "report.html")
    assert "coffee" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "door" in run(programs / "fastsubs", "-n", "3", text="she opened the door\n")
    assert json.loads(run(programs / "fastsubs-lm", "info", "--json"))["order"] == 4
