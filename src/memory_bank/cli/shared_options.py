"""The options that several verbs have."""

from memory_bank.cli.verbs import flag, option, positive, repeated

ID = option("name", metavar="ID", help="an ID, a label such as ADR-007, or a path")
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
