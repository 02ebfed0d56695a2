"""A verb's options, and an MCP tool's parameters, reach its function as keyword arguments. They must fit."""

import inspect
from argparse import ArgumentParser
from typing import Unpack, get_args, get_origin

import pytest

from memory_bank.cli.main import command_of
from memory_bank.cli.parser import VERBS, add_options
from memory_bank.commands import adr, note, promote, search
from memory_bank.mcp.tools import TOOLS

FOR_THE_DOOR = {"json", "folder", "yes"}
# Where a function's untyped **kwargs go.
PASSED_ON = {adr.run: note.run, promote.run: note.run}
COMMANDS = [verb for main in VERBS.values() for verb in (main, *main.variants.values()) if verb.target]


def misfits(function, always, sometimes=()):
    """The keywords that the function does not take, and those that it needs and may not get."""
    parameters = list(inspect.signature(function).parameters.values())[1:]  # after the workspace
    unknown = {*always, *sometimes}
    needed = set()
    for parameter in parameters:
        if parameter.kind is parameter.VAR_KEYWORD:
            unknown = not_taken_as_kwargs(function, parameter, unknown)
        elif parameter.kind is not parameter.POSITIONAL_ONLY:
            unknown.discard(parameter.name)
            if parameter.default is parameter.empty:
                needed.add(parameter.name)
    return unknown, needed - set(always)


def not_taken_as_kwargs(function, parameter, keywords):
    if get_origin(parameter.annotation) is Unpack:
        [typed_dict] = get_args(parameter.annotation)
        return keywords - typed_dict.__annotations__.keys()
    assert function in PASSED_ON, f"Type the **kwargs of {function.__module__}, or add it to PASSED_ON"
    return misfits(PASSED_ON[function], keywords)[0]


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
    assert misfits(search.run, {"types", "tpyes"}) == ({"tpyes"}, {"query"})
