"""The project's own measurements, from the bank's metrics.sh."""

import os
import re

from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base.markdown import shorten
from memory_bank.base.redact import clean
from memory_bank.codebase.shell import run_command

METRICS_SECONDS = 30
MOST_METRICS = 50
METRIC_LINE = r"(?m)^([\w.-]{1,60}=[^`\r\n]*)"


def metrics_lines(ws: Workspace, bank: Bank) -> list[str]:
    script = bank.path("metrics.sh")
    if not os.path.isfile(script) or not bank.contains(script):
        return []
    if ws.env.get("MB_ALLOW_METRICS_OVERRIDE") != "1":
        return ["Not measured: `metrics.sh` runs only with `MB_ALLOW_METRICS_OVERRIDE=1` in the environment."]
    ws.announce(f"$ sh {ws.shown(script)}", None)
    ran = run_command(["sh", script], ws.project, ws.env, METRICS_SECONDS)
    metrics = re.findall(METRIC_LINE, clean(ran.output))
    lines = [f"- `{shorten(metric, 200)}`" for metric in metrics[:MOST_METRICS]]
    if lines:
        lines.append("")
    lines.append(f"From `{ws.shown(script)}`{_ending(ran.code)}.")
    return lines


def _ending(exit_code: int | None) -> str:
    if exit_code is None:
        return f", which ran past {METRICS_SECONDS} s"
    if exit_code != 0:
        return f", which exited {exit_code}"
    return ""
