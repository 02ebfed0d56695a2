"""Writing a hook's answer to the recall log."""

import os
import re
from contextlib import suppress

from memory_bank.bank.local import state_path
from memory_bank.bank.workspace import Workspace
from memory_bank.base.dates import now
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import size
from memory_bank.context import recall_log
from memory_bank.context.recall_log import CURRENT, Row, encoded

STALE_HEADING = r"(?m)^- (\S+) \[.* \(stale: "  # as `hit_heading` writes it


def log_answer(ws: Workspace, client: str, text: str, call: str = "") -> None:
    """Log `ws.delivered`. `call` names a tool call, for an answer that each of two hooks has to give."""
    stamp = {"time": now(), "call": call} if call else {"time": now()}
    rows: list[Row] = [{**stamp, "client": client, **item._asdict()} for item in ws.delivered if item.id]
    kinds = [item.kind for item in ws.delivered if not item.id]
    rows.append({**stamp, "bytes": size(text), "kinds": kinds, "stale": re.findall(STALE_HEADING, text)})
    ws.delivered.clear()
    path = state_path(ws, CURRENT) or ""
    with suppress(OSError, Refusal):
        with open(path, "ab") as file:
            file.write(encoded(rows))
        if os.path.getsize(path) > recall_log.MOST_BYTES:
            from memory_bank.context.counts import make_room

            make_room(ws)
