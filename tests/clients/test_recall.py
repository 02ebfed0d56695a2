import pytest
from clients.drivers import DRIVERS, read, run, talk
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
    for name in (".claude", ".codebuddy"):
        write(bank.home / name / "settings.json", '{"permissions": {"allow": ["Bash(sh serve.sh)"]}}')
    write(bank.home / ".config/kilo/kilo.json", '{"permission": {"bash": {"sh serve.sh": "allow"}}}')
    bank.mb("install", "--clients", "all")
    cart = bank.root / "src/cart.py"
    talked = talk(bank, client, "why are stripe webhooks retried", read(cart), run("sh serve.sh"), read(cart))
    counts = [[request.count(word) for word in ("walrus", "wombat", "quokka")] for request in talked.requests]
    assert counts == [[1, 0, 0], [1, 1, 0], [1, 1, 1], [1, 1, 1]]
