"""What a file in adapters/ may say. `adapter_reader` holds each file to these types."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

Scope = Literal["user", "project"]
Event = Literal["session-start", "subagent-start", "prompt", "pre-tool", "tool", "stop"]
PartKind = Literal[
    "rules", "pointer", "skill", "command", "template", "plugin", "scripts", "hooks", "allow", "mcp"
]


class Probe(NamedTuple):
    """How `doctor` plays the client to a hook. Texts may hold {session}, {folder}, {event} and {client}."""

    payload: Mapping[str, Any]
    env: Mapping[str, str] = {}
    context: Sequence[str] = ()  # the keys that lead to the model's text in a JSON reply
    plain: bool = False  # whether the client also takes a reply that is not JSON
    attempt: Mapping[str, Any] = {}  # what a pre-tool payload adds, to run {command} or write {path}
    denial: Sequence[str] = ()  # the keys that lead to the reason in a JSON denial


class Part(NamedTuple):
    """One thing to install. `PART_KEYS` says which of the fields each kind takes."""

    kind: PartKind

    # When it is wanted.
    scope: Scope | None = None
    system: Literal["windows", "macos", "linux"] | None = None
    extra: Literal["aliases", "mcp"] | None = None  # the flag of `install` that asks for it
    unless_same: Sequence[str] = ()  # not when all of these are one folder

    # Where it goes. A path may name the adapter's folders, and that of a skill or a command its {name}.
    path: str = ""
    paths: Sequence[str] = ()  # the first that exists, or else the last
    create: bool = True
    seed: str = ""  # what a new file starts with
    keys: Sequence[str] = ()  # its place in a JSON or TOML file

    # Rules and pointers.
    block: bool = False  # a marked block in a shared file, and not a file of our own
    header: str = ""
    limit: int = 0  # how many bytes of the file the client reads

    # Skills and commands.
    hides: Sequence[str] = ()  # the user's files that ours would hide
    arguments: str = ""  # what the client replaces with the typed words

    # Templates and plugins.
    template: str = ""
    adds_mcp: bool = False

    # Hooks and scripts.
    events: Mapping[str, Event] = {}  # ours, by the client's name for it
    probe: Probe | None = None
    matchers: Mapping[Event, str] = {}  # the tools that an event is for, if not all
    denies_by_exit: bool = False  # the client takes only an exit code as a denial
    denies_on_failure: bool = False  # the client takes any hook that fails as one
    flat: bool = False  # handlers stand in the event's list, and not in groups
    typed: bool = False  # they name their type even so
    timeout: bool = True  # whether a handler takes one
    strict: bool = False  # the client ignores the file unless it is plain JSON
    only_keys: Sequence[str] = ()  # the client ignores the file if it has any other key
    trust: str = ""  # the file that lists the hooks that the user has trusted

    # Permissions.
    rule: str = ""  # written once for each {verb}
    only_if_listed: bool = False  # the list is added to, and never begun

    # The MCP server.
    server: Mapping[str, Any] = {}  # its settings besides the command
    one_list: bool = False  # the program and its arguments stand in one list


class PartKeys(NamedTuple):
    place: Sequence[str]  # exactly one of these
    required: Sequence[str] = ()
    optional: Sequence[str] = ()


CONDITION_KEYS = ("scope", "system", "extra", "unless_same")  # any kind takes these
PART_KEYS: dict[PartKind, PartKeys] = {
    "rules": PartKeys(["path", "paths"], optional=["create", "block", "header", "limit"]),
    "pointer": PartKeys(["path"], optional=["block", "header", "limit"]),
    "skill": PartKeys(["path"], optional=["hides"]),
    "command": PartKeys(["path"], optional=["hides", "arguments"]),
    "template": PartKeys(["path"], required=["template"], optional=["adds_mcp"]),
    "plugin": PartKeys(["path"], required=["template"], optional=["adds_mcp"]),
    "scripts": PartKeys(["paths"], required=["events", "probe"], optional=["matchers"]),
    "hooks": PartKeys(
        ["path", "paths"],
        required=["events", "probe"],
        optional=[
            "seed",
            "matchers",
            "denies_by_exit",
            "denies_on_failure",
            "flat",
            "typed",
            "timeout",
            "strict",
            "only_keys",
            "trust",
        ],
    ),
    "allow": PartKeys(["path", "paths"], required=["keys", "rule"], optional=["create", "only_if_listed"]),
    "mcp": PartKeys(["path", "paths"], optional=["create", "seed", "keys", "server", "one_list"]),
}


class Folders(NamedTuple):
    """What each {name} in a path stands for. {home} is the client's own folder: install records store it."""

    user: Mapping[str, Sequence[str]]  # candidates, which may begin with a system, a $VARIABLE or ~
    project: Mapping[str, str]


class OwnPointer(NamedTuple):
    path: str
    header: str = ""


class Switch(NamedTuple):
    """A setting of the client's that silently turns hooks off."""

    paths: Sequence[str]  # these may also name the {project}
    keys: Sequence[str]
    off: bool  # the value that does it


class PluginSign(NamedTuple):
    """The setting that the client writes when this repository is installed in it as a plugin."""

    paths: Sequence[str]  # a later file overrides an earlier one; these may also name the {project}
    keys: Sequence[str]


class Sandbox(NamedTuple):
    """The settings of a sandbox that our permission rules do not open. All but `paths` are keys."""

    paths: Sequence[str]  # a later file overrides an earlier one; these may also name the {project}
    enabled: Sequence[str]
    writable: Sequence[str]  # lists more folders that commands may write
    excluded: Sequence[str]  # lists the commands that run outside it


class Shell(NamedTuple):
    """What the client sets in its agent's shell."""

    variable: str
    rank: int  # a shell may have several clients' variables, and the lowest rank wins
    session_variable: str = ""  # holds the conversation's ID


class OwnMemory(NamedTuple):
    """Where the client keeps a memory of its own for a project."""

    path: str  # below its {home}; the {slug} is made from the project's path
    slug_replaces: str  # a regular expression for what becomes a dash
    slug_trimmed: bool = False  # whether dashes at the ends are dropped


class Adapter(NamedTuple):
    name: str  # that of the file
    title: str
    order: int
    command: str  # what the user types to reach the skill
    programs: Sequence[str]  # on PATH if the client is installed
    signs: Sequence[str]  # paths that exist if it is
    folders: Folders
    parts: Sequence[Part]
    reads: Sequence[str] = ()  # of these files at the top of a project, it loads the first that exists
    reads_bytes: int = 0  # how much of that file, if there is a limit
    own_pointer: OwnPointer | None = None  # where a project's pointer can go without touching those files
    transcripts: str = ""  # where it usually keeps them, to tell the user
    transcripts_by_hook: bool = False  # they can be anywhere or name no project, so the stop hook notes them
    drops_doubled_skill: str = ""  # with this file below both the home folder and a project, it loads neither
    tested: Sequence[str] = ()  # the versions that the tests run, oldest first
    switches: Sequence[Switch] = ()
    plugin_sign: PluginSign | None = None
    sandbox: Sandbox | None = None
    steps: Mapping[Scope, str] = {}  # what the user must still do
    shell: Shell | None = None
    own_memory: OwnMemory | None = None
