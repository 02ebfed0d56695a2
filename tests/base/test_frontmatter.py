"""Reading and changing front matter."""

import subprocess
import sys

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_bank.base.frontmatter import parse, read_our_form, render, update


def read(header):
    return parse(f"---\n{header}\n---\nText")


@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("status: rejected #see thread", "rejected"),
        ("status: rejected\t# see thread", "rejected"),
        ('status: "rejected" #see thread', "rejected"),
        ("status: # none yet", ""),
        ("supersedes: [k1, k2] # was [k3], [k4]", ["k1", "k2"]),
        ("supersedes:\n  - k1 #old", ["k1"]),
        ("code: src/a.py#L3", "src/a.py#L3"),
        ("title: Refunds # draft", "Refunds"),
        ("tags: # none yet", ""),
        ("version: 1.10", "1.10"),
        ("id: 0123", "0123"),
        ("closed: no", "no"),
        ("at: 12:30", "12:30"),
        ("expires: null", ""),
        ("expires: 'null'", "null"),
        ('title: "caf\\xE9"', "café"),
        ("title: >\n  Two\n  lines", "Two lines"),
        ("title: 使用“缓存”", "使用“缓存”"),
        ("Status: open\nstatus: done", "done"),
        ("metadata:\n  type: feedback", "feedback"),
    ],
)
def test_yaml_is_read_as_yaml_with_values_as_text(header, value):
    document = read(header)
    assert (list(document.fields.values()), document.problem) == ([value], "")


@pytest.mark.parametrize("beside", ["", "\nmore:\n  nested: x", "\nglobs: *.py"])
@pytest.mark.parametrize(
    ("header", "key", "value"),
    [
        ("title: Fix #12", "title", "Fix #12"),
        ("title: Fix #12 # draft", "title", "Fix #12"),
        ("tags: #a #b", "tags", "#a #b"),
        ("tags:\n  - #a\n  - b", "tags", ["#a", "b"]),
        ("tags: [#a, #b]", "tags", ["#a", "#b"]),
        ("tags: [金额，缓存]", "tags", ["金额", "缓存"]),
        ("issue: #12", "issue", "#12"),
        ("title: !important rule", "title", "!important rule"),
        ("title: Use when: foo", "title", "Use when: foo"),
        ("paths: **/*.py", "paths", "**/*.py"),
        ("status：rejected", "status", "rejected"),
        ("status:rejected", "status", "rejected"),
        ("status: “rejected”", "status", "rejected"),
        ("status: rejected #see thread", "status", "rejected"),
        ('code: "C:\\apps"', "code", "C:\\apps"),
        ("aliases:\n  - [[Page]]\n  - Use when: foo", "aliases", ["[[Page]]", "Use when: foo"]),
    ],
)
def test_no_word_is_lost_whatever_else_the_header_holds(header, key, value, beside):
    assert read(header + beside).fields[key] == value


def test_a_full_width_colon_before_a_plain_one():
    assert read("title：Use when: foo").text("title") == "Use when: foo"


def test_only_a_header_that_may_have_lost_something_has_a_problem():
    assert read("title: Use when: foo").problem == ""
    broken = read("type: api\ntags: [a, b")
    assert broken.text("type") == "api"
    assert "not valid YAML" in broken.problem


@pytest.mark.parametrize(
    "value",
    ["[" * 30_000, "\n" + "- " * 30_000, "\n  " + "? " * 30_000, f"&x {'y' * 999}\nb: [{'*x, ' * 999}]"],
    ids=["brackets", "dashes", "keys", "aliases"],
)
def test_depth_and_repetition_are_bounded(value):
    document = read(f"type: api\nmore:\n  nested: x\na: {value}")
    assert document.text("type") == "api"
    assert "too large" in document.problem


def test_an_unclosed_header_ends_with_its_fields():
    document = parse("---\ntype: api\n# Title\nProse.\n\n---\nMore")
    assert (document.fields, document.body_line) == ({"type": "api"}, 3)
    assert document.body.startswith("# Title")
    assert "no closing" in document.problem


def test_a_rule_at_the_top_is_no_header():
    text = "---\nJust prose.\n---\n"
    assert parse(text) == ({}, text, 1, "")


TEXT = st.text(st.sampled_from("\"'\\#:,[] \t\n\x85\u2028\ufeff\x7fnul~“”，") | st.characters(codec="utf-8"))
WORDS = st.sampled_from(["open", "no", "null", "1.10", "a-b"])
KEYS = st.sampled_from(["id", "status", "title", "tags", "origin_sum"])
FIELDS = st.dictionaries(KEYS, WORDS | TEXT.filter(bool) | st.lists(TEXT, min_size=1, max_size=3), min_size=1)


@settings(max_examples=300)
@given(FIELDS)
def test_what_we_write_reads_back_even_after_a_hand_edit(fields):
    text = render(fields)
    assert parse(text).fields == fields
    assert parse(text.replace("---\n", "---\n# checked\n", 1)).fields == fields


@settings(max_examples=500)
@given(FIELDS, st.integers(0, 40), st.sampled_from(["", "", " ", " #x", "\\", '"', ",", ":", "\t", "A"]))
def test_the_quick_path_agrees_with_yaml_on_all_that_it_takes(fields, position, slip):
    written = render(fields).removeprefix("---\n").removesuffix("\n---\n")
    header = written[:position] + slip + written[position:]
    quick = read_our_form(header.split("\n"))
    if header == written and header.replace("\n", "").isprintable():
        assert quick == fields
    if quick is not None:
        assert quick == yaml.load(header, yaml.BaseLoader)


@pytest.mark.parametrize("line", ["tags: [a]", 'type: "api"', "title: api", "Type: api", "type:  api", ""])
def test_the_quick_path_takes_nothing_that_we_would_write_otherwise(line):
    assert read_our_form(["id: k1", line]) is None


def test_our_own_header_is_read_without_importing_yaml():
    text = render({"id": "k1", "tags": ["a"], "title": "Fix #12"})
    script = f"import sys, memory_bank.base.frontmatter as f; f.parse({text!r}); print('yaml' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Text", '---\ntags: ["x"]\n---\nText'),
        ("---\r\n# why\r\nv: 1.10\r\n---\r\n", '---\r\n# why\r\nv: 1.10\r\ntags: ["x"]\r\n---\r\n'),
        ("---\nTags:\n  - a\n  - b\nv: no\n---\n", '---\ntags: ["x"]\nv: no\n---\n'),
        ("---\n  v: 1\n---\n", '---\n  v: 1\n  tags: ["x"]\n---\n'),
        ("---\nv: 1\n# Title", '---\nv: 1\ntags: ["x"]\n---\n# Title'),
    ],
)
def test_an_update_changes_one_key_and_no_other_byte(before, after):
    assert update(before, {"tags": ["x"]}) == after


def test_a_rejected_decision_with_a_comment_is_not_recalled(bank):
    note = "---\ntype: decision\nstatus: {} #see thread\n---\n# Walrus pool size is nine\n"
    bank.write(".memory-bank/notes/pool.md", note.format("accepted"))
    assert "nine" in bank.mb("recall", "walrus pool size")
    bank.write(".memory-bank/notes/pool.md", note.format("rejected") + "\n")
    assert "nine" not in bank.mb("recall", "walrus pool size")


def test_a_top_level_field_beats_one_under_metadata():
    text = "---\nmetadata:\n  status: active\n  type: lesson\n---\n"
    document = parse(update(text, {"status": "resolved"}))
    assert (document.text("status"), document.text("type")) == ("resolved", "lesson")
