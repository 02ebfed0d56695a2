"""The verbs that keep the bank healthy and fill it from elsewhere."""

from memory_bank.cli.verbs import Verb, flag

DRY_RUN = flag("--dry-run", help="show the changes and make none")

UPKEEP = (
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
