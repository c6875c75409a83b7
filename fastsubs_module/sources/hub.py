"""Models in Hub repositories, or in the Hub client's cache when the Hub cannot be reached."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from huggingface_hub import HfApi, constants, errors, hf_hub_download
from huggingface_hub.hf_api import RepoFile
from huggingface_hub.utils import validate_repo_id

from fastsubs_module.errors import ModelError, printable
from fastsubs_module.sources.choice import MAX_FILES, choose, listing
from fastsubs_module.sources.local import local_word_list
from fastsubs_module.sources.source import ModelFile, Source
from fastsubs_module.sources.word_lists import WordList, lists_near, word_file
from fastsubs_module.system.atomic import atomic_write

TIMEOUT = 10  # seconds


class _Snapshot(NamedTuple):
    repo_type: str
    commit: str
    cached: dict[str, int] | None = None  # each file's size, if the Hub is out of reach

    @property
    def offline(self) -> bool:
        return self.cached is not None


def find_on_hub(source: Source) -> ModelFile:
    """List the repository, and download the model's file alone."""
    repo, revision = str(source.name), source.revision or "main"
    try:
        validate_repo_id(repo)
    except errors.HFValidationError:
        raise ModelError(f"{repo!r:.120} is not a Hub repository's name, which is like owner/name") from None
    if revision.startswith("/") or ".." in revision or "\\" in revision or ":" in revision:
        raise ModelError(f"{revision!r:.120} is not a branch, a tag or a commit")
    snapshot = _find_commit(source, revision)
    where = f"{repo} (as cached, since the Hub is out of reach)" if snapshot.offline else repo
    if source.filename is None:
        sizes = _list_files(source, snapshot, source.place)
        filename = choose(sizes, source.place, where)
    else:
        filename = source.place
        sizes = _list_files(source, snapshot, str(PurePosixPath(filename).parent), recursive=False)
        if filename not in sizes:
            others = listing(sorted(_list_files(source, snapshot, ".")))
            raise ModelError(f"{where} has no file {filename}. It has: {others}")
    vocabulary = source.vocabulary
    # From here on a Path is a file of this machine, and a str is one of the repository.
    if isinstance(vocabulary, str) and not source.hub_only and Path(vocabulary).expanduser().is_file():
        vocabulary = Path(vocabulary)
    if isinstance(vocabulary, Path):
        vocabulary = vocabulary.expanduser().absolute()

    def word_lists() -> Iterator[WordList]:
        if isinstance(vocabulary, Path | tuple):
            yield local_word_list(vocabulary)
            return
        files = _list_files(source, snapshot, ".")

        def fetch(file: str) -> Path:
            return _download(source, snapshot, file, files[file])

        if vocabulary is None:
            yield from lists_near(filename, files, fetch)
        elif named := [
            f for f in (vocabulary, str(PurePosixPath(filename).parent / vocabulary)) if f in files
        ]:
            yield word_file(vocabulary, partial(fetch, named[0]))
        else:
            raise ModelError(f"{where} has no file {vocabulary}. It has: {listing(sorted(files))}")

    path = _download(source, snapshot, filename, sizes[filename])
    _remember_commit(repo, revision, snapshot)
    exact = replace(
        source, filename=filename, subfolder=None, revision=snapshot.commit, vocabulary=vocabulary
    )
    token = False if source.token is False else None
    exact = replace(exact, repo_type=snapshot.repo_type, token=token, hub_only=True)
    return ModelFile(path, printable(f"{repo}/{filename}"), exact, word_lists)


def _find_commit(source: Source, revision: str) -> _Snapshot:
    repo = str(source.name)
    repo_types = [source.repo_type] if source.repo_type else ["model", "dataset"]
    if source.local_files_only:
        return _list_cached(repo, repo_types, revision, "only local files were asked for")
    for repo_type in repo_types:
        try:
            info: Any = HfApi(token=source.token).repo_info(
                repo, repo_type=repo_type, revision=source.revision, timeout=TIMEOUT
            )
        except errors.GatedRepoError as error:
            raise _gated(source) from error
        except errors.RepositoryNotFoundError:
            continue
        except errors.RevisionNotFoundError as error:
            raise ModelError(f"{repo} has no branch, tag or commit {revision!r}") from error
        except Exception as error:  # the client's transport, and so its errors, change between releases
            return _list_cached(repo, repo_types, revision, f"the Hub did not answer ({_first_line(error)})")
        return _Snapshot(repo_type, str(info.sha))
    remedy = "" if source.token is False else ", and if it is private, log in with `hf auth login`"
    local = "" if source.hub_only else "no such file or folder, and "
    raise ModelError(f"{repo}: {local}no such repository was found on the Hub. Check its name{remedy}")


def _list_files(source: Source, snapshot: _Snapshot, folder: str, recursive: bool = True) -> dict[str, int]:
    """Each file's size. They come from the tree: a repository's `siblings` can be cut short."""
    if snapshot.cached is not None:
        return snapshot.cached
    if folder.startswith("/") or ".." in PurePosixPath(folder).parts:
        return {}
    try:
        tree = HfApi(token=source.token).list_repo_tree(
            str(source.name),
            None if folder == "." else folder,
            recursive=recursive,
            revision=snapshot.commit,
            repo_type=snapshot.repo_type,
        )
        entries = list(islice(tree, MAX_FILES + 1))
    except errors.EntryNotFoundError:
        return {}
    except errors.GatedRepoError as error:
        raise _gated(source) from error
    except Exception as error:
        raise ModelError(f"{source.name} could not be listed ({_first_line(error)}); try again") from error
    if len(entries) > MAX_FILES:
        raise ModelError(f"{source.name} holds more than {MAX_FILES:,} files; name the model's own file")
    return {entry.path: entry.size for entry in entries if isinstance(entry, RepoFile)}


def _list_cached(repo: str, repo_types: list[str], revision: str, reason: str) -> _Snapshot:
    for repo_type in repo_types:
        storage = _storage(repo, repo_type)
        reference = storage / "refs" / revision
        commit = reference.read_text().strip() if reference.is_file() else revision
        folder = storage / "snapshots" / commit
        if files := [path for path in folder.rglob("*") if path.is_file()]:
            sizes = {path.relative_to(folder).as_posix(): path.stat().st_size for path in files}
            return _Snapshot(repo_type, commit, sizes)
    raise ModelError(f"{repo} is not in the cache, and {reason}. Load it once while online")


def _download(source: Source, snapshot: _Snapshot, filename: str, size: int) -> Path:
    name = f"{source.name}/{filename}"
    source.check_size(name, size)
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
