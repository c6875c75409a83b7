"""The loopback Hub, which here also takes uploads and can keep a download waiting."""

import base64
import json
import threading

from tests import loopback_hub
from tests.loopback_hub import TOKEN, LoopbackHub

ARPA = """\\data\\
ngram 1=6
ngram 2=2

\\1-grams:
-1\t<unk>
-99\t<s>\t-0.3
-1\t</s>
-0.6\tRED\t-0.3
-0.7\tFISH\t-0.3
-0.9\t<b>x</b>\t-0.3

\\2-grams:
-0.1\t<s> RED
-0.1\tRED FISH

\\end\\
"""


class Hub(LoopbackHub):
    """A download of slow.csv sets `asked`, and waits for `released`."""

    def __init__(self):
        super().__init__()
        self.asked, self.released = threading.Event(), threading.Event()
        self._server.RequestHandlerClass = _Handler

    def files(self, name):
        repository = self.repositories["space", name]
        return repository.commits[repository.branches["main"]]


class _Handler(loopback_hub._Handler):
    def do_GET(self):
        if self.path.endswith("/slow.csv"):
            self.server.hub.asked.set()
            self.server.hub.released.wait(120)
        super().do_GET()

    def do_POST(self):
        hub, parts = self.server.hub, self.path.partition("?")[0].split("/")
        if not {"create", "validate-yaml", "preupload", "commit"} & set(parts):
            return super().do_POST()
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self._refuse(401, "Unauthorized")
        if "commit" in parts:
            return self._commit("/".join(parts[3:5]), map(json.loads, body.splitlines()))
        asked = json.loads(body)
        if "create" in parts:
            assert (asked["type"], asked["sdk"]) == ("space", "gradio")
            name = f"{asked['organization']}/{asked['name']}"
            if ("space", name) not in hub.repositories:
                hub.add(name, {}, "space")
            return self._send_json({"url": f"{hub.url}/spaces/{name}"})
        inline = {"uploadMode": "regular", "shouldIgnore": False}
        return self._send_json(
            {"files": [{"path": file["path"], **inline} for file in asked.get("files", [])]}
        )

    def _commit(self, name, operations):
        hub = self.server.hub
        files = dict(hub.files(name))
        for operation in operations:
            if operation["key"] == "file":
                files[operation["value"]["path"]] = base64.b64decode(operation["value"]["content"])
            elif operation["key"] == "deletedFile":
                del files[operation["value"]["path"]]
        commit = hub.add(name, files, "space")
        self._send_json({"commitOid": commit, "commitUrl": f"{hub.url}/spaces/{name}/commit/{commit}"})
