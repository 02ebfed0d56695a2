"""The verbs that set things up and look after them."""

from memory_bank.cli.verbs import Verb, flag, option, port
from memory_bank.hook.main import EVENTS


def _client_names() -> str:
    from memory_bank.install.adapters import all_adapters

    return ", ".join(all_adapters())


LANGUAGE = option(
    "--language", choices=("en", "zh", "ru", "es"), help="of the bank's templates and of new records"
)
TARGET = (
    option("--clients", metavar="a,b|all", help=_client_names),
    option(
        "--scope",
        choices=("user", "project"),
        help="user (the default), or project for config that a team commits",
    ),
    option("--project-root", metavar="P", help="the project, for --scope project"),
    flag("--dry-run", help="show the changes and make none"),
    flag("-y", "--non-interactive", dest="yes", help="ask nothing"),
)

SETUP = (
    Verb(
        "install",
        "wire the rules, the /mb command and hooks into coding clients",
        "install",
        [
            *TARGET,
            LANGUAGE,
            option("--rules", choices=("standard", "none"), help="none drops the engineering rules"),
            flag("--mcp", help="also register the MCP server"),
            flag("--git-hook", help="add a post-commit hook that drafts candidates from fix commits"),
            flag("--aliases", help="add /adr and /test where those names are free"),
            flag("--if-detected", help="succeed, and change nothing, if no client is detected"),
        ],
        ["install", "install --clients claude-code,codex -y", "install --clients all --dry-run"],
    ),
    Verb("uninstall", "undo install exactly; banks stay", "install:uninstall", TARGET, ["uninstall -y"]),
    Verb(
        "init",
        "create this project's bank",
        "init",
        [
            flag("--private", help="keep it in your data folder, outside the repository"),
            flag("--commit-pages", help="track the generated pages in git"),
            LANGUAGE,
        ],
        ["init", "init --language zh"],
    ),
    Verb(
        "doctor",
        "check the install and the bank, and say how to cure each fault",
        "doctor",
        [
            flag("--fix", help="repair what is safe to repair"),
            option("--convert", metavar="FILE", help="save a file of the bank as UTF-8"),
            option("--encoding", metavar="NAME", help="what that file is now, if the guess is wrong"),
            flag("--strict", help="exit 1 on warnings too"),
            option(
                "--since",
                metavar="REF",
                help="check this branch against the guards, and list only the records that it made stale",
            ),
        ],
        ["doctor", "doctor --strict --since origin/main"],
    ),
    Verb(
        "guide",
        "print the agent's instructions for a workflow",
        "guide",
        [option("topic", metavar="TOPIC", nargs="?", help="rules, or the name of a reference of the skill")],
        ["guide plan"],
    ),
    Verb(
        "semantic",
        "fetch a local embedding model for search, or stop using it",
        "semantic",
        [
            option("action", choices=("on", "off"), help="on is the only command that uses the network"),
            option(
                "model", metavar="MODEL", nargs="?", help="a model hub name or a folder, with ONNX weights"
            ),
        ],
        ["semantic on", "semantic on sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"],
    ),
    Verb(
        "ui",
        "open a local page to see and correct what the agents remember",
        "",
        [
            option(
                "--port", type=port, default=0, metavar="N", help="default: the last run's, or any free one"
            ),
            flag("--no-open", help="do not open the browser"),
        ],
        ["ui", "ui --port 8400 --no-open"],
    ),
    Verb("mcp", "serve the everyday verbs to an MCP client on stdio", "", [], ["mcp"]),
    Verb("version", "print the version", "version", [], ["version"]),
    Verb(
        "completion",
        "print a shell completion script",
        "",
        [option("shell", choices=("bash", "zsh", "fish", "powershell"), help="your shell")],
        ["completion bash"],
    ),
    Verb(
        "hook",
        "what clients call; reads their payload on stdin and always exits 0",
        "",
        [option("event", choices=EVENTS, help="the moment")],
        ["hook session-start"],
    ),
)
