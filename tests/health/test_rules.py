"""Guards that do nothing are named, with their lines."""

RULES = """\
- Deny command: `yarn`
- Hands off
  - Deny file: `src/**`
  - Deny path:
  - Deny edit: `^src/.*$`
  - Deny command: `memory-bank forget`
  - Deny edit: `src/**`
  - About: `scr/**`
"""


def test_doctor_and_rules_name_each_faulty_guard(bank):
    bank.write(".memory-bank/INSTRUCTIONS.md", RULES)
    bank.mb("remember", "No lock files", "--deny-path", "*.lock", "--global")
    expected = [
        ("guard-no-rule", 1),
        *(("guard-syntax", line) for line in (3, 4, 5, 6)),
        ("guard-no-match", 8),
    ]
    for verb in ("doctor", "rules"):
        findings = [row for row in bank.json(verb)["findings"] if row["code"].startswith("guard")]
        assert [(row["code"], row["line"]) for row in findings] == expected
    assert ".memory-bank/INSTRUCTIONS.md:8: About: `scr/**` matches no file" in bank.mb("rules")


def test_a_guard_on_a_file_that_must_never_exist_fails_no_pull_request(bank):
    bank.mb("remember", "No npm lock file", "--deny-path", "package-lock.json")
    for since in ([], ["--since", "HEAD"]):
        health = bank.json("doctor", "--strict", *since)
        assert health["ok"]
        assert "guard-no-match" in [row["code"] for row in health["findings"]]
