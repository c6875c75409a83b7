"""Models in Hub repositories, or in the Hub client's cache when the Hub cannot be reached."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from huggingface_hub import HfApi, constants, errors, hf_hub_download
from huggingface_hub.utils import validate_repo_id

from fastsubs_module.atomic import atomic_write
from fastsubs_module.errors import ModelError
from fastsubs_module.sources.choice import choose, listing
from fastsubs_module.sources.source import ModelFile, Source

TIMEOUT = 10  # seconds


class _Snapshot(NamedTuple):
    repo_type: str
    commit: str
    sizes: dict[str, int]  # by file
    offline: bool = False


def find_on_hub(source: Source) -> ModelFile:
    """List the repository once, and download the model's file alone."""
    repo, revision = str(source.name), source.revision or "main"
    try:
        validate_repo_id(repo)
    except errors.HFValidationError:
        raise ModelError(f"{repo!r:.120} is not a Hub repository's name, which is like owner/name") from None
    if revision.startswith("/") or ".." in revision or "\\" in revision or ":" in revision:
        raise ModelError(f"{revision!r:.120} is not a branch, a tag or a commit")
    snapshot = _list(source, revision)
    where = f"{repo} (as cached, since the Hub is out of reach)" if snapshot.offline else repo
    if source.filename is None:
        filename = choose(snapshot.sizes, source.place, where)
    elif (filename := source.place) not in snapshot.sizes:
        raise ModelError(f"{where} has no file {filename}. It has: {listing(sorted(snapshot.sizes))}")

    def beside(name: str) -> Path | None:
        companion = str(PurePosixPath(filename).with_name(name))
        return _download(source, snapshot, companion) if companion in snapshot.sizes else None

    path = _download(source, snapshot, filename)
    _remember_commit(repo, revision, snapshot)
    exact = replace(source, filename=filename, subfolder=None, revision=snapshot.commit, hub_only=True)
    token = False if source.token is False else None
    return ModelFile(
        path, f"{repo}/{filename}", replace(exact, repo_type=snapshot.repo_type, token=token), beside
    )


def _list(source: Source, revision: str) -> _Snapshot:
    repo = str(source.name)
    repo_types = [source.repo_type] if source.repo_type else ["model", "dataset"]
    if source.local_files_only:
        return _list_cached(repo, repo_types, revision, "only local files were asked for")
    for repo_type in repo_types:
        try:
            info: Any = HfApi(token=source.token).repo_info(
                repo, repo_type=repo_type, revision=source.revision, files_metadata=True, timeout=TIMEOUT
            )
        except errors.GatedRepoError as error:
            raise _gated(source) from error
        except errors.RepositoryNotFoundError:
            continue
        except errors.RevisionNotFoundError as error:
            raise ModelError(f"{repo} has no branch, tag or commit {revision!r}") from error
        except Exception as error:  # the client's transport, and so its errors, change between releases
            return _list_cached(repo, repo_types, revision, f"the Hub did not answer ({_first_line(error)})")
        return _Snapshot(repo_type, str(info.sha), {f.rfilename: f.size or 0 for f in info.siblings or []})
    remedy = "" if source.token is False else ", and if it is private, log in with `hf auth login`"
    local = "" if source.hub_only else "no such file or folder, and "
    raise ModelError(f"{repo}: {local}no such repository was found on the Hub. Check its name{remedy}")


def _list_cached(repo: str, repo_types: list[str], revision: str, reason: str) -> _Snapshot:
    for repo_type in repo_types:
        storage = _storage(repo, repo_type)
        reference = storage / "refs" / revision
        commit = reference.read_text().strip() if reference.is_file() else revision
        folder = storage / "snapshots" / commit
        if files := [path for path in folder.rglob("*") if path.is_file()]:
            sizes = {path.relative_to(folder).as_posix(): path.stat().st_size for path in files}
            return _Snapshot(repo_type, commit, sizes, offline=True)
    raise ModelError(f"{repo} is not in the cache, and {reason}. Load it once while online")


def _download(source: Source, snapshot: _Snapshot, filename: str) -> Path:
    name = f"{source.name}/{filename}"
    source.check_size(name, snapshot.sizes[filename])
    try:
        path = hf_hub_download(
            str(source.name),
            filename,
            repo_type=snapshot.repo_type,
            revision=snapshot.commit,  # so that this is the file whose size was checked
            token=source.token,
            local_files_only=snapshot.offline,
        )
    except errors.GatedRepoError as error:
        raise _gated(source) from error
    except Exception as error:
        raise ModelError(f"the download of {name} failed ({_first_line(error)}); try again") from error
    return Path(path)


def _remember_commit(repo: str, revision: str, snapshot: _Snapshot) -> None:
    """The client notes a branch's commit, for use offline, only when it downloads by the branch's name."""
    if revision != snapshot.commit and not snapshot.offline:
        with suppress(OSError), atomic_write(_storage(repo, snapshot.repo_type) / "refs" / revision) as file:
            file.write(snapshot.commit.encode())


def _storage(repo: str, repo_type: str) -> Path:
    return Path(constants.HF_HUB_CACHE) / "--".join([f"{repo_type}s", *repo.split("/")])


def _gated(source: Source) -> ModelError:
    remedy = "pass a token" if source.token is False else "log in with `hf auth login` or pass a token"
    return ModelError(f"{source.name} is gated: accept its terms on its Hub page, then {remedy}")


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
