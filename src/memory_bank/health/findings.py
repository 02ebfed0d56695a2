"""Findings as they are reported."""

from typing import TypedDict

from memory_bank.bank.findings import Finding
from memory_bank.bank.workspace import Workspace
from memory_bank.base.redact import redact

SEVERITIES = ("error", "warning", "info")
FIX = "Run `memory-bank doctor --fix`."


class FindingRow(TypedDict):
    code: str
    severity: str
    path: str
    line: int | None
    message: str


def finding_rows(ws: Workspace, findings: list[Finding]) -> list[FindingRow]:
    worst_first = sorted(dict.fromkeys(findings), key=lambda finding: SEVERITIES.index(finding.severity))
    return [
        FindingRow(
            code=finding.code,
            severity=finding.severity,
            path=redact(ws.shown(finding.path)),
            line=finding.line or None,
            message=redact(finding.message),
        )
        for finding in worst_first
    ]
