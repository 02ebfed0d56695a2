"""Hooks must stay silent when they fail, so they write the fault here for `doctor`."""

import json
import os
import time
from contextlib import suppress
from typing import NamedTuple

from memory_bank.base.folders import Environment, data_folder
from memory_bank.base.log import debug

MOST_KEPT = 30
MAX_EVENT_CHARACTERS = 40
MAX_MESSAGE_CHARACTERS = 800  # room for a crash's cause and the path of its report


class Fault(NamedTuple):
    time: float
    event: str
    message: str


def fault_log(env: Environment) -> str:
    return os.path.join(data_folder(env), "hook-faults.json")


def read_faults(env: Environment) -> list[Fault]:
    from memory_bank.bank.local import read_json

    with suppress(TypeError, ValueError):
        return [
            Fault(float(when), str(event), str(text))
            for when, event, text in read_json(fault_log(env)).get("faults", [])
        ]
    return []


def record_fault(env: Environment, event: str, message: str) -> None:
    from memory_bank.base.files import save
    from memory_bank.base.redact import clean

    fault = Fault(time.time(), clean(event)[:MAX_EVENT_CHARACTERS], clean(message)[:MAX_MESSAGE_CHARACTERS])
    debug("fault: %s", fault.message)
    faults = [*read_faults(env), fault]
    with suppress(OSError):
        save({fault_log(env): json.dumps({"faults": faults[-MOST_KEPT:]}).encode()}, durable=False)
