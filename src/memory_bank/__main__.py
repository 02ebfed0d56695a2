"""The `memory-bank` command."""

import gc
import os
import sys


def main() -> int:
    if sys.getfilesystemencoding() == "ascii":  # it would hide every file and argument in another script
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    arguments = sys.argv[1:]
    gc.set_threshold(200_000)  # most commands end before collecting could pay
    # Hooks skip the argument parser: it is slow to load, and its exit code 2 means "block" to a client.
    if arguments[:1] == ["hook"] and arguments[1:] not in (["--help"], ["-h"]):
        if os.environ.get("MB_HOOKS", "").lower() == "off":
            if arguments[1:] != ["commit"]:  # git sends none
                _discard_payload()
            os._exit(0)
        from memory_bank.hook.main import main as hook_main

        # Everything is flushed and closed by then, and taking Python down costs a tenth of a hook.
        os._exit(hook_main(arguments[1:]))

    from memory_bank.cli.main import main as cli_main

    code = cli_main(arguments)
    gc.freeze()  # spares the last collection, as Python shuts down
    return code


def _discard_payload() -> None:
    """A client that cannot finish writing it counts the hook as failed."""
    try:
        while not os.isatty(0) and os.read(0, 1 << 16):
            pass
    except OSError:
        return


if __name__ == "__main__":
    sys.exit(main())
