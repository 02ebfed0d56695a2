"""`python dying.py N PROGRAM ARGS…` runs the program and kills it just before its Nth change to the disk."""

import os
import runpy
import sys

KILLED = 137
CHANGES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod")


def main():
    left = int(sys.argv[1])

    def count(event, details):
        nonlocal left
        if event in CHANGES or (event == "open" and details[2] & os.O_CREAT):
            left -= 1
            if not left:
                os._exit(KILLED)

    sys.dont_write_bytecode = True
    sys.argv = sys.argv[2:]
    sys.addaudithook(count)
    runpy.run_module("memory_bank", run_name="__main__")


if __name__ == "__main__":
    main()
