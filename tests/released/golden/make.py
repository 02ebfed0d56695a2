"""Make a golden project with a released program, and write down what that program reads in it.

    .venv/bin/python tests/released/golden/make.py PATH/TO/memory-bank tests/released/golden/format-2

It runs on Linux, in a throwaway home. The program needs its `mcp` extra.
"""

import argparse
import json
import os
import re
import sys
import tempfile
import tomllib
from contextlib import contextmanager, suppress
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent.parent))

from history.samples import ERROR, converse, place  # noqa: E402
from released.golden.storage import install_digest, placeholders, replaced, store  # noqa: E402
from support import Project, clean_environment, write  # noqa: E402

SANDBOX_PREFIX = "mb-golden-"
ENTRY_TYPES = (
    "note,decision,obstacle,api,pattern,context,lesson,idea,hypothesis,task,"
    "plan,session,experiment,report,conversation,daily"
)
ENTRY_FACTS = ("id", "scope", "type", "status", "title", "label", "tags", "created", "code", "client", "next")
TASK_FACTS = ("id", "scope", "state", "text", "stage", "plan")
CRITERION_FACTS = ("id", "state", "text", "check", "evidence")
RULES = {
    "Never edit applied migrations": [],
    "Ask me before pushing": ["--private"],
    "Answer me briefly": ["--global"],
}

HAND_WRITTEN = {
    ".memory-bank/notes/dropped.md": "# Invoices are numbered by year\n\nSee [[no-heading]]. #billing\n",
    ".memory-bank/notes/ops/no-heading.md": "The staging database is reset on Mondays.\n",
    ".memory-bank/notes/typed.md": (
        "---\ntype: decision\nstatus: rejected\ntags:\n  - storage\ndate: 2025-03-04\n---\n\n"
        "# Keep carts in cookies\n\nThey are too small.\n"
    ),
    ".memory-bank/notes/订单.md": "# 订单不能重复提交\r\n\r\n支付回调会重试三次。\r\n".encode("gbk"),
    ".memory-bank/notes/utf-16.md": "\ufeff# Цены хранятся в копейках\r\n\r\nБез дробей.\r\n".encode(
        "utf-16-le"
    ),
    ".memory-bank/notes/bom.md": "\ufeff# Receipts are PDF\r\n\r\nOne page each.\r\n",
    ".memory-bank/archive/notes/retired.md": "# The old till used floats\n\nIt is gone.\n",
    ".memory-bank/reports/2025-05-06_load.md": "# Load test\n\nCheckout holds 300 orders a minute.\n",
    ".memory-bank/plans/by-hand.md": (
        "# Move the warehouse\n\n## Pack\n\n- [x] Count the shelves\n- [ ] Label a box\n- [ ] Label a box\n"
        "- [~] Tell the cafe\u0301 next door,\n  and the bakery\n\n## Drive\n\n- ⬜ 租一辆卡车\n\n"
        "## Acceptance criteria\n\n- Nothing is broken\n"
    ),
    ".memory-bank/plans/done/by-hand-closed.md": "# Paint the shop\n\n- ✅ Buy paint\n- [-] Paint the roof\n",
    ".memory-bank/progress-archive.md": (
        "# Progress\n\n## 2025-01-10 Opened the shop\n\nThe first order came in.\n\nNext: add tax\n\n"
        "## 2025-01-11 Added tax\n\nIt is a fifth.\n\n## 2025-01-11 Added tax\n\nFor books too.\n"
    ),
    ".memory-bank/BACKLOG.md": "# Backlog\n\n- Sell vouchers\n- I-007: Ship abroad\n",
    "docs/adr/0009-use-postgres.md": (
        "# 9. Use Postgres\n\nDate: 2025-02-03\n\n## Status\n\nAccepted\n\n## Context\n\nWe need locks.\n"
    ),
}

CLAUDE_SETTINGS = (
    '{\n  "permissions": {"allow": ["Bash(ls)"]},\n'
    '  "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}\n}\n'
)
JSONC = '\ufeff{\r\n\t// mine\r\n\t"theme": "dark", /* at night */\r\n}'
CODEX_CONFIG = '# mine\nmodel = "any"\n\n[mcp_servers.docs]\ncommand = "docs"'
CONFIGS_BEFORE = {
    "user": {
        "home/.claude/settings.json": CLAUDE_SETTINGS,
        "home/.claude.json": '{"numStartups":3}',
        "home/.codebuddy/settings.json": "",
        "home/.codex/AGENTS.md": "# Mine\r\n\r\nBe brief.",
        "home/.codex/config.toml": CODEX_CONFIG,
        "home/.config/opencode/opencode.jsonc": JSONC,
        "home/.cursor/hooks.json": '{\n    "version": 1,\n    "hooks": {}\n}\n',
        "home/.pi/agent/AGENTS.md": "# 我的规则\n\n回答要简短。\n".encode("gbk"),
        # A shell hook gets one more line.
        "shop/.git/hooks/post-commit": "#!/bin/sh\necho committed\n",
    },
    "project": {
        "shop/.claude/settings.json": CLAUDE_SETTINGS,
        "shop/.codex/config.toml": CODEX_CONFIG,
        "shop/.mcp.json": '{"mcpServers": {}}',
        "shop/AGENTS.md": "# Ours\r\n\r\nRun the tests.",
        "shop/CLAUDE.md": "Use tabs.\n",
        "shop/opencode.jsonc": JSONC,
        # Any other hook is moved aside.
        "shop/.git/hooks/post-commit": "#!/usr/bin/env python3\nprint('committed')\n",
    },
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path, help="the released memory-bank")
    parser.add_argument("output", type=Path, help="a folder that does not exist yet")
    arguments = parser.parse_args()
    program = arguments.program.absolute()
    output = arguments.output.absolute()
    if output.exists():
        parser.error(f"{output} exists, and a golden project is never made again")

    with throwaway_project(program) as project:
        make_banks(project, output)
    for scope in CONFIGS_BEFORE:
        with throwaway_project(program) as project:
            make_install(project, scope, output / f"install-{scope}")
    for file in files_in(output):
        if any(os.fsencode(trace) in file.read_bytes() for trace in (SANDBOX_PREFIX, program.parent)):
            sys.exit(f"{file} names a path of this machine. Give it a placeholder in storage.py.")


@contextmanager
def throwaway_project(program):
    with tempfile.TemporaryDirectory(prefix=SANDBOX_PREFIX) as folder:
        sandbox = Path(folder).resolve()
        home = sandbox / "home"
        home.mkdir()
        os.environ.clear()
        os.environ.update(clean_environment(home, {}), TZ="UTC")
        project = Project.create(sandbox / "shop", home)
        project.program = program
        yield project


def files_in(top, skip=()):
    files = (path for path in top.rglob("*") if path.is_file())
    return sorted(path for path in files if not set(skip) & set(path.relative_to(top).parts))


def write_json(path, value):
    write(path, json.dumps(value, indent=1, ensure_ascii=False) + "\n")


def make_banks(project, output):
    project.mb("init")
    write_records(project)
    cite_samples(project)
    for path, content in HAND_WRITTEN.items():
        project.write(path, content)
    project.commit()
    write_plans(project)
    transcripts, forgotten, dismissed = capture_conversations(project)
    project.mb("daily")
    project.edit(".memory-bank/checklist.md", "[ ] Refund by card", "[x] Refund by card")
    checklist = project.read(".memory-bank/checklist.md")
    project.write(".memory-bank/checklist.md", f"{checklist}\n- [ ] Order more boxes\n\nThe van is booked.\n")

    expected = what_is_read(project) | {"forgotten": forgotten, "dismissed": dismissed}
    write_json(output / "expected.json", expected)

    values = placeholders(project)
    [private] = (project.data / "projects").iterdir()
    everywhere = project.data / "global"
    # The one thing in a `.local` folder that cannot be worked out again.
    tombstone = private / ".local" / "capture" / f"{forgotten}.json"
    store(files_in(project.root, skip=(".git", ".local")), project.root, output / "project", values)
    store([*files_in(private, skip=(".local",)), tombstone], private, output / "private", values)
    store(files_in(everywhere, skip=(".local",)), everywhere, output / "global", values)
    store(transcripts, project.home, output / "transcripts", values)


def write_records(project):
    for rule, flags in RULES.items():
        project.mb("remember", rule, *flags)
    old = project.note("Orders ship in three days", "By post.", "--tags", "shipping,post")
    project.note("Orders ship in one day", "By courier.", "--supersedes", old)
    project.note("Stripe retries webhooks", "Handlers must be idempotent.", "--type", "api")
    project.note("Wrap each order in a transaction", "Commit last.", "--type", "pattern")
    project.note("Most buyers use phones", "Eight in ten.", "--type", "context", "--expires", "2999-12-31")
    project.note("The winter sale is on", "Ten percent off.", "--expires", "2020-01-31")
    obstacle = project.note("sqlite3: database is locked", "Close the connection.", "--type", "obstacle")
    project.mb("set", obstacle, "--status", "resolved", "--append", "Fixed by upgrading the driver.")
    project.mb("adr", "Store money as cents", "--context", "Floats drift", "--decision", "Integers")
    project.mb("idea", "Offer gift cards")
    project.mb("hypothesis", "Caching prices halves checkout time")
    project.mb("task", "add", "Update the changelog")
    project.mb("task", "add", "Renew my badge", "--private")
    project.note("My test card ends in 4242", "It never fails.", "--private", "--code", "src/cart.py::tax")
    project.note("I prefer small commits", "One idea each.", "--global")
    [private] = (project.data / "projects").iterdir()
    write(private / "notes/dropped.md", "# My desk is by the window\n")
    write(project.data / "global/notes/dropped.md", "# My editor is vi\n")


def cite_samples(project):
    samples = tomllib.loads((HERE / "samples.toml").read_text(encoding="utf-8"))
    for sample in samples.values():
        for name in sample["names"]:
            project.write(f"samples/{name}", sample["text"])
    project.commit("Add the samples")

    project.note("Cites a folder", "--code", "samples", "--tags", "sample")
    for language, sample in samples.items():
        for symbol in ["", *sample.get("symbols", [])]:
            ending = f"::{symbol}" if symbol else ""
            flags = [f"--code=samples/{name}{ending}" for name in sample["names"]]
            project.note(f"Cites {language} {symbol or 'file'}", *flags, "--tags", "sample")


def write_plans(project):
    closed = project.plan("cart rounding", "Round per line", kind="fix", more=["--accept", "Totals match"])
    judge_first_criterion(project, closed, "Compared ten invoices")
    project.mb(
        *("done", "Totals now round per line", "--next", "Start on refunds"),
        *("--task", closed["ids"][0], "--lesson", "Round before summing"),
    )
    project.mb("plan", "close", closed["id"])

    project.plan("price cache", "Measure checkout", kind="experiment", more=["--hypothesis", "H-001"])

    refunds = project.json(
        *("plan", "feature", "refunds", "--goal", "Buyers get their money back"),
        *("--stage", "Build", "--task", "Add the button", "--task", "Call the bank"),
        *("--task", "Refund by card", "--stage", "Ship", "--task", "Tell support", "--task", "Send a fax"),
        *("--accept", "The button shows", "--accept", "It reads well"),
        *("--accept", "The code is committed", "--check", "git rev-parse HEAD"),
    )
    ids = {task["text"]: task["id"] for task in refunds["tasks"]}
    project.mb("task", "done", ids["Add the button"])
    project.mb("task", "doing", ids["Call the bank"])
    project.mb("task", "pause", ids["Tell support"])
    project.mb("task", "skip", ids["Send a fax"])
    judge_first_criterion(project, refunds, "Opened /orders and saw it")
    project.mb("done", "The refund button is in", "--next", "Finish the bank call", "--status", "In beta")


def judge_first_criterion(project, plan, evidence):
    criterion = project.json("verify", plan["id"], code=None)["criteria"][0]
    project.mb("verify", plan["id"], "--met", criterion["id"], evidence, code=None)


def capture_conversations(project):
    """The transcripts to keep, the ID of a forgotten conversation, and that of a dismissed candidate."""
    converse(project, "Look up my horoscope for this week")
    project.mb("capture")
    [forgotten] = project.json("list", "--type", "conversation")["hits"]
    project.mb("forget", forgotten["id"])

    converse(
        project,
        "Fix the report. Never use floats for money.",
        ("fail", "python report.py", ERROR),
        ("edit", "src/cart.py"),
        ("pass", "python report.py"),
    )
    place(project, "claude-code/23a8fe70-7b54-4a8a-b2f9-06d78853083d.jsonl")
    place(project, "codex/rollout-2026-12-25T09-03-18-01a2ac70-b8b5-72a3-8c05-2b524bfde4cb.jsonl")
    transcripts = files_in(project.home / ".claude") + files_in(project.home / ".codex")
    place(project, "cline/1798189054099_1kxkm")
    place(project, "codebuddy/ca9695d5-3b3c-44ae-a32f-a095680a9db3.jsonl")
    place(project, "kilo/kilo-7.7.9.sql")
    place(project, "opencode/opencode-2.2.5.sql")
    place(project, "pi/pi-1.10.0.jsonl")
    project.mb("capture")

    dismissed = project.json("reconcile")["candidates"][-1]
    project.mb("reconcile", "--dismiss", dismissed["id"])
    return transcripts, forgotten["id"], dismissed["id"]


def what_is_read(project):
    def facts(rows, names):
        return [{name: row[name] for name in names} for row in rows]

    hits = project.json("list", "--archived", "--type", ENTRY_TYPES)["hits"]
    worth_showing = [hit for hit in hits if "sample" not in hit["tags"]]
    plans = [hit["id"] for hit in hits if hit["type"] == "plan"]
    return {
        "entries": facts(hits, ENTRY_FACTS),
        "texts": {hit["id"]: body_of(project.json("show", hit["id"])["text"]) for hit in worth_showing},
        "tasks": facts(project.json("tasks", "--all")["tasks"], TASK_FACTS),
        "criteria": {
            plan: facts(project.json("verify", plan, code=None)["criteria"], CRITERION_FACTS)
            for plan in plans
        },
        "candidates": facts(project.json("reconcile")["candidates"], ("id", "kind", "text")),
    }


def body_of(text):
    return re.sub(r"(?s)\A---\n.*?\n---\n", "", text).strip()


def make_install(project, scope, output):
    sandbox = project.root.parent
    for path, content in CONFIGS_BEFORE[scope].items():
        write(sandbox / path, content)
    (project.root / ".git/hooks/post-commit").chmod(0o755)
    values = placeholders(project)
    store([sandbox / path for path in CONFIGS_BEFORE[scope]], sandbox, output / "before", values)

    before = {path: path.read_bytes() for path in files_in(sandbox)}
    project.mb("install", "--scope", scope, "--clients", "all", "--git-hook", "--mcp", "--aliases")
    written = [path for path in files_in(sandbox) if path.read_bytes() != before.get(path)]

    # A digest of text that names a path differs on each machine. Keep the text, to work it out from.
    hidden = {value: placeholder for placeholder, value in values.items()}
    digests = {}
    covered = {}
    for digest, value in recorded_values(project, written).items():
        portable = json.loads(replaced(json.dumps(value), hidden))
        if portable != value:
            placeholder = f"@@DIGEST_{len(digests)}@@"
            digests[placeholder] = digest
            covered[placeholder] = portable
    write_json(output / "digests.json", covered)
    store(written, sandbox, output / "after", values | digests)


def recorded_values(project, written):
    """By each digest in the install record, the value that it covers."""
    [record] = [path for path in written if path.name == "install.json"]
    found = {}
    for name, file in json.loads(record.read_bytes())["files"].items():
        candidates = {install_digest(value): value for value in values_in(project.root / name)}
        for piece in file["pieces"]:
            [digest] = piece["digests"]
            found[digest] = candidates[digest]
    return found


def values_in(path):
    """Whatever a digest may cover: the whole text, our block in it, or any value of its JSON or TOML."""
    data = path.read_bytes()
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("gbk")
    text = text.replace("\r\n", "\n")
    yield text
    yield from re.findall(r"(?s):begin[^\n]*\n(.*?)\n<!--[^\n]*:end", text)
    if path.suffix == ".toml":
        yield from nested_values(tomllib.loads(text))
    for start in re.finditer(r"[{\[\"]", text):
        with suppress(ValueError):
            yield json.JSONDecoder().raw_decode(text, start.start())[0]


def nested_values(table):
    for value in table.values():
        yield value
        if isinstance(value, dict):
            yield from nested_values(value)


if __name__ == "__main__":
    main()
