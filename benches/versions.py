"""Two versions of clang on real programs: for how much of the change in instructions `explain` names a pass."""

import json
import shlex
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from inputs import OPTSTAT, WORK, Program, programs, sh
from timing import once

FOLDER = WORK / "versions"


def build(program: Program, version: int) -> list[str]:
    """One call for each source, as make does it, and a link."""
    compiler = f"clang++-{version}" if program.sources[0].suffix == ".cpp" else f"clang-{version}"
    # valgrind 3.19 cannot read clang's DWARF 5.
    common = [compiler, "-w", "-O2", "-gdwarf-4", *program.flags]
    objects = [f"{program.name}-{index}.o" for index in range(len(program.sources))]
    calls = [[*common, "-c", str(source), "-o", made] for source, made in zip(program.sources, objects)]
    calls.append([compiler, *objects, "-lm", "-o", program.name])
    return ["sh", "-ec", "; ".join(map(shlex.join, calls))]


def record(program: Program, version: int) -> Path:
    """The run, with the profile of the workload beside it."""
    folder = FOLDER / f"{program.name}-{version}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    sh(OPTSTAT, "record", "-o", "run", "--", *build(program, version), cwd=folder)
    valgrind = ["valgrind", "--tool=callgrind", "--dump-instr=yes", "--callgrind-out-file=profile"]
    sh(*valgrind, folder / program.name, *program.arguments, cwd=folder)
    return folder


def explain_rows(_settings: Sequence[str]) -> Iterator[list[str]]:
    yield ["clang 19 to 22", "A pass is named for", "And confirmed for", "Plain build", "`explain`", "Times the build"]
    for program in (program for program in programs() if program.name in ("lua", "zlib")):
        old, new = (record(program, version) for version in (19, 22))
        both: list[str | Path] = [old / "run", new / "run", "--profile", old / "profile", "--profile", new / "profile"]
        moved = json.loads(sh(OPTSTAT, "diff", *both, "--format=json"))["profile"]["functions"]
        whole = sum(abs(row["new"] - row["old"]) for row in moved)
        answer = FOLDER / "answer.json"
        plain = once(build(program, 22))
        usage = once(["sh", "-c", '"$@" > "$0"', answer, OPTSTAT, "explain", *both, "--format=json"])
        named = [row for row in map(json.loads, answer.read_text().splitlines()) if row["passes"]]
        confirmed = [row for row in named if row["passes"][0]["confirmed"]]
        parts = [f"{min(sum(abs(row['change']) for row in rows) / whole, 1):.1%}" for rows in (named, confirmed)]
        ratio = f"{usage.seconds / plain.seconds:.1f}"
        yield [program.name, *parts, str(plain), str(usage), ratio]
