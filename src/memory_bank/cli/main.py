"""The command line: parse, call the command, print its result."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from importlib import import_module

from memory_bank.bank.visits import note_visit
from memory_bank.bank.workspace import locate
from memory_bank.base.encoding import decode
from memory_bank.base.errors import BadUsage, Refusal, explain
from memory_bank.base.light_typing import Any
from memory_bank.base.log import debug, start_logging
from memory_bank.cli import output
from memory_bank.cli.parser import completion_script, overview, parse
from memory_bank.cli.verbs import Verb
from memory_bank.commands.result import Result
from memory_bank.package import VERSION

NOT_UTF8 = "An argument is not UTF-8. Set your terminal to UTF-8, or give - and the text on stdin."
MAX_STDIN_BYTES = 1_100_000  # just past the limit on a text, so that the command refuses with that limit
# Every other argument is a text, for which a dash stands for stdin.
NOT_TEXTS = ("name", "names", "path", "paths", "source", "code", "about", "supersedes")


def main(arguments: Sequence[str]) -> int:
    output.use_utf8()
    as_json = "--json" in arguments
    doing = "the command line"
    try:
        start_logging(os.environ)
        verb, options = parse(arguments)
        if verb is None:
            print(overview())
            return 0
        doing = verb.name
        debug("memory-bank %s, verb %s", VERSION, verb.name)
        code = _run(verb, options)
        debug("%s ends with exit code %d", verb.name, code)
        return code
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again at exit
        return 0
    except KeyboardInterrupt:
        return 130
    except Refusal as refusal:
        output.print_error(str(refusal), as_json)
        return refusal.exit_code
    except OSError as error:
        debug("%s failed with %r", doing, error)
        output.print_error(explain(error), as_json)
        return 1
    except Exception as error:
        if isinstance(error, UnicodeError) and not _is_utf8(arguments):
            output.print_error(NOT_UTF8, as_json)
            return BadUsage.exit_code
        from memory_bank.base.crash import report_crash

        output.print_error(report_crash(error, doing, os.environ).message, as_json)
        return 1


def _run(verb: Verb, options: dict[str, Any]) -> int:
    as_json = options.pop("json")
    folder = options.pop("folder")
    match verb.name:
        case "hook":
            from memory_bank.hook.main import main as hook_main

            os.chdir(folder)
            return hook_main([options["event"]])
        case "completion":
            _print_value("text", completion_script(options["shell"]), as_json)
        case "ui":
            from memory_bank.web.server import serve_page

            ws = locate(folder, os.environ)
            serve_page(
                ws,
                options["port"],
                open_browser=not options["no_open"],
                announce=lambda url: _print_value("url", url, as_json),
            )
        case "mcp":
            from memory_bank.base.extras import require_extra

            require_extra("mcp")
            from memory_bank.mcp.server import serve_tools

            serve_tools(folder)
        case _:
            return _run_command(verb, options, folder, as_json)
    return 0


def _run_command(verb: Verb, options: dict[str, Any], folder: str, as_json: bool) -> int:
    _read_stdin(options)
    progress = output.Progress()
    ws = locate(folder, os.environ)._replace(announce=progress.show)
    may_ask = not options.pop("yes", True)  # only the verbs that have a menu have -y
    if may_ask and not as_json:
        from memory_bank.cli.menu import ask

        options = ask(ws, verb.name, options)
    try:
        with closing(progress):
            result = command_of(verb)(ws, **verb.preset, **options)
    except Exception:
        # Edits taken in before the failure are saved, and the user has to hear of it.
        for notice in ws.notices:
            if notice.code == "edits-taken":
                output.say(notice)
        raise
    note_visit(ws)
    output.print_result(result, ws.notices, as_json)
    return 0 if result.ok else 1


def command_of(verb: Verb) -> Callable[..., Result[Any]]:
    module, _, function = verb.target.partition(":")
    command: Callable[..., Result[Any]] = getattr(
        import_module(f"memory_bank.commands.{module}"), function or "run"
    )
    return command


def _print_value(key: str, text: str, as_json: bool) -> None:
    output.print_result(Result({key: text}, text), [], as_json)
    sys.stdout.flush()


def _read_stdin(options: dict[str, Any]) -> None:
    """Put stdin in the place of the argument that is given as a dash."""
    texts = {key: value for key, value in options.items() if key not in NOT_TEXTS}
    if len(texts.get("words", ())) > 1:  # among loose words, a dash is punctuation
        del texts["words"]
    asked = [key for key, value in texts.items() for _ in range(_dashes_in(value))]
    if not asked:
        return
    if len(asked) > 1:
        raise BadUsage("Only one argument can be - (stdin).")
    decoded = decode(sys.stdin.buffer.read(MAX_STDIN_BYTES))
    # A text that our limit cut in mid-character is left for the command to refuse as too long.
    if not decoded.codec and len(decoded.text) < MAX_STDIN_BYTES // 4:
        raise Refusal(f"Cannot read stdin: {decoded.problem}.")
    if decoded.is_guess:
        print(f"memory-bank: stdin: {decoded.problem}. Check the text.", file=sys.stderr)
    [key] = asked
    options[key] = _with_text(options[key], decoded.text)


def _dashes_in(value: object) -> int:
    """In one argument, a repeated flag's values, or a plan's (flag, value) steps."""
    if isinstance(value, list | tuple):
        return sum(map(_dashes_in, value))
    return int(value == "-")


def _with_text(value: Any, text: str) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(_with_text(part, text.strip()) for part in value)
    return text if value == "-" else value


def _is_utf8(arguments: Sequence[str]) -> bool:
    """Python keeps other bytes as lone surrogates. A query or a file's name may have them, but no text."""
    return all(argument.encode(errors="ignore").decode() == argument for argument in arguments)
