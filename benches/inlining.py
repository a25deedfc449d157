"""The code that our inliner leads to, beside LLVM's: instructions executed, and size."""

import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from inputs import OPTSTAT, Program, made, programs, sh

THRESHOLDS = "inline inlinehint inlinecold hot-callsite locally-hot-callsite inline-cold-callsite"
WITHOUT_LLVM_INLINER = [f"-{name}-threshold=-1000000" for name in THRESHOLDS.split()]


def measure(program: Program, module: Path, flags: Sequence[str]) -> tuple[int, int, str]:
    """Instructions executed, bytes of code, and the program's output, after `opt -O2`."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sh("opt-19", "-O2", *flags, module, "-o", folder / "p.bc")
        sh("llc-19", "-O2", "--relocation-model=pic", "--filetype=obj", folder / "p.bc")
        sh("clang++-19", "p.o", "-o", "p", cwd=folder)
        valgrind = ("valgrind", "--tool=cachegrind", "--cache-sim=no", "--log-file=log")
        output = sh(*valgrind, "./p", *program.arguments, cwd=folder)
        [executed] = re.findall(r"I +refs: +([\d,]+)", (folder / "log").read_text())
        return int(executed.replace(",", "")), int(sh("size", folder / "p.o").split()[6]), output


def compare(program: Program, module: Path, settings: Sequence[str]) -> list[str]:
    """Ours over LLVM's. Instruction counts repeat exactly, so LLVM's are measured once."""
    kept = made(f"{module.stem}.json", lambda path: path.write_text(json.dumps(measure(program, module, []))))
    their_executed, their_size, their_output = json.loads(kept.read_text())
    with tempfile.TemporaryDirectory() as folder:
        sh(OPTSTAT, "opt", module, "--passes", "promote,simplify,inline", "--emit", folder, *settings)
        executed, size, output = measure(program, Path(folder, module.name), WITHOUT_LLVM_INLINER)
    if output != their_output:
        raise SystemExit(f"{module.name} printed {output!r} after inlining, and not {their_output!r}")
    return [f"{executed / their_executed:.3f}", f"{size / their_size:.3f}"]


def rows(settings: Sequence[str]) -> Iterator[list[str]]:
    yield ["Program", "Instructions", "Code size", "Instructions, with a profile", "Code size, with a profile"]
    for program in programs():
        plain = compare(program, program.module(), settings)
        yield [program.name, *plain, *compare(program, program.trained_module(), settings)]
