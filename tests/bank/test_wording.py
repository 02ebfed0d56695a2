"""Chinese wherever a person or a model reads a heading or a label."""

import ast
import re
import string

import pytest
from jinja2 import Environment, nodes
from support import ROOT

from memory_bank.bank.wording import phrases
from memory_bank.install.adapters import all_adapters

SOURCE = ROOT / "src/memory_bank"
HAN = "[\u4e00-\u9fff]"


def phrases_in_use():
    for path in SOURCE.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            is_ours = isinstance(call, ast.Call) and getattr(call.func, "id", "") == "_"
            if is_ours and isinstance(call.args[0], ast.Constant):
                yield call.args[0].value
    for path in SOURCE.rglob("*.html"):
        for call in Environment().parse(path.read_text(encoding="utf-8")).find_all(nodes.Call):
            if getattr(call.node, "name", "") == "_" and isinstance(call.args[0], nodes.Const):
                yield call.args[0].value
    for adapter in all_adapters().values():
        yield from adapter.steps.values()


def values_in(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


def test_every_phrase_is_translated_and_no_translation_is_left_over():
    assert set(phrases_in_use()) ^ phrases("zh").keys() == set()


def test_a_translation_asks_only_for_the_values_that_it_is_given():
    assert [
        english for english, chinese in phrases("zh").items() if values_in(chinese) - values_in(english)
    ] == []


@pytest.fixture
def chinese(project):
    """The language is chosen only at the install, after the bank was made."""
    project.mb("init")
    return project, project.mb("install", "--clients", "codex", "--language", "zh")


def test_the_installers_closing_message(chinese):
    project, said = chinese
    assert said.startswith("已安装到 Codex（用户范围）")
    assert all(re.search(HAN, line) for line in said.splitlines() if line)
    assert project.mb("uninstall", "-y").startswith("已卸载")


def test_the_headings_of_the_brief_and_the_map(chinese):
    project, _ = chinese
    project.mb("remember", "Use pnpm")
    project.note("Totals are cents")
    project.plan("refunds", "One")
    project.mb("done", "Started", "--next", "Go on")
    pages = [project.read(path) for path in project.json("map")["paths"]]
    headings = re.findall(r"(?m)^#+ .*", "\n".join([project.mb("start"), *pages]))
    assert len(headings) > 20
    assert [heading for heading in headings if not re.search(HAN, heading)] == []
    assert project.mb("search", "walrus") == "NO_MATCH\n"
