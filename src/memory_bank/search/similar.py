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
        by_rarity = sorted(text, key=lambda term: (frequency[term], term))
        rarest = by_rarity[: len(text) - math.ceil(least * len(text)) + 1]
        earlier = {other for term in rarest for other in holders[term][:MOST_COMPARED]}
        scores = {other: likeness(text, texts[other]) for other in sorted(earlier)}
        if scores:
            best = max(scores, key=scores.__getitem__)
            if scores[best] >= least:
                yield best, index
        for term in rarest:
            holders[term].append(index)
