import pytest

from memory_bank.base.redact import hide_private, redact

TOKEN = "ghp_" + "a1B2" * 9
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
    bank.plan(TOKEN, TOKEN, more=["--goal", TOKEN, "--accept", TOKEN, "--check", f"curl {TOKEN}"])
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
