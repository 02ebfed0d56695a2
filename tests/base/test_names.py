"""Names on file systems that ignore case or reserve words."""

import re

from hypothesis import given
from hypothesis import strategies as st

from memory_bank.base.names import derived_id, random_id, slug, unused_path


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


def test_a_slug_keeps_every_script():
    assert slug("金额: Цена & Café!") == "金额-цена-café"
    assert slug("?!") == "untitled"


@given(st.text())
def test_an_id_is_neither_a_number_nor_a_word(text):
    for made in (derived_id(text), random_id()):
        assert re.fullmatch("[a-z][2-9][a-z2-9]{6}", made)


def test_a_derived_id_ignores_unicode_form_but_not_where_parts_divide():
    assert derived_id("caf\u00e9") == derived_id("cafe\u0301")
    assert derived_id("ab", "c") != derived_id("a", "bc")


def test_a_taken_name_is_numbered(home):
    (home / "Plan.md").touch()
    (home / "plan_2.md").touch()
    assert unused_path(str(home / "plan.md")) == str(home / "plan_3.md")
    assert unused_path(str(home / "new" / "plan.md")) == str(home / "new" / "plan.md")
