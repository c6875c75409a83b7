"""Addresses of Hub pages and files, as a browser shows them. They are only read, never visited."""

import re
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from fastsubs_module.errors import ModelError
from fastsubs_module.sources.source import Source

_HOSTS = ("huggingface.co", "www.huggingface.co", "hf.co")
_REPOSITORY = r"/(?:(?P<type>model|dataset|space)s/)?(?P<repo>[^/@]+/[^/@]+?)(?:\.git)?"
_REVISION = r"(?P<revision>refs/(?:pr|convert)/[^/]+|[^/]+)"
_PAGE = re.compile(rf"{_REPOSITORY}(?:/(?P<view>blob|resolve|raw|tree)/{_REVISION}(?:/(?P<path>.+?))?)?/?")
_HF_PATH = re.compile(rf"{_REPOSITORY}(?:@{_REVISION})?(?:/(?P<path>.+?))?/?")


def is_url(name: object) -> bool:
    return isinstance(name, str) and ("://" in name or name.startswith(tuple(f"{host}/" for host in _HOSTS)))


def from_url(source: Source) -> Source:
    """The repository, revision and file that the address gives. An argument must not contradict it."""
    from huggingface_hub.constants import ENDPOINT

    name = str(source.name).strip()
    url = urlsplit(name if "://" in name else f"https://{name}")
    mirror = not source.hub_only and url.netloc == urlsplit(ENDPOINT).netloc
    if url.scheme == "hf":
        match = _HF_PATH.fullmatch(f"/{url.netloc}{url.path}")
    elif url.hostname in _HOSTS or mirror:
        match = _PAGE.fullmatch(url.path)
    else:
        raise ModelError(f"{url.hostname} is not the Hugging Face Hub; download the model, and name its file")
    if not match:
        raise ModelError(f"{url.path!r:.200} is not the address of a Hub repository, or of a file in one")
    parts = {part: unquote(value) for part, value in match.groupdict().items() if value}
    path = parts.get("path")
    is_folder = parts["view"] == "tree" if "view" in parts else "." not in (path or "").rpartition("/")[2]
    given = {
        "repo_type": parts.get("type", "model"),
        "revision": parts.get("revision"),
        "subfolder" if is_folder else "filename": path,
    }
    for argument, value in given.items():
        if value and getattr(source, argument) not in (None, value):
            raise ModelError(f"the address gives the {argument} as {value!r}, so leave that argument out")
    found = {argument: value for argument, value in given.items() if value}
    return replace(source, name=parts["repo"], **found)  # type: ignore[arg-type]
