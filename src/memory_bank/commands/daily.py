"""`daily`: one page for a day's work."""

from typing import TypedDict

from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates
from memory_bank.commands.result import Result
from memory_bank.review.daily import all_projects_day, project_day, save_day


class Daily(TypedDict):
    date: str
    path: str
    text: str


def run(ws: Workspace, date: str | None = None, all_projects: bool = False) -> Result[Daily]:
    day = dates.parse_moment(date or "today", "DATE")[:10]
    if all_projects:
        body = all_projects_day(ws, day)
    else:
        ws.require_bank()
        body = project_day(ws, day)
    path = ""
    footer = ""
    if body and ws.project_bank:
        path = save_day(ws, day, body, all_projects)
        footer = f"Saved (private): {path}"
    text = f"# {day}\n\n{body or 'Nothing is recorded for this day.'}"
    return Result(Daily(date=day, path=path, text=text), text, footer=footer, recalled=True)
