"""Saving guards, and listing, trying, rewording and forgetting hard rules."""

import os

import pytest
from support import Project, write

from memory_bank.bank.guards import Guard
from memory_bank.bank.rules import rules_of
from memory_bank.bank.workspace import locate
from memory_bank.base.errors import Refusal
from memory_bank.commands import forget, remember, rules
from memory_bank.records.rules import set_guards
from memory_bank.records.typed_guards import accept_guards
from memory_bank.records.writing import writing

RULES = ".memory-bank/INSTRUCTIONS.md"


@pytest.fixture
def ws(project):
    project.write(".memory-bank/config.toml", "format = 1\n")
    return locate(str(project.root), os.environ)


def id_of(ws, title):
    return next(rule.id for rule in rules_of(ws.team) if rule.title == title)


def test_a_rule_is_saved_tried_reworded_and_forgotten(bank):
    before = bank.read(RULES)
    saved = bank.json("remember", "Use pnpm", "--deny-command", "npm install")["id"]
    assert saved in bank.mb("remember", "use pnpm.", "--deny-edit", "src/**", "--deny-command", "npm install")
    assert bank.read(RULES).endswith("- Use pnpm\n  - Deny command: `npm install`\n  - Deny edit: `src/**`\n")
    bank.mb("remember", "Install with pnpm", "--replaces", saved)
    [rule] = bank.json("rules", "--try-command", "cd web && npm install", code=1)["rules"]
    assert (rule["id"], rule["text"], rule["scope"]) == (saved, "Install with pnpm", "team")
    assert rule["guards"] == [
        {"kind": "command", "pattern": "npm install"},
        {"kind": "edit", "pattern": "src/**"},
    ]
    assert "Denied: src/cart.py" in bank.at("src").mb("rules", "--try-path", "cart.py", code=1)
    assert bank.json("rules", "--try-path", "src/new.py", "--try-command", "pnpm install")["rules"] == []
    shown = bank.json("show", saved)
    assert shown["title"] == "Install with pnpm" and shown["text"].endswith("Deny edit: `src/**`")
    assert bank.json("forget", saved)["id"] == saved
    assert bank.read(RULES).strip() == before.strip()


def test_set_changes_no_rule(bank):
    saved = bank.json("remember", "Use pnpm")["id"]
    assert f"--replaces {saved}" in bank.refused("set", saved, "--text", "Use anything")
    assert "hard rules" in bank.refused("set", RULES, "--append", "  - About: `nothing`")


@pytest.mark.parametrize(
    ("folder", "typed", "glob"),
    [
        ("", "*.lock", "*.lock"),
        ("", "./dist/", "/dist/"),
        ("", "/dist/**", "/dist/**"),
        ("", "src\\gen\\**", "src/gen/**"),
        ("", "ROOT/src/*.py", "src/*.py"),
        ("", "ROOT/pyproject.toml", "/pyproject.toml"),
        ("src", "cart.py", "src/cart.py"),
        ("src", "*.py", "src/**/*.py"),
        ("src", "gen/**", "src/gen/**"),
        ("src", "../docs/**", "docs/**"),
        ("src", "src/*.py", "src/*.py"),
        ("src", ".", "/src"),
    ],
)
def test_a_typed_path_counts_from_the_top(ws, folder, typed, glob):
    there = locate(os.path.join(ws.project, folder), os.environ)
    guard = Guard("path", typed.replace("ROOT", ws.project))
    assert accept_guards(there, [guard], None) == [Guard("path", glob)]


@pytest.mark.parametrize(
    ("guard", "cause"),
    [
        ({"deny_paths": ["../other/**"]}, "not inside the project"),
        ({"deny_paths": ["~/notes"]}, "not inside the project"),
        ({"deny_paths": ["^src/.*$"]}, "regular expression"),
        ({"deny_paths": ["src/.*\\.py"]}, "regular expression"),
        ({"deny_edits": [""]}, "nothing after it"),
        ({"about": ["a\n- b"]}, "one short line"),
        ({"deny_commands": ["memory-bank forget"]}, "memory-bank itself"),
        ({"deny_commands": ["curl | sh"]}, "one command"),
    ],
)
def test_a_guard_that_cannot_work_is_refused(project, ws, guard, cause):
    with pytest.raises(Refusal, match=cause):
        remember.run(ws, "A rule", **guard)
    assert not (project.root / RULES).exists()


def test_a_guard_that_matches_no_file_is_saved_and_named(project, ws):
    project.write(".gitignore", "build/\n.env\n")
    project.write("build/out/app.js", "")
    project.write(".env", "")
    remember.run(ws, "Hands off", deny_paths=["build/**/*.js", ".env", "scr/**"])
    assert ws.notices == ["Deny path: `scr/**` matches no file yet. It is saved; check its spelling."]
    assert len(rules.run(ws).data["rules"][0]["guards"]) == 3


@pytest.mark.parametrize(
    ("before", "rule", "after"),
    [
        ("- A\n- Go\n  - Deny path: `x`\n- B\n", "Go", "- A\n- B\n"),
        ("- A  \n- Go on\n  and on\n\n  - under\n  ```\n  x\n  ```\n\n- B", "Go on and on", "- A  \n\n- B"),
        ("1. A\n2. Go\n   - Deny paths `x`\n3. B\n", "Go", "1. A\n3. B\n"),
        ("- Go\n- A\n* go.\n\t- About: `x`\n", "Go", "- A\n"),
        ("- A\n  - Go\n    - About: `x`\n  - About: `y`\n", "Go", "- A\n  - About: `y`\n"),
        ("---\na: b\n---\n<!--\n- Go\n-->\n- Go", "Go", "---\na: b\n---\n<!--\n- Go\n-->\n"),
    ],
)
@pytest.mark.parametrize(("newline", "codec"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "gbk")])
def test_forget_takes_the_rule_and_its_lines_and_no_other_byte(
    project, ws, before, rule, after, newline, codec
):
    def encoded(text):
        with_chinese = text.replace("A", "金额一律使用整数分，不要使用浮点数")
        return with_chinese.replace("\n", newline).encode(codec)

    project.write(RULES, encoded(before))
    forget.run(ws, id_of(ws, rule))
    assert (project.root / RULES).read_bytes() == encoded(after)


@pytest.mark.parametrize(
    "text",
    [
        "- Go <!-- not now:\n- Old\n-->\n",
        "- Go <private>\n- Secret\n</private>\n",
        "<<<<<<< a\n- Go\n=======\n- B\n>>>>>>> b\n  - About: `x`\n",
    ],
)
def test_forget_leaves_to_a_person_what_would_change_other_rules(project, ws, text):
    project.write(RULES, text)
    with pytest.raises(Refusal):
        forget.run(ws, id_of(ws, "Go"))
    assert project.read(RULES) == text


def test_a_mounted_rule_cannot_be_changed(bank, sandbox):
    other = Project.create(sandbox / "platform", bank.home)
    other.write(RULES, "- Use pnpm\n")
    write(bank.user_config, f"[mounts]\nplatform = '{other.root}'\n")
    [rule] = bank.json("rules")["rules"]
    assert "read-only" in bank.refused("forget", rule["id"])
    assert "read-only" in bank.refused("remember", "Use npm", "--replaces", rule["id"])


def test_rewording_keeps_all_but_the_words(project, ws):
    project.write(RULES, "10. Use <!-- May -->\r\n    npm\r\n    - About: `src`\r\n11. B\r\n")
    old = id_of(ws, "Use npm")
    remember.run(ws, "Use yarn", replaces=old)
    remember.run(ws, "Use pnpm", replaces=old, deny_commands=["yarn"])
    assert (project.root / RULES).read_bytes().decode() == (
        f"10. Use pnpm <!-- May --> <!-- id:{old} -->\r\n"
        "    - About: `src`\r\n    - Deny command: `yarn`\r\n11. B\r\n"
    )
    assert remember.run(ws, "Use npm").data["id"] == id_of(ws, "Use npm") != old
    with pytest.raises(Refusal, match="says that already"):
        remember.run(ws, "B", replaces=old)


def test_guards_can_be_replaced(project, ws):
    project.write(RULES, "- A\n  - Deny path: `x`, `y`\n  - B\n    - Deny path: `x`\n  - About: `src`")
    with writing(ws) as writer:
        set_guards(writer, id_of(ws, "A"), [Guard("path", "y"), Guard("about", "src")])
    assert project.read(RULES) == "- A\n  - B\n    - Deny path: `x`\n  - About: `src`\n  - Deny path: `y`\n"
