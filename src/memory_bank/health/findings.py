"""Findings as they are reported."""

from typing import TypedDict

from memory_bank.bank.findings import Finding
from memory_bank.bank.workspace import Workspace
from memory_bank.base.redact import redact

SEVERITIES = ("error", "warning", "info")


class FindingRow(TypedDict):
    code: str
    severity: str
    path: str
    line: int | None
    message: str


def finding_rows(ws: Workspace, findings: list[Finding]) -> list[FindingRow]:
    return [
        FindingRow(
            code=each.code,
            severity=each.severity,
            path=redact(ws.shown(each.path)),
            line=each.line or None,
            message=redact(each.message),
        )
        for each in sorted(dict.fromkeys(findings), key=lambda each: SEVERITIES.index(each.severity))
    ]
