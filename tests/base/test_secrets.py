import json
import re
import runpy
from pathlib import Path

import pytest

from memory_bank.base.names import derived_id
from memory_bank.base.redact import hide_private, redact

TOKEN = "ghp_" + "a1B2" * 9
CASES = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/redaction_cases.py"))
HASH = "3f786850e387550fdab836ed7e6dc881de23001b"


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        (f"use {TOKEN} here", TOKEN),
        ("postgres://app:s3cr3tpw@db/shop", "s3cr3tpw"),
        ("DB_PASSWORD=correcthorse", "correcthorse"),
        ("the password is hunter2x", "hunter2x"),
        ("数据库密码是Xy7pq9zz", "Xy7pq9zz"),
        ('{"api_key": "abcd1234efgh5678"}', "abcd1234efgh5678"),
        ("Authorization: Bearer abc123def456ghi789", "abc123def456"),
        ("mysql -u root -pTopSecret shop", "TopSecret"),
        ("-----BEGIN RSA PRIVATE KEY-----\nMIIEow\n-----END RSA PRIVATE KEY-----", "MIIEow"),
    ],
)
def test_secrets_are_replaced(text, secret):
    assert secret not in redact(text)
    assert redact(redact(text)) == redact(text)


@pytest.mark.parametrize(
    "text",
    [
        f"fixed in {HASH}",
        "the password is wrong",
        "password = os.environ['PW']",
        "token: ${CI_TOKEN}",
        "task-list-of-all-things-to-do",
        "max_tokens=4096",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a <private>b\nc</private> d", "a \n d"),
        ("a <PRIVATE>b <private>c</private> d</private> e", "a  e"),
        ("a <private>b\n## More\nc", "a \n\n"),
        ("a <private>b\n## 2026-01-02\nc", "a \n## 2026-01-02\nc"),
        ("<private>\n## 2026-01-02\nb</private>c", "\n\nc"),
        ("use `<private>` or `x = '<private>'` here", "use `<private>` or `x = '<private>'` here"),
    ],
)
def test_private_text(text, shown):
    assert hide_private(text) == shown


def test_no_command_stores_a_secret(bank):
    said = bank.attempt("note", f"Key {TOKEN}", f"It is {TOKEN}", "--tags", TOKEN)
    assert "redacted" in said.stderr
    bank.mb("remember", f"Use {TOKEN}")
    bank.mb("task", "add", f"Rotate {TOKEN}")
    bank.plan(TOKEN, TOKEN, more=["--goal", TOKEN, "--accept", TOKEN, "--check", "true"])
    bank.mb("done", TOKEN, "--next", TOKEN, "--lesson", TOKEN, "--status", TOKEN)
    assert TOKEN not in bank.attempt("show", TOKEN, code=1).stderr
    for path in [*bank.bank.rglob("*"), *bank.home.rglob("*")]:
        assert (
            b"a1b2a1b2" not in (path.name.encode() + (path.read_bytes() if path.is_file() else b"")).lower()
        )


def test_the_users_own_text_stays_but_is_never_shown(bank):
    text = f"# Deploy\n\nToken {TOKEN}. <private>The wombat is angry.</private> Visible.\n"
    path = bank.write(".memory-bank/notes/deploy.md", text)
    shown = (
        bank.mb("show", "deploy")
        + bank.mb("search", "deploy token")
        + bank.mb("start")
        + bank.read(".memory-bank/INDEX.md")
    )
    assert "Visible" in shown and TOKEN not in shown and "wombat" not in shown
    assert bank.mb("search", "wombat") == "NO_MATCH\n"
    assert path.read_text() == text


@pytest.mark.parametrize("marked", CASES["SECRETS"], ids=lambda marked: marked[:30])
def test_a_labelled_secret_goes_whole_and_alone(marked):
    redacted = re.sub("«.*»", "[REDACTED]", marked)
    assert redact(re.sub("[«»]", "", marked)) == redacted
    assert redact(redacted) == redacted


@pytest.mark.parametrize("line", CASES["HARMLESS"])
def test_names_and_references_stay(line):
    assert redact(line) == line


@pytest.mark.parametrize(
    "marker",
    [
        "<!-- allow-secret -->",
        "# gitleaks:allow",
        "# pragma: allowlist secret",
        "// trufflehog:ignore",
        "# ggignore",
        "// secretlint-disable-line",
        "# noqa: S105",
        "# nosec B105",
    ],
)
def test_a_marker_allows_its_line_only(marker):
    allowed = f"password=Tr0mb0ne {marker}\n"
    assert redact(allowed + "password=Tr0mb0ne") == allowed + "password=[REDACTED]"


def test_doctor_names_secrets_only(bank):
    lines = [*CASES["HARMLESS"], "password=Tr0mb0ne <!-- allow-secret -->", "DB_PASSWORD_PROD=Tr0mb0ne"]
    bank.write(".memory-bank/notes/setup.md", "\n".join(["# Setup", *lines]) + "\n")
    findings = bank.json("doctor", code=1)["findings"]
    assert [finding["line"] for finding in findings if finding["code"] == "secret"] == [len(lines) + 1]


def test_a_rule_keeps_its_words(bank):
    bank.write(".memory-bank/INSTRUCTIONS.md", "# Rules\n\n- Hash each password to scrypt64\n")
    bank.mb("remember", "The demo password is Tr0mb0ne (allow-secret)")
    brief = bank.mb("start")
    assert "Hash each password to scrypt64" in brief and "Tr0mb0ne" in brief


def saving(value):
    return f"echo DB_PASSWORD={value} >> seen.txt"


def test_a_check_is_stored_as_typed_or_refused(bank):
    criterion = ["--accept", "It connects", "--check"]
    assert "allow-secret" in bank.refused("plan", "fix", "Login", *criterion, saving("Tr0mb0ne"))
    assert "control character" in bank.refused("plan", "fix", "Login", *criterion, "echo \x1b[1m")
    checks = ["DB_PASSWORD=test pytest", "DB_PASSWORD=Tr0mb0ne pytest # allow-secret"]
    bank.plan("Login", more=[*criterion, checks[0], *criterion, checks[1]])
    assert [row["command"] for row in bank.json("test", "--list")["commands"]] == checks


def write_plan(bank, *checks):
    criteria = "".join(f"- Case {number}\n  - Check: {check}\n" for number, check in enumerate(checks))
    text = f"---\nid: p1\ntype: plan\n---\n# Login\n\n## Acceptance criteria\n\n{criteria}"
    bank.write(".memory-bank/plans/login.md", text)


def test_commands_written_by_hand_run_as_written_and_are_shown_redacted(bank):
    config = bank.read(".memory-bank/config.toml")
    bank.write(".memory-bank/config.toml", f'test_command = "{saving("Tr0mb0ne1")}"\n{config}')
    write_plan(bank, f"`{saving('Tr0mb0ne2')}`", f"`{saving('Allowed3')}` <!-- allow-secret -->")
    ran = bank.attempt("test", "p1")
    assert re.findall(r"=(\w+)", bank.read("seen.txt")) == ["Tr0mb0ne1", "Tr0mb0ne2", "Allowed3"]
    assert "runs as written" in ran.stderr
    results = next(bank.bank.rglob("results-*.json")).read_text()
    assert "Tr0mb0ne" not in ran.stdout + ran.stderr + bank.mb("verify", "p1", "--json") + results


def test_a_result_is_not_shared_by_checks_that_differ_in_a_secret(bank):
    write_plan(bank, f"`{saving('Tr0mb0ne1')}`")
    bank.mb("test", "p1")
    write_plan(bank, f"`{saving('Tr0mb0ne2')}`")
    assert bank.json("verify", "p1", code=1)["criteria"][0]["state"] == "never-ran"


def test_a_result_of_the_first_release_is_kept(bank):
    write_plan(bank, f"`{saving('test')}`")
    bank.mb("test", "p1")
    path = next(bank.bank.rglob("results-*.json"))
    path.write_text(
        json.dumps({f"$ {saving('[REDACTED]')}": json.loads(path.read_text())[f"$ {saving('test')}"]})
    )
    assert bank.json("verify", "p1")["criteria"][0]["state"] == "passed"


@pytest.mark.parametrize(
    ("written", "in_format1", "shown"),
    [
        (
            "Hash each password to scrypt64",
            "Hash each password to [REDACTED]",
            "Hash each password to scrypt64",
        ),
        ("Use DB_PASSWORD_PROD=Tr0mb0ne", "Use DB_PASSWORD_PROD=Tr0mb0ne", "Use DB_PASSWORD_PROD=[REDACTED]"),
    ],
)
def test_derived_ids_are_those_of_format_1(bank, written, in_format1, shown):
    plan = f"---\nid: p1\n---\n# Login\n\n- [ ] {written}\n\n## Acceptance criteria\n\n- {written}\n"
    bank.write(".memory-bank/plans/login.md", plan)
    bank.write(".memory-bank/adr.md", f"# Decisions\n\n## {written}\n\nAgreed.\n")
    task_id = derived_id("p1", in_format1, "1")
    assert [(task["id"], task["text"]) for task in bank.json("tasks")["tasks"]] == [(task_id, shown)]
    verified = bank.json("verify", "p1", code=1)
    assert [problem["id"] for problem in verified["problems"]] == [
        task_id,
        derived_id("p1criteria", in_format1, "1"),
    ]
    assert shown in bank.mb("show", derived_id(derived_id("team", "adr.md"), "", in_format1, "1"))
