"""Holds the calls that `diff` calls lost, the vectorised loops and the bounds checks against `objdump`.

A loss is borne out if the new program calls a function of the callee's name at the site's line, inlined or not.
A compiler may merge the calls of two lines into one, so a loss is surely false only if nothing calls that name.
A vectorised loop needs a backward jump over packed instructions and code of its line.
A bounds check needs a conditional jump or a call of a panic at its line.
"""

import json
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from inputs import OPTSTAT, WORK, WORKLOADS, crate, sh

Place = tuple[str, int]

FOLDER = WORK / "truth"
MANIFEST = """[workspace]
[package]
name = "app"
edition = "2021"
[dependencies]
serde_json = "1"
semver = "1"
"""
MAIN = """fn main() {
    let listed: serde_json::Value = serde_json::from_reader(std::io::stdin()).unwrap();
    let texts = listed.as_array().into_iter().flatten().filter_map(|item| item["version"].as_str());
    let mut versions: Vec<semver::Version> = texts.filter_map(|text| text.parse().ok()).collect();
    versions.sort();
    println!("{:?} {listed:#}", versions.last());
}
"""


def last_word(name: str) -> str:
    """The identifier that a demangled name ends in, whichever compiler spelt it."""
    name = re.sub(r" \[.*|::h[0-9a-f]{16}.*|\.(isra|part|constprop|cold|llvm)\b.*|@.*", "", name)
    name = re.sub(r"operator(\(\)|[^\w( ]+| \w+)", "operator", name.replace("->", ""))
    count = 1
    while count:
        name, count = re.subn(r"<[^<>]*>|\([^()]*\)", "", name)
    words = [word for word in re.findall(r"\w+", name) if word not in ("const", "with")]
    return "closure" if "closure" in words[-2:] else "".join(words[-1:])


@dataclass(frozen=True)
class Instruction:
    address: int
    text: str
    # Its file and line, and those of the calls that it was inlined through.
    places: list[Place]


def instructions(program: Path) -> list[Instruction]:
    found: list[Instruction] = []
    place: list[Place] = []
    outer: list[Place] = []
    for line in sh("objdump", "-dlC", "--inlines", "--no-show-raw-insn", program).splitlines():
        if at := re.match(r"(inlined by )?(/\S+):(\d+)", line):
            if at[1]:
                outer.append((Path(at[2]).name, int(at[3])))
            else:
                place = [(Path(at[2]).name, int(at[3]))]
        elif code := re.match(r" +(\w+):\t(.*)", line):
            found.append(Instruction(int(code[1], 16), code[2], place + outer))
            outer = []
    return found


def calls(program: Path, code: Sequence[Instruction]) -> set[tuple[Place, str]]:
    """The places and the callee of each call or jump to a function."""
    slots = {
        int(address, 16): int(target, 16)
        for address, target in re.findall(r"(\w+) R_X86_64_RELATIVE +\*ABS\*\+0x(\w+)", sh("objdump", "-R", program))
    }
    names = {int(line[:16], 16): line[19:] for line in sh("nm", "-C", "--defined-only", program).splitlines()}
    found: set[tuple[Place, str]] = set()
    for each in code:
        direct = re.match(r"(?:call|j\w+) +\w+ <(.*)>$", each.text)
        loaded = re.search(r"\(%rip\).*# (\w+) <", each.text)
        callee = direct[1] if direct else loaded and names.get(slots.get(int(loaded[1], 16), -1))
        if callee and "+0x" not in callee:
            found.update((place, last_word(callee)) for place in each.places)
    return found


def places_in_vector_loops(code: Sequence[Instruction]) -> set[Place]:
    index = {each.address: position for position, each in enumerate(code)}
    found: set[Place] = set()
    for end, each in enumerate(code):
        if jump := re.match(r"j(?!mp)\w+ +(\w+) <.*\+0x", each.text):
            body = code[index.get(int(jump[1], 16), end) : end + 1]
            if any(re.match(r"v?(p\w+|\w+p[sd]|movdq\w+) .*%[xyz]mm", it.text) for it in body):
                found.update(place for it in body for place in it.places)
    return found


def place_of(site: dict[str, str]) -> Place:
    return Path(site["file"]).name, int(site["line"] or 0)


def false_claims(borne_out: set[Place], *filters: str) -> str:
    listed = map(json.loads, sh(OPTSTAT, "sites", "new", "--format=json", *filters, cwd=FOLDER).splitlines())
    claimed = [place_of(site) for site in listed if site["in_code"] and site["line"]]
    return f"{sum(place not in borne_out for place in claimed)} of {len(claimed)}"


def judge(name: str, program: str, old: Sequence[str], new: Sequence[str]) -> list[str]:
    for run, build in (("old", old), ("new", new)):
        sh(OPTSTAT, "record", "-o", run, "--", *build, cwd=FOLDER)
    changes = json.loads(sh(OPTSTAT, "diff", "old", "new", "--pass=inline", "--format=json", cwd=FOLDER))["sites"]
    code = instructions(FOLDER / program)
    lost, made = [site for site in changes if site["change"] == "lost" and site["file"]], calls(FOLDER / program, code)
    callees = sh("c++filt", *(site["callee"] for site in lost)).splitlines() if lost else []
    wanted = [(place_of(site), last_word(to)) for site, to in zip(lost, callees)]
    called = {callee for _, callee in made}
    counts = [sum(call not in made for call in wanted), sum(callee not in called for _, callee in wanted)]
    checked = {place for each in code if re.match(r"j(?!mp)", each.text) for place in each.places}
    checked |= {place for place, callee in made if re.search("panic|_fail", callee)}
    return [
        name,
        str(len(lost)),
        *(f"{count} ({count / max(len(lost), 1):.0%})" for count in counts),
        false_claims(places_in_vector_loops(code), "--pass=loop-vectorize", "--outcome=accepted"),
        false_claims(checked, "--pass=bounds-check"),
    ]


def rows(_settings: Sequence[str]) -> Iterator[list[str]]:
    shutil.rmtree(FOLDER, ignore_errors=True)
    (FOLDER / "src").mkdir(parents=True)
    (FOLDER / "Cargo.toml").write_text(MANIFEST)
    (FOLDER / "src" / "main.rs").write_text(MAIN)
    of_calls = ["Lost calls", "No such call on that line", "No such call anywhere"]
    yield ["Program", *of_calls, "False vectorised loops", "False bounds checks"]
    for source in ("containers.cpp", "scheduler.cpp"):
        old, new = ([f"g++-{n}", "-std=c++17", "-O2", "-g1", str(WORKLOADS / source), "-o", "app"] for n in (11, 12))
        yield judge(f"`{source}`, GCC 11 to 12", "app", old, new)
    sources = [*map(str, (crate("libz-sys") / "src" / "zlib").glob("*.c")), "-DZ_HAVE_UNISTD_H"]
    old, new = ([f"clang-{n}", "-O3", "-gdwarf-4", "-shared", "-fPIC", *sources, "-o", "app"] for n in (19, 22))
    yield judge("zlib, clang 19 to 22", "app", old, new)
    cargo = ["cargo", "build", "--release", "--config=profile.release.debug='line-tables-only'"]
    small = [*cargo, "--config=profile.release.opt-level='s'"]
    yield judge("Rust with two crates, `-O3` to `-Os`", "target/release/app", cargo, small)
