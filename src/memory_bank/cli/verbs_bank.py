"""The verbs that read and write the bank."""

from memory_bank.bank.model import PLAIN_TYPES, RECORD_TYPES, STATUSES
from memory_bank.cli.shared_options import FILTERS, ID, RECORD, SCOPE
from memory_bank.cli.verbs import Verb, flag, option, repeated
from memory_bank.cli.verbs_plans import PLANS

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
    *PLANS,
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
        [
            option("text", metavar="TEXT", nargs="+", help="the rule; one that exists gains the guards"),
            repeated("--deny-path", "deny_paths", "GLOB", "deny any write there"),
            repeated("--deny-edit", "deny_edits", "GLOB", "deny changing committed files; new ones pass"),
            repeated("--deny-command", "deny_commands", "WORDS", "deny that program with those words"),
            repeated("--about", "about", "GLOB", "give the rule with these files, not in every brief"),
            option("--replaces", metavar="RULE_ID", help="reword that rule; its ID and guards stay"),
            option("--from", dest="candidate", metavar="ID", help="the candidate that this rule settles"),
            *SCOPE,
        ],
        [
            'remember "Never edit applied migrations" --deny-edit "db/migrations/**"',
            'remember "Use pnpm" --deny-command "npm install"',
            'remember "Answer me in Chinese" --global',
        ],
    ),
    Verb(
        "rules",
        "list the hard rules with their IDs and guards, or try the guards",
        "rules",
        [
            option("--try-path", metavar="PATH", help="only those that deny writing it; exit 1 if any"),
            option("--try-command", metavar="LINE", help="only those that deny running it; exit 1 if any"),
        ],
        ["rules", 'rules --try-command "npm install left-pad"'],
    ),
    Verb(
        "search",
        "find records by their words",
        "search",
        [option("query", metavar="QUERY", nargs="+", help="any text"), *FILTERS],
        ['search "webhook retries"', "search 重复订单 --type obstacle --since 30d"],
    ),
    Verb(
        "why",
        "show the records, reverts and reasons that shaped a file, a line or a definition",
        "why",
        [option("place", metavar="PATH[:LINE|::SYMBOL]", help="renames are followed")],
        ["why src/cart.py", "why src/cart.py:42", "why src/cart.py::total"],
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
        "stats",
        "count the briefs, hand-overs, recalls and denials that agents got",
        "stats",
        [option("--since", metavar="WHEN", help="a date, or a span such as 7d; 30d by default")],
        ["stats", "stats --since 7d"],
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
        "print one record or rule, or the rules, status, direction or backlog",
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
    Verb("forget", "delete a record, or a hard rule with its guards", "forget", [ID], ["forget k3m9x2ab"]),
)
