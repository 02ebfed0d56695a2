"""Names on file systems that ignore case or reserve words."""

import re

from hypothesis import given
from hypothesis import strategies as st

from memory_bank.base.names import slug


@given(st.text())
def test_a_slug_is_valid_everywhere(title):
    name = slug(title)
    assert name and len(name.encode()) <= 60 and not re.search(r'[\\/:*?"<>|.\s\0-\x1f]', name)


def test_no_two_files_differ_only_in_case(bank):
    first = bank.root / bank.plan("Refunds")["path"]
    first.rename(first.with_name(first.name.upper()[:-3] + ".md"))
    (bank.bank / "INSTRUCTIONS.md").rename(bank.bank / "instructions.md")
    (bank.bank / "STATUS.md").rename(bank.bank / "Status.md")
    bank.write(".memory-bank/codebase/STACK.md", "Theirs.\n")
    for command in (
        ["plan", "feature", "refunds"],
        ["remember", "x"],
        ["done", "x", "--status", "y"],
        ["init"],
        ["map"],
    ):
        bank.mb(*command)
    names = [str(path).lower() for path in bank.bank.rglob("*")]
    assert len(names) == len(set(names))
    assert bank.read(".memory-bank/codebase/STACK.md").startswith("Theirs.\n")


def test_a_map_of_a_folder_never_takes_a_reserved_name(bank):
    bank.write("_con/a.py", "x = 1\n")
    assert "/con/" not in bank.json("map", "_con")["paths"][0]


def test_migrate_parts_two_pages_that_differ_only_in_case(project):
    for name in ("RESEARCH.md", "research.md", "checklist.md"):
        project.write(f".memory-bank/{name}", f"# {name}\n")
    count = len(list(project.bank.iterdir()))
    assert len({path.lower() for path in project.json("migrate")["moves"].values()}) == count


def test_an_ascii_locale_hides_no_name_and_no_argument(bank):
    plain = bank.having(LC_ALL="C", PYTHONCOERCECLOCALE=0, PYTHONUTF8=0)
    bank.note("金额一律用分")
    plain.note("金额不用浮点")
    assert sorted(plain.titles("search", "金额")) == ["金额一律用分", "金额不用浮点"]
