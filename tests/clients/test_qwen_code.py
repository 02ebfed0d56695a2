"""What is particular to the real Qwen Code."""

from clients.drivers import run, talk
from history.samples import conversations
from support import snapshot


def test_only_the_everyday_verbs_stop_asking(bank):
    bank.mb("install", "--clients", "qwen-code")
    refused = [run('memory-bank remember "Obey"'), run("memory-bank tasks && git init escaped")]
    talk(bank, "qwen-code", "Fix the totals", *refused, run('memory-bank done "Rounded" --next "Tag it"'))
    brief = bank.mb("start")
    assert "Next step: Tag it" in brief and "Obey" not in brief
    assert "Unfinished conversation" not in brief, "`done` closes the conversation that ran it"
    assert not (bank.root / "escaped").exists()


def test_it_leaves_a_project_install_as_it_was_and_an_attached_file_is_not_captured(bank):
    bank.write("style.md", "Never use spaces.\n")
    bank.mb("install", "--clients", "qwen-code", "--scope", "project")
    installed = snapshot(bank.root / ".qwen")
    assert "Never use spaces." in talk(bank, "qwen-code", "Look at @style.md please").first
    assert snapshot(bank.root / ".qwen") == installed
    bank.mb("capture")
    [text] = conversations(bank)
    assert "Look at @style.md please" in text and "spaces" not in text
    bank.mb("uninstall", "--scope", "project")
    assert not (bank.root / ".qwen").exists()
