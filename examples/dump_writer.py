#!/usr/bin/env python3
"""A compiler in Python that writes a dump. It folds each line of its input that is a sum of numbers.

    OPTSTAT_DUMP=dumps/ examples/dump_writer.py sums.txt && optstat stats dumps
"""

import json
import os
import sys
import uuid
from pathlib import Path


class Dump:
    """Writes this process's dump if OPTSTAT_DUMP names a folder. See docs/dump-format.md."""

    def __init__(self, name: str, version: str) -> None:
        folder = os.environ.get("OPTSTAT_DUMP", "")
        path = Path(os.devnull)
        if folder.endswith("/"):
            os.makedirs(folder, exist_ok=True)
            path = Path(folder, f"{name}-{uuid.uuid4().hex}.optstat.jsonl")
        self.file = path.open("w", encoding="utf-8")
        self.write("dump", {"format": 1})
        self.write("compiler", {"name": name, "version": version})

    def write(self, line_type: str, fields: dict[str, object]) -> None:
        print(json.dumps({"type": line_type, **fields}), file=self.file, flush=True)


def main(path: str) -> None:
    dump = Dump("pyfold", "1.0")
    folded: dict[str, object] = {"pass": "fold", "kind": "Folded"}
    not_constant: dict[str, object] = {"pass": "fold", "kind": "NotConstant"}
    dump.write("kind", {**folded, "outcome": "accepted", "description": "The sum became a constant."})
    about = {"description": "An operand is not a number.", "cure": "Use a number."}
    dump.write("kind", {**not_constant, "outcome": "rejected", "category": "operand", **about})

    for line, text in enumerate(Path(path).read_text().splitlines(), start=1):
        operands = [word.strip() for word in text.split("+")]
        site: dict[str, object] = {"unit": path, "function": "main", "at": [path, line, 1]}
        if all(word.isdecimal() for word in operands):
            dump.write("decision", {**folded, **site})
            print(sum(map(int, operands)))
        else:
            dump.write("decision", {**not_constant, **site, "args": [["sum", text]]})
            print(text)
    dump.write("end", {})


if __name__ == "__main__":
    main(sys.argv[1])
