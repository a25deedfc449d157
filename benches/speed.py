"""optstat beside LLVM's tools, on SQLite."""

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from inputs import OPTSTAT, UNOPTIMISED_IR, WORK, made, sh, sqlite_source
from timing import best

# Polly only finds regions in canonical loops.
BEFORE_POLLY = "function(mem2reg,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate,indvars),polly-prepare)"


def remarks(version: int) -> Path:
    def record(path: Path) -> None:
        flags = ("-w", "-O2", "-g1", "-c", f"-foptimization-record-file={path}")
        sh(f"clang-{version}", *flags, "sqlite3.c", "-o", WORK / "sqlite3.o", cwd=sqlite_source().parent)

    return made(f"sqlite3-{version}.opt.yaml", record)


def raw_ir() -> Path:
    flags = (*UNOPTIMISED_IR, "-w", "-gline-tables-only", "-fno-discard-value-names")
    return made("sqlite3-raw.ll", lambda path: sh("clang-19", *flags, sqlite_source(), "-o", path))


def ten_units(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for unit in range(10):
        os.link(remarks(22), folder / f"{unit}.opt.yaml")


def rows(_settings: Sequence[str]) -> Iterator[list[str]]:
    old, new, raw = remarks(19), remarks(22), raw_ir()
    canonical = made("sqlite3-canonical.ll", lambda path: sh("opt-19", "-S", f"-passes={BEFORE_POLLY}", raw, "-o", path))
    count, stats, store, diff, store_ten, opt, inline, polly, regions = best(
        ["llvm-remarkutil-22", "count", "--parser=yaml", "--group-by=total", new],
        [OPTSTAT, "stats", new],
        [OPTSTAT, "import", new, "-o", "run"],
        [OPTSTAT, "diff", old, new],
        [OPTSTAT, "import", made("ten-units", ten_units), "-o", "run"],
        ["opt-19", "-S", "-passes=function(sroa,early-cse,simplifycfg),cgscc(inline)", raw, "-o", "out.ll"],
        [OPTSTAT, "opt", raw, "--passes", "promote,simplify,inline", "--emit", "out", "-o", "run"],
        ["opt-19", "-disable-output", "-passes=print<polly-detect>", canonical],
        [OPTSTAT, "opt", canonical, "--passes", "regions", "-o", "run"],
    )
    yield ["Work", "optstat", "Peer", "The peer takes", "Times faster"]
    for work, ours, peer, theirs in (
        (f"`stats` on {new.stat().st_size / 1e6:.0f} MB of remarks", stats, "`llvm-remarkutil count`", count),
        ("`import` of the same", store, "the same", count),
        ("`diff` of two such files", diff, "the same, on one file", count),
        (f"Read, inline and write {raw.stat().st_size / 1e6:.0f} MB of IR", inline, "`opt`: sroa, early-cse, simplifycfg, inline", opt),
        ("Read IR and detect regions", regions, "`opt` with Polly", polly),
    ):
        yield [work, str(ours), peer, str(theirs), f"{theirs.seconds / ours.seconds:.1f}"]
    yield ["`import` of ten such units", f"{store_ten}: {store_ten.seconds / store.seconds:.1f} times one unit's", "", "", ""]
    sh(OPTSTAT, "import", new, "-o", WORK / "stored")
    size = sum(file.stat().st_size for file in (WORK / "stored").rglob("*") if file.is_file())
    yield ["One unit, stored", f"{size / 1e6:.1f} MB: {new.stat().st_size / size:.0f} times smaller than the YAML", "", "", ""]
