"""Assemble the folder of a Hugging Face Space, and upload it: `python -m space.publish --help`."""

import re
import shutil
import tempfile
import tomllib
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer
from huggingface_hub import HfApi, SpaceCard, SpaceCardData, get_token
from huggingface_hub.errors import HfHubHTTPError

import fastsubs_module
import polywer_metric
from space.drawing import draw
from space.settings import ROOT

_FOLDERS = ("polywer_metric", "fastsubs_module", "space", "examples")
_REPO = re.compile(r"\w[\w.-]*/(\w[\w-]*)", re.ASCII)
_REMEDIES: dict[int | None, str] = {
    **dict.fromkeys([401, 403, 404], "Check the owner's name, and that the token may write to {repo}."),
    402: "Check the account's plan and storage.",
    429: "The Hub is limiting your requests. Try again in a few minutes.",
}


class Module(StrEnum):
    polywer = "polywer"
    fastsubs = "fastsubs"


# The evaluate module's folder, the tab that the page opens on, and the card's title, emoji and kind.
_SPACES = {
    Module.polywer: (Path(polywer_metric.PATH), "utterance", "PolyWER", "🗣️", "metric"),
    Module.fastsubs: (Path(fastsubs_module.PATH), "substitutes", "FASTSUBS", "🔤", "measurement"),
}


def assemble(folder: Path, module: Module, repo: str, *, static: bool = False) -> None:
    """`evaluate.load("owner/name")` looks for name.py at the root, and for nothing else."""
    source, first_tab, title, emoji, kind = _SPACES[module]
    folder.mkdir()
    shutil.copy(source / f"{module}.py", folder / f"{repo.partition('/')[2]}.py")
    if static:
        (folder / "index.html").write_text(
            draw("static", title=title, repo=repo, kind=kind), encoding="utf-8"
        )
        runs: dict[str, Any] = {"sdk": "static", "app_file": "index.html"}
    else:
        _add_app(folder, first_tab)
        runs = {
            "sdk": "gradio",
            "sdk_version": version("gradio"),
            "python_version": "3.11",
            "app_file": "app.py",
        }
    card = SpaceCard((source / "README.md").read_text(encoding="utf-8"))
    looks: dict[str, Any] = {
        "title": title,
        "emoji": emoji,
        "colorFrom": "green",
        "colorTo": "blue",
        "tags": ["evaluate", kind],
    }
    card.data = SpaceCardData(**looks, **runs)
    card.save(folder / "README.md")


def _add_app(folder: Path, first_tab: str) -> None:
    for each in _FOLDERS:
        shutil.copytree(ROOT / each, folder / each, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    (folder / "app.py").write_text(f'from space.server import serve\n\nserve("{first_tab}")\n')
    # The Space installs these before it has the rest of the folder, so they cannot name it.
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = project["dependencies"] + project["optional-dependencies"]["space"]
    (folder / "requirements.txt").write_text("\n".join(requirements) + "\n")


def upload(folder: Path, repo: str, token: str, *, static: bool = False) -> None:
    hub = HfApi(token=token)
    hub.create_repo(repo, repo_type="space", space_sdk="static" if static else "gradio", exist_ok=True)
    stale = [f"{each}/*" for each in _FOLDERS]
    hub.upload_folder(repo_id=repo, repo_type="space", folder_path=folder, delete_patterns=stale)


def _why_not_uploaded(error: Exception, repo: str, *, static: bool) -> str:
    status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
    if status == 402 and not static:
        return (
            "The Hub refused to host a Gradio Space for this account without a paid plan (HTTP 402).\n"
            f'A static Space is enough for evaluate.load("{repo}"), though it has no app. '
            "For one, run this again with --static and a new folder."
        )
    remedy = _REMEDIES.get(status, "Check the connection, and try again.").format(repo=repo)
    return f"The upload failed: {' '.join(str(error).split())}\n{remedy}"


def publish(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder for the Space's files.")],
    module: Annotated[Module, typer.Option(help="What evaluate.load finds there.")] = Module.polywer,
    repo: Annotated[str | None, typer.Option(help="Upload to this Space, as owner/name.")] = None,
    static: Annotated[bool, typer.Option("--static", help="No app: only what evaluate.load needs.")] = False,
) -> None:
    """Assemble a Space. With --repo, upload it too, using HF_TOKEN or the token of `hf auth login`."""
    folder, named, token = folder.resolve(), _REPO.fullmatch(repo or f"OWNER/{module}"), get_token()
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
            assemble(Path(temporary, "space"), module, named[0], static=static)
            Path(temporary, "space").replace(folder)
    except OSError as error:
        raise SystemExit(f"{folder} could not be assembled: {error}") from None
    print(f"Assembled {folder}")
    if repo and token:
        try:
            upload(folder, repo, token, static=static)
        except Exception as error:  # the Hub client's transport has exceptions of its own
            raise SystemExit(_why_not_uploaded(error, repo, static=static)) from None
        print(f"Uploaded to the Space {repo}")


if __name__ == "__main__":
    typer.run(publish)
