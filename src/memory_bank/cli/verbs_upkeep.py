"""The verbs that keep the bank healthy and fill it from elsewhere."""

from memory_bank.bank.model import RECORD_TYPES
from memory_bank.cli.shared_options import RECORD, SCOPE
from memory_bank.cli.verbs import Verb, flag, option, repeated

DRY_RUN = flag("--dry-run", help="show the changes and make none")

UPKEEP = (
    Verb(
        "map",
        "measure the codebase and write five pages about it",
        "map",
        [
            option(
                "focus",
                metavar="FOCUS",
                nargs="?",
                help="a folder or its name, or one page: stack, arch, conventions, quality, concerns",
            ),
            option("--task", dest="concern", metavar="ID", help="turn this concern into a task"),
        ],
        ["map", "map frontend", "map --task k3m9x2ab"],
    ),
    Verb(
        "capture",
        "keep evidence from this project's conversations in every client",
        "capture",
        [],
        ["capture"],
    ),
    Verb(
        "daily",
        "write one page for a day: summary, conversations, candidate lessons",
        "daily",
        [
            option("date", metavar="DATE", nargs="?", help="a date or yesterday; default: today"),
            flag("--all-projects", help="your whole day"),
        ],
        ["daily", "daily yesterday --all-projects"],
    ),
    Verb(
        "reconcile",
        "list the candidate lessons, with their evidence",
        "reconcile",
        [repeated("--dismiss", "dismiss", "ID", "a candidate that is not worth keeping; it will not return")],
        ["reconcile", "reconcile --dismiss k3m9x2ab"],
    ),
    Verb(
        "promote",
        "turn a candidate into a record",
        "promote",
        [
            option("name", metavar="ID", help="the candidate"),
            option("title", metavar="TITLE", nargs="?", help="your wording of it"),
            *RECORD[1:],
            option(
                "--type",
                dest="kind",
                choices=RECORD_TYPES,
                help="default: obstacle for a failure, else lesson",
            ),
        ],
        ['promote k3m9x2ab "Keep money in integer cents" --type decision'],
    ),
    Verb(
        "import",
        "bring in other tools' memory, a CLAUDE.md, ADRs, issues or a Markdown folder",
        "import_",
        [
            option("path", metavar="PATH", nargs="?", help="default: whatever this project has"),
            DRY_RUN,
            *SCOPE,
        ],
        ["import --dry-run", "import docs/notes", "import CLAUDE.md"],
    ),
    Verb(
        "waive",
        "let one change to a guarded file through, and record who did and why",
        "waive",
        [
            option("paths", metavar="PATH", nargs="+", help="a changed, added or deleted file"),
            option("why", metavar="WHY", help="the reason"),
            flag("--ahead", help="record nothing yet, and let an agent's next write to it pass"),
        ],
        ['waive db/migrations/001_init.sql "Never applied anywhere"'],
    ),
    Verb(
        "compact",
        "archive what is old, and point out near-duplicates",
        "compact",
        [flag("--apply", help="move the files; without it, only show them")],
        ["compact", "compact --apply"],
    ),
    Verb(
        "migrate",
        "convert a bank made by another tool, losing no line",
        "migrate",
        [DRY_RUN],
        ["migrate --dry-run"],
    ),
)
