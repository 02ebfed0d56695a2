import pytest
from support import CLIENTS, posix_only

from memory_bank.cli.parser import VERBS

pytestmark = posix_only


def terminal(project, *arguments):
    import pexpect

    env = project.environment() | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    return pexpect.spawn(
        str(project.program), list(arguments), cwd=project.root, env=env, encoding="utf-8", timeout=60
    )


def test_a_terminal_gets_a_table_and_a_pipe_gets_plain_text(bank):
    bank.mb("task", "add", "Tidy [red]up")
    shown = terminal(bank, "tasks").read()
    assert "\x1b[" in shown and "───" in shown and "Tidy [red]up" in shown
    assert "\x1b[" not in bank.mb("tasks")


def test_the_menu_ticks_detected_clients(project):
    (project.home / ".codex").mkdir()
    menu = terminal(project, "install")
    menu.expect("which clients")
    menu.expect("Codex")
    menu.send(" \r")  # adds the first, Claude Code
    assert "Installed for Claude Code, Codex (user scope)" in menu.read()


@pytest.mark.parametrize(("keys", "code"), [("\x03", 130), ("\r", 1)])
def test_leaving_the_menu_changes_nothing(project, keys, code):
    menu = terminal(project, "install")
    menu.expect("Codex")
    menu.send(keys)
    assert "Traceback" not in menu.read()
    assert menu.wait() == code
    assert list(project.home.iterdir()) == []


def test_someone_with_no_client_may_choose_none_during_setup(project):
    menu = terminal(project, "install", "--if-detected")
    menu.expect("Codex")
    menu.send("\r")
    assert "Once you have a client" in menu.read()
    assert menu.wait() == 0


def test_help_has_examples_for_every_verb(project):
    overview = project.mb("--help")
    for verb in VERBS:
        assert f"  {verb} " in overview
        assert f"examples:\n  memory-bank {verb}" in project.mb(verb, "--help")
    assert all(client in project.mb("install", "--help").replace("-\n", "-") for client in CLIENTS[1:])


def test_bash_completes_verbs_and_flags(project):
    script = project.write("../completion.bash", project.mb("completion", "bash"))

    def complete(*words):
        ask = f"COMP_WORDS=(memory-bank {' '.join(words)}); COMP_CWORD={len(words)}; _shtab_memory_bank"
        return project.run("bash", "-c", f'. {script}; {ask}; echo "${{COMPREPLY[@]}}"').stdout.split()

    assert complete("sea") == ["search"]
    assert complete("done", "--les") == ["--lesson"]
