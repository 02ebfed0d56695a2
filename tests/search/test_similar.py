"""Finding texts that say nearly the same."""

import random

import pytest

from memory_bank.search.similar import MOST_COMPARED, alike, likeness


def test_likeness_is_the_share_of_terms_that_both_have():
    assert likeness({"a", "b", "c"}, {"b", "c", "d"}) == 0.5
    assert likeness(set(), set()) == 0


def test_of_two_equally_like_texts_the_earlier_wins():
    assert list(alike([{"a", "b"}, {"x"}, {"a", "b"}, {"a", "b"}], 0.5)) == [(0, 2), (0, 3)]


@pytest.mark.parametrize("least", [0.25, 0.5, 0.75])
def test_looking_up_rare_terms_finds_what_comparing_every_pair_would(least):
    chance = random.Random(1)
    texts = [set(chance.sample("abcdefgh", chance.randint(0, 6))) for _ in range(MOST_COMPARED)]
    expected = []
    for later in range(1, len(texts)):
        scores = [likeness(texts[later], text) for text in texts[:later]]
        if max(scores) >= least:
            expected.append((scores.index(max(scores)), later))
    assert expected
    assert list(alike(texts, least)) == expected
