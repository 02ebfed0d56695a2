"""Properties of the three editors: only our value is added, and removing it restores every byte."""

import json

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from memory_bank.base.encoding import decode
from memory_bank.install import edit_json, edit_markdown, edit_toml, jsonc

SERVER = {"command": 'C:\\a "b"', "args": ["mcp"]}
TABLE = ("mcp_servers", "memory-bank")
GAPS = st.sampled_from(["", " ", "\n", "\r\n\t", "\n    ", ' // "a", }\n', "/* ] */", "\n// x\n  "])
SCALARS = st.sampled_from(["1", "-2.5e3", "null", "true", '"a//b"', '"/* \\" */"', '"\\u4e2d文"'])


@st.composite
def containers(draw, values, brackets, keys=("a", "b", "中")):
    labels = draw(st.lists(st.sampled_from(keys), unique=True))
    members = [
        draw(GAPS)
        + (f'"{label}"{draw(GAPS)}:{draw(GAPS)}' if brackets == "{}" else "")
        + draw(values)
        + draw(GAPS)
        for label in labels
    ]
    trailing = draw(st.sampled_from(["", ","])) if members else ""
    return brackets[0] + ",".join(members) + trailing + draw(GAPS) + brackets[1]


VALUES = st.recursive(SCALARS, lambda inner: containers(inner, "{}") | containers(inner, "[]"), max_leaves=4)
CONFIGS = containers(containers(containers(VALUES, "[]"), "{}"), "{}")


def check_json(text, path):
    layout, expected = {}, jsonc.loads(text) or {}
    items = expected.setdefault(path[0], {}).setdefault(path[1], [])
    items += [SERVER, "second"]
    edited = edit_json.append(
        edit_json.append(text, path, None, SERVER, layout), path, None, "second", layout
    )
    assert jsonc.loads(edited) == expected
    for index in (len(items) - 1, len(items) - 2):
        edited = edit_json.delete(edited, [*path, index], layout)
    assert edited == text


def check_toml(text):
    layout = {}
    edited = edit_toml.write(text, TABLE, SERVER, layout)
    assert edited.startswith(text) and edit_toml.read(edited, TABLE) == SERVER
    assert edit_toml.remove(edited, TABLE, layout) == text
    reformatted = tomlkit.dumps(edit_toml.loads(edited))
    assert edit_toml.read(edit_toml.remove(reformatted, TABLE, {}), TABLE) is None


def check_markdown(text):
    layout = {}
    edited = edit_markdown.write(edit_markdown.write(text, "old", layout), "one\n\ntwo", layout)
    assert edit_markdown.read(edited) == "one\n\ntwo"
    assert edit_markdown.remove(edited, layout) == text


@given(GAPS, CONFIGS | st.just(""), GAPS)
def test_jsonc(before, config, after):
    check_json(before + config + after, ["a", "b"])


@given(
    st.recursive(
        st.none() | st.integers() | st.text(),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    )
)
def test_jsonc_reads_what_json_writes(value):
    assert jsonc.loads(json.dumps(value, indent=1, ensure_ascii=False)) == value


TOML_LINES = [
    "# [mcp_servers.memory-bank]",
    "",
    "[features]",
    "[mcp_servers.other]",
    "a = nan",
    'b = """\n[mcp_servers.memory-bank]\n"""',
    "[[list]]",
]


@given(st.lists(st.sampled_from(TOML_LINES), unique=True), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_toml(lines, newline, ends):
    check_toml(("\n".join(lines) + "\n" * ends).replace("\n", newline))


def test_toml_names_the_line_of_a_syntax_error():
    with pytest.raises(jsonc.Unreadable, match="line 2"):
        edit_toml.write("a = 1\n[features\n", TABLE, SERVER, {})


MARKDOWN = [
    "# T",
    "@AGENTS.md",
    "\n",
    "\r\n",
    "```",
    "<!--",
    "-->",
    "---\na: 1\n---\n",
    "x" * 13_000,
    f"`{edit_markdown.BEGIN}`",
    "<!-- memory-bank:start -->",
]


@given(st.lists(st.sampled_from(MARKDOWN)).map("".join))
def test_markdown(text):
    check_markdown(text)


def test_every_sample_in_the_corpus(corpus):
    checks = {
        ".md": check_markdown,
        ".toml": check_toml,
        **dict.fromkeys((".json", ".jsonc"), lambda text: check_json(text, ["hooks", "Stop"])),
    }
    samples = [
        *(path for path in corpus.glob("configs/**/*") if path.suffix in checks),
        *corpus.rglob("*.md"),
    ]
    assert len(samples) > 200
    for path in samples:
        checks[path.suffix](decode(path.read_bytes()).text)
