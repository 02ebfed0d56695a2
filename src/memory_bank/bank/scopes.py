"""Whose a bank is."""

from memory_bank.base.light_typing import Literal, get_args

Scope = Literal["team", "private", "global", "mounted", "sibling"]  # the last is another worktree's
SCOPES: tuple[Scope, ...] = get_args(Scope)
PROJECT_SCOPES: tuple[Scope, ...] = ("team", "private")
CITING_SCOPES: tuple[Scope, ...] = (*PROJECT_SCOPES, "sibling")  # their paths are this project's


def scope_name(scope: Scope, mount: str) -> str:
    """The scope as output gives it, and as derived IDs are made from it."""
    return f"{scope}:{mount}" if scope in ("mounted", "sibling") else scope
