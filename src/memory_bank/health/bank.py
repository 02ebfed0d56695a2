"""`doctor`, for the banks."""

import os
from contextlib import closing

from memory_bank.bank.findings import Finding
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import CONFIG, Workspace, why_no_bank
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.health.bank_files import bank_faults, overlong_rules, page_faults, secrets, unreadable_files
from memory_bank.health.code import branch_findings, deleted_bank_findings, outdated_map, stale_records
from memory_bank.health.copies import copy_findings
from memory_bank.health.plans import checklist_faults, finished_plans, order_findings, unread_lines
from memory_bank.health.references import broken_links, broken_references, duplicate_names
from memory_bank.health.rules import guard_faults
from memory_bank.search.reading import open_index, recovering
from memory_bank.search.store import Index


@recovering
def check_bank(ws: Workspace, since: str | None = None) -> list[Finding]:
    if not ws.banks:
        message = why_no_bank(ws, "This project has no bank. `memory-bank init` creates one.")
        no_bank = Finding("no-bank", "info", "", message)
        return [no_bank, *deleted_bank_findings(ws, since)] if since else [no_bank]
    findings = []
    try:
        settings = load_settings(ws)
        findings += [finding for bank in ws.banks for finding in bank_faults(bank)]
        findings += page_faults(ws, settings)
    except git.GitFailed:
        pass  # reported below
    except Refusal as refusal:
        config = ws.project_bank.path(CONFIG) if ws.project_bank else ""
        findings.append(Finding("config", "error", config, str(refusal)))
    with closing(open_index(ws)) as db:
        findings += unreadable_files(ws, db)
        findings += secrets(db)
        findings += broken_links(ws, db)
        findings += broken_references(ws, db)
        findings += duplicate_names(ws, db)
        findings += copy_findings(ws, db)
        findings += finished_plans(db)
        findings += unread_lines(ws, db)
        findings += order_findings(ws, db)
        findings += checklist_faults(ws, db)
        findings += overlong_rules(ws)
        try:
            git.require_working(ws.project)
            findings += guard_faults(ws)
            findings += outdated_map(ws, db)
            findings += branch_findings(ws, db, since) if since else stale_records(ws, db, None)
        except git.GitFailed as failure:
            findings.append(Finding("git", "error", "", f"Nothing was checked against the code. {failure}"))
    # A mounted bank's faults are for its own project to cure.
    own_root = ws.team.root if ws.team else None
    mounted_folders = tuple(bank.root + os.sep for bank in ws.mounted if bank.root != own_root)
    return [finding for finding in findings if not finding.path.startswith(mounted_folders)]


def quick_checks(ws: Workspace, db: Index) -> list[Finding]:
    """Those that read no file unless something is wrong with it."""
    return [
        *unreadable_files(ws, db),
        *broken_references(ws, db),
        *duplicate_names(ws, db),
        *finished_plans(db),
        *overlong_rules(ws),
        *stale_records(ws, db, None),
    ]
