"""`doctor`: check the install and the bank."""

from collections import Counter
from typing import TypedDict

from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import BadUsage
from memory_bank.base.markdown import counted
from memory_bank.commands.result import Result
from memory_bank.health.bank import check_bank
from memory_bank.health.findings import FindingRow, finding_rows
from memory_bank.health.install import Client, check_install, fix_install
from memory_bank.health.repair import convert_to_utf8, fix_bank

MOST_OF_A_KIND = 10


class Health(TypedDict):
    ok: bool
    findings: list[FindingRow]
    clients: list[Client]
    fixed: list[str]


def run(
    ws: Workspace,
    fix: bool = False,
    strict: bool = False,
    since: str | None = None,
    convert: str | None = None,
    encoding: str | None = None,
) -> Result[Health]:
    if encoding and not convert:
        raise BadUsage("--encoding goes with --convert FILE.")
    fixed = []
    if convert:
        fixed += [ws.shown(path) for path in convert_to_utf8(ws, convert, encoding)]
    if fix:
        fixed += [ws.shown(path) for path in fix_install(ws) + fix_bank(ws)]
    clients, findings = check_install(ws)
    rows = finding_rows(ws, findings + check_bank(ws, since))
    counts = Counter(row["severity"] for row in rows)
    ok = not counts["error"] and not (strict and counts["warning"])
    tally = ", ".join(
        counted(counts[severity], severity) for severity in ("error", "warning") if counts[severity]
    )
    lines = [_client_line(client) for client in clients]
    lines += [f"fixed {path}" for path in fixed]
    lines += _finding_lines(rows)
    lines.append(f"{tally}." if tally else "No problems found.")
    return Result(Health(ok=ok, findings=rows, clients=clients, fixed=fixed), "\n".join(lines), ok=ok)


def _client_line(client: Client) -> str:
    name = f"{client['title']} {client['client_version']}".strip()
    installed = f"{client['scope']} scope, memory-bank {client['version']}"
    state = "ok" if client["ok"] else "needs attention, see below"
    return f"{name} ({installed}) has {', '.join(client['parts']) or 'nothing'}: {state}"


def _finding_lines(rows: list[FindingRow]) -> list[str]:
    lines = []
    seen = Counter[str]()
    for row in rows:
        seen[row["code"]] += 1
        if seen[row["code"]] <= MOST_OF_A_KIND:
            lines.append(_finding_line(row))
    for code, count in seen.items():
        if count > MOST_OF_A_KIND:
            lines.append(f"{count - MOST_OF_A_KIND} more [{code}]: --json lists them all.")
    return lines


def _finding_line(row: FindingRow) -> str:
    place = f"{row['path']}:{row['line']}" if row["line"] else row["path"]
    message = f"{place}: {row['message']}" if place else row["message"]
    return f"{row['severity']} [{row['code']}] {message}"
