"""A verb's options, and an MCP tool's parameters, reach its function as keyword arguments. They must fit."""

import inspect
from argparse import ArgumentParser

import pytest

from memory_bank.cli.main import command_of
from memory_bank.cli.parser import VERBS, add_options
from memory_bank.commands import adr, note, promote
from memory_bank.mcp.tools import TOOLS

FOR_THE_DOOR = {"json", "folder", "yes"}
# Where a function's **kwargs go.
PASSED_ON = {adr.run: note.run, promote.run: note.run}
COMMANDS = [verb for main in VERBS.values() for verb in (main, *main.variants.values()) if verb.target]


def misfits(function, always, sometimes=()):
    """The keywords that the function does not take, and those that it needs and may not get."""
    parameters = list(inspect.signature(function).parameters.values())[1:]  # after the workspace
    named = {p.name: p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    unknown = {*always, *sometimes} - named.keys()
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        assert function in PASSED_ON, f"Say in PASSED_ON where the **kwargs of {function.__module__} go"
        unknown, _ = misfits(PASSED_ON[function], unknown)
    needed = {name for name, parameter in named.items() if parameter.default is parameter.empty}
    return unknown, needed - set(always)


@pytest.mark.parametrize("verb", COMMANDS, ids=lambda verb: verb.name)
def test_a_verbs_options_fit_its_function(verb):
    parser = ArgumentParser(add_help=False)
    add_options(parser, verb)
    options = {action.dest for action in parser._actions} - FOR_THE_DOOR
    assert options.isdisjoint(verb.preset)
    assert misfits(command_of(verb), options | verb.preset.keys()) == (set(), set())


@pytest.mark.parametrize("name", TOOLS)
def test_a_tools_parameters_fit_its_function(name):
    tool = TOOLS[name]
    required = [tool.parameters[parameter].keyword for parameter in tool.required]
    optional = [parameter.keyword for parameter in tool.parameters.values()]
    assert misfits(tool.command, required, optional) == (set(), set())


def test_a_misfit_is_seen_through_kwargs_too():
    assert misfits(adr.run, {"tags", "tgas"}) == ({"tgas"}, {"title"})
