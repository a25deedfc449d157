"""How time and memory grow when an input is ten times as large."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from inputs import OPTSTAT, made
from timing import Command, best

HELPER = """define internal i32 @clamp(i32 %n) alwaysinline {
  %low = icmp slt i32 %n, 0
  br i1 %low, label %zero, label %same
zero:
  ret i32 0
same:
  ret i32 %n
}
"""
LOOP = """l{n}:
  store i64 0, ptr %i
  br label %h{n}
h{n}:
  %i{n} = load i64, ptr %i
  %p{n} = getelementptr i32, ptr %a, i64 %i{n}
  %v{n} = load i32, ptr %p{n}
  %w{n} = call i32 @clamp(i32 %v{n})
  store i32 %w{n}, ptr %p{n}
  %j{n} = add nsw i64 %i{n}, 1
  store i64 %j{n}, ptr %i
  %c{n} = icmp slt i64 %j{n}, %count
  br i1 %c{n}, label %h{n}, label %l{next}
"""
REMARK = """--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        {{ File: u{unit}.c, Line: {line}, Column: 3 }}
Function:        f{unit}
Args:
  - Callee:          g{line}
  - String:          ' will not be inlined'
...
"""


def module(loops: int) -> str:
    body = "".join(LOOP.format(n=n, next=n + 1) for n in range(loops))
    entry = "define void @f(ptr %a, i64 %count) {\n  %i = alloca i64\n  br label %l0\n"
    return f"{HELPER}{entry}{body}l{loops}:\n  ret void\n}}\n"


def folder(name: str, suffix: str, units: int, text: Callable[[int], str]) -> Path:
    def fill(path: Path) -> None:
        path.mkdir(exist_ok=True)
        for unit in range(units):
            (path / f"u{unit}{suffix}").write_text(text(unit))

    return made(f"{name}-{units}", fill)


def one_function(loops: int) -> Command:
    return [OPTSTAT, "opt", made(f"loops-{loops}.ll", lambda path: path.write_text(module(loops))), "-o", "run", "--emit", "out"]


def many_modules(units: int) -> Command:
    return [OPTSTAT, "opt", *sorted(folder("modules", ".ll", units, lambda _: module(3)).iterdir()), "-o", "run"]


def many_records(units: int) -> Command:
    def records(unit: int) -> str:
        return "".join(REMARK.format(unit=unit, line=line) for line in range(1, 21))

    return [OPTSTAT, "import", folder("records", ".opt.yaml", units, records), "-o", "run"]


def rows(_settings: Sequence[str]) -> Iterator[list[str]]:
    yield ["Work", "n = 2,000", "n = 20,000", "Time grows by"]
    for work, command in (
        ("`opt` on one function of n loops, each with a call", one_function),
        ("`opt` on n small units", many_modules),
        ("`import` of n small units", many_records),
    ):
        small, large = best(command(2_000), command(20_000))
        yield [work, str(small), str(large), f"{large.seconds / small.seconds:.1f}x"]
