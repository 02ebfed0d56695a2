"""A message on one line, and cut down to its telling sentences. What is kept stays word for word."""

import re
from collections.abc import Iterable

from memory_bank.base.markdown import one_line, shorten, size
from memory_bank.history.speech import constrains

LINE_BREAK = " / "  # stands for the end of a line that ends no sentence
GAP = "…"
SENTENCE_END = r"(?<=[^\W\d][.!?…])(?<!\b[A-D]\.)\s+(?!/ )|(?<=[`)\"'”][.!?])\s+|(?<=[。！？])\s*| / "
BOLD = r"(?<![\w/*`])\*\*(?=[^\s/])([^*\n]{1,300})\*\*(?![\w/])"  # and not db/** or 2**31
MOST_LINES = 200  # at each end of a message
LONGEST_LINE = 2000
LEAST_PIECE_BYTES = 60
# An agent saying what it is about to do, which is no finding once it has done so.
ANNOUNCES = (
    r"(?i)(?:(?:now|next|first|ok|okay|good|great|perfect|done|and|then)\W+)*"
    r"(?:\Z|let me|let['’]s|i['’]ll|i will|i need to"
    r"|now (?:add|update|run|check|create|fix)\b|让我|现在让我|接下来|我来)"
)


def flattened(text: str, longest_code: int = 160) -> str:
    """On one line, without Markdown's decoration, and with each long block of code cut to its start."""
    text = re.sub(r"(?s)```[\w+-]*[ \t]*\n(.*?)(?:```|\Z)", lambda block: _code(block[1], longest_code), text)
    text = re.sub(r"\[(https?://[^\s\]]{1,500})\]\(\1\)", r"\1", text)
    lines = [one_line(re.sub(BOLD, r"\1", line)) for line in text.split("\n")]
    lines = [re.sub(r"^#+ ", "", line) for line in lines if line.strip("-|:=*_ ")]
    if len(lines) > 2 * MOST_LINES:
        lines[MOST_LINES:-MOST_LINES] = [GAP]
    flat = ""
    for line in lines:
        if len(line) > 2 * LONGEST_LINE:
            line = f"{line[:LONGEST_LINE]}{GAP} {line[-LONGEST_LINE:]}"
        if flat:
            flat += " " if flat.endswith((".", "!", "?", ":", "。", "！", "？", "：")) else LINE_BREAK
        flat += line
    return flat


def _code(code: str, longest: int) -> str:
    words = one_line(code)
    if size(words) <= longest:
        return f"\n`{words}`\n" if words else ""
    return f"\n[{len(code.strip().splitlines())} lines: {shorten(words, 90)}]\n"


def sentences(flat: str) -> list[str]:
    return [sentence for sentence in re.split(SENTENCE_END, flat) if sentence]


def request_excerpt(flat: str, limit: int) -> str:
    """People ask at the end or at the start, and paste in between; limits on the work can stand anywhere."""
    if size(flat) <= limit:
        return flat
    parts = sentences(flat)
    prose = [number for number, sentence in enumerate(parts) if _is_prose(sentence)]
    ends = [*prose[-1:], *prose[:1], *prose[-2:-1]]
    limits = [number for number in reversed(prose) if constrains(parts[number])]
    if len(prose) * 2 > len(parts):
        rest = [*prose, *range(len(parts))]
    else:  # of a paste, its start is enough to know it by
        rest = [*prose, *range(min(3, len(parts))), len(parts) - 1]
    return _chosen(parts, [*ends, *limits, *rest], limit)


def statement_excerpt(flat: str, limit: int) -> str:
    """An agent leads with what it found, and ends with what comes next."""
    if size(flat) <= limit:
        return flat
    parts = sentences(flat)
    return _chosen(parts, [0, len(parts) - 1, *range(len(parts))], limit, stop_at_first_miss=True)


def proposal_excerpt(flat: str, limit: int) -> str:
    """An agent's question stands last, after what it is about."""
    if size(flat) <= limit:
        return flat
    parts = sentences(flat)
    from_the_end = list(reversed(range(len(parts))))
    return _chosen(parts, [*from_the_end[:2], 0, *from_the_end], limit, stop_at_first_miss=True)


def both_ends_excerpt(flat: str, limit: int) -> str:
    """For an agent's words before it is known whether the user will reply to them."""
    if size(flat) <= limit:
        return flat
    parts = sentences(flat)
    order = sorted(range(len(parts)), key=lambda number: min(number, len(parts) - 1 - number))
    return _chosen(parts, order, limit, stop_at_first_miss=True)


def plan_excerpt(flat: str, limit: int) -> str:
    if size(flat) <= limit:
        return flat
    parts = sentences(flat)
    return _chosen(parts, range(len(parts)), limit, stop_at_first_miss=True)


def option_in(flat: str, option: str) -> str:
    """The last sentence that offers the option of this letter or number."""
    offers = rf"(?:- )?(?:Option |方案)?{option}(?:[.):：、]| [-–—])\s*\S"
    return next((sentence for sentence in reversed(sentences(flat)) if re.match(offers, sentence)), "")


def last_question(flat: str) -> str:
    """Among its last few sentences."""
    questions = [sentence for sentence in sentences(flat)[-4:] if sentence.endswith(("?", "？"))]
    return questions[-1] if questions else ""


def without_announcements(flat: str) -> str:
    parts = sentences(flat)
    return _joined(parts, {n for n, part in enumerate(parts) if not re.match(ANNOUNCES, part)}, gap="")


def _is_prose(sentence: str) -> bool:
    """As opposed to a line of a log, of code or of a table."""
    if sentence.startswith(("[", "|")) or sentence[0] == sentence[-1] == "`":
        return False
    words = re.findall(r"(?<!\S)[^\W\d_]+(?:['’][a-z]+)?(?=[,.!?:;]*(?!\S))|[\u3040-\u9fff]+", sentence)
    return sum(map(size, words)) * 5 >= size(sentence.replace(" ", "")) * 2


def _chosen(parts: list[str], order: Iterable[int], limit: int, stop_at_first_miss: bool = False) -> str:
    """The sentences that fit, tried in this order and given in their own."""
    parts = list(parts)
    kept: set[int] = set()
    room = limit - size(f"{GAP} ")
    for number in dict.fromkeys(order):
        cost = size(f"{parts[number]} {GAP} ")
        if cost > room and not kept and room >= LEAST_PIECE_BYTES:
            # Cutting a sentence can turn its meaning, so it is done only where none would fit whole.
            cost = room if len(parts) == 1 else room * 2 // 3
            parts[number] = _both_ends(parts[number], cost - size(f" {GAP} "))
        elif cost > room:
            if stop_at_first_miss:
                break
            continue
        kept.add(number)
        room -= cost
    return _joined(parts, kept, GAP) if kept else shorten(" ".join(parts), limit)


def _both_ends(sentence: str, limit: int) -> str:
    start = shorten(sentence, limit // 2)
    end = shorten(sentence[::-1], limit // 2 - 1)[::-1].removeprefix(GAP)
    return f"{start} {end}"


def _joined(parts: list[str], kept: set[int], gap: str) -> str:
    text = ""
    for number, part in enumerate(parts):
        if number in kept:
            runs_on = number - 1 in kept and text[-1] not in ".!?:…。！？"
            text += f"{LINE_BREAK if runs_on else ' '}{part}"
        elif gap and not text.endswith(gap):
            text += f" {gap}"
    return text.strip()
