"""What docs/privacy.md says of Codex's sandbox."""

from clients.drivers import run, talk


def test_codex_lets_remember_write_the_teams_bank_and_nothing_else(bank):
    bank.mb("install", "--clients", "codex")
    rules = [run('memory-bank remember "Use pnpm"'), run('memory-bank remember "Be brief" --private')]
    talked = talk(bank, "codex", "work", *rules)
    assert "Use pnpm" in bank.read(".memory-bank/INSTRUCTIONS.md")
    assert "ask to run it outside the sandbox" in talked.last
    assert "read-only" in talked.last and "Be brief" not in bank.mb("start")
