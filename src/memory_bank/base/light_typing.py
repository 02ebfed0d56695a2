"""The names from `typing` that hooks and everyday writes use, without loading it.

Importing `typing`, and its checks on each class and alias, cost a hook half of a bare Python start. mypy
sees the real names. At run time they only do what the code relies on, so a type that a library has to
inspect, as for an MCP tool's parameters, must come from `typing` itself.
"""

__all__ = [
    "TYPE_CHECKING",
    "Any",
    "Generic",
    "Literal",
    "NamedTuple",
    "Protocol",
    "TypeVar",
    "TypedDict",
    "get_args",
]

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import Any, Generic, Literal, NamedTuple, Protocol, TypedDict, TypeVar, get_args
else:
    from collections import namedtuple
    from types import GenericAlias

    Any = object
    Protocol = object

    def get_args(alias):
        return alias.__args__

    def TypeVar(name, covariant=False):
        return object

    class Generic:
        def __class_getitem__(cls, variables):
            return cls

    class Literal:
        def __class_getitem__(cls, values):
            listed = values if isinstance(values, tuple) else (values,)
            flat = [word for value in listed for word in getattr(value, "__args__", [value])]
            return GenericAlias(cls, tuple(flat))

    class TypedDict(dict):
        def __init_subclass__(cls, total=True):
            pass

        def __new__(cls, *pairs, **fields):
            return dict(*pairs, **fields)  # scripts get these, and a YAML dumper refuses a subclass

    class _MakesNamedTuples(type):
        def __new__(cls, name, bases, body):
            fields = type(name, (), dict(body)).__annotations__
            defaults = [body[field] for field in fields if field in body]
            made = namedtuple(name, fields, defaults=defaults)
            for key, value in body.items():
                if key not in fields:
                    setattr(made, key, value)
            return made

    NamedTuple = type.__new__(_MakesNamedTuples, "NamedTuple", (), {})
