"""The `memory-bank` command."""

import sys


def main() -> int:
    arguments = sys.argv[1:]
    # Hooks skip the argument parser: it is slow to load, and its exit code 2 means "block" to a client.
    if arguments[:1] == ["hook"] and arguments[1:] not in (["--help"], ["-h"]):
        from memory_bank.hook.main import main as hook_main

        return hook_main(arguments[1:])

    from memory_bank.cli.main import main as cli_main

    return cli_main(arguments)


if __name__ == "__main__":
    sys.exit(main())
