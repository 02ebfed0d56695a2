"""How what an agent types becomes a session's title and lists, and a plan's outline."""

import pytest

from memory_bank.bank.workspace import locate
from memory_bank.base.errors import BadUsage
from memory_bank.records.writing import writing
from memory_bank.work.planning import outline_of
from memory_bank.work.sessions import bullets, headline


@pytest.fixture
def writer(bank):
    with writing(locate(str(bank.root), bank.environment())) as opened:
        yield opened


def test_a_headline_is_the_first_line_cut_short():
    assert headline("Rounded totals") == "Rounded totals"
    assert headline("Rounded totals\n\nThey were a cent out.") == "Rounded totals"
    assert len(headline("word " * 100)) <= 160


def test_a_headline_shows_nothing_of_a_private_part_that_it_cuts():
    assert "walrus" not in headline("Met <private>the walrus\nat noon</private> today")


def test_a_long_list_says_how_much_is_left_out():
    names = [f"file{number}" for number in range(43)]
    assert bullets(names[:40]).endswith("- file39")
    assert bullets(names).endswith("- file39\n- … and 3 more")


def test_each_step_belongs_to_the_one_before(writer):
    steps = [("task", "Read"), ("stage", "Build"), ("task", "Round"), ("accept", "Adds"), ("check", "make")]
    outline = outline_of(writer, steps, "team")
    stages = {stage.name: [task.text for task in stage.tasks] for stage in outline.stages}
    assert stages == {"": ["Read"], "Build": ["Round"]}
    assert [(criterion.text, criterion.checks) for criterion in outline.criteria] == [("Adds", ("`make`",))]


@pytest.mark.parametrize(
    "steps",
    [
        [("check", "make")],
        [("accept", "Adds"), ("check", "make"), ("check", "make test")],
        [("accept", "Adds"), ("check", "make\nmake test")],
    ],
)
def test_a_check_is_one_line_for_one_criterion(writer, steps):
    with pytest.raises(BadUsage, match="--check"):
        outline_of(writer, steps, "team")
