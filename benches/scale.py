"""Questions about stored runs of a million sites, and of ten million."""

import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from inputs import OPTSTAT, WORK, made, sh
from timing import Command, once

CALLS = 200
SIZES = (5_000, 50_000)


def records(unit: int, is_new: bool) -> str:
    """In a new unit each line has moved, and one call is lost."""
    calls = []
    for call in range(CALLS):
        tag, kind = ("Passed", "Inlined") if call % 3 == 0 and (call or not is_new) else ("Missed", "TooCostly")
        calls.append(
            f"--- !{tag}\nPass:            inline\nName:            {kind}\n"
            f"DebugLoc:        {{ File: u{unit}.c, Line: {call + 1 + is_new}, Column: 9 }}\n"
            f"Function:        caller_{unit}_{call // 20}\n"
            f"Args:\n  - Callee:          callee_{(unit + 251 * call) % 40_000}\n  - Cost:            '{call}'\n...\n"
        )
    return "".join(calls)


def store(units: int, percent_new: int, run: Path) -> None:
    folder = WORK / "scale-records"
    folder.mkdir(exist_ok=True)
    for unit in range(units):
        (folder / f"u{unit}.opt.yaml").write_text(records(unit, unit % 100 < percent_new))
    sh(OPTSTAT, "import", folder, "-o", run)
    shutil.rmtree(folder)


def questions(units: int) -> dict[str, Command]:
    old, few, new = (made(f"scale-{units}-{percent}", partial(store, units, percent)) for percent in (0, 1, 100))
    rules = WORK / f"scale-{units}.yaml"
    lines = (f"- {{function: caller_{unit}_2, at-least: 1}}\n" for unit in range(0, units, units // 100))
    rules.write_text("rules:\n" + "".join(lines))
    return {
        "`why` a line": [OPTSTAT, "why", old, "u700.c:30"],
        "`stats`": [OPTSTAT, "stats", old],
        "`diff`, where all units changed": [OPTSTAT, "diff", old, new],
        "`diff`, where one unit in 100 did": [OPTSTAT, "diff", old, few],
        "`check` of 100 rules": [OPTSTAT, "check", old, "--rules", rules],
    }


def rows(_settings: Sequence[str]) -> Iterator[list[str]]:
    yield ["Work", "A million sites", "Ten million", "Time grows by"]
    few, many = ({work: once(command) for work, command in questions(units).items()} for units in SIZES)
    for work, small in few.items():
        yield [work, str(small), str(many[work]), f"{many[work].seconds / small.seconds:.1f}x"]
