"""Every address of the page: views are fetched, and actions are posted."""

from collections.abc import Callable

from memory_bank.bank.workspace import Workspace
from memory_bank.web.screens import (
    agent,
    editor,
    front,
    map,
    plans,
    records,
    review,
    rules,
    settings,
    stale,
    timeline,
)
from memory_bank.web.screens.screen import Done, Fields, Screen

View = Callable[[Workspace, Fields], Screen]
Action = Callable[[Workspace, Fields], Screen | Done]

VIEWS: dict[str, View] = {
    "": front.front,
    "records": records.records,
    "record": records.record,
    "stale": stale.stale,
    "rules": rules.rules,
    "rule": rules.rule,
    "edit": editor.editor,
    "add": records.add_form,
    "delete": records.ask_to_delete,
    "plans": plans.plans,
    "timeline": timeline.timeline,
    "map": map.map_pages,
    "review": review.review,
    "agent": agent.agent,
    "setup": settings.set_up,
}
ACTIONS: dict[str, Action] = {
    "edit": editor.save,
    "add": records.add,
    "archive": records.archive_one,
    "restore": records.restore,
    "delete": records.delete,
    "supersede": records.supersede,
    "confirm": stale.confirm_one,
    "confirm-group": stale.confirm_group,
    "add-rule": rules.add,
    "save-rule": rules.save,
    "remove-rule": rules.remove,
    "task": plans.tick,
    "use-plan": plans.use,
    "promote": review.promote_one,
    "dismiss": review.dismiss,
    "undo-dismiss": review.undo_dismiss,
    "setup": settings.set_capture,
    "capture": review.capture_now,
    "daily": timeline.write_daily,
    "map": map.map_now,
}
