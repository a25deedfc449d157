"""How far the sites from GCC's text notes, which `record` asks for, are those from its JSON."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from inputs import OPTSTAT, WORKLOADS, crate, sh

FIELDS = ("id", "line", "column", "outcome", "kinds")


def sites(command: Sequence[str | Path]) -> set[str]:
    with tempfile.TemporaryDirectory() as name:
        sh(OPTSTAT, "record", "-o", "run", "--", *command, cwd=Path(name))
        lines = sh(OPTSTAT, "sites", "run", "--all", "--format=json", cwd=Path(name)).splitlines()
    return {json.dumps([site[field] for field in FIELDS]) for site in map(json.loads, lines)}


def rows(_settings: Sequence[str]) -> Iterator[list[str]]:
    yield ["Build", "Sites from the JSON", "Of those, the same from the text", "Other sites from the text"]
    lua, zlib = crate("lua-src") / "lua-5.4.9", crate("libz-sys") / "src" / "zlib"
    builds: dict[str, list[str | Path]] = {
        "Lua, GCC 12, `-O2`": ["gcc-12", "-O2", *sorted(lua.glob("*.c"))],
        "zlib, GCC 11, `-O3`": ["gcc-11", "-O3", *sorted(zlib.glob("*.c"))],
        "`containers.cpp`, GCC 12, `-O2`": ["g++-12", "-O2", WORKLOADS / "containers.cpp"],
        "`scheduler.cpp`, GCC 12, `-O3`": ["g++-12", "-O3", WORKLOADS / "scheduler.cpp"],
    }
    for name, command in builds.items():
        text, records = sites([*command, "-w", "-c"]), sites([*command, "-w", "-c", "-fsave-optimization-record"])
        same = len(text & records)
        yield [name, f"{len(records):,}", f"{same:,} ({same / len(records):.1%})", f"{len(text - records):,}"]
