"""How long a browser takes to open SQLite's report."""

import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from inputs import OPTSTAT, made, sh, sqlite_source

QUIET = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync"


def recorded(version: int) -> Path:
    build = [f"clang-{version}", "-w", "-O2", "-c", str(sqlite_source()), "-o", "sqlite3.o"]
    return made(f"sqlite-{version}-run", lambda run: sh(OPTSTAT, "record", "-o", run, "--", *build, cwd=run.parent))


def seconds_to_draw(page: Path) -> float:
    # Chromium refuses to start its sandbox as root.
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    start = time.perf_counter()
    sh("chromium", *QUIET.split(), *as_root, f"--user-data-dir={page.parent}/profile", "--screenshot", page.as_uri(), cwd=page.parent)
    return time.perf_counter() - start


def rows(_settings: Sequence[str]) -> Iterator[list[str]]:
    yield ["Page", "Size", "Start the browser, draw, and save a screenshot"]
    with tempfile.TemporaryDirectory() as folder:
        report, empty = Path(folder, "report.html"), Path(folder, "empty.html")
        sh(OPTSTAT, "report", recorded(22), "--base", recorded(19), "-o", report)
        empty.write_text("<p>")
        for name, page in (("SQLite under clang 22, against 19", report), ("An empty page", empty)):
            yield [name, f"{page.stat().st_size / 1e6:.1f} MB", f"{min(seconds_to_draw(page) for _ in range(3)):.1f} s"]
