"""The files that go with a result."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

import polywer_metric
from space.work import storage


def write(reports: Mapping[str, "polywer_metric.Report"]) -> dict[str, dict[str, str]]:
    """Each system's downloads, as addresses by label. They cannot be guessed."""
    (folder := storage.root() / secrets.token_hex(16)).mkdir()
    addresses = {}
    for number, (system, report) in enumerate(reports.items(), 1):
        prefix = f"system_{number}_" if len(reports) > 1 else ""
        rows, page = folder / f"{prefix}rows.csv", folder / f"{prefix}report.html"
        report.write_rows(rows)
        page.write_text(storage.without_folders(report.to_html()), encoding="utf-8", errors="replace")
        addresses[system] = {"Per-row results (CSV)": _address(rows), "Full report (HTML)": _address(page)}
    return addresses


def _address(path: Path) -> str:
    # Escaped, its slashes also keep it from being taken for an upload's name, which loses its folder.
    return "gradio_api/file=" + quote(str(path), safe="")
