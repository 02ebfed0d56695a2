"""Which plan the work on this branch is about."""

import time

from memory_bank.bank.model import Entry
from memory_bank.bank.scopes import PROJECT_SCOPES
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.names import slug
from memory_bank.records.progress import caller_in, load_work, save_work
from memory_bank.search import catalog, timeline
from memory_bank.search.catalog import open_plans
from memory_bank.search.filters import Filters
from memory_bank.search.store import Index


def active_plan(ws: Workspace, db: Index) -> Entry | None:
    """The open plan most recently worked on in this branch, or the only open plan."""
    plans = {plan.id: plan for plan in open_plans(db)}
    branch = git.branch(ws.project)
    work = load_work(ws)
    # An imported plan counts once someone has worked on it, or where there is no other.
    own = [plan for plan in plans.values() if not plan.details.origin_sum]
    # Sessions and plans carry their branch, so a fresh clone comes to the same answer.
    made_here = [plan for plan in own if plan.time and plan.details.branch == branch]
    touches = [(timeline.trusted_time(plan), plan.id) for plan in made_here]
    for session in timeline.sessions_on(db, branch, 20):
        touches.append((timeline.trusted_time(session), session.details.plan))
    touches.append((work.touched, work.plan))
    touches = [(moment, plan_id) for moment, plan_id in touches if plan_id in plans]
    if touches:
        _, latest = max(touches)
        return plans[latest]
    candidates = own or list(plans.values())
    return candidates[0] if len(candidates) == 1 else None


def make_active(ws: Workspace, plan: Entry) -> None:
    """In this checkout and branch. The next session records it for the others."""
    work = load_work(ws)
    by = {**work.by, plan.id: caller_in(ws.env).session}
    save_work(ws, work._replace(plan=plan.id, touched=time.time(), by=by))


def _plans_that_are(db: Index, *statuses: str) -> list[Entry]:
    return catalog.entries(db, Filters(types=["plan"], statuses=statuses, scopes=PROJECT_SCOPES))


def choose_plan(ws: Workspace, db: Index, name: str | None) -> Entry | None:
    """The named plan, or else the active one. None means that no plan is open."""
    if name:
        # A plan's topic is often also the title or file name of its experiment or of an earlier plan.
        titled = [plan for plan in open_plans(db) if slug(name) == slug(plan.title)]
        if not titled:
            set_aside = _plans_that_are(db, "paused", "dropped")
            titled = [plan for plan in set_aside if slug(name) == slug(plan.title)]
        plan = titled[0] if len(titled) == 1 else catalog.find(db, ws, name)
        if plan.type != "plan":
            raise Refusal(
                f"{name} is a {plan.type}, not a plan. `memory-bank list --type plan` shows the plans."
            )
        return plan
    if active := active_plan(ws, db):
        return active
    plans = open_plans(db)
    if not plans:
        return None
    choices = "; ".join(f"{plan.id} ({plan.title})" for plan in plans[:10])
    raise Refusal(
        "Several plans are open and none was worked on in this branch. "
        f"Name one, or choose it with `memory-bank plan use`: {choices}."
    )


def require_plan(ws: Workspace, db: Index, name: str | None) -> Entry:
    if plan := choose_plan(ws, db, name):
        return plan
    if paused := _plans_that_are(db, "paused"):
        raise Refusal(f"No plan is open. `memory-bank plan use {paused[0].id}` resumes {paused[0].title}.")
    raise Refusal("No plan is open. `memory-bank plan --help` shows how to write one.")
