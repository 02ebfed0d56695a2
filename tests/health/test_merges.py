"""Hard rules and the status across a real merge."""

import pytest

from memory_bank.base.conflicts import both_sides, read_conflicts

RULES = ".memory-bank/INSTRUCTIONS.md"
STATUS = ".memory-bank/STATUS.md"


def merge(bank, change, ours, theirs, style="merge", code=1):
    bank.commit()
    for branch, words in (("theirs", theirs), ("ours", ours)):
        bank.git("switch", "-qc", branch, "main")
        change(words)
        bank.commit()
    bank.git("-c", f"merge.conflictStyle={style}", "merge", "--no-edit", "theirs", code=code)


def conflict_in_rules(bank, base, ours, theirs, style="merge"):
    bank.write(".memory-bank/.gitattributes", "")
    bank.write(RULES, base)
    merge(bank, lambda text: bank.write(RULES, text), ours, theirs, style)


def test_git_merges_the_first_rules_of_two_branches(bank):
    merge(bank, lambda rule: bank.mb("remember", rule), "Use pnpm", "Be brief", code=0)
    assert {"- Use pnpm", "- Be brief"} <= set(bank.read(RULES).splitlines())


def guards_of_rules(bank):
    return {
        rule["text"]: {guard["pattern"] for guard in rule["guards"]} for rule in bank.json("rules")["rules"]
    }


@pytest.mark.parametrize("commands", ["a", "abcde"])
def test_two_new_rules_with_the_same_guards_both_keep_them(bank, commands):
    guards = [word for command in commands for word in ("--deny-command", command)]
    merge(bank, lambda rule: bank.mb("remember", rule, *guards), "Use pnpm", "Be brief", code=0)
    assert guards_of_rules(bank) == {"Use pnpm": set(commands), "Be brief": set(commands)}


@pytest.mark.parametrize("had", [[], ["yarn"]])
@pytest.mark.parametrize("guarded_on", ["ours", "theirs"])
def test_an_added_guard_does_not_move_under_the_other_branchs_new_rule(bank, had, guarded_on):
    def change(side):
        if side == guarded_on:
            bank.mb("remember", "Use pnpm", "--deny-command", "npm")
        else:
            bank.write(RULES, bank.read(RULES) + "- Be brief\n")

    bank.write(RULES, "- Use pnpm\n" + "".join(f"  - Deny command: `{command}`\n" for command in had))
    merge(bank, change, "ours", "theirs", code=0)
    assert guards_of_rules(bank) == {"Use pnpm": {"npm", *had}, "Be brief": set()}


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_added_rules_stay_in_the_brief_and_fix_keeps_both(bank, style):
    ours = "- Use pnpm\n  - Deny path: `dist/**`\n"
    theirs = "- Use tokens\n  - Deny path: `dist/**`\n"
    conflict_in_rules(bank, "- Old\n", f"- Old\n{ours}", f"- Old\n{theirs}", style)
    assert "- Old\n- Use pnpm (never write `dist/**`)\n- Use tokens (never write `dist/**`)\n" in bank.mb(
        "start"
    )
    assert "doctor --fix" in bank.mb("doctor", code=1)
    assert bank.json("doctor", "--fix")["fixed"] == [RULES]
    assert bank.read(RULES) == f"- Old\n{ours}{theirs}"


def test_committed_markers_are_resolved_if_no_rule_was_ever_changed(bank):
    bank.git("update-ref", "-d", "HEAD")  # a history in which the template was never replaced
    conflict_in_rules(bank, "- Old\r\n", "- Old\r\n- A\r\n", "- Old\r\n- B\r\n")
    bank.commit()
    bank.mb("doctor", "--fix")
    assert (bank.root / RULES).read_bytes() == b"- Old\r\n- A\r\n- B\r\n"


@pytest.mark.parametrize(
    ("ours", "theirs", "style", "committed"),
    [
        ("- Use pnpm\n", "- Use yarn\n", "merge", False),
        ("- Use pnpm\n", "- Use yarn\n", "diff3", False),
        ("- Use pnpm\n", "- Use yarn\n", "merge", True),
        ("", "- Use npm\n- Be brief\n", "merge", False),
    ],
)
def test_a_rule_that_was_changed_is_left_to_a_person(bank, ours, theirs, style, committed):
    conflict_in_rules(bank, "# R\n- Use npm\n", f"# R\n{ours}", f"# R\n{theirs}", style)
    if committed:
        bank.commit()
    before = bank.read(RULES)
    assert "resolve it" in bank.mb("doctor", "--fix", code=1)
    assert bank.read(RULES) == before


@pytest.mark.parametrize(
    ("ours", "theirs", "both"),
    [
        ("- A\n## Web\n- B\n", "- C\n## Web\n- D\n", "- A\n- C\n## Web\n- B\n- D\n"),
        ("  - one\n- A\n", "  - two\n", "  - one\n  - two\n- A\n"),
    ],
)
def test_each_line_stays_under_its_own_rule_and_heading(ours, theirs, both):
    assert both_sides(read_conflicts(f"<<<<<<< a\n{ours}=======\n{theirs}>>>>>>> b\n")) == both


@pytest.mark.parametrize("text", ["<<<<<<< a\nx\n", "<<<<<<< a\nx\n=======\ny\n=======\n>>>>>>> b\n"])
def test_markers_out_of_order_have_no_sides(text):
    assert read_conflicts(text) is None


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_fix_keeps_both_statuses_in_one_section(bank, style):
    bank.write(STATUS, "# Status\n\nMy own words.\n")
    merge(bank, lambda text: bank.mb("done", text, "--status", text), "Refunds work", "Tax works", style)
    assert STATUS in bank.json("doctor", "--fix")["fixed"]
    text = bank.read(STATUS)
    assert text.startswith("# Status\n\nMy own words.\n") and text.count("## ") == 1
    assert text.endswith("Refunds work\n\nTax works\n<!-- /memory-bank status -->\n")


def test_a_conflict_in_a_persons_own_status_stays(bank):
    merge(bank, lambda text: bank.write(STATUS, text), "Mine\n", "Yours\n")
    assert bank.json("doctor", "--fix", code=1)["fixed"] == []


def test_an_older_bank_is_offered_the_files_that_init_writes(bank):
    (bank.bank / ".gitattributes").unlink()
    bank.write(".memory-bank/.prettierrc", "mine: true\n")
    assert "[tool-file] .memory-bank/.gitattributes" in bank.mb("doctor", "--strict")
    assert bank.json("doctor", "--fix")["fixed"] == [".memory-bank/.gitattributes"]
    assert bank.read(".memory-bank/.prettierrc") == "mine: true\n"
    said = bank.git(
        "check-attr", "linguist-generated", ".memory-bank/sessions/a.md", ".memory-bank/notes/a.md"
    )
    assert [line.split()[-1] for line in said.splitlines()] == ["set", "unspecified"]
