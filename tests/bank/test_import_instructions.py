import re
import shlex
import shutil

import pytest
from support import size, snapshot

from memory_bank.bank.foreign.cues import errors_in
from memory_bank.bank.foreign.instruction_parts import read_instructions
from memory_bank.bank.foreign.instructions import instruction_files

CLAUDE = """\
# Shop

## Rules

- Never edit `db/migrations/`; add a new one
- Don't run `npm install`; we're on pnpm, $(really)

## Gotchas

- If the tests fail with `SQLITE_BUSY: database is locked`, stop the dev server.
- Prices in `src/cart.py` are whole cents, rounded half up.

## Releases

They go out on Tuesdays.

The changelog comes from labels.

<!-- memory-bank-cli:begin -->
Our own pointer.
<!-- memory-bank-cli:end -->
"""


@pytest.fixture
def shop(project):
    project.mb("init")
    for path in ("src/cart.py", "src/other.py", "db/migrations/1.sql", "web/a.tsx"):
        project.write(path, "")
    project.write("CLAUDE.md", CLAUDE)
    return project


def proposals(text, folder):
    file = read_instructions(str(folder / "AGENTS.md"), text, str(folder))
    return [(rule.text, [tuple(guard) for guard in rule.guards]) for _, rule in file.proposals]


def test_a_file_is_only_mentioned_until_it_is_named(shop):
    assert "memory-bank import CLAUDE.md" in shop.mb("import")
    assert shop.json("import")["instruction_files"] == ["CLAUDE.md"]
    assert shop.json("import", ".")["imported"] == []


def test_records_come_back_by_file_and_by_error(shop):
    before = snapshot(shop.root, skip=(".git", ".local"))
    planned = shop.json("import", "CLAUDE.md", "--dry-run")
    assert snapshot(shop.root, skip=(".git", ".local")) == before
    done = shop.json("import", "CLAUDE.md")
    assert shop.read("CLAUDE.md") == CLAUDE
    assert planned["could_leave"] == done["could_leave"]
    assert "whole cents" in shop.mb("recall", "--file", "src/cart.py")
    assert shop.json("recall", "--file", "src/other.py")["hits"] == []
    assert "stop the dev server" in shop.mb("recall", "--error", "Error: SQLITE_BUSY: database is locked")
    assert not any("Our own" in shop.read(row["path"]) for row in done["imported"])
    assert [(row["lines"], row["by"]) for row in done["could_leave"]] == [
        ([10, 10], "error"),
        ([11, 12], "file"),
        ([15, 16], "search"),
        ([17, 18], "search"),
    ]
    lines = CLAUDE.splitlines(keepends=True)
    assert done["bytes_saved"] == size("".join(lines[9:12] + lines[14:18]))
    assert shop.json("import", "CLAUDE.md")["imported"] == []


def test_rules_are_proposed_as_lines_that_work(shop):
    rules = shop.json("import", "CLAUDE.md")["proposed_rules"]
    assert shop.json("rules")["rules"] == []
    for rule in rules:
        shop.mb(*shlex.split(rule["command"])[1:])
    assert "$(really)" in shop.mb("rules", "--try-command", "npm install x", code=1)
    assert "db/migrations/**" in shop.mb("rules")
    assert shop.json("import", "CLAUDE.md")["proposed_rules"] == []


def test_what_left_the_file_is_not_lost_by_a_later_import(shop):
    shop.mb("import", "CLAUDE.md")
    shop.edit("CLAUDE.md", "They go out on Tuesdays.\n", "")
    assert shop.json("import", "CLAUDE.md")["imported"] == []
    shop.edit("CLAUDE.md", "comes from labels", "is signed by whoever merges")
    shop.edit("CLAUDE.md", "half up", "half even")
    assert len(shop.json("import", "CLAUDE.md")["imported"]) == 2
    assert shop.json("search", "Tuesdays")["hits"]
    assert "half up" not in shop.mb("recall", "--file", "src/cart.py")


@pytest.mark.parametrize(
    ("path", "header"),
    [
        (".cursor/rules/ui.mdc", "---\nglobs: *.{ts,tsx}, docs/**\nalwaysApply: false\n---\n"),
        (".github/instructions/ui.instructions.md", '---\napplyTo: "web/**"\n---\n'),
        (".claude/rules/ui.md", '---\npaths:\n  - "web/**/*.{ts,tsx}"\n---\n'),
        ("web/AGENTS.md", ""),
    ],
)
def test_a_limited_file_is_about_its_files_and_saves_nothing(shop, path, header):
    shop.write(path, f"{header}Colours come from tokens.\n\nAlways export by name.\n")
    done = shop.json("import", path)
    assert done["bytes_saved"] == 0
    assert "--about" in done["proposed_rules"][0]["command"]
    assert "tokens" in shop.mb("recall", "--file", "web/a.tsx")
    assert shop.json("recall", "--file", "src/cart.py")["hits"] == []


def test_links_includes_and_our_own_files_double_nothing(shop):
    (shop.root / "AGENTS.md").symlink_to("CLAUDE.md")
    shop.write("GEMINI.md", "@AGENTS.md")
    shop.write(".clinerules/memory-bank.md", "Our own pointer.\n")
    shop.write("CLAUDE.local.md", "@CLAUDE.md\n\nMy database is on port 5544.\n")
    assert instruction_files(str(shop.root)) == ["CLAUDE.md", "CLAUDE.local.md"]
    rows = shop.json("import", "CLAUDE.local.md")["imported"]
    assert [row["title"] for row in rows if row["scope"] == "private"] == ["My database is on port 5544"]
    for name in ("AGENTS.md", "GEMINI.md", "CLAUDE.md"):
        assert shop.json("import", name)["imported"] == []
    assert "memory-bank installed" in shop.mb("import", ".clinerules")


def test_an_import_of_nothing_says_why(shop):
    shop.write(".cursor/rules/ui.mdc", "Colours come from tokens.\n")
    said = shop.mb("import", ".cursor")
    assert "no Markdown file" in said
    assert "memory-bank import .cursor/rules" in said


def test_each_cure_is_a_record_of_its_own(tmp_path):
    text = "Trouble\n=======\n\nIf you see `ENOSPC`, delete the cache.\n\nStaging is reset nightly.\n"
    parts = read_instructions(str(tmp_path / "AGENTS.md"), text, str(tmp_path)).parts
    assert [(part.title, part.errors) for part in parts] == [
        ("Trouble: Staging is reset nightly", []),
        ("Trouble: If you see `ENOSPC`, delete the cache", ["ENOSPC"]),
    ]


def test_a_private_part_is_not_cut_open(shop):
    shop.write("AGENTS.md", "Hosts.\n<private>\n\n## Zanzibar\n\n- Never tell of Zanzibar\n</private>\n")
    assert "Zanzibar" not in shop.mb("import", "AGENTS.md", "--json")
    assert shop.json("search", "Zanzibar")["hits"] == []


@pytest.mark.parametrize(
    ("rule", "guards"),
    [
        ("Never edit files in `dist/`", [("path", "dist/**")]),
        ("Never edit `dist/` unless asked", []),
        ("Use pnpm, not `npm install`", [("command", "npm install")]),
        ("Never run `git push` on main", []),
        ("Never use `any`", []),
        ("In `web/ui/`, always use tokens", [("about", "web/ui/**")]),
    ],
)
def test_a_guard_needs_plain_words(tmp_path, rule, guards):
    assert proposals(f"- {rule}\n", tmp_path) == [(rule, guards)]


@pytest.mark.parametrize("above", ["## Never", "Never:"])
def test_a_list_of_prohibitions_keeps_its_sense(tmp_path, above):
    assert proposals(f"{above}\n- Commit to main\n", tmp_path) == [("Never: Commit to main", [])]


@pytest.mark.parametrize(
    ("text", "errors"),
    [
        ("On EADDRINUSE, stop the server", ["EADDRINUSE"]),
        ("```\nKeyError: 'shop_id'\n```", ["KeyError: 'shop_id'"]),
        ("Run `biome check --error-on-warnings src/`", []),
        ("Pass `{ allowUnknown: true }`; a slow hook gets SIGKILL", []),
        (
            "It says `Unknown record type <name> here`",
            ["Unknown record type <name> here", "Unknown record type"],
        ),
        ("Run `git commit --no-verify` for MA0158", []),
    ],
)
def test_only_an_error_makes_an_obstacle(text, errors):
    assert errors_in(text) == errors


@pytest.mark.parametrize(
    "sample",
    [
        "agents-md-crlf/AGENTS.md",
        "agents-md-huge/AGENTS.md",
        "claude-md-import/AGENTS.md",
        "clinerules-file/.clinerules",
    ],
)
def test_real_files_lose_no_words_and_say_little(project, corpus, sample):
    name = sample.partition("/")[2]
    shutil.copy(corpus / "configs" / sample, project.root / name)
    project.mb("init")
    assert size(project.mb("import", name)) < 4000
    kept = " ".join(path.read_text("utf-8") for path in (project.root / ".memory-bank/notes").glob("*.md"))
    assert set(re.findall(r"\w+", project.read(name))) - set(re.findall(r"\w+", kept)) == set()
