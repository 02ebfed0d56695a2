import pytest
from clients.drivers import DRIVERS, KILL, run, talk
from history.samples import conversations
from support import write

PASSWORD = "hunter2xyz"


@pytest.fixture
def installed(bank):
    bank.write("migrate.sh", f"echo 'error: cannot reach postgres://app:{PASSWORD}@db/shop'; exit 1\n")
    for name in (".claude", ".codebuddy", ".qwen"):
        write(bank.home / name / "settings.json", '{"permissions": {"allow": ["Bash(sh migrate.sh)"]}}')
    write(bank.home / ".config/kilo/kilo.json", '{"permission": {"bash": {"sh migrate.sh": "allow"}}}')
    bank.mb("install", "--clients", "all")
    return bank


def work(bank, client, table, *last):
    return talk(
        bank, client, f"Migrate the {table} table. The password is {PASSWORD}", run("sh migrate.sh"), *last
    )


def test_a_killed_conversation_reaches_the_next_client(installed):
    work(installed, "claude-code", "orders", KILL)
    for earlier, table, client in (
        ("claude-code", "orders", "copilot"),
        ("copilot", "copilot", "codex"),
        ("codex", "codex", "pi"),
        ("pi", "pi", "qwen-code"),
        ("qwen-code", "qwen-code", "claude-code"),
    ):
        brief = (
            work(installed, client, client, KILL)
            .first.partition("## Unfinished conversation, unreviewed ")[2]
            .partition("</memory-bank-notes>")[0]
        )
        assert (
            brief.startswith(f"({earlier},")
            and f"Latest request: Migrate the {table} table" in brief.partition("##")[0]
        )
        assert "`sh migrate.sh` failed with `error: cannot reach" in brief.partition("##")[0]
        assert PASSWORD not in brief
    assert not [
        path
        for top in (installed.data, installed.bank)
        for path in top.rglob("*")
        if path.is_file() and PASSWORD.encode() in path.read_bytes()
    ]


@pytest.mark.parametrize("client", DRIVERS)
def test_each_reader_on_its_real_clients_output(installed, client):
    installed.note("Migrate the orders table at night", "Walrus.")
    work(installed, client, "orders")
    assert installed.json("capture")["problems"] == []
    [text] = conversations(installed)
    assert (
        "- Latest request: Migrate the orders table. The password is [REDACTED]\n- Stopped at: Finished.\n"
        in text
    )
    assert "`sh migrate.sh` failed with `error: cannot reach" in text and "Walrus" not in text
    assert "Recalled" not in text
