import pytest
from support import posix_only, write


@pytest.mark.parametrize(
    "command", [["start"], ["tasks"], ["note", "x"], ["done", "x"], ["search", "x"], ["remember", "x"]]
)
def test_no_bank(project, command):
    assert "memory-bank init" in project.refused(*command)


@pytest.mark.parametrize(
    "command",
    [["show"], ["forget"], ["task", "done"], ["set", "--status", "resolved"], ["note", "x", "--supersedes"]],
)
def test_an_unknown_id(bank, command):
    assert "zz99" in bank.refused(*command, "zz99")


@pytest.mark.parametrize("command", [["note"], ["done"], ["remember"], ["task", "add"], ["plan", "fix"]])
def test_an_empty_title(bank, command):
    assert "is empty" in bank.refused(*command, "  ")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["serch", "x"], "Did you mean search"),
        (["note", "x", "--type", "fact"], "decision"),
        (["list", "--since", "soon"], "7d"),
        (["list", "--limit", "0"], "above 0"),
        (["note", "x", "--private", "--global"], "not allowed"),
        (["plan", "fix", "x", "--check", "true"], "--accept"),
        (["install", "--clients", "vim"], "claude-code"),
    ],
)
def test_bad_usage_exits_2(bank, command, cause):
    assert cause in bank.refused(*command, code=2)


def test_json_errors_are_json(bank):
    assert bank.json("show", "zz99", code=1)["ok"] is False


@pytest.mark.parametrize(
    ("config", "cause"), [("format = 1\n[oops\n", "line 2"), ('language = "fr"\n', "one of en")]
)
def test_a_broken_config(bank, config, cause):
    bank.write(".memory-bank/config.toml", config)
    for command in (["note", "x"], ["start"]):
        message = bank.refused(*command)
        assert "config.toml" in message and cause in message
    assert "A tiny web shop" in bank.hook("session-start")


@posix_only
def test_a_full_disk(bank):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    [task] = bank.plan("x", "one")["ids"]
    assert "No space left" in bank.refused(
        "done", "-", "--task", task, stdin="word " * 50_000, preexec_fn=limit
    )


def test_settings_come_from_the_nearest_source(bank):
    def language(project):
        return project.mb("start").partition("Write records in ")[2].partition(".")[0]

    write(bank.user_config, 'language = "es"\n')
    assert language(bank) == "Spanish"
    bank.write(".memory-bank/config.toml", 'format = 1\nlanguage = "ru"\n')
    assert language(bank) == "Russian"
    bank.write(".env", 'OTHER=1\nexport MB_LANGUAGE="zh"\nMB_PATH=/nowhere\n')
    assert language(bank) == "Chinese"
    assert language(bank.having(MB_LANGUAGE="es")) == "Spanish"
