"""`doctor`, for the clients: what is installed, whether it runs, and what silently disables it."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, TypedDict

from memory_bank.bank.faults import fault_log, read_faults
from memory_bank.bank.findings import Finding
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates, files
from memory_bank.base.errors import Refusal
from memory_bank.base.folders import home_folder
from memory_bank.base.markdown import counted
from memory_bank.health.findings import FIX
from memory_bank.install import engine
from memory_bank.install.adapters import all_adapters
from memory_bank.install.as_plugin import find_plugins
from memory_bank.install.disablers import find_disablers
from memory_bank.install.installer import repair
from memory_bank.install.launcher import PROGRAM, find_launcher
from memory_bank.install.ledger import Ledger, Site, compare_versions, load_ledger
from memory_bank.install.leftovers import find_leftovers
from memory_bank.install.pieces import Piece, is_in_place
from memory_bank.install.probe import Hook, hooks_among, probe_hooks
from memory_bank.install.record import project_top
from memory_bank.install.sandboxes import find_closed_sandbox
from memory_bank.install.versions import client_version, is_older_than_tested
from memory_bank.package import VERSION

RECENT_FAULT_SECONDS = 7 * dates.DAY
PART_NAMES = {
    "pointer": "rules",
    "scripts": "hooks",
    "allow": "permissions",
    "template": "permissions",
}


class Client(TypedDict):
    name: str
    title: str
    scope: str
    version: str  # of memory-bank when it installed
    client_version: str
    parts: list[str]
    ok: bool


class Report(NamedTuple):
    clients: list[Client]
    findings: list[Finding]


def sites(ws: Workspace) -> list[Site]:
    project = project_top(ws)
    return [Site("user", project, ws.env), Site("project", project, ws.env)]


def check_install(ws: Workspace, run_hooks: bool = True) -> Report:
    report = Report(clients=[], findings=[])
    for site in sites(ws):
        try:
            _check_site(ws, site, load_ledger(site), report, run_hooks)
        except Refusal as refusal:
            report.findings.append(Finding("install-record", "error", site.ledger_path, str(refusal)))
    plugins = list(find_plugins(project_top(ws), ws.env))
    report.findings.extend(plugins)
    if not report.clients and not plugins:
        report.findings.append(
            Finding("not-installed", "info", "", "No client is set up. Run `memory-bank install`.")
        )
    elif ws.env.get("MB_HOOKS", "").lower() == "off":
        message = "MB_HOOKS is off, so a client started from this shell gets no brief, recall or guard."
        report.findings.append(Finding("hooks-disabled", "info", "", message))
    report.findings.extend(_recent_faults(ws))
    report.findings.extend(find_leftovers(home_folder(ws.env), project_top(ws)))
    return report


def _check_site(ws: Workspace, site: Site, ledger: Ledger, report: Report, run_hooks: bool) -> None:
    if not ledger.targets:
        return
    difference = engine.diff(site, ledger, ledger)
    pieces = difference.wanted.pieces
    in_place = [piece for piece in pieces if piece.part and is_in_place(piece)]
    hooks = hooks_among(in_place) if run_hooks else []
    findings = [
        *_drift(site, ledger, difference),
        *find_disablers(site, ledger, pieces),
        *_check_program(site, ledger.launcher, hooks),
    ]
    for target in ledger.targets:
        findings += find_closed_sandbox(site, target, ws.team.root if ws.team else None)
    for name in ledger.clients:
        adapter = all_adapters()[name]
        own_pieces = [piece for piece in pieces if piece.client == name]
        version = client_version(adapter, site.env) if run_hooks else ""
        if is_older_than_tested(adapter, version):
            message = (
                f"{adapter.title} {version} is older than {adapter.tested[0]}, the oldest tested. Upgrade it."
            )
            findings.append(Finding("client-old", "info", "", message, client=name))
        report.clients.append(
            Client(
                name=name,
                title=adapter.title,
                scope=site.scope,
                version=ledger.version,
                client_version=version,
                parts=_part_names([piece for piece in in_place if piece.client == name]),
                ok=not any(_troubles(finding, name, own_pieces) for finding in findings),
            )
        )
    report.findings.extend([finding for finding in dict.fromkeys(findings) if finding not in report.findings])


def _part_names(pieces: list[Piece]) -> list[str]:
    kinds = [piece.part.kind for piece in pieces if piece.part]
    return list(dict.fromkeys(PART_NAMES.get(kind, kind) for kind in kinds))


def _troubles(finding: Finding, client: str, own_pieces: list[Piece]) -> bool:
    if finding.severity == "info":
        return False
    if finding.code == "executable-moved":
        return True
    if finding.code == "hooks-disabled" and finding.client == client:
        return True
    path = os.path.realpath(finding.path)
    return any(os.path.realpath(piece.path) == path for piece in own_pieces)


def _check_program(site: Site, launcher: str, hooks: list[Hook]) -> Iterator[Finding]:
    if launcher and not shutil.which(launcher):
        message = f"Hooks run this program, which is no longer there. {FIX}"
        yield Finding("executable-moved", "error", launcher, message)
    else:
        for failure in probe_hooks(hooks, launcher, site.env):
            # In CI, or for a teammate who uses no client, a project's hooks are not expected to run.
            yield failure if launcher else failure._replace(severity="info")
    if launcher and not shutil.which(PROGRAM, path=site.env.get("PATH", "")):
        message = f"Agents run `{PROGRAM}` by name. Add this folder to PATH in your shell profile."
        yield Finding("not-on-path", "warning", os.path.dirname(find_launcher(launcher)), message)


def _drift(site: Site, ledger: Ledger, difference: engine.Difference) -> Iterator[Finding]:
    for path, cause in difference.failures:
        message = f"It cannot be kept up to date: {cause}"
        if path in difference.by_hand:
            message += f" `memory-bank install --scope {site.scope}` prints the entries."
        yield Finding("config-unreadable", "error", path, message)
    for remark in difference.remarks:
        yield Finding("left-alone", "info", "", remark)
    if age := compare_versions(ledger.version):
        cure = "Upgrade memory-bank." if age > 0 else FIX
        message = f"memory-bank {ledger.version} made this install, and this is {VERSION}. {cure}"
        yield Finding(
            "install-outdated", "warning" if site.scope == "user" else "info", site.ledger_path, message
        )
        return
    for change in difference.changes:
        state = "is no longer needed" if change.action == "remove" else "is missing or out of date"
        yield Finding("install-incomplete", "warning", change.path, f"Our part of it {state}. {FIX}")


def _recent_faults(ws: Workspace) -> Iterator[Finding]:
    faults = [fault for fault in read_faults(ws.env) if time.time() - fault.time < RECENT_FAULT_SECONDS]
    if not faults:
        return
    last = faults[-1]
    message = (
        f"{counted(len(faults), 'hook fault')} this week. The last, in {last.event or 'a hook'} at "
        f"{dates.from_seconds(last.time)}: {last.message.rstrip('.')}. "
        "`memory-bank doctor --fix` clears the log."
    )
    yield Finding("hook-fault", "warning", fault_log(ws.env), message)


def fix_install(ws: Workspace) -> list[str]:
    """Install again what was asked for, and return the files that changed."""
    fixed = []
    for site in sites(ws):
        with suppress(Refusal):  # the check that follows names it
            fixed += [change.path for change in repair(site)]
    if os.path.exists(log := fault_log(ws.env)):
        files.save({log: None})
        fixed.append(log)
    return fixed
