import shutil
from collections import Counter

import pytest
from history.samples import slug
from support import snapshot, write

# sample: (records, skipped files)
SAMPLES = {
    "adr-tools-govuk": (0, 1),
    "beads": (39, 0),
    "cline-in-dot-folder": (0, 1),
    "codebuddy-zh": (22, 0),
    "kilo-small": (5, 0),
    "madr-own": (0, 1),
    "roo-empty-crlf": (0, 5),
    "roo-es": (4, 2),
    "roo-timestamps": (6, 1),
    "serena-own": (6, 0),
}


def with_sample(project, corpus, sample):
    shutil.copytree(corpus / "imports" / sample, project.root, dirs_exist_ok=True)
    project.mb("init")
    return project


@pytest.mark.parametrize("sample", SAMPLES)
def test_every_sample_imports_once(project, corpus, sample):
    assert {each.name for each in (corpus / "imports").iterdir()} == set(SAMPLES)
    bank = with_sample(project, corpus, sample)
    before = snapshot(bank.root, skip=(".git", ".local"))
    planned = bank.json("import", "--dry-run")
    assert snapshot(bank.root, skip=(".git", ".local")) == before
    in_place = {hit["id"] for hit in bank.json("list", "--archived", "--limit", "200")["hits"]}
    done = bank.json("import")
    assert (len(planned["imported"]), len(done["skipped"])) == SAMPLES[sample]
    assert all(row["origin"].partition("#")[0] in bank.read(row["path"]) for row in done["imported"])
    listed = {hit["id"] for hit in bank.json("list", "--archived", "--limit", "200")["hits"]}
    assert listed - in_place == {row["id"] for row in done["imported"]}
    assert bank.json("import")["imported"] == []
    for source in (each for each in (corpus / "imports" / sample).rglob("*") if each.is_file()):
        assert (
            bank.root / source.relative_to(corpus / "imports" / sample)
        ).read_bytes() == source.read_bytes()


def test_real_statuses(project, corpus):
    bank = with_sample(with_sample(project, corpus, "beads"), corpus, "adr-tools-govuk")
    bank.mb("import")
    assert Counter(task["state"] for task in bank.json("tasks", "--all")["tasks"]) == {"done": 24, "open": 15}
    assert [bank.json("show", label)["status"] for label in ("ADR-0001", "ADR-0004")] == [
        "accepted",
        "superseded",
    ]


@pytest.mark.parametrize("projects", [".claude/projects", ".qwen/projects"])
def test_a_clients_own_memory_is_private(bank, projects):
    folder = bank.home / projects / slug(bank.root) / "memory"
    write(folder / "MEMORY.md", "# Memory\n- [Style](style.md) — how I like it\n")
    write(
        folder / "style.md",
        "---\nname: Terse answers\ndescription: Keep it short\ntype: feedback\n---\nThe "
        "token=abcd1234efgh5678.\n",
    )
    done = bank.json("import")
    assert [(row["title"], row["type"], row["scope"]) for row in done["imported"]] == [
        ("Terse answers", "lesson", "private")
    ]
    assert [each["reason"] for each in done["skipped"]] == ["it is an index"]
    assert "abcd1234" not in bank.read(done["imported"][0]["path"])
    assert bank.git("status", "--porcelain") == ""


def test_typed_notes_any_folder_and_a_source_that_changes(bank):
    bank.write("memory/a.md", "---\ntype: decision\ntags: [db]\n---\n# Use Postgres\n\nWhy.\n")
    bank.write("wiki/deep/b.md", "Deploys need the VPN. See [a](../../memory/a.md).\n".encode("utf-16"))
    assert [row["type"] for row in bank.json("import")["imported"]] == ["decision"]
    bank.mb("import", "wiki")
    bank.edit("memory/a.md", "Postgres", "SQLite")
    bank.mb("import")
    assert sorted(bank.titles("list")) == ["Use SQLite", "b"]
    bank.mb("doctor", "--strict")
    assert "does not exist" in bank.refused("import", "nowhere")


def test_a_guessed_encoding_is_named(bank):
    bank.write("old/cents.md", "# 金额一律用分\n\n浮点数会丢失精度，所以只在显示时转换。\n".encode("gbk"))
    assert "read as GB18030, which is a guess" in bank.attempt("import", "old").stderr
    assert bank.titles("search", "金额") == ["金额一律用分"]
