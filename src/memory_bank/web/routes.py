"""Every address of the page: views are fetched, and actions are posted."""

from collections.abc import Callable

from memory_bank.bank.workspace import Workspace
from memory_bank.web.screens import agent, front, map, plans, records, review, settings, stale, timeline
from memory_bank.web.screens.screen import Done, Fields, Screen

Handler = Callable[[Workspace, Fields], Screen | Done]

VIEWS: dict[str, Handler] = {
    "": front.front,
    "records": records.records,
    "record": records.record,
    "edit": records.editor,
    "stale": stale.stale,
    "plans": plans.plans,
    "timeline": timeline.timeline,
    "map": map.map_pages,
    "review": review.review,
    "agent": agent.agent,
    "setup": settings.set_up,
}
ACTIONS: dict[str, Handler] = {
    "edit": records.save,
    "supersede": records.supersede,
    "confirm": stale.confirm_one,
    "confirm-group": stale.confirm_group,
    "task": plans.tick,
    "use-plan": plans.use,
    "promote": review.promote_one,
    "dismiss": review.dismiss,
    "setup": settings.set_capture,
    "capture": review.capture_now,
    "daily": timeline.write_daily,
    "map": map.map_now,
}
