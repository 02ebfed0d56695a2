"""Large input works up to a stated limit and is refused past it, under caps on memory and CPU."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import linux_only, size, write

from memory_bank.bank import adr, block
from memory_bank.bank.entries import parse_file
from memory_bank.bank.layout import Layout
from memory_bank.bank.links import relink
from memory_bank.bank.page_edits import read_page
from memory_bank.bank.tasks import set_mark
from memory_bank.bank.workspace import Bank
from memory_bank.base import frontmatter
from memory_bank.base.budget import Section, fit
from memory_bank.base.encoding import decode
from memory_bank.base.redact import clean
from memory_bank.codebase import symbols
from memory_bank.codebase.map.measured_section import Stamp, with_measurements
from memory_bank.codebase.map.written_imports import imports_in
from memory_bank.install import jsonc
from memory_bank.search.terms import query_terms
from memory_bank.web.drawing import diagram


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (600_000_000,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@linux_only
def test_past_a_limit(bank):
    with bank.write(".memory-bank/notes/huge.md", "# Huge\n").open("ab") as file:
        file.truncate(3_000_000_000)
    bank.write(".memory-bank/notes/deep.md", "---\na: {" + "[" * 50_000 + "\n---\n# Deep\n")
    said = bank.attempt("search", "deep", preexec_fn=capped)
    assert (
        "over the 8 MB limit" in said.stderr and "too deeply nested" in said.stderr and "Deep" in said.stdout
    )
    (bank.bank / "notes/huge.md").unlink()
    assert "1,000,000 bytes" in bank.refused("note", "x", "-", stdin=b"x" * 50_000_000, preexec_fn=capped)
    assert "4,000 bytes" in bank.refused("note", "x" * 5000)
    assert bank.mb("hook", "prompt", stdin=b'{"prompt": "' + b"x " * 40_000_000, preexec_fn=capped) == ""
    write(bank.home / ".claude/settings.json", '{"a":' * 100_000)
    assert "nested more than 64" in bank.mb("install", "--clients", "claude-code", code=1, preexec_fn=capped)


RUNS = [
    "token=",
    "password: a",
    "_key_",
    "a:@tcp",
    "[",
    "](",
    "[[",
    "`",
    " ",
    "\n",
    "<!--",
    "<private>",
    "password=",
    "a://a:",
    "- [ ] a\n",
    "## a\n",
    "#",
    "sk-",
    "a_",
    "1.",
    "汉",
    "<memory",
    "-----BEGIN PRIVATE KEY-----",
]


@linux_only
@pytest.mark.parametrize("run", RUNS, ids=ascii)
def test_no_long_run_of_one_mark_takes_quadratic_time(bank, run):
    text = "# T\n\n" + run * (250_000 // len(run)) + "x"
    for name in ("notes/a.md", "plans/a.md", "sessions/2026-01-01_a.md", "STATUS.md", "BACKLOG.md"):
        bank.write(f".memory-bank/{name}", text)
    assert size(bank.mb("start", preexec_fn=capped)) <= 7500
    bank.attempt("doctor", code=None, preexec_fn=capped).stdout.index("\n")


PIECES = [
    *"\n\n\n \t-#*[](){}<>`|:'\"\\/,;=a1中\r\0\ufeff",
    "---\n",
    "## ",
    "- [ ] ",
    "- ✅ ",
    "<!--",
    "-->",
    "<private>",
    "</private>",
    "```",
    "id: ",
    "code: ",
    "status: ",
    "2026-13-45",
    "2026-01-02",
    "ADR-1 ",
    "<<<<<<< ",
    "token=",
    "## Acceptance\n",
    "  - Check: `",
    "](a.md)",
    "[[",
    "]]",
    "class ",
    "func ",
    "impl ",
    "use ",
    "import ",
    "mod ",
    "::",
    "=>",
    "graph TD\n",
    "a --> b\n",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=40).map("".join)
fuzzed = settings(max_examples=300)


@fuzzed
@given(
    TEXTS,
    st.sampled_from(["notes/a.md", "plans/a.md", "progress.md", "backlog.md", "sessions/a.md", "0001-a.md"]),
)
def test_any_file_parses_and_any_tick_changes_one_task(home, text, name):
    def tasks(content):
        layout = Layout(False, False, name.startswith("0001"))
        return parse_file(Bank("team", str(home), ""), str(home / name), content, layout).tasks

    before = tasks(text)
    for task in (each for each in before if each.line and clean(text) == text):
        assert tasks(set_mark(text, task.line, "doing")) == [
            each._replace(state="doing") if each == task else each for each in before
        ]


@fuzzed
@given(TEXTS, st.text(max_size=9).filter(lambda value: value.isprintable()))
def test_a_field_that_is_set_reads_back(text, value):
    assert (
        frontmatter.parse(frontmatter.update(text, {"outcome": value})).text("outcome").strip()
        == value.strip()
    )


@fuzzed
@given(TEXTS)
def test_text_tools_take_any_text(text):
    assert relink(text, "/a/b.md", {"/x.md": "/y.md"}) == text
    assert block.wrap(f"{text}{block.CLOSE}").count(block.CLOSE) == 1
    assert all(term and '"' not in term for term in query_terms(text))
    assert "<script" not in diagram(f"graph TD\na[<script>{text}] --> b")
    assert all(isinstance(line.words, str) for line in read_page(text))
    assert adr.update(text, {"status": "accepted"})
    with contextlib.suppress(jsonc.Unreadable):
        jsonc.loads(text)
    for language in (".py", ".ts", ".go", ".rs", ".java", ".rb"):
        assert all(each.first_line <= each.last_line for each in symbols.definitions(text, language))
        with contextlib.suppress(SyntaxError):
            imports_in(text, language)


@fuzzed
@given(st.binary(max_size=60))
def test_a_file_that_can_be_edited_is_saved_as_it_was(data):
    file = decode(data)
    assert not file.codec or file.encode(file.text) == data


@given(st.lists(st.lists(st.text(min_size=1, max_size=300), max_size=9), max_size=5), st.integers(400, 3000))
def test_sections_never_pass_their_budget(sections, budget):
    assert size(fit([Section("T", lines, 200, 900, "{} more") for lines in sections], budget)) <= budget


@given(
    st.lists(st.sampled_from(["", "a", "b", "c"])),
    st.lists(st.sampled_from(["", "a", "d"])),
    st.integers(0, 9),
)
def test_a_map_page_keeps_a_line_wherever_it_is_written(first, second, place):
    lines = with_measurements("", "T", first, Stamp("", 1)).split("\n")
    edited = "\n".join([*lines[:place], "Mine.", *lines[place:]])
    again = with_measurements(edited, "T", second, Stamp("", 1))
    assert again.count("Mine.") == 1 and with_measurements(again, "T", second, Stamp("", 1)) == again
