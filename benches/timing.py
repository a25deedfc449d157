"""CPU time and peak memory of a command."""

import resource
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True, order=True)
class Usage:
    seconds: float
    mib: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mib:.0f} MiB"


def once(command: Command) -> Usage:
    """User and system time of all threads, in a folder of its own."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "peak")
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        quiet = subprocess.DEVNULL
        subprocess.run(["time", "-f%M", "-o", report, *command], cwd=folder, stdout=quiet, stderr=quiet, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime
        return Usage(seconds, int(report.read_text()) / 1024)


def best(*commands: Command) -> list[Usage]:
    """The best of three for each command. They take turns, so that all meet the same noise."""
    turns = [[once(command) for command in commands] for _ in range(3)]
    return [min(turn[index] for turn in turns) for index in range(len(commands))]
