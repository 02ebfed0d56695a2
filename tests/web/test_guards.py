import socket
from urllib.parse import urlencode

import yaml


def test_token_host_and_origin(bank, ask):
    form = {"action": "add", "text": "Planted"}
    refused = [
        ask(prefix="/"),
        ask("task", form, prefix="/wrong/"),
        ask(Host="evil.example"),
        ask("task", form, Origin="http://evil.example"),
        ask("task", form, Origin="null"),
    ]
    assert [status for status, _ in refused] == [403] * 5
    assert ask("task?" + urlencode(form))[0] == 404 and bank.states() == {}
    assert ask("task", form)[0] == 303 and bank.states() == {"Planted": "open"}


def test_code_that_was_cleared_in_the_form_is_not_cited_again(bank, ask):
    old = bank.note("Totals are floats", "--code", "src/cart.py")
    assert ask("supersede", {"id": old, "title": "Money is in cents", "code": ""})[0] == 303
    assert bank.titles("list") == ["Money is in cents"]
    assert bank.titles("recall", "--file", "src/cart.py") == []


def test_nothing_outside_the_banks_and_the_cited_lines(bank, ask):
    for name in ("secret.md", ".env", "local.py"):
        bank.write(name, "walrus = 1\n")
    bank.write(".gitignore", "local.py\n")
    bank.write(".memory-bank/notes/x.md", "---\ncode: [.env, local.py, .git/config, ../home]\n---\n# X\n")
    views = ["record?id=x", "../secret.md", "style.css/../../secret.md"]
    views += [
        f"{view}?id={name}"
        for view in ("record", "edit", "map")
        for name in ("secret.md", "../secret.md", bank.root / "secret.md")
    ]
    assert not [
        view for view in views if any(word in ask(view)[1] for word in ("walrus", "repositoryformat"))
    ]
    assert ask("edit", {"id": "secret.md", "text": "x", "version": ""})[0] == 400


def test_a_taken_port(bank):
    with socket.create_server(("127.0.0.1", 0)) as other:
        assert "is taken" in bank.refused("ui", "--no-open", "--port", other.getsockname()[1])


def test_the_bank_is_an_obsidian_vault(bank):
    saved = bank.json("adr", "Money: cents", "--tags", "big money")
    bank.write(
        ".memory-bank/Typed there.md",
        "---\naliases:\n  - Other name\ntags:\n  - vault\n---\nSee [[ADR-001|it]] and [[other "
        "name#Part]]. #inline/tag #12 `#code`\n",
    )
    for name in (".obsidian/x.md", ".trash/y.md"):
        bank.write(f".memory-bank/{name}", "# Hidden\n")
    assert yaml.safe_load(bank.read(saved["path"]).split("---")[1])["tags"] == ["big", "money"]
    assert bank.json("show", "[[Other name]]")["tags"] == ["inline/tag", "vault"]
    assert bank.json("show", f"[[{saved['path'].rpartition('/')[2][:-3]}]]")["id"] == saved["id"]
    assert bank.titles("search", "hidden") == [] and bank.json("doctor", "--strict")["ok"]
