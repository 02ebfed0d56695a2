import pytest
from support import snapshot


def findings(bank, *flags):
    return [each for each in bank.json("doctor", *flags, code=None)["findings"] if each["severity"] != "info"]


@pytest.mark.parametrize(
    ("name", "text", "code", "line", "fails"),
    [
        ("notes/a.md", "# A\n<<<<<<< HEAD\nx\n=======\ny\n>>>>>>> b\n", "conflict", 2, True),
        ("notes/a.md", "# A\n\npostgres://app:s3cr3tpw@db/x\n", "secret", 3, True),
        ("notes/a.md", "---\ntype: api\n# A\n", "front-matter", 1, False),
        ("notes/a.md", "# A\n\n[gone](gone.md) [web](https://example.com)\n", "broken-link", 3, False),
        ("notes/a.md", "# A\n[[gone]] [[STATUS]]\n", "broken-link", 2, False),
        ("notes/a.md", "---\nsupersedes: [gone1]\n---\n# A\n", "broken-reference", 2, False),
        ("notes/a.md", "---\nid: k1\ncreated: 2031-01-01\n---\n# A\n", "duplicate-id", 2, True),
        ("notes/a.md", "---\ncreated: 2031-01-01\n---\n# ADR-001 A\n", "duplicate-label", 4, False),
        ("plans/a.md", "# A\n- [x] one\n", "plan-finished", None, False),
        ("lessons.md", "Typed by hand.\n", "page-edited", None, False),
        ("INSTRUCTIONS.md", "- A rule.\n" * 600, "rules-too-long", None, False),
        ("config.toml", "format = 99\n", "newer-format", None, True),
        ("config.toml", "format = \n", "config", None, True),
    ],
    ids=lambda value: str(value)[:20],
)
def test_each_fault_has_a_file_a_line_and_a_cure(bank, name, text, code, line, fails):
    bank.write(".memory-bank/notes/first.md", "---\nid: k1\nlabel: ADR-001\n---\n# First\n")
    assert findings(bank) == []
    bank.write(f".memory-bank/{name}", text)
    [found] = findings(bank)
    assert (found["code"], found["path"], found["line"]) == (code, f".memory-bank/{name}", line)
    assert "s3cr3tpw" not in bank.mb("doctor", code=int(fails))
    bank.mb("doctor", "--strict", code=1)


def test_fix_does_the_safe_ones(bank):
    plan = bank.plan("x", "one", "two")
    bank.edit(plan["path"], "[ ] one", "[x] one")
    bank.write(".memory-bank/lessons.md", "Typed by hand.\n")
    assert {each["code"] for each in findings(bank)} == {"checklist-disagrees", "page-edited"}
    assert findings(bank, "--fix") == []
    assert bank.titles("list", "--type", "lesson") == ["Typed by hand."]


def test_a_conflict_in_a_committed_page_is_cured_by_rendering_it(bank):
    bank.mb("init", "--commit-pages")
    bank.commit()
    for branch in ("a", "b"):
        bank.git("switch", "-qc", branch, "main")
        bank.note(f"Fact {branch}")
        bank.commit()
    bank.git("merge", "a", code=1)
    assert [each["code"] for each in findings(bank)] == ["conflict"]
    assert findings(bank, "--fix") == []
    assert sorted(bank.titles("list")) == ["Fact a", "Fact b"]


def test_a_newer_format_is_read_and_never_written(bank):
    bank.note("Still readable")
    bank.write(".memory-bank/config.toml", "format = 99\n")
    bank.write(".memory-bank/checklist.md", "- [ ] typed\n")
    before = snapshot(bank.bank, skip=(".local",))
    assert "Still readable" in bank.mb("start") + bank.hook("stop")
    bank.mb("doctor", "--fix", code=1)
    assert snapshot(bank.bank, skip=(".local",)) == before
    for command in (["note", "x"], ["done", "x"], ["init"], ["migrate"]):
        assert "Upgrade memory-bank" in bank.refused(*command)
