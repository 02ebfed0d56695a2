"""The verbs that read and write the bank."""

from memory_bank.bank.model import PLAIN_TYPES, PLAN_TYPES, RECORD_TYPES, STATUSES
from memory_bank.cli.verbs import InOrder, Option, Verb, flag, option, positive, repeated

ID = option("name", metavar="ID", help="an ID, a label such as ADR-007, or a path")
PLAN = option("name", metavar="PLAN", nargs="?", help="its ID, path or topic; default: the active plan")
NAMED_PLAN = option("name", metavar="PLAN", help="its ID, path or topic")
CODE = repeated("--code", "code", "PATH[::SYMBOL]", "the file, folder or definition that it is about")
SCOPE = (
    option(
        "--private", dest="scope", action="store_const", const="private", help="only for you, in this project"
    ),
    option(
        "--global", dest="scope", action="store_const", const="global", help="only for you, in every project"
    ),
)
FILTERS = (
    repeated("--type", "types", "T", "only this type: a record type, plan, session, report, …"),
    repeated("--tag", "tags", "TAG", "only with this tag"),
    repeated("--status", "statuses", "S", "only with this status"),
    option("--since", metavar="7d|DATE", help="created on or after"),
    option("--until", metavar="7d|DATE", help="created on or before"),
    repeated("--scope", "scopes", "S", "only team, private, global or mounted"),
    flag("--sessions", help="add captured conversations"),
    flag("--archived", help="add archived, expired and superseded records"),
    option("--limit", type=positive, metavar="N", help="at most this many"),
)
RECORD = (
    option("title", metavar="TITLE", help="the fact itself, in one line"),
    option("text", metavar="TEXT", nargs="?", help="a one-line summary, then any detail; - reads stdin"),
    option("--tags", metavar="a,b", help="tags, separated by commas"),
    option("--keys", metavar="a,b", help="other words that a reader would use: symptoms, another language"),
    repeated("--about", "about", "PATH|GLOB", "the files that bring it up; stale only when they are gone"),
    CODE,
    repeated(
        "--supersedes",
        "supersedes",
        "ID",
        "the record that this one replaces; its type, tags, keys, paths and code carry over",
    ),
    option("--expires", metavar="DATE", help="the last day on which it holds, or a span such as 30d"),
    *SCOPE,
)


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
DAILY = (
    Verb(
        "start",
        "print the brief: rules, where work stopped, the plan",
        "start",
        [option("topic", metavar="TOPIC", nargs="*", help="also list the records on this topic")],
        ["start", 'start "checkout totals"'],
    ),
    Verb(
        "done",
        "close a piece of work and record the next step",
        "done",
        [
            option("summary", metavar="SUMMARY", help="what changed and where it stands; - reads stdin"),
            option(
                "--next", dest="next_step", metavar="T", help="the first thing that the next agent should do"
            ),
            repeated("--task", "tasks", "ID", "a task to tick"),
            repeated("--lesson", "lessons", "T", "a lesson to save as its own record"),
            option("--status", metavar="T", help="a new phase or blocker, for our section of STATUS.md"),
            repeated("--continues", "continues", "ID", "a thread that this work carried on, which it closes"),
        ],
        ['done "Totals now round per line" --next "Add the refund case to tests/test_cart.py"'],
    ),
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
RECORDS = (
    Verb(
        "note",
        "save one fact",
        "note",
        [
            *RECORD,
            option(
                "--type",
                dest="kind",
                choices=RECORD_TYPES,
                help="default: note; an obstacle is recalled by its error text",
            ),
        ],
        [
            (
                'note "Stripe retries webhooks for 3 days" "Handlers must be idempotent." --type api '
                "--tags billing"
            ),
            'note "sqlite3: database is locked" "Close the connection in the fixture." --type obstacle',
        ],
    ),
    Verb(
        "adr",
        "record a decision, in the project's own ADR folder if it has one",
        "adr",
        [
            *RECORD,
            option("--status", choices=STATUSES["decision"], help="default: accepted"),
            option("--context", metavar="T", help="what forced a choice"),
            repeated("--option", "options", "T", "an option that was considered"),
            option("--decision", metavar="T", help="what was chosen, and why"),
            option("--consequences", metavar="T", help="what becomes easier and harder"),
        ],
        [
            (
                'adr "Store money as cents" --context "Floats drift" --option "Decimal" --option '
                '"Cents" --decision "Cents: every driver has integers"'
            )
        ],
    ),
    Verb(
        "idea", "save an idea for later", "note", RECORD, ['idea "Offer gift cards"'], preset={"kind": "idea"}
    ),
    Verb(
        "hypothesis",
        "save a claim to test; it gets a label such as H-001",
        "note",
        RECORD,
        ['hypothesis "Caching prices halves checkout time"'],
        preset={"kind": "hypothesis"},
    ),
    Verb(
        "remember",
        "add a hard rule that every agent reads first",
        "remember",
        [option("text", metavar="TEXT", nargs="+", help="the rule"), *SCOPE],
        ['remember "Never edit applied migrations"', 'remember "Answer me in Chinese" --global'],
    ),
    Verb(
        "search",
        "find records by their words",
        "search",
        [option("query", metavar="QUERY", nargs="+", help="any text"), *FILTERS],
        ['search "webhook retries"', "search 重复订单 --type obstacle --since 30d"],
    ),
    Verb(
        "recall",
        "print what a hook would give the model for a prompt, a file or an error",
        "recall",
        [
            option("text", metavar="TEXT", nargs="*", help="a prompt"),
            repeated("--file", "paths", "PATH", "a file that is read or edited"),
            option("--error", metavar="TEXT", help="what a failed command printed; - reads stdin"),
            flag("--explain", help="say why each record was or was not chosen"),
            flag("--log", help="show what hooks gave lately"),
        ],
        ['recall "why do webhooks arrive twice" --explain', "recall --file src/cart.py", "recall --log"],
    ),
    Verb(
        "list",
        "list records, newest first",
        "search:list_entries",
        [*FILTERS, flag("--stale", help="only stale records, grouped by what changed")],
        ["list --type decision", "list --stale"],
    ),
    Verb(
        "show",
        "print one record, or the rules, status, direction or backlog",
        "show",
        [ID],
        ["show ADR-007", "show rules"],
    ),
    Verb(
        "set",
        "change a record's title, text, status, type or tags",
        "set",
        [
            ID,
            option("--title", metavar="T", help="the new title"),
            option("--text", metavar="T", help="replaces the text, or a plan's goal; - reads stdin"),
            option("--status", metavar="S", help="the new status; an experiment's settles its hypothesis"),
            option("--type", dest="kind", choices=PLAIN_TYPES, help="the new type"),
            option("--tags", metavar="a,b", help="replaces the tags"),
            option("--keys", metavar="a,b", help="replaces the other words that find it"),
            repeated("--supersedes", "supersedes", "ID", "a record that this one replaces"),
            option("--append", metavar="TEXT", help="a paragraph to add"),
            option("--outcome", metavar="TEXT", help="the result of a hypothesis or an experiment"),
            option("--label", metavar="L", help="a new label, such as ADR-012"),
            option("--expires", metavar="DATE", help="a date, a span such as 30d, or never"),
        ],
        ['set k3m9x2ab --status resolved --append "Fixed by upgrading the driver."'],
    ),
    Verb(
        "confirm",
        "say that stale records still hold",
        "confirm",
        [
            ID,
            option(
                "others", metavar="ID", nargs="*", default=[], help="more records: all are confirmed, or none"
            ),
            repeated(
                "--code",
                "code",
                "PATH[::SYMBOL]",
                "what it cites now; with several IDs, added to what is left",
            ),
            repeated("--about", "about", "PATH|GLOB", "what it is about now; likewise"),
        ],
        ["confirm k3m9x2ab p7d2w4hq", "confirm k3m9x2ab --code src/basket.py::total"],
    ),
    Verb("forget", "delete a record", "forget", [ID], ["forget k3m9x2ab"]),
)
