"""How the commands on machine code grow, from a suite of ten generated programs to one of a hundred."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from inputs import OPTSTAT, made, sh
from timing import Command, once

FUNCTIONS = 100
SIZES = (10, 100)


def source(program: int) -> str:
    """Each function has a call, and the first one a loop too."""
    lines = [f"volatile int v; int a[64]; static int h(int x) {{ return v = x * {program + 2}; }}"]
    lines += [f"void f{program}_0(void) {{ for (int i = 0; i < 64; i++) a[i] += i; }}"]
    lines += [f"int f{program}_{n}(int x) {{ return h(x + {n}); }}" for n in range(1, FUNCTIONS)]
    return "\n".join([*lines, f"int main(void) {{ f{program}_0(); }}"])


def record(programs: int, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for program in range(programs):
        (folder / f"p{program}.c").write_text(source(program))
    build = 'for p in p*.c; do clang-19 -O2 -c $p; clang-19 ${p%c}o -o ${p%.c}; done'
    sh(OPTSTAT, "record", "-o", "old", "--", "sh", "-ec", build, cwd=folder)
    sh(OPTSTAT, "record", "-o", "new", "--from", "old", "--flags=-fno-vectorize -fno-inline", cwd=folder)


def questions(programs: int) -> dict[str, Command]:
    folder = made(f"suite-{programs}", partial(record, programs))
    old, new = folder / "old", folder / "new"
    return {
        "`asm --base`": [OPTSTAT, "asm", new, "f7_0", "--base", old],
        "`functions`": [OPTSTAT, "functions", new],
        "`diff --by program`": [OPTSTAT, "diff", old, new, "--by", "program"],
        "`functions --trend`": [OPTSTAT, "functions", old, new, old, "--trend"],
        "`sites --trend`": [OPTSTAT, "sites", old, new, old, "--trend"],
        "`report --base`": [OPTSTAT, "report", new, "--base", old, "-o", "report.html"],
        "`explain` of one function": [OPTSTAT, "explain", old, new, "f7_0"],
        "`record --from`": [OPTSTAT, "record", "-o", "run", "--from", old],
    }


def rows(_settings: Sequence[str]) -> Iterator[list[str]]:
    yield ["Work", "10 programs", "100 programs", "Time grows by"]
    few, many = ({work: once(command) for work, command in questions(programs).items()} for programs in SIZES)
    for work, small in few.items():
        yield [work, str(small), str(many[work]), f"{many[work].seconds / small.seconds:.1f}x"]
