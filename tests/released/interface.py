"""Observing the public interface from outside, as short sentences that can be compared.

Each subject (a command, a tool, a route, a function) *offers* some things and *requires* others.
A later version may offer more and require less.

interface.yaml holds what the release did. To record a newer release, run this file with that
release's Python: `PYTHONPATH=tests RELEASE/bin/python tests/released/interface.py`.
"""

import asyncio
import inspect
import json
import os
import re
import tempfile
from collections import defaultdict
from html.parser import HTMLParser
from http.client import HTTPConnection
from importlib import import_module
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import yaml
from released.interface_scenario import play
from support import Project, clean_environment
from web.demo import furnish, serving

RECORDING = Path(__file__).with_suffix(".yaml")
HEADER = (
    "# Recorded from the release by interface.py. A line that stops being true breaks somebody's script.\n"
)
SUBCOMMANDS = ["plan close"]
VIEWS = ["", "records", "plans", "timeline", "map", "review", "agent", "setup", "style.css"]
VIEWS += ["record?id=ADR-001", "edit?id=ADR-001"]
VERB_MODULES = """
    adr capture close compact confirm daily doctor done forget guide import_ init install map migrate note
    plan promote recall reconcile remember search semantic set show start task tasks test verify version
""".split()  # noqa: SIM905
# A callback between two verbs, over internal types. No script could supply one.
INTERNAL_PARAMETERS = {("memory_bank.commands.note:run", "composer")}
JSON_TYPES = {
    dict: "object",
    list: "list",
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    type(None): "null",
}


class Facts:
    def __init__(self):
        self.subjects = defaultdict(lambda: {"offers": set(), "requires": set()})

    def offers(self, subject, *facts):
        self.subjects[subject]["offers"].update(facts)

    def requires(self, subject, *facts):
        self.subjects[subject]["requires"].update(facts)

    def as_data(self):
        return {
            subject: {side: sorted(facts) for side, facts in sides.items() if facts}
            for subject, sides in sorted(self.subjects.items())
        }


def breaks(released, current):
    """Every way in which the current facts would let down a user of the released ones."""
    found = []
    for subject, before in released.items():
        if subject not in current:
            found.append(f"{subject}: is gone")
            continue
        now = current[subject]
        for fact in before.get("offers", []):
            if fact not in now.get("offers", []):
                found.append(f"{subject}: no longer offers {fact}")
        for fact in now.get("requires", []):
            if fact not in before.get("requires", []):
                found.append(f"{subject}: now requires {fact}")
    return found


def observe_commands(project):
    facts = Facts()
    listing = project.mb("--help").partition("examples:")[0]
    for command in [*re.findall(r"(?m)^  ([a-z][\w-]*) ", listing), *SUBCOMMANDS]:
        text = project.attempt(*command.split(), "--help", code=None).stdout
        usage = " ".join(text.partition("\n\n")[0].split())
        if usage.startswith(prefix := f"usage: memory-bank {command} "):
            _read_flags(facts, command, text)
            _read_usage(facts, command, usage.removeprefix(prefix))
    return facts.as_data()


def _choices(placeholder):
    return placeholder.strip("{}").split(",") if placeholder.startswith("{") else []


def _read_flags(facts, command, text):
    for entry in re.findall(r"(?m)^  (-\S+(?: \S+)*)", text):
        spellings = [spelling.split() for spelling in entry.split(", ")]
        values = spellings[-1][1:]  # since Python 3.13, only the last spelling shows them
        for flag, *_ in spellings:
            facts.offers(command, " ".join([flag, *["VALUE"] * len(values)]))
            for value in values:
                facts.offers(command, *(f"{flag} {choice}" for choice in _choices(value)))


def _read_usage(facts, command, usage):
    """The positionals, and any flag that stands outside square brackets."""
    rest = re.sub(r"\[-(?:[^\[\]]|\[[^\[\]]*\])*\]", "", usage)
    facts.requires(command, *re.findall(r"(?<![\w-])--?[a-z][\w-]*", rest))
    positionals = re.findall(r"\[[^\]]*\]|\S+ \[\S+ \.\.\.\]|\S+", rest)
    for number, positional in enumerate(positionals, 1):
        name = f"positional {number}"
        facts.offers(command, name)
        facts.offers(command, *(f"{name} = {choice}" for choice in _choices(positional.strip("[]"))))
        if "..." in positional:
            facts.offers(command, f"{name}, repeated")
        if not positional.startswith("["):
            facts.requires(command, name)


def observe_json(project):
    facts = Facts()
    for subject, answer in play(project):
        facts.offers(subject, *_shape(answer, ""))
    return facts.as_data()


def _shape(value, path):
    if path:
        yield f"{path} is {JSON_TYPES[type(value)]}"
    if isinstance(value, list):
        for item in value:
            yield from _shape(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            name = key if key.isidentifier() else "*"  # the key is data, such as a path
            yield from _shape(item, f"{path}.{name}")


def observe_tools(project):
    from mcp import Client, StdioServerParameters

    async def list_tools():
        server = StdioServerParameters(
            command=str(project.program), args=["mcp"], cwd=project.root, env=project.environment()
        )
        async with Client(server) as client:
            return (await client.list_tools()).tools

    facts = Facts()
    for tool in asyncio.run(list_tools()):
        facts.requires(tool.name, *tool.input_schema.get("required", []))
        for name, schema in tool.input_schema["properties"].items():
            facts.offers(tool.name, *(f"{name} = {choice}" for choice in schema.get("enum", [])))
            if "type" in schema:
                facts.offers(tool.name, f"{name} is {schema['type']}")
            if "items" in schema:
                facts.offers(tool.name, f"{name}[] is {schema['items']['type']}")
    return facts.as_data()


class RouteReader(HTMLParser):
    """Collects what a view's forms and links send to each route."""

    def __init__(self, facts, prefix):
        super().__init__()
        self.facts = facts
        self.prefix = prefix
        self.form = None
        self.select = None
        self.in_option = False

    def route(self, method, address):
        return f"{method.upper()} /{urlsplit(address).path.removeprefix(self.prefix)}"

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self.form = self.route(attributes.get("method", "get"), attributes["action"])
            self.facts.offers(self.form)
        elif tag == "a" and attributes.get("href", "").startswith(self.prefix):
            query = parse_qsl(urlsplit(attributes["href"]).query)
            self.facts.offers(self.route("get", attributes["href"]), *(name for name, _ in query))
        elif tag == "option":
            self.in_option = "value" not in attributes
            if attributes.get("value"):
                self.facts.offers(self.form, f"{self.select} = {attributes['value']}")
        elif "formaction" in attributes:
            self.facts.offers(self.route("post", attributes["formaction"]))
        elif tag in ("input", "textarea", "select", "button") and "name" in attributes:
            self.read_field(tag, attributes)

    def read_field(self, tag, attributes):
        name = attributes["name"]
        if name.startswith("_form-"):  # a stamp for the browser, which differs with each record
            return
        self.facts.offers(self.form, name)
        if tag == "select":
            self.select = name
        if name == "action" or attributes.get("type") == "radio":
            self.facts.offers(self.form, f"{name} = {attributes['value']}")
        if "required" in attributes:
            self.facts.requires(self.form, name)

    def handle_data(self, data):
        if self.in_option:
            self.facts.offers(self.form, f"{self.select} = {data}")
            self.in_option = False


def observe_routes(project):
    project.mb("init")
    facts = Facts()
    with serving(furnish(project)) as address:
        url = urlsplit(address)
        for view in VIEWS:
            status, html = _request(url, "GET", view)
            if status == 200:
                facts.offers(f"GET /{view.partition('?')[0]}", "an answer")
                RouteReader(facts, url.path).feed(html)
        for action in [route for route in facts.subjects if route.startswith("POST")]:
            status, _ = _request(url, "POST", action.removeprefix("POST /"))
            if status in (303, 400):  # done, or refused for being empty
                facts.offers(action, "an answer")
    return facts.as_data()


def _request(url, method, route):
    connection = HTTPConnection(url.netloc, timeout=60)
    try:
        connection.request(method, url.path + route)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def observe_functions(project):
    facts = Facts()
    targets = [f"memory_bank.commands.{verb}:run" for verb in VERB_MODULES]
    for target in [*targets, "memory_bank.__main__:main"]:
        module, _, function = target.partition(":")
        facts.offers(target)
        _read_signature(facts, target, inspect.signature(getattr(import_module(module), function)))
    return facts.as_data()


def _read_signature(facts, target, signature):
    """`**keywords` may be spelled out later, so real calls test those instead."""
    positions_hold = True
    for position, parameter in enumerate(signature.parameters.values(), 1):
        name = parameter.name
        if (target, name) in INTERNAL_PARAMETERS:
            positions_hold = False
            continue
        if parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
            continue
        if parameter.kind is not parameter.KEYWORD_ONLY and positions_hold:
            facts.offers(target, f"{name} at position {position}")
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            facts.offers(target, f"{name} by keyword")
        if parameter.default is parameter.empty:
            facts.requires(target, name)
        else:
            # As JSON, a StrEnum reads the same as the string that it equals.
            facts.offers(target, f"{name} = {json.dumps(parameter.default, default=repr)}")


OBSERVERS = {
    "commands": observe_commands,
    "json": observe_json,
    "mcp": observe_tools,
    "routes": observe_routes,
    "functions": observe_functions,
}


def record():
    real = dict(os.environ)
    recording = {}
    for part, observe in OBSERVERS.items():
        with tempfile.TemporaryDirectory() as scratch:
            home = Path(scratch, "home").resolve()
            home.mkdir()
            os.environ.clear()
            os.environ.update(clean_environment(home, real))
            recording[part] = observe(Project.create(home.parent / "shop", home))
    RECORDING.write_text(HEADER + yaml.safe_dump(recording, sort_keys=False), encoding="utf-8")


if __name__ == "__main__":
    record()
