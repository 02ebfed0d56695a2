"""A cold `doctor` on many citations of Python's own library, beside what parsing those files takes.

python benchmarks/staleness.py [BIN_FOLDER]

BIN_FOLDER holds the `memory-bank` to measure and its Python; by default, this Python's. It works in a
throwaway home, and needs a POSIX system.
"""

import ast
import json
import random
import re
import sys
import tempfile
from pathlib import Path

from rig import Rig, markdown_table
from setting import copy_library

RECORDS = 170  # each cites one file's functions, at a commit of its own
CITATIONS_EACH = 10
FILES_EACH_WAY = 8  # renamed, deleted, and with a function renamed
PARSE = """
import sys
from memory_bank.codebase.symbols import definitions
for path in sys.argv[1:]:
    definitions(open(path, encoding="utf-8").read(), ".py")
"""


def functions_of(path):
    try:
        module = ast.parse(path.read_text(encoding="utf-8"))
    except (SyntaxError, UnicodeDecodeError):
        return []
    names = [node.name for node in module.body if isinstance(node, ast.FunctionDef)]
    for node in module.body:
        if isinstance(node, ast.ClassDef):
            names += [f"{node.name}.{item.name}" for item in node.body if isinstance(item, ast.FunctionDef)]
    return sorted(set(names))


def cite_the_library(rig, choose):
    """The cited functions, by file."""
    copy_library(rig)
    rig.mb("init")
    rig.run("git", "add", "-A")
    paths = sorted((rig.project / "lib").rglob("*.py"))
    choose.shuffle(paths)
    cited = {}
    for path in paths:
        names = functions_of(path)
        if len(names) < CITATIONS_EACH:
            continue
        cited[path] = choose.sample(names, CITATIONS_EACH)
        rig.run("git", "commit", "-q", "--allow-empty", "-m", "Work")
        rig.mb("note", f"About {path.stem} {len(cited)}", *(f"--code={path}::{name}" for name in cited[path]))
        if len(cited) == RECORDS:
            break
    return cited


def change_some(rig, cited, choose):
    chosen = choose.sample(sorted(cited), 3 * FILES_EACH_WAY)
    for path in chosen[0::3]:
        path.rename(path.with_stem(f"{path.stem}_moved"))
    for path in chosen[1::3]:
        path.unlink()
    for path in chosen[2::3]:
        name = cited[path][0].rpartition(".")[2]
        source = path.read_text(encoding="utf-8")
        path.write_text(re.sub(rf"\bdef {name}\(", f"def {name}_new(", source), encoding="utf-8")
    rig.run("git", "add", "-A")
    rig.run("git", "commit", "-qm", "Rename and delete")


def measure(rig, cited):
    parsing = rig.run(rig.programs / "python", "-c", PARSE, *(path for path in cited if path.exists()))
    for index in [*rig.project.rglob("index-*.db"), *rig.home.rglob("index-*.db")]:
        index.unlink()
    trace = rig.home / "git-trace"
    rig.env["GIT_TRACE"] = str(trace)
    cold = rig.mb("doctor", "--json", check=False)
    git_starts = trace.read_text().count("trace: built-in: git")
    warm = rig.mb("doctor", "--json", check=False)
    codes = [finding["code"] for finding in json.loads(cold.output)["findings"]]
    return {
        "Citations": sum(map(len, cited.values())),
        "Found stale": codes.count("stale"),
        "Found moved": codes.count("code-moved"),
        "Parsing the cited files, CPU seconds": f"{parsing.cpu:.1f}",
        "Cold `doctor`, CPU seconds": f"{cold.cpu:.1f}",
        "Starts of git": git_starts,
        "Warm `doctor`, CPU seconds": f"{warm.cpu:.1f}",
    }


def main():
    programs = Path(sys.argv[1]).absolute() if sys.argv[1:] else Path(sys.executable).parent
    choose = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(Path(folder).resolve(), programs)
        cited = cite_the_library(rig, choose)
        change_some(rig, cited, choose)
        print(markdown_table({"memory-bank": measure(rig, cited)}))


if __name__ == "__main__":
    main()
