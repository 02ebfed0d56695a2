import json
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest

from memory_bank.bank.local import state_path
from memory_bank.bank.workspace import Delivered, locate
from memory_bank.context import counts, deliveries, recall_log

RULES = "- Use pnpm\n  - Deny command: `npm install`\n- Use the design tokens\n  - About: `web/**`\n"
ERROR = "sqlite3.OperationalError: database is locked"


@pytest.fixture
def ws(bank):
    return locate(str(bank.root), bank.environment())


def stored(ws):
    names = (recall_log.CURRENT, recall_log.PREVIOUS, counts.SUMS)
    with_files = [path for name in names if (path := Path(state_path(ws, name))).exists()]
    return "".join(path.read_text() for path in with_files)


def test_each_answer_counts_once_though_every_hook_fires_twice(bank, ws):
    bank.write(".memory-bank/INSTRUCTIONS.md", RULES)
    bank.write("web/app.js", "x\n")
    bank.note("Stripe retries webhooks", "Stripe retries webhooks for three days.")
    bank.note("Totals are rounded", "--code", "src/cart.py::total")
    bank.note("The suite locks up", f"`{ERROR}`: close the pool.", "--type", "obstacle")
    unused = bank.note("Walrus pool size")
    bank.mb("done", "Modelled refunds", "--next", "Add the endpoint")
    bank.write("src/cart.py", "def total(items):\n    return None\n")
    npm = {"tool_name": "Bash", "tool_input": {"command": "npm install"}}
    events = [
        ("session-start", {}),
        ("subagent-start", {"agent_id": "a"}),
        ("prompt", {"prompt": "stripe webhook retries for quokka"}),
        ("tool", {"tool_input": {"file_path": "src/cart.py"}}),
        ("tool", {"tool_input": {"file_path": "web/app.js"}}),
        ("tool", {"tool_input": {"command": "pytest"}, "error": ERROR}),
    ]
    given = "".join(bank.hook(event, session_id="s", **payload) for event, payload in events for _ in "12")
    data = bank.json("stats")
    assert (data["briefs"], data["subagent_briefs"], data["hand_overs"]) == (1, 1, 1)
    assert data["recalls"] == {"prompt": 1, "file": 1, "error": 1, "rule": 1}
    assert (data["stale_caught"], data["bytes_injected"]) == (1, len(given.encode()))
    assert [row["id"] for row in data["never_used"]] == [unused]
    assert len(data["most_used"]) == 3
    for call in "112":
        bank.hook("pre-tool", session_id="s", tool_use_id=call, **npm)
    text = bank.mb("stats")
    assert "Denials: 2" in text and f"since {date.today()}." in text
    assert "quokka" not in stored(ws)


def test_previews_and_replies_that_reach_no_model_do_not_count(bank):
    bank.note("Stripe retries webhooks")
    bank.mb("recall", "stripe webhook retries")
    bank.mb("start")
    for event in ("session-start", "prompt", "subagent-start"):
        bank.hook(event, agent_action_name="pre_user_prompt", prompt="stripe webhook retries")
    assert "Nothing has been counted" in bank.mb("stats")
    bank.having(CODEX_THREAD_ID="1").mb("start")
    assert bank.json("stats")["briefs"] == 1


def test_a_plugin_that_asks_again_has_one_brief(bank):
    for _ in range(2):
        assert bank.mb("hook", "session-start", stdin=json.dumps({"plugin": "opencode", "session_id": "s"}))
    assert bank.json("stats")["briefs"] == 1


def test_counts_outlast_a_full_log_and_forget_purges_them(bank, ws, monkeypatch):
    record = bank.note("Walrus pool size")
    monkeypatch.setattr(recall_log, "MOST_BYTES", 3000)
    for _ in range(300):
        ws.delivered.append(Delivered("file", record, "Walrus pool size", "cites pool.py"))
        deliveries.log_answer(ws, "codex", "four")
    data = bank.json("stats")
    assert (data["most_used"][0]["recalls"], data["bytes_injected"]) == (300, 1200)
    assert len(stored(ws)) < 7000
    bank.mb("forget", record)
    assert record not in stored(ws) and "Walrus" not in stored(ws)
    assert bank.json("stats")["recalls"]["file"] == 300


def test_rows_of_the_first_release_count_and_ruined_ones_do_not(bank, ws):
    then = datetime.now().astimezone() - timedelta(days=9)
    row = {"time": then.isoformat(), "client": "codex", "id": "a1", "title": "Pool", "why": "cites a.py"}
    Path(state_path(ws, recall_log.CURRENT)).write_text(f'{json.dumps(row)}\n[1]\n{{"time": 3}}\n{{"ti\n')
    assert bank.json("recall", "--log")["log"] == [row]
    data = bank.json("stats")
    assert data["recalls"]["file"] == 1
    assert (data["since"], data["briefs_since"]) == (str(then.date()), str(date.today()))
    assert bank.json("stats", "--since", "7d")["recalls"]["file"] == 0
    assert "--since" in bank.refused("stats", "--since", "soon", code=2)


@pytest.mark.parametrize(
    ("title", "prompt", "shared"),
    [
        ("Invoices list currencies", "invoicing currency", "invoices, currencies;"),
        ("Café needs libxml 2.9", "cafe libxml 2.9", "café, libxml, 2.9;"),
        ("重复订单来自回调", "重复订单", "重复订单;"),
    ],
)
def test_reasons_use_the_records_whole_words(bank, title, prompt, shared):
    bank.note(title)
    [row] = bank.json("recall", prompt, "--explain")["explain"]
    assert row["why"].startswith(f"shares {shared}")
