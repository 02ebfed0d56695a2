"""The command line: parse, call the command, print its result."""

import os
import sys
from collections.abc import Sequence
from contextlib import closing
from importlib import import_module
from typing import Any

from memory_bank.bank.workspace import locate
from memory_bank.base.encoding import decode
from memory_bank.base.errors import BadUsage, Refusal, explain
from memory_bank.base.redact import redact
from memory_bank.cli import output
from memory_bank.cli.parser import completion_script, overview, parse
from memory_bank.commands.result import Result

MAX_STDIN_BYTES = 1_100_000  # just past the limit on a text, so that the command refuses with that limit
FROM_STDIN = (
    "title",
    "text",
    "summary",
    "next_step",
    "status",
    "append",
    "query",
    "goal",
    "background",
    "approach",
    "context",
    "decision",
    "outcome",
    "error",
)


def main(arguments: Sequence[str]) -> int:
    output.use_utf8()
    try:
        return _run(arguments)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again at exit
        return 0
    except KeyboardInterrupt:
        return 130
    except (Refusal, OSError) as error:
        message = explain(error) if isinstance(error, OSError) else str(error)
        if "--json" in arguments:
            output.print_json({"ok": False, "error": redact(message)})
        output.say(f"memory-bank: {' '.join(message.splitlines())}")
        return error.exit_code if isinstance(error, Refusal) else 1


def _run(arguments: Sequence[str]) -> int:
    verb, options = parse(arguments)
    if verb is None:
        print(overview())
        return 0
    if verb.name == "hook":
        from memory_bank.hook.main import main as hook_main

        os.chdir(options["folder"])
        return hook_main([options["event"]])
    as_json, folder = options.pop("json"), options.pop("folder")
    if not verb.target:
        _open_door(verb.name, folder, as_json, options)
        return 0
    _read_stdin(options)
    ws = locate(folder, os.environ)._replace(announce=(progress := output.Progress()).show)
    if not options.pop("yes", True) and not as_json:
        from memory_bank.cli.menu import ask

        options = ask(ws, verb.name, options)
    module, _, function = verb.target.partition(":")
    command = getattr(import_module(f"memory_bank.commands.{module}"), function or "run")
    try:
        with closing(progress):
            result = command(ws, **verb.preset, **options)
    except Refusal:
        # Edits taken in before the refusal are saved, and the user has to hear of it.
        for notice in (each for each in ws.notices if each.startswith("Took in")):
            output.say(notice)
        raise
    output.print_result(result, ws.notices, as_json)
    return 0 if result.ok else 1


def _open_door(name: str, folder: str, as_json: bool, options: dict[str, Any]) -> None:
    """The verbs that are no command of their own."""

    def say(key: str, text: str) -> None:
        output.print_result(Result({key: text}, text), [], as_json)
        sys.stdout.flush()

    if name == "completion":
        say("text", completion_script(options["shell"]))
    elif name == "ui":
        from memory_bank.web.server import serve_page

        serve_page(
            locate(folder, os.environ), options["port"], not options["no_open"], lambda url: say("url", url)
        )
    else:
        from memory_bank.base.extras import require_extra

        require_extra("mcp", "mcp")
        from memory_bank.mcp.server import serve_tools

        serve_tools(folder)


def _read_stdin(options: dict[str, Any]) -> None:
    asked = [key for key in FROM_STDIN if options.get(key) == "-"] + ["words"] * (
        options.get("words") == ["-"]
    )
    if len(asked) > 1:
        raise BadUsage("Only one argument can be - (stdin).")
    for key in asked:
        decoded = decode(sys.stdin.buffer.read(MAX_STDIN_BYTES))
        if not decoded.codec and len(decoded.text) < MAX_STDIN_BYTES // 4:
            raise Refusal(f"Cannot read stdin: {decoded.problem}.")
        options[key] = [decoded.text.strip()] if key == "words" else decoded.text
