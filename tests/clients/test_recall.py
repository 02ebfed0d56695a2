import json

import pytest
from clients.drivers import DRIVERS, read, run, talk
from clients.watching import assert_only_the_person_saw, watch
from support import write


@pytest.mark.parametrize("client", DRIVERS)
def test_a_prompt_a_file_and_an_error_each_bring_their_record(bank, client):
    bank.note("Stripe retries webhooks", "So be idempotent, walrus.", "--type", "api")
    bank.note(
        "Totals are sums", "Never averages, wombat.", "--type", "decision", "--code", "src/cart.py::total"
    )
    bank.note(
        "The driver is missing", "No module named 'psycopg2': get the wheel, quokka.", "--type", "obstacle"
    )
    bank.write("serve.sh", "echo \"ModuleNotFoundError: No module named 'psycopg2'\"; exit 1\n")
    for name in (".claude", ".codebuddy", ".qwen"):
        write(bank.home / name / "settings.json", '{"permissions": {"allow": ["Bash(sh serve.sh)"]}}')
    write(bank.home / ".config/kilo/kilo.json", '{"permission": {"bash": {"sh serve.sh": "allow"}}}')
    bank.mb("install", "--clients", "all")
    cart = bank.root / "src/cart.py"
    bank.mb("done", "Found the rounding bug", "--next", "Round per line")
    steps = [read(cart), run("sh serve.sh"), read(cart)]
    talked = talk(bank, client, "why are stripe webhooks retried", *steps, flags=watch(bank, client))
    titles = ("Stripe retries webhooks", "Totals are sums", "The driver is missing")
    recalled = [f"memory-bank: Recalled “{title}”" for title in titles]
    assert_only_the_person_saw(talked, client, "memory-bank: Handed over", *recalled)
    counts = [[request.count(word) for word in ("walrus", "wombat", "quokka")] for request in talked.requests]
    assert counts == [[1, 0, 0], [1, 1, 0], [1, 1, 1], [1, 1, 1]]


# CodeBuddy gives its hooks no output from a command that exits with 0.
@pytest.mark.parametrize("client", [client for client in DRIVERS if client != "codebuddy"])
def test_a_failure_behind_a_pipe_brings_its_obstacle_and_an_old_log_does_not(bank, client):
    error = "sqlite3.OperationalError: database is locked"
    bank.note("sqlite3: database is locked", "Stop the worker first, quokka.", "--type", "obstacle")
    bank.write("old.log", f"{error}\n")
    bank.write("serve.sh", f"echo '{error}' >&2; exit 1\n")
    commands = ["cat old.log | tail -5", "sh serve.sh 2>&1 | tail -5"]
    allowed = ["cat *", "sh serve.sh*", "tail *"]
    rules = {"permissions": {"allow": [f"Bash({pattern})" for pattern in allowed]}}
    write(bank.home / ".claude/settings.json", json.dumps(rules))
    rules = {"permission": {"bash": dict.fromkeys(allowed, "allow")}}
    write(bank.home / ".config/kilo/kilo.json", json.dumps(rules))
    bank.mb("install", "--clients", "all")
    # Qwen Code takes 2>&1 for an edit, which it refuses without a terminal.
    flags = ["--approval-mode", "yolo"] if client == "qwen-code" else []
    talked = talk(bank, client, "go on", *map(run, commands), flags=flags)
    assert [request.count("quokka") for request in talked.requests] == [0, 0, 1]
