"""A small Hugging Face Hub on the loopback interface, for the real clients to talk to.

with LoopbackHub() as hub:
    hub.add("owner/name", {"lm.arpa": b"..."})            # or repo_type="dataset" or "space"
    hub.patch(monkeypatch, tmp_path)                      # for huggingface_hub in this process
    subprocess.run([...], env=hub.environment(tmp_path))  # for any client in another
    assert hub.downloads() == ["lm.arpa"]
"""

import hashlib
import json
import os
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

TOKEN = "hf_loopback"  # opens every gated and private repository
# Run this before `load_dataset`, which would otherwise also ask a second host, datasets-server.<endpoint>.
NO_DATASET_VIEWER = "import datasets; datasets.config.USE_PARQUET_EXPORT = False"

_API = re.compile(
    r"/api/(model|dataset|space)s/([^/]+/[^/]+)(?:/(revision|tree|paths-info)/([^/]+)(?:/(.*))?)?"
)
_FILE = re.compile(r"/(?:(dataset|space)s/)?([^/]+/[^/]+)/resolve/([^/]+)/(.+)")


class Request(NamedTuple):
    method: str
    path: str
    token: str | None


@dataclass
class Repository:
    gated: bool = False  # anyone may list it, but a download needs TOKEN
    private: bool = False  # without TOKEN it does not exist
    broken: set = field(default_factory=set)  # files whose downloads stop half-way
    branches: dict = field(default_factory=dict)  # name -> commit
    commits: dict = field(default_factory=dict)  # commit -> {file: bytes}


class LoopbackHub:
    def __init__(self):
        self.repositories = {}
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.hub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        """From now on connections are refused, as when the network is down."""
        self._server.shutdown()
        self._server.server_close()

    def add(self, name, files, repo_type="model", branch="main", gated=False, private=False, broken=()):
        """Commit `files` (bytes, text or paths, by name) as a branch's whole content. Returns the commit."""
        repository = self.repositories.setdefault((repo_type, name), Repository())
        repository.gated, repository.private, repository.broken = gated, private, set(broken)
        content = {file: _as_bytes(value) for file, value in files.items()}
        commit = _sha(repr([name, *((file, _sha(data)) for file, data in content.items())]).encode())
        repository.commits[commit], repository.branches[branch] = content, commit
        return commit

    def downloads(self):
        """The files fetched so far, in order."""
        matches = (_FILE.fullmatch(request.path) for request in self.requests if request.method == "GET")
        return [unquote(match[4]) for match in matches if match]

    def environment(self, home):
        """For a subprocess that knows no other Hub, no token, and no cache but `home`."""
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUGGING"))}
        return kept | {"HF_ENDPOINT": self.url, "HF_HOME": str(home), "HF_UPDATE_DOWNLOAD_COUNTS": "0"}

    def patch(self, monkeypatch, home):
        """Point this process's `huggingface_hub` here. It read its settings when it was imported."""
        from huggingface_hub import constants, file_download, hf_api

        template = self.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", self.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(file_download, "HUGGINGFACE_CO_URL_TEMPLATE", template, raising=False)  # old ones
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(home / "hub"))
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(home / "token"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(hf_api.api, "endpoint", self.url)
        monkeypatch.delenv("HF_TOKEN", raising=False)
        assert file_download.hf_hub_url("owner/name", "file").startswith(self.url)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, url = self.server.hub, urlsplit(self.path)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        token = self.headers.get("Authorization", "").removeprefix("Bearer ") or None
        hub.requests.append(Request(self.command, url.path, token))
        if match := _API.fullmatch(url.path):
            repo_type, name, action, revision, path = match.groups()
        elif match := _FILE.fullmatch(url.path):
            (repo_type, name, revision, path), action = match.groups(), "resolve"
        else:
            return self._refuse(404, "NotFound")

        repository = hub.repositories.get((repo_type or "model", name))
        if repository is None or (repository.private and token != TOKEN):
            return self._refuse(404 if token else 401, "RepoNotFound")
        if repository.gated and action == "resolve" and token != TOKEN:
            return self._refuse(403 if token else 401, "GatedRepo")
        revision, path = unquote(revision or "main"), unquote(path or "")
        commit = repository.branches.get(revision, revision)
        if commit not in repository.commits:
            return self._refuse(404, "RevisionNotFound")
        files = repository.commits[commit]
        if action == "resolve":
            return self._send_file(files.get(path), commit, path in repository.broken)
        if action == "tree":
            return self._send_tree(files, path, recursive="recursive=true" in url.query.lower())
        if action == "paths-info":
            wanted = parse_qs(self.body).get("paths", [])
            return self._send_json([entry for entry in _entries(files) if entry["path"] in wanted])
        siblings = [
            {"rfilename": file, "size": len(data), "blobId": _sha(data)} for file, data in files.items()
        ]
        facts = {
            "id": name,
            "sha": commit,
            "private": repository.private,
            "gated": repository.gated and "auto",
        }
        return self._send_json(facts | {"siblings": siblings, "tags": []})

    do_HEAD = do_POST = do_GET

    def _send_file(self, data, commit, broken):
        if data is None:
            return self._refuse(404, "EntryNotFound", {"X-Repo-Commit": commit})
        if broken and self.command == "GET":
            return self._send(200, data[: len(data) // 2], {})
        headers = {"ETag": f'"{_sha(data)}"', "X-Repo-Commit": commit}
        if resumed := re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", "")):
            headers["Content-Range"] = f"bytes {resumed[1]}-{len(data) - 1}/{len(data)}"
            return self._send(206, data[int(resumed[1]) :], headers)
        return self._send(200, data, headers)

    def _send_tree(self, files, folder, recursive):
        prefix = f"{folder}/" if folder else ""
        inside = [entry for entry in _entries(files) if entry["path"].startswith(prefix)]
        if folder and not inside:
            return self._refuse(404, "EntryNotFound")
        return self._send_json([e for e in inside if recursive or "/" not in e["path"].removeprefix(prefix)])

    def _send_json(self, value):
        self._send(200, json.dumps(value).encode(), {"Content-Type": "application/json"})

    def _refuse(self, status, code, headers=None):
        headers = {"X-Error-Code": code, "Content-Type": "application/json", **(headers or {})}
        self._send(status, json.dumps({"error": code}).encode(), headers)

    def _send(self, status, body, headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def _entries(files):
    folders = sorted({str(parent) for file in files for parent in Path(file).parents} - {"."})
    return [
        {"type": "directory", "path": folder, "oid": _sha(folder.encode()), "size": 0} for folder in folders
    ] + [{"type": "file", "path": file, "oid": _sha(data), "size": len(data)} for file, data in files.items()]


def _as_bytes(value):
    return (
        value.read_bytes() if isinstance(value, Path) else value.encode() if isinstance(value, str) else value
    )


def _sha(data):
    return hashlib.sha1(data).hexdigest()
