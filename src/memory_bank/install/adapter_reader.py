"""Reading an adapter's file. Whatever its types do not allow is refused, so that no slip is ignored."""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from memory_bank.base.errors import Refusal
from memory_bank.install.adapter_format import CONDITION_KEYS, PART_KEYS, Adapter, Part

TYPE_NAMES = {str: "a string", int: "a whole number", bool: "true or false", list: "a list", dict: "a table"}


class Mistake(Exception):
    """The message begins with the key."""


def read_adapter(name: str, text: str) -> Adapter:
    try:
        table = tomllib.loads(text)
        if "name" in table:
            raise Mistake("name is not a key: the file's name is the client's")
        adapter: Adapter = _convert(Adapter, {"name": name, **table}, "")
        _check_folder_names(adapter)
    except (Mistake, tomllib.TOMLDecodeError) as error:
        raise Refusal(f"adapters/{name}.toml: {error}. Correct it, or reinstall memory-bank.") from None
    return adapter


def _convert(wanted: Any, value: Any, where: str) -> Any:
    """The value as the wanted type. `where` is its key, counted from the top of the file."""
    if wanted is Any:
        return value
    if wanted in TYPE_NAMES:
        _require_type(wanted, value, where)
        return value
    origin = get_origin(wanted)
    arguments = get_args(wanted)
    if origin in (Union, UnionType):  # always `X | None`, and TOML has no None
        return _convert(arguments[0], value, where)
    if origin is Literal:
        if value not in arguments:
            raise Mistake(f"{where} must be one of {', '.join(arguments)}, not {value!r}")
        return value
    if origin is Sequence:
        _require_type(list, value, where)
        return [_convert(arguments[0], item, f"{where}[{index}]") for index, item in enumerate(value)]
    _require_type(dict, value, where)
    if origin is Mapping:
        key_type, item_type = arguments
        if get_origin(key_type) is Literal:
            _check_keys(value, where, required=(), allowed=get_args(key_type))
        return {key: _convert(item_type, item, _below(where, key)) for key, item in value.items()}
    return _named_tuple(wanted, value, where)


def _named_tuple(wanted: Any, table: dict[str, Any], where: str) -> Any:
    types = _field_types(wanted)
    if wanted is Part and "kind" in table:
        _check_part_keys(table, where)
    else:
        required = [field for field in types if field not in wanted._field_defaults]
        _check_keys(table, where, required, allowed=types)
    return wanted(**{key: _convert(types[key], item, _below(where, key)) for key, item in table.items()})


@cache
def _field_types(named_tuple: type) -> dict[str, Any]:
    return get_type_hints(named_tuple)


def _check_part_keys(table: dict[str, Any], where: str) -> None:
    kind = _convert(_field_types(Part)["kind"], table["kind"], _below(where, "kind"))
    keys = PART_KEYS[kind]
    allowed = ["kind", *keys.place, *keys.required, *keys.optional, *CONDITION_KEYS]
    _check_keys(table, where, keys.required, allowed)
    places = [key for key in keys.place if table.get(key)]
    if not places:
        raise Mistake(f"{_below(where, keys.place[0])} is missing")
    if len(places) > 1:
        raise Mistake(f"{_below(where, places[1])} cannot stand beside {places[0]}")


def _check_keys(table: dict[str, Any], where: str, required: Iterable[str], allowed: Collection[str]) -> None:
    for key in table:
        if key not in allowed:
            raise Mistake(f"{_below(where, key)} is not one of the keys here ({', '.join(allowed)})")
    for key in required:
        if key not in table:
            raise Mistake(f"{_below(where, key)} is missing")


def _require_type(wanted: type, value: object, where: str) -> None:
    if type(value) is not wanted:  # isinstance would take true for a number
        raise Mistake(f"{where} must be {TYPE_NAMES[wanted]}, not {value!r}")


def _below(where: str, key: str) -> str:
    return f"{where}.{key}" if where else key


def _check_folder_names(adapter: Adapter) -> None:
    """An adapter names its folders freely, so a slip shows only where a path uses the name."""
    user = list(adapter.folders.user)
    for position, (name, candidates) in enumerate(adapter.folders.user.items()):
        _require_folders(candidates, f"folders.user.{name}", "user", user[:position])
    _require_folders(adapter.signs, "signs", "user", user)
    if adapter.own_memory:
        _require_folders(["{home}", adapter.own_memory.path], "own_memory", "user", [*user, "slug"])
    if adapter.plugin_sign:
        _require_folders(adapter.plugin_sign.paths, "plugin_sign", "user", [*user, "project"])
    if adapter.sandbox:
        _require_folders(adapter.sandbox.paths, "sandbox", "user", [*user, "project"])
    for index, switch in enumerate(adapter.switches):
        _require_folders(switch.paths, f"switches[{index}]", "user", [*user, "project"])
    for index, part in enumerate(adapter.parts):
        _require_folders([part.trust], f"parts[{index}].trust", "user", [*user, "project"])
        paths = [part.path, *part.paths, *part.hides, *part.unless_same]
        for scope, folders in adapter.folders._asdict().items():
            if part.scope in (None, scope):
                _require_folders(paths, f"parts[{index}]", scope, [*folders, "name"])


def _require_folders(paths: Iterable[str], where: str, scope: str, known: Collection[str]) -> None:
    for path in paths:
        for name in re.findall(r"\{([^{}]*)\}", path):
            if name not in known:
                raise Mistake(f"{where} uses {{{name}}}, and folders.{scope}.{name} is missing")
