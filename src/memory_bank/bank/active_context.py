"""The present state of the work, as a Cline, Roo or Kilo bank tells it."""

import re
from collections.abc import Iterator, Sequence

from memory_bank.bank.boilerplate import PLACEHOLDER, STAMP, is_said
from memory_bank.base import dates
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import heading, indent_of, one_line, prose_lines, shorten, strip_comments

LIST_MARK = r"\s*(?:[-*+]|\d{1,3}[.)])\s+"
FINISHED = r"\[[xX]\]|✅|~~"
NOTHING = r"(?i)\W*(none|n/a|tbd)( yet| currently| at this time)?\W*$"
LONGEST_POINT = 220


class Topic(NamedTuple):
    label: str
    headings: str
    most: int


FOCUS = Topic(
    "Focus",
    r"focus|current (work|task|goal|state|status|objective)|active (work|task)|in progress|"
    r"当前|фокус|текущ|enfoque|estado actual",
    most=3,
)
NEXT = Topic(
    "Next",
    r"\bnext\b|\bto ?do\b|what.s left|needs doing|upcoming|下一步|后续|следующ|дальше|pr[óo]xim|siguiente",
    most=4,
)
OPEN = Topic("Open", r"open (question|issue)|blocker|待解决|открытые|preguntas", most=2)
RECENT = Topic("Recent", r"recent(ly)? (change|activit|update|work|complet)|最近|последние|recientes", most=3)
TOPICS = (FOCUS, NEXT, OPEN, RECENT)


class _Section(NamedTuple):
    topic: Topic | None
    title: str
    level: int
    points: list[str]


def digest(context: str, progress: str = "") -> list[str]:
    """The focus and the next steps first, and within each the newest. Roo keeps its next steps in
    the progress file, which fills in what the context leaves out."""
    sections = _current([section for section in _sections(context) if section.points])
    spare = [section for section in _sections(progress) if section.points and section.topic in (FOCUS, NEXT)]
    unnamed = [section for section in sections if section.topic is None]
    lines = []
    for topic in TOPICS:
        points = _newest(sections, topic) or _newest(spare, topic)
        lines += _listed(topic.label, points[: topic.most])
    if not any(section.topic is FOCUS for section in sections):  # its headings may be in any language
        for section in unnamed:
            lines += _listed(section.title, _newest_first(section.points)[: NEXT.most])
    return lines


def _current(sections: list[_Section]) -> list[_Section]:
    """Where the focus's heading comes again an older state begins, of which only what has a date counts."""
    titles = [section.title for section in sections]
    for number, section in enumerate(sections):
        is_repeat = section.topic is FOCUS and section.title in titles[:number]
        if is_repeat and any(earlier.topic is NEXT for earlier in sections[:number]):
            older = [old._replace(points=list(filter(_time, old.points))) for old in sections[number:]]
            return sections[:number] + [old for old in older if old.points]
    return sections


def _listed(label: str, points: Sequence[str]) -> list[str]:
    lines = [f"- {shorten(point, LONGEST_POINT)}" for point in points]
    return [f"{label}:", *lines] if label and lines else lines


def _newest(sections: list[_Section], topic: Topic) -> list[str]:
    """A heading that repeats is an older state left below the new one, unless dates say otherwise."""
    own = [section for section in sections if section.topic is topic]
    if not own:
        return []
    latest = max(own, key=lambda section: dates.find_date(section.title))
    dated = [point for section in own if section is not latest for point in section.points if _time(point)]
    points = _newest_first(latest.points + dated)
    if topic in (NEXT, OPEN):
        return [point for point in points if not re.match(FINISHED, point)]
    return points


def _newest_first(points: list[str]) -> list[str]:
    return sorted(dict.fromkeys(points), key=_time, reverse=True)


def _time(point: str) -> str:
    return dates.find_date(point) if re.match(STAMP, point) else ""


def _topic_of(title: str) -> Topic | None:
    return next(
        (topic for topic in (NEXT, OPEN, RECENT, FOCUS) if re.search(topic.headings, title.lower())), None
    )


def _sections(text: str) -> list[_Section]:
    current = _Section(None, "", level=0, points=[])
    appended = _Section(RECENT, "", level=0, points=[])
    sections = [current]
    for level, words in _blocks(text):
        if level:
            topic = _topic_of(words)
            is_subheading = current.topic and 1 < current.level < level and topic in (None, current.topic)
            if not is_subheading:
                current = _Section(topic, words if level > 1 else "", level, points=[])
                sections.append(current)
            continue
        point = re.sub(f"^{LIST_MARK}", "", words).replace("**", "")
        label = re.match(r"([^\W\d][\w ]{2,30})[:：] *(.*)", words.replace("**", ""))
        if label and (current.topic is None or not current.level) and (topic := _topic_of(label[1])):
            current = _Section(topic, label[1], level=0, points=[])  # Kilo has labels for headings
            sections.append(current)
            point = label[2]
        if not point or re.match(NOTHING, point) or re.match(PLACEHOLDER, point):
            continue
        # Roo appends its updates to the file, where they land under whichever heading is last.
        is_update = current.topic in (OPEN, None) and words.startswith("[") and _time(words)
        (appended if is_update else current).points.append(point)
    return [*sections, appended]


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Headings with their level, and with level 0 each paragraph or bullet with all that is under it."""
    block: list[str] = []
    is_after_blank = False
    for _, line in prose_lines(strip_comments(text)):
        found = heading(line)
        if not found and not is_said(line):
            is_after_blank = True
            continue
        is_nested = bool(block) and indent_of(line) > indent_of(block[0])
        opens = is_after_blank or re.match(rf"{LIST_MARK}|{STAMP}|\**\w[\w ]{{2,30}}\**[:：]", line)
        is_under_label = bool(block) and block[-1].rstrip("* ").endswith(":") and not indent_of(line)
        if block and (found or is_under_label or (opens and not is_nested)):
            yield 0, one_line(" ".join(block))
            block = []
        if found:
            yield found
        else:
            block.append(line)
        is_after_blank = False
    if block:
        yield 0, one_line(" ".join(block))
