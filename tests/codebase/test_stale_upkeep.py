"""Finding out what went stale, and settling it."""

import json
import re
import shlex
import sys

import pytest

from memory_bank.bank.citations import Citation
from memory_bank.codebase import freshness
from memory_bank.codebase.checking import check_all
from memory_bank.codebase.citing import cite_at
from memory_bank.codebase.fingerprints import FORMAT_1

WITH_NO_TIME = """
import sys
from memory_bank.records import staleness
staleness.HOOK_SECONDS = -1
from memory_bank.__main__ import main
sys.exit(main())
"""


def reasons(bank):
    return {hit["title"]: hit["stale_reason"] for hit in bank.json("list", "--stale")["hits"]}


def run_quoted(bank, command):
    assert command.startswith("memory-bank ")
    return bank.mb(*command.split()[1:])


@pytest.fixture
def ids(bank):
    symbols = {"Sums": "total", "Cents": "total", "Fifth": "tax"}
    saved = {title: bank.note(title, "--code", f"src/cart.py::{name}") for title, name in symbols.items()}
    bank.commit()
    return saved


@pytest.mark.parametrize("is_committed", [False, True])
def test_done_lists_what_this_work_made_stale_and_not_what_was(bank, ids, is_committed):
    bank.edit("src/cart.py", "/ 5", "/ 4")
    bank.commit()
    assert [row["id"] for row in bank.json("done", "Tax a quarter")["stale"]] == [ids["Fifth"]]
    bank.edit("src/cart.py", "sum(prices)", "max(prices)")
    if is_committed:
        bank.commit()
    closed = bank.json("done", "Take the largest")
    assert {row["id"] for row in closed["stale"]} == {ids["Sums"], ids["Cents"]}


def test_done_gives_the_command_in_a_few_lines(bank):
    for number in range(5):
        bank.note(f"Fact {number}", "--code", "src/cart.py::total")
    bank.edit("src/cart.py", "sum(prices)", "max(prices)")
    said = bank.mb("done", "Take the largest")
    assert "made 5 records stale" in said and "2 more: `memory-bank list --stale`" in said
    run_quoted(bank, re.search(r"`(memory-bank confirm .*?)`", said)[1])
    assert len(reasons(bank)) == 2


def test_the_list_has_one_command_for_each_change(bank, ids):
    assert "NO_MATCH" in bank.mb("list", "--stale")
    bank.edit("src/cart.py", "sum(prices)", "max(prices)")
    bank.edit("src/cart.py", "/ 5", "/ 4")
    said = bank.mb("list", "--stale")
    assert said.count("src/cart.py::total changed") == 1 and said.count("memory-bank confirm") == 2
    total, tax = bank.json("list", "--stale")["groups"]
    assert (set(total["ids"]), tax["ids"]) == ({ids["Sums"], ids["Cents"]}, [ids["Fifth"]])
    run_quoted(bank, total["confirm"])
    assert list(reasons(bank)) == ["Fifth"]


def test_confirm_takes_all_or_none(bank, ids):
    bank.write("src/cart.py", "def total(prices):\n    return 0\n")
    assert ids["Fifth"] in bank.refused("confirm", *ids.values())
    assert "nosuchid" in bank.refused("confirm", ids["Sums"], "nosuchid")
    saved = bank.json("confirm", ids["Sums"], ids["Cents"], ids["Sums"])
    assert (saved["id"], saved["scope"]) == (ids["Sums"], "team")
    assert [row["id"] for row in saved["confirmed"]] == [ids["Sums"], ids["Cents"]]
    assert list(reasons(bank)) == ["Fifth"]


def test_a_new_place_for_several_records_leaves_what_else_they_cite(bank, ids):
    both = bank.note("Both", "--code", "src/cart.py::total", "--code", "src/cart.py::tax")
    bank.edit("src/cart.py", "def tax(amount)", "def levy(amount, rate)")
    bank.mb("confirm", both, ids["Fifth"], "--code", "src/cart.py::levy")
    assert bank.json("show", both)["code"] == ["src/cart.py::total", "src/cart.py::levy"]
    assert bank.json("show", ids["Fifth"])["code"] == ["src/cart.py::levy"]


@pytest.mark.parametrize(
    ("path", "source", "old", "new"),
    [
        ("a.py", "def walk(n):\n    return walk(n - 1)\ndef stay(): pass\n", "walk", "descend"),
        ("a.py", "def total(prices):\n    return sum(prices)\n", "total", "sum"),
        ("a.py", "class Cart:\n    def total(self):\n        return 1\n", "Cart.total", "Basket.total"),
        ("a.ts", "export function total(a: number) { return a + 1 }\n", "total", "grandTotal"),
    ],
)
def test_a_renamed_symbol_offers_its_new_name_and_confirm_takes_it(bank, path, source, old, new):
    bank.write(path, source)
    record = bank.note("Fact", "--code", f"{path}::{old}")
    bank.write(path, source.replace(old.partition(".")[0], new.partition(".")[0]))
    assert f"renamed to {new} " in reasons(bank)["Fact"]
    assert f"It now cites {path}::{new}." in bank.mb("confirm", record)
    assert reasons(bank) == {}


def test_a_fingerprint_of_format_1_offers_the_new_name_too(project):
    project.write("a.js", "function total(a) { return a + 1 }\n")
    checker = freshness.Checker(str(project.root))
    citation = Citation("a.js", "total", freshness.checksum(checker, "a.js", "total", FORMAT_1))
    project.edit("a.js", "total", "grandTotal")
    assert check_all(checker, [citation])[citation].symbol == "grandTotal"


def test_no_name_is_offered_when_two_would_do(bank, ids):
    bank.write(
        "src/cart.py", "def a(amount):\n    return amount / 5\ndef b(amount):\n    return amount / 5\n"
    )
    assert "renamed" not in reasons(bank)["Fifth"]


def test_an_older_twin_is_no_move(bank):
    bank.write("src/twin.py", bank.read("src/cart.py"))
    bank.commit()
    bank.note("Sums", "--code", "src/cart.py::total")
    bank.git("rm", "-q", "src/cart.py")
    bank.commit()
    assert "is gone" in reasons(bank)["Sums"]


def test_the_hint_shows_the_change_after_a_squash(bank):
    bank.git("switch", "-qc", "side")
    bank.commit("On the side")
    bank.note("Sums", "--code", "src/cart.py::total")
    bank.edit("src/cart.py", "sum(prices)", "max(prices)")
    bank.commit()
    bank.git("switch", "-q", "main")
    bank.git("merge", "--squash", "side")
    bank.commit("Squashed")
    assert "Sums" in reasons(bank)  # while the commit is still there
    bank.git("branch", "-D", "side")
    bank.git("reflog", "expire", "--expire=now", "--all")
    bank.git("gc", "-q", "--prune=now")
    hint = re.search(r"\(git (.*)\)", reasons(bank)["Sums"])[1]
    assert "-    return sum(prices)\n+    return max(prices)" in bank.git(*shlex.split(hint))


def test_a_check_that_ran_out_of_time_says_so(bank):
    bank.note("Totals are plain sums", "--code", "src/cart.py::total", "--type", "decision")
    bank.edit("src/cart.py", "sum(prices)", "max(prices)")

    def hurried(*arguments, **payload):
        stdin = json.dumps({"session_id": arguments[-1], "cwd": str(bank.root), **payload})
        return bank.run(sys.executable, "-c", WITH_NO_TIME, *arguments, stdin=stdin).stdout

    assert "sums (unchecked" in hurried("start")
    assert "sums (unchecked" in hurried("hook", "tool", tool_input={"file_path": "src/cart.py"})
    assert reasons(bank)
    assert "sums (stale" in hurried("start")


def test_a_later_releases_fingerprint_is_unchecked(bank):
    header = 'id: later\ncode: ["src/cart.py"]\nfingerprints: ["z9:0123456789ab - src/cart.py"]'
    bank.write(".memory-bank/notes/later.md", f"---\n{header}\n---\n# Later\n")
    [hit] = bank.json("search", "later")["hits"]
    assert (hit["stale"], hit["unchecked"]) == (False, True)
    assert "[unchecked]" in bank.mb("doctor")


def git_starts(bank, *arguments, **options):
    trace = bank.home / "git-trace"
    trace.write_text("")
    bank.having(GIT_TRACE=trace).mb(*arguments, **options)
    return trace.read_text().count("trace: built-in: git")


def test_a_cited_folder_skips_ignored_files(bank):
    bank.write(".gitignore", "build/\n*.log\n")
    bank.write("src/build/deep/out.py", "a = 1\n")
    bank.write("src/logs/deep/a.log", "")
    bank.note("Folder", "--code", "src")
    assert reasons(bank) == {}
    bank.write("src/build/deep/out.py", "a = 2\n")
    assert git_starts(bank, "list", "--stale") == 0
    assert reasons(bank) == {}
    bank.write("src/logs/deep/new.py", "b = 1\n")
    assert list(reasons(bank)) == ["Folder"]


def test_git_starts_no_more_often_for_more_citations(bank):
    def add_stale_records(numbers):
        for number in numbers:
            folder = f"part{number}"
            bank.write(f"{folder}/a.py", f"def kept(): return {number}\ndef lost(): return {number}\n")
            bank.commit()
            cited = [cite_at(str(bank.root), f"{folder}/a.py", name) for name in ("kept", "lost", "")]
            cited.append(cite_at(str(bank.root), folder, "")._replace(commit=f"{number:010}"))
            prints = [f"{citation.checksum} {citation.commit} {citation.name}" for citation in cited]
            code = [citation.name for citation in cited]
            header = f"code: {json.dumps(code)}\nfingerprints: {json.dumps(prints)}\nabout: ['{folder}/*.py']"
            bank.write(f".memory-bank/notes/{folder}.md", f"---\n{header}\n---\n# Part {number}\n")
            bank.write(f"{folder}/a.py", "def kept(): return None\n")

    add_stale_records(range(2))
    for_few = git_starts(bank, "doctor", "--since", "HEAD")
    add_stale_records(range(2, 12))
    assert 0 < git_starts(bank, "doctor", "--since", "HEAD") <= for_few < 25
    assert len(reasons(bank)) == 12


def test_the_citations_of_a_file_share_one_parse(project, monkeypatch):
    parsed = []
    real = freshness.checksums

    def counting(data, path, *rest):
        parsed.append(path)
        return real(data, path, *rest)

    monkeypatch.setattr(freshness, "checksums", counting)
    project.write("src/other.py", "def unrelated(): pass\n")
    citations = [Citation("src/cart.py", name, "0" * 12) for name in ("total", "tax", "vanished", "")]
    found = check_all(freshness.Checker(str(project.root)), citations)
    assert [result.is_gone for result in found.values()] == [False, False, True, False]
    assert parsed == ["src/cart.py"]
