"""One project's life, in which every verb answers in JSON and its lists have something in them.

Each step also asserts its exit code.
"""

import json
import re
import sys

from history.samples import ERROR, converse
from support import Project, write
from web.demo import serving

SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
FAILING_TESTS = """
import pathlib, sys
pathlib.Path("lcov.info").write_text("SF:src/cart.py\\nDA:3,1\\nDA:7,0\\nend_of_record\\n")
pathlib.Path("junit.xml").write_text(
    '<testsuite><testcase name="total"/><testcase name="tax"><failure/></testcase></testsuite>'
)
sys.exit(1)
"""


class Scenario:
    def __init__(self, project, answers):
        self.project = project
        self.answers = answers

    def ask(self, command, *arguments, code=0, subject=None):
        answer = self.project.json(*command.split(), *arguments, code=code)
        self.answers.append((subject or command, answer))
        return answer


def play(project):
    """Every (subject, answer)."""
    scenario = Scenario(project, [])
    for chapter in (_set_up, _records, _plans, _history, _upkeep, _migration, _clients):
        chapter(scenario)
    return scenario.answers


def _set_up(scenario):
    ask, project = scenario.ask, scenario.project
    ask("note", "No bank yet", code=1, subject="a refusal")
    ask("note", "--no-such-flag", code=2, subject="bad usage")
    ask("init")
    project.commit()
    ask("version")
    ask("guide", "plan")
    ask("completion", "bash")
    ask("semantic", "off")
    with serving(project, "--json") as line:
        scenario.answers.append(("ui", json.loads(line)))


def _records(scenario):
    ask, project = scenario.ask, scenario.project
    ask("remember", "Never edit an applied migration")
    ask("adr", "Money is stored as whole cents", "--decision", "Floats drift.")
    ask("hypothesis", "Caching prices halves checkout time")
    idea = ask("idea", "Offer gift cards")
    ask("note", "The deploy token", f"It is {SECRET}", subject="a notice")
    title = "Payment webhooks are retried for three days"
    note = ask("note", title, "Be idempotent.", "--tags", "billing", "--code", "src/cart.py::tax")
    ask("search", "webhooks")
    ask("list")
    ask("show", note["id"])
    project.hook("prompt", prompt="why are payment webhooks retried")
    ask("recall", "why are payment webhooks retried", "--explain")
    ask("recall", "--file", "src/cart.py")
    ask("recall", "--log")
    ask("set", note["id"], "--append", "Stripe says so.")
    project.edit("src/cart.py", "/ 5", "// 5")
    project.write(".memory-bank/notes/links.md", "# Links\n\nSee [the guide](missing.md).\n")
    ask("doctor", "--strict", code=1)
    ask("confirm", note["id"])
    ask("forget", idea["id"])


def _plans(scenario):
    ask, project = scenario.ask, scenario.project
    project.hook("session-start")
    project.write("check.py", FAILING_TESTS)
    steps = ["--stage", "Model", "--task", "Round per line", "--task", "Tell the shops"]
    steps += ["--accept", "Totals match", "--check", f'"{sys.executable}" check.py']
    plan = ask("plan", "fix", "cart rounding", "--goal", "Totals match the invoice", *steps)
    first, second = (task["id"] for task in plan["tasks"])
    ask("task", "add", "Upgrade the payment SDK")
    ask("task", "doing", second)
    ask("tasks")
    project.commit("Round per line")
    project.edit("src/cart.py", "// 5", "// 4")
    ask("test", "--list")
    ask("test", code=1)
    ask("verify", code=1)
    ask("done", "Rounded per line", "--task", first, "--lesson", "Round once")
    ask("start")
    ask("plan close", code=1, subject="a refused plan close")
    ask("plan close", "--force")


def _history(scenario):
    ask, project = scenario.ask, scenario.project
    project.note("Always keep dates in UTC")
    fix = [("fail", "pytest", ERROR), ("pass", "pip install psycopg2"), ("pass", "pytest")]
    converse(project, "Always keep dates in UTC.", *fix)
    write(project.home / ".local/share/opencode/opencode.db", "not a database")
    ask("capture")
    ask("daily")
    first, second = ask("reconcile")["candidates"]
    ask("promote", first["id"], "Dates are UTC")
    ask("reconcile", "--dismiss", second["id"])


def _upkeep(scenario):
    ask, project = scenario.ask, scenario.project
    project.write("src/orders.py", "import src.refunds\n")
    project.write("src/refunds.py", "import src.orders\n")
    project.commit()
    ask("map")
    concerns = project.read(".memory-bank/codebase/concerns.md")
    ask("map --task", re.search(r"1\. `(\w+)`", concerns)[1])
    project.write("old-notes/deploys.md", "# Deploys go out on Tuesdays\n\nNever on Fridays.\n")
    project.write("old-notes/empty.md", "")
    ask("import", "old-notes")
    project.write(".memory-bank/notes/expired.md", "---\nexpires: 2020-01-01\n---\n# The sale is on\n")
    for name in ("one", "two"):
        project.write(f".memory-bank/notes/{name}.md", "# Invoices are numbered by year and shop\n")
    ask("compact", "--apply")


def _migration(scenario):
    home = scenario.project.home
    old = Project.create(home.parent / "old-shop", home)
    old.write(".memory-bank/checklist.md", "# Checklist\n\n- ⬜ Wire the button\n")
    old.write(".memory-bank/progress.md", "# Progress\n\n## 2026-04-01\n\n- The importer works.\n")
    old.commit()
    Scenario(old, scenario.answers).ask("migrate")


def _clients(scenario):
    ask, project = scenario.ask, scenario.project
    ask("install", "--clients", "claude-code,codex", "-y")
    ask("install", "--clients", "pi", "--scope", "project", "-y")
    skill = project.home / ".claude/skills/mb/SKILL.md"
    skill.unlink()
    ask("doctor", "--fix")
    write(skill, "My own words.\n")
    write(project.home / ".cursor/hooks.json", "{ broken")
    ask("install", "--clients", "claude-code,cursor", "-y", code=1)
    write(project.home / ".codex/hooks.json", "{ broken")
    ask("uninstall", "-y", code=1)
