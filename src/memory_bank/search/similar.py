"""Finding texts that say nearly the same."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set

MOST_COMPARED = 30  # for each term; past this, texts made from one template would all be compared


def likeness(first: Set[str], second: Set[str]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if shared else 0.0


def alike(texts: Sequence[Set[str]], least: float) -> Iterator[tuple[int, int]]:
    """Each text's index after that of the earlier one that is most like it, if one is like enough.

    Two sets that overlap this much must share one of their rarest terms, so only those are looked up.
    """
    frequency = Counter(term for text in texts for term in text)
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for index, text in enumerate(texts):
        rarest = sorted(text, key=lambda term: (frequency[term], term))[
            : len(text) - math.ceil(least * len(text)) + 1
        ]
        earlier = {each for term in rarest for each in holders[term][:MOST_COMPARED]}
        score, best = max(((likeness(text, texts[each]), -each) for each in earlier), default=(0.0, 0))
        if score >= least:
            yield -best, index
        for term in rarest:
            holders[term].append(index)
