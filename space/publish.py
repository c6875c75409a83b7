"""Assemble the folder of a Hugging Face Space, and upload it: `python -m space.publish --help`."""

import re
import shutil
import tempfile
import tomllib
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer
from huggingface_hub import HfApi, SpaceCard, SpaceCardData, get_token

import fastsubs_module
import polywer_metric
from space.settings import ROOT
from space.tabs.utterance import save_opening

_FOLDERS = ("polywer_metric", "fastsubs_module", "space", "examples")
_REPO = re.compile(r"\w[\w.-]*/(\w[\w-]*)", re.ASCII)


class Module(StrEnum):
    polywer = "polywer"
    fastsubs = "fastsubs"


# The evaluate module's folder, the tab that the page opens on, and the card's title, emoji and kind.
_SPACES = {
    Module.polywer: (Path(polywer_metric.PATH), "utterance", "PolyWER", "🗣️", "metric"),
    Module.fastsubs: (Path(fastsubs_module.PATH), "substitutes", "FASTSUBS", "🔤", "measurement"),
}


def assemble(folder: Path, module: Module, name: str) -> None:
    """`evaluate.load("owner/name")` looks for name.py at the root."""
    source, first_tab, title, emoji, kind = _SPACES[module]
    for each in _FOLDERS:
        shutil.copytree(ROOT / each, folder / each, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    shutil.copy(source / f"{module}.py", folder / f"{name}.py")
    (folder / "app.py").write_text(f'from space.server import serve\n\nserve("{first_tab}")\n')
    save_opening(folder)
    # The Space installs these before it has the rest of the folder, so they cannot name it.
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = project["dependencies"] + project["optional-dependencies"]["space"]
    (folder / "requirements.txt").write_text("\n".join(requirements) + "\n")
    card = SpaceCard((source / "README.md").read_text(encoding="utf-8"))
    card.data = SpaceCardData(
        title=title,
        emoji=emoji,
        colorFrom="green",
        colorTo="blue",
        sdk="gradio",
        sdk_version=version("gradio"),
        python_version="3.11",
        app_file="app.py",
        tags=["evaluate", kind],
    )
    card.save(folder / "README.md")


def upload(folder: Path, repo: str, token: str) -> None:
    hub = HfApi(token=token)
    hub.create_repo(repo, repo_type="space", space_sdk="gradio", exist_ok=True)
    stale = [f"{each}/*" for each in _FOLDERS]
    hub.upload_folder(repo_id=repo, repo_type="space", folder_path=folder, delete_patterns=stale)


def publish(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder for the Space's files.")],
    module: Annotated[Module, typer.Option(help="What evaluate.load finds there.")] = Module.polywer,
    repo: Annotated[str | None, typer.Option(help="Upload to this Space, as owner/name.")] = None,
) -> None:
    """Assemble a Space. With --repo, upload it too, using HF_TOKEN or the token of `hf auth login`."""
    folder, named, token = folder.resolve(), _REPO.fullmatch(repo or f"owner/{module}"), get_token()
    if not named or named[1] in ("app", *_FOLDERS):
        raise SystemExit(f"{repo!r} cannot name the Space and its script. Give a name like owner/{module}.")
    if repo and not token:
        raise SystemExit("Uploading needs a token with write access: set HF_TOKEN, or run `hf auth login`.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SystemExit(f"{folder} is in use. Delete it, or name a new folder.")
    if any(folder.is_relative_to(ROOT / each) for each in _FOLDERS):
        raise SystemExit(f"{folder} is inside a folder that is copied. Name one elsewhere.")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
            assemble(Path(temporary, "space"), module, named[1])
            Path(temporary, "space").replace(folder)
    except OSError as error:
        raise SystemExit(f"{folder} could not be assembled: {error}") from None
    print(f"Assembled {folder}")
    if repo and token:
        try:
            upload(folder, repo, token)
        except Exception as error:  # the Hub client's transport has exceptions of its own
            cause = " ".join(str(error).split())
            raise SystemExit(
                f"The upload failed: {cause}\nCheck that the token may write to {repo}."
            ) from None
        print(f"Uploaded to the Space {repo}")


if __name__ == "__main__":
    typer.run(publish)
