"""Set-up and health."""

from memory_bank.bank.workspace import Workspace
from memory_bank.health.bank import check_bank
from memory_bank.health.findings import finding_rows
from memory_bank.web import setup
from memory_bank.web.language import translator_for
from memory_bank.web.screens.screen import Done, Fields, Screen, paged


def set_up(ws: Workspace, fields: Fields) -> Screen:
    state = setup.run(ws)
    findings = finding_rows(ws, state.findings + check_bank(ws))
    # Stale records have a screen of their own, and here they would bury every other finding.
    stale = {finding["path"] for finding in findings if finding["code"] == "stale"}
    others = [finding for finding in findings if finding["code"] != "stale"]
    return Screen("setup", {"setup": state, "stale_count": len(stale)} | paged(others, fields))


def set_capture(ws: Workspace, fields: Fields) -> Done:
    _ = translator_for(ws)
    setup.set_capture(ws, fields.get("mode", ""), _)
    return Done(_("Saved in your own config."), "setup")
