"""Sentences in which the user states a rule, asks for something to be kept, or corrects the agent."""

import re
from collections.abc import Iterator

LONGEST_SENTENCE = 300
# A message past either of these is mostly pasted.
TYPED_CHARACTERS = 1500
TYPED_LINES = 15
QUOTED_LINES = r"(?ms)```.*?(?:```|\Z)|^(?:>|    |\t)[^\n]*"
QUOTED_WORDS = r'"[^"\n]*"|“[^”\n]*”|「[^」\n]*」|`[^`\n]*`'
# "The reviewer says:", and the paragraph that it introduces.
INTRODUCED = (
    r"(?im)(?:\b(?:says?|said|wrote|reads|prints?|got|error|output|logs?|docs?|readme|review|comments?)"
    r"|如下|报错|日志|输出|写道)[:：]\s*[^\s\0](?:[^\n]|\n(?!\n))*"
)

LEAD_IN = r"(?:(?:please|and|but|also|so|just|oh|ok|note|important|rule|we|you|in this \w+|here)[,:]? )*"
STATES_A_RULE = (
    rf"(?i)^{LEAD_IN}(?:always|never(?! mind)|remember(?! (?:when|how|what|the|my|our|your)\b)|from now on"
    r"|going forward|(?:do not|don't) ever)\b[,:]? \S"
    r"|\b(?:must|should|shall) (?:always|never)\b(?! (?:have )?happen)|[,;] (?:always|never) (?:use|run|keep"
    r"|call|put|write|edit|commit)\b"
    r"|永远|始终|一律|务必|一定要|必须|禁止|绝不|绝对不|千万[不别]|从不|以后(?:都|不要|别)|总是(?:要|先|使用|用)"
)
FORBIDS = r"(?i)\b(?:never|not|don't|avoid|no)\b|不|别|禁止|勿"

# Where an order can begin, as opposed to "did you note that down" or "the app should remember that".
ORDER = (
    r"(?:^|[,;:] |\b(?:please|pls|and|also|then|now|just|ok|let'?s|(?:can|could|would) (?:you|we)"
    r"|(?:you|we) should|make sure (?:to|you)|(?:want|like|need) you to) )"
)
AGENTS_FILE = r"[@`]?(?:[\w./~-]*/)?(?:(?:agents?|claude|gemini|copilot-instructions)\.md|\.cursorrules)`?"
MEMORY = (
    rf"(?:(?:the|your|our|my) )?(?:{AGENTS_FILE}|(?:cursor|project) rules|learnings|memory[ -]bank)"
    r"|your (?:memory|notes|rules|instructions)"
)
KEEP = r"(?:add|put|write|save|record|note|document|mention|store|log|capture)"
# As opposed to "add a map of the code to AGENTS.md", which is work to do.
A_POINT = r'.{0,80}?(?:\b(?:this|that|it|note|rule|line|reminder|lesson|always|never)\b|[…"`]).{0,150}?'
ASKS_TO_KEEP = (
    rf"(?i){ORDER}(?:{KEEP}\b(?: {A_POINT})? (?:to|in|into) (?:{MEMORY})"
    rf"|update (?:{MEMORY}),? (?:to (?:say|note|mention|always|never)"
    r"|so|with (?:this|that|a (?:note|rule))|that)\b"
    r"|(?:save|commit|add) (?:this|that|it) to memory\b|(?:note|write|jot) (?:this|that|it) down\b"
    r"|(?:note|jot) down\b|(?:make|take) a note\b|memori[sz]e\b|remember(?::| (?:this|that)\b)"
    rf"|{KEEP} (?:this|that|it) for (?:the )?(?:future|next time))"
    r"|(?:^|[，,；;：: ]|请|請|帮我|幫我|你要|给我|把[^，。]{1,30})[记記](?:住|下|一下)(?!了)"
    rf"|(?:[记記][录錄]?|[写寫]|加|更新|[补補]充|保存)[到进進入在] ?(?:{AGENTS_FILE}|记忆|記憶)"
    rf"|在 ?{AGENTS_FILE} ?[里裡中]面?(?:[记記写寫加]|[补補]充|注明)"
)
CORRECTS = (
    r"(?i)^\W*(?:no|nope|wrong|stop|don['’]?t|do not|wait|actually)\b(?! (?:problem|worries|idea|for)\b)"
    r"|\bthat(?:['’]?s| is| was) (?:not|wrong|incorrect)\b|\bnot (?:correct|what i)\b"
    r"|\bi (?:(?:already|just) )?(?:told you|said|asked you|didn['’]?t (?:ask|tell|say))\b"
    r"|\byou (?:should(?:n['’]?t| not| have)|forgot|keep|broke|(?:don|can|didn|haven)['’]?t)\b"
    r"|\bwhy (?:did|do|are|would) you\b|^不是|^[别別]|^不要|不[对對]|[错錯]了|我[说說][过過的]"
)


def rules_in(words: str) -> Iterator[str]:
    """Sentences that tell the agent how to work from now on."""
    for sentence in _typed_sentences(words):
        is_question = sentence.endswith(("?", "？", "吗"))
        if len(sentence) >= 6 and not is_question and re.search(STATES_A_RULE, _unquoted(sentence)):
            yield sentence


def requests_in(words: str) -> Iterator[str]:
    """Sentences that ask for something to be remembered."""
    return (sentence for sentence in _typed_sentences(words) if re.search(ASKS_TO_KEEP, _unquoted(sentence)))


def what_to_keep(request: str) -> str:
    """The request without its asking. Little is left of "note that down"."""

    def middle(asking: re.Match[str]) -> str:
        between = re.search(rf"(?i)\b{KEEP} (.+) (?:to|in|into) ", asking[0])
        return f" {between[1]} " if between else " "

    return re.sub(ASKS_TO_KEEP, middle, request).strip(" ,.:，。：")


def corrects(words: str) -> bool:
    return bool(re.search(CORRECTS, words))


def forbids(rule: str) -> bool:
    """Whether its first clause says not to: "use cents, never floats" does not."""
    pieces = re.split("[,，;；:：]", rule)
    clauses = [piece for piece in pieces if len(piece.split()) > 1 or len(piece.encode()) > 9]
    return bool(re.search(FORBIDS, clauses[0] if clauses else rule))


def _typed_sentences(words: str) -> Iterator[str]:
    for sentence in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n", _without_pastes(words)):
        sentence = sentence.strip(" -*\t")
        if 0 < len(sentence) <= LONGEST_SENTENCE:
            yield sentence


def _without_pastes(words: str) -> str:
    """People type a line before a long paste or after it."""
    prose = re.sub(QUOTED_LINES, "\0", words)  # a mark, so that what introduced them introduces no more
    prose = re.sub(INTRODUCED, "\n", prose).replace("\0", "").strip()
    lines = [line for line in prose.split("\n") if line.strip()]
    is_document = bool(re.search(r"(?m)^#{1,4} \S", prose))
    if not is_document and len(lines) <= TYPED_LINES and (len(prose) <= TYPED_CHARACTERS or len(lines) < 4):
        return prose
    ends = [] if prose.startswith("#") else [lines[0]]
    if not is_document and prose.endswith(f"\n\n{lines[-1]}"):
        ends.append(lines[-1])
    return "\n".join(line for line in ends if not re.match(r"\s*(?:[-*|]|\d+[.)])", line))


def _unquoted(sentence: str) -> str:
    def kept(quoted: re.Match[str]) -> str:
        return quoted[0] if " " not in quoted[0] and quoted[0].isascii() else "…"

    return re.sub(QUOTED_WORDS, kept, sentence)
