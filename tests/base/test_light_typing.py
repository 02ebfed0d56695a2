"""The stand-ins behave as `typing`'s own names do, as far as the code relies on them."""

import typing

import pytest

from memory_bank.base import light_typing


@pytest.mark.parametrize("names", [typing, light_typing])
def test_a_named_tuple(names):
    class Point(names.NamedTuple):
        """A place."""

        x: int
        label: "str | None" = "origin"

        @property
        def doubled(self):
            return self._replace(x=self.x * 2)

        def __str__(self):
            return f"{self.label} {self.x}"

    assert Point(2).doubled == (4, "origin")
    assert str(Point(x=1, label="a")) == "a 1"
    assert (Point._fields, Point.__doc__, Point.__module__) == (("x", "label"), "A place.", __name__)
    with pytest.raises(TypeError):
        Point()


@pytest.mark.parametrize("names", [typing, light_typing])
def test_literals_nest_and_join_a_union(names):
    small = names.Literal["a", "b"]
    assert names.get_args(names.Literal[small, "c"]) == ("a", "b", "c")
    assert typing.get_args(small | None) == (small, type(None))


@pytest.mark.parametrize("names", [typing, light_typing])
def test_a_typed_dict(names):
    class Row(names.TypedDict, total=False):
        id: str

    assert Row(id="a") == {"id": "a"}
    assert type(Row(id="a")) is dict


@pytest.mark.parametrize("names", [typing, light_typing])
def test_a_generic_named_tuple(names):
    item = names.TypeVar("item", covariant=True)

    class Box(names.NamedTuple, names.Generic[item]):
        content: item

    assert typing.get_origin(Box[int]) is Box
    assert Box(1).content == 1
