"""The verbs for plans and tasks."""

from memory_bank.bank.model import PLAN_TYPES
from memory_bank.cli.shared_options import SCOPE
from memory_bank.cli.verbs import InOrder, Option, Verb, flag, option, positive, repeated

PLAN = option("name", metavar="PLAN", nargs="?", help="its ID, path or topic; default: the active plan")
NAMED_PLAN = option("name", metavar="PLAN", help="its ID, path or topic")


def _step(name: str, metavar: str, help: str) -> Option:
    return option(name, dest="steps", metavar=metavar, action=InOrder, default=[], help=help)


TASK_NEXT = Verb("task next", "claim the best ready task", "task:take", examples=["task next"])
PRIORITY_HELP = "0 is the most urgent; default: 2"
STEPS = (
    _step("--stage", "NAME", "a stage; the tasks after it belong to it"),
    _step("--task", "T", "a task"),
    _step("--after", "N|ID", "what the task before it waits for: this call's Nth --task, or a task's ID"),
    _step("--priority", "0-4", f"of the task before it; {PRIORITY_HELP}"),
    _step("--accept", "T", "an acceptance criterion"),
    _step("--check", "CMD", "a command that proves the criterion before it"),
)
PLAN_PROSE = (
    option("--goal", metavar="T", help="what will be true at the end"),
    option("--background", metavar="T", help="why; for a fix, the symptom and how to reproduce it"),
    option("--approach", metavar="T", help="how"),
    option("--tests", metavar="T", help="the test strategy"),
    repeated("--depends", "depends", "T", "a dependency"),
    repeated("--risk", "risks", "T", "a risk"),
)
PLAN_EDIT = Verb(
    "plan edit",
    "replace a plan's goal, background, approach, test strategy, dependencies or risks",
    "plan:edit",
    [PLAN, *PLAN_PROSE],
    ['plan edit --approach "Round per order" --risk "Old invoices differ by a cent"'],
)
PLAN_ADD = Verb(
    "plan add",
    "add tasks, stages or criteria to a plan",
    "plan:add",
    [PLAN, *STEPS],
    ['plan add --stage Refunds --task "Round refunds" --task "Backfill old ones" --after 1'],
)
TASK_ADD = Verb(
    "task add",
    "add a task, to a plan or by itself",
    "task_add",
    [
        option("text", metavar="TEXT", nargs="+", help="the task"),
        option("--plan", metavar="PLAN|active", help="the plan that it joins; default: none"),
        option("--stage", metavar="NAME", help="its stage, old or new, in that plan or the active one"),
        repeated("--after", "after", "ID", "a task that it waits for"),
        option("--priority", metavar="0-4", help=PRIORITY_HELP),
        *SCOPE,
    ],
    ['task add "Round refunds" --plan active --after k3m9x2ab --priority 1'],
)
TASK_EDIT = Verb(
    "task edit",
    "change a task or a criterion, keeping its ID",
    "task_edit",
    [
        option("name", metavar="ID", help="of a task or a criterion"),
        option("text", metavar="TEXT", nargs="*", help="its new words"),
        repeated("--after", "after", "ID|none", "what it waits for, in place of what it did"),
        option("--priority", metavar="0-4", help=PRIORITY_HELP),
        option("--check", metavar="CMD", help="a criterion's command, in place of those that it had"),
    ],
    ['task edit k3m9x2ab "Round per order" --after none'],
)
PLANS = (
    Verb(
        "plan",
        "write a plan with acceptance criteria and staged tasks",
        "plan",
        [
            option("kind", choices=PLAN_TYPES, help="the kind of work"),
            option("topic", metavar="TOPIC", nargs="+", help="a few words"),
            *PLAN_PROSE,
            *STEPS,
            option("--hypothesis", metavar="ID", help="for an experiment, the hypothesis that it tests"),
        ],
        [
            'plan fix "cart rounding" --goal "Totals match the invoice" --task "Write a failing test" '
            '--task "Round per line" --accept "Totals match" --check "pytest tests/test_cart.py"'
        ],
        variants={
            "edit": PLAN_EDIT,
            "use": Verb(
                "plan use",
                "make a plan the active one, and resume it if it was paused or dropped",
                "plan_status:use",
                [NAMED_PLAN],
                ['plan use "cart rounding"'],
            ),
            "pause": Verb(
                "plan pause",
                "set a plan aside; its tasks are not offered until `plan use`",
                "plan_status:pause",
                [PLAN],
                ['plan pause "cart rounding"'],
            ),
            "drop": Verb(
                "plan drop",
                "give a plan up; the reason is recalled when someone proposes it again",
                "plan_status:drop",
                [NAMED_PLAN, option("why", metavar="WHY", nargs="+", help="the reason")],
                ['plan drop "cart rounding" "The invoice service rounds for us"'],
            ),
            "add": PLAN_ADD,
            "close": Verb(
                "plan close",
                "close a plan that passes verify",
                "close",
                [PLAN, flag("--force", help="close it anyway, and record that")],
                ['plan close "cart rounding"'],
            ),
        },
    ),
    Verb(
        "test",
        "run the project's tests and the plan's checks, and record the results",
        "test",
        [
            PLAN,
            flag("--list", dest="only_list", help="show the commands and run none"),
            option("--timeout", type=positive, metavar="SECONDS", help="for each command; default 600"),
        ],
        ["test --list", "test"],
    ),
    Verb(
        "verify",
        "say what keeps the plan from being done; runs nothing",
        "verify",
        [
            PLAN,
            option(
                "--met",
                nargs=2,
                action="append",
                default=[],
                metavar=("ID", "EVIDENCE"),
                help="record that a criterion with no command is met",
            ),
        ],
        ["verify", 'verify --met k3m9x2ab "Opened /orders and saw the Refund button"'],
    ),
    Verb(
        "summary",
        "print a pull request's description: goal, results, decisions, what is left",
        "summary",
        [option("--since", metavar="REF", help="default: where this branch left the trunk")],
        ["summary", "summary --since origin/release"],
    ),
    Verb(
        "tasks",
        "list the open tasks",
        "tasks",
        [
            flag("--all", dest="everything", help="finished tasks and closed plans too"),
            flag("--ready", dest="only_ready", help="only what can start now and nobody holds, best first"),
        ],
        ["tasks", "tasks --ready", "tasks --all --json"],
    ),
    Verb(
        "task",
        "add a task, or change the state of some",
        "task",
        [
            option(
                "action",
                choices=("add", "done", "doing", "open", "pause", "skip"),
                help="or next, or edit; skip also drops a criterion",
            ),
            option("words", metavar="TEXT|ID", nargs="+", help="the new task's text, or task IDs"),
            *SCOPE,
        ],
        ['task add "Update the changelog"', "task done k3m9x2ab"],
        variants={"add": TASK_ADD, "edit": TASK_EDIT, "next": TASK_NEXT},
    ),
)
