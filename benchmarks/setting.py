"""The project in which speed is measured: real code, notes that cite it, worktrees and an ignored folder."""

import json
import shutil
import sysconfig
from contextlib import contextmanager

from rig import write_history, write_notes

LEFT_OUT = ("test", "tests", "idlelib", "lib2to3", "site-packages", "__pycache__", "config-*", "*.so")
MUCH_CITED = "lib/argparse.py"
CITING_IT = 50
OTHER_CITED_FILES = 60
WORKTREES = 10
IGNORED_PACKAGES = 1000  # of 20 files each
# It runs where the program is installed, and prints the header fields that `note --code` would write.
CITE = """
import json, os, sys
from memory_bank.bank.citations import Citation, citation_fields
from memory_bank.codebase.citing import cite_all_again
from memory_bank.codebase.freshness import Checker
from memory_bank.codebase.symbols import definitions
most, *paths = sys.argv[1:]
wanted = []
for path in paths:
    names = sorted({found.name for found in definitions(open(path, encoding="utf-8").read(), ".py")})
    wanted += [Citation(path, name) for name in names[: int(most)]]
cited = cite_all_again(Checker(os.getcwd()), wanted).values()
print(json.dumps([citation_fields([citation]) for citation in cited]))
"""


def build(rig, notes, history=0, worktrees=WORKTREES):
    """Every other note cites a definition in Python's own library, and 50 cite one file's."""
    copy_library(rig)
    _write_ignored_folder(rig)
    rig.mb("init")
    _commit(rig, "Add the code")
    write_notes(rig.bank, notes, _citations(rig, notes))
    write_history(rig.bank, history)
    title = "The Stripe invoice webhook is retried after a timeout"
    rig.mb("note", title, "--type", "obstacle", "--code", "cart.py::total")
    _commit(rig, "Add the notes")
    for number in range(worktrees):
        add_worktree(rig, number)


def copy_library(rig):
    library = sysconfig.get_path("stdlib")
    shutil.copytree(library, rig.project / "lib", ignore=shutil.ignore_patterns(*LEFT_OUT))


def add_worktree(rig, number):
    """It has committed five notes and a rule, and has one more note uncommitted."""
    top = rig.project.parent / f"worktree-{number}"
    rig.run("git", "worktree", "add", "-q", top)

    def write_note(name):
        text = f"---\nid: s{number:03}{name}\n---\n\n# Finding {name} of branch {number}\n"
        (top / ".memory-bank/notes" / f"2026-12-01_{number}-{name}.md").write_text(text)

    for name in "abcde":
        write_note(name)
    with (top / ".memory-bank/INSTRUCTIONS.md").open("a") as rules:
        rules.write(f"- Keep part {number} small\n")
    rig.run("git", "-C", top, "add", "-A")
    rig.run("git", "-C", top, "commit", "-qm", "Work")
    write_note("f")


@contextmanager
def guarded(rig, count):
    """For a while the bank has this many more rules, each with a guard."""
    guards = ("Deny path: `gen{}/**`", "Deny edit: `**/*.v{}.sql`", "Deny command: `tool{} install`")
    rules = "".join(f"- Rule number {n}\n  - {guards[n % 3].format(n)}\n" for n in range(count))
    path = rig.bank / "INSTRUCTIONS.md"
    before = path.read_text()
    path.write_text(f"{before}\n{rules}")
    try:
        denied = rig.hook("pre-tool", tool_name="Write", tool_input={"file_path": "gen0/x"})
        assert "Rule number 0" in denied.output, "the guards are not in force"
        yield
    finally:
        path.write_text(before)


def _commit(rig, message):
    rig.run("git", "add", "-A")
    rig.run("git", "commit", "-qm", message)


def _write_ignored_folder(rig):
    (rig.project / ".gitignore").write_text("node_modules/\n")
    for package in range(IGNORED_PACKAGES):
        folder = rig.project / f"node_modules/package-{package}"
        folder.mkdir(parents=True)
        for number in range(20):
            (folder / f"part-{number}.js").touch()


def _citations(rig, notes):
    """Header fields, by the number of the note."""

    def cite(most, *paths):
        return json.loads(rig.run(rig.programs / "python", "-c", CITE, str(most), *paths).output)

    modules = sorted(f"lib/{path.name}" for path in rig.project.glob("lib/[b-z]*.py"))
    elsewhere = cite(10, *modules[:OTHER_CITED_FILES])
    fields = {number: elsewhere[number // 2 % len(elsewhere)] for number in range(0, notes, 2)}
    odd_numbers = range(1, 2 * CITING_IT, 2)
    return fields | dict(zip(odd_numbers, cite(CITING_IT, MUCH_CITED), strict=True))
