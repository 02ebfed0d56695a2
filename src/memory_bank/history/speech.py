"""What a person said, apart from what clients, other apps and we ourselves put around it."""

import re

from memory_bank.bank.block import without_blocks

# Elements that hold the person's own words. Any other element around a prompt is some program's.
WRAPPERS = r"user_(?:input|query|message|request)|command-(?:name|args)|task"
# Inside another element, these too: a prompt that one chat delegated to another.
INNER_WRAPPERS = r"input|query|prompt|request"
OPENING_TAG = r"<([A-Za-z][\w:-]{0,60})(?:\s[^<>]{0,2000})?>"
MOST_ELEMENTS = 200
OUR_TEXTS = ("# mb: the project's memory", "# Memory bank rules", "The user means `/mb ")
# What clients send in the user's turn: how such a message starts, or the whole of it.
NOTICE_STARTS = (
    "[Request interrupted",
    "This session is being continued",
    "Base directory for this skill",
    "The user wants to clarify these questions",
    "Stop hook feedback:",
)
WHOLE_NOTICES = ("Tool loaded.", "Continue from where you left off.")
BRACKETED_REMARKS = r"(?:\[[^\]\n]{0,200}\]\s*)+"
# An editor lists its open files first, and then gives the prompt under a heading.
REQUEST_HEADING = r"(?m)^#+ My request(?: for \w+)?:[ \t]*$"
ASSENT = """
    y yes yeah yep yup ya ok okay k sure please pls go ahead on do it that this so proceed continue carry keep
    going sounds looks good great fine right alright perfect lgtm thanks thank you let s lets would be makes
    sense agreed approved implement the plan now да давай ок продолжай хорошо sí si vale dale adelante sim
"""
CHINESE_ASSENT = r"好的?|是的?|对的?|嗯+|行|可以|没问题|继续|开始|执行|确认|同意|就这样|请|吧|啊|谢谢"
STARTS_A_REPLY = (
    r"(?i)\W*(?:yes|yeah|yep|sure|no|nope|both|option|let'?s (?:do|go)|go with|\d+\b|好|是|对|不|可以|选)"
)
WRAPS_UP = r"(?i)\b(?:commit|push|merge|pr|pull request|thanks?|bye)\b|提交|推送|合并|再见"
# Words that limit the work, or take an earlier limit back. They only decide what is kept when not all fits.
CONSTRAINS = (
    r"(?i)\b(?:never|always|only|must|(?<!\bi )don'?t|(?<!\bi )do not|should(?:n'?t| not)"
    r"|make sure|ensure|avoid|without|keep"
    r"|leave|stay|instead|rather|actually|wait|no longer|not that|forget|scrap|undo|revert|ignore|prefer)\b"
    r"|\b(?:should|i(?:'d| would)? (?:like|want)|let'?s (?:do|go|use))\b"
    r"|(?:^|[.!,] |\b(?:please|just) )use\b|, no[t ]"
    r"|^\W*no\b|不要|不能|不用|不许|别|必须|务必|一定|禁止|只[能要用]|保[持留]|改[成为用]|换成|算了|等等"
)


def own_words(text: str) -> str:
    """Nothing for a message that no person wrote."""
    text = without_blocks(text)
    for mark in OUR_TEXTS:
        text = text.partition(mark)[0]
    text = re.split(REQUEST_HEADING, text)[-1] if "My request" in text else text
    if "<" in text:
        text = _without_elements(text)
    text = text.strip().removeprefix("The user typed: ")
    return "" if _is_client_notice(text) else text


def _is_client_notice(text: str) -> bool:
    if text.startswith(NOTICE_STARTS) or text in WHOLE_NOTICES:
        return True
    return text.startswith("[") and bool(re.fullmatch(BRACKETED_REMARKS, text))


def _without_elements(text: str) -> str:
    """Apps put their blocks before the prompt, or on their own lines with a name unlike HTML's."""
    text = re.sub(rf"</?(?:{WRAPPERS})(?:\s[^<>]*)?>", "\n", text)
    opening = re.compile(rf"(?:^|(?<=>))[ \t]*{OPENING_TAG}", re.MULTILINE)
    said = ""
    delegated = ""
    position = 0
    for _ in range(MOST_ELEMENTS):
        if not (tag := opening.search(text, position)):
            break
        name = tag[1]
        said += text[position : tag.start()]
        is_first = not said.strip()
        if is_first and re.search("notif|notice", name):
            return ""  # what follows such a block tells the model what to do about it
        end = _end_of_apps_block(text, tag, is_first, in_fence=said.count("```") % 2 == 1)
        if end is None:
            said += tag[0]
            position = tag.end()
            continue
        if inner := re.search(rf"(?s)<({INNER_WRAPPERS})>(.*)</\1>", text[tag.start() : end]):
            delegated = f"(From another chat) {inner[2]}"
        position = end
    return (said + text[position:]).strip() or delegated


def _end_of_apps_block(text: str, tag: re.Match[str], is_first: bool, in_fence: bool) -> int | None:
    """None where the tag is the user's own, as in "<Button> is broken" or in pasted markup."""
    has_apps_name = "_" in tag[1] or "-" in tag[1]
    if in_fence or not (is_first or has_apps_name):
        return None
    closing = f"</{tag[1]}>"
    if (end := text.find(closing, tag.end())) >= 0:
        return end + len(closing)
    if tag[0].endswith("/>"):
        return tag.end()
    is_cut_short = has_apps_name and text[tag.end() : tag.end() + 1] == "\n"
    return len(text) if is_cut_short else None


def request_in(words: str) -> str:
    """What a prompt asks for. Of our own verbs only `start` and `plan` name work."""
    if ours := re.match(r"(?s)[/$](?:memory-bank:)?mb\b\s*(\w*)(.*)", words):
        verb, rest = ours.groups()
        return rest.strip() if verb in ("start", "plan") else ""
    return words


def is_slash_command(words: str) -> bool:
    return bool(re.match(r"/[\w:-]*(?:\s|\Z)", words))


def is_assent(words: str) -> bool:
    """A "yes", "go ahead" or "继续", which names no work of its own."""
    if len(words) > 60:
        return False
    return set(re.findall(r"\w+", re.sub(CHINESE_ASSENT, " ", words.lower()))) <= set(ASSENT.split())


def wraps_up(words: str) -> bool:
    """Whether, after `done`, it only tidies up and starts no new work."""
    return is_assent(words) or (
        len(words) < 80 and bool(re.search(WRAPS_UP, words)) and not gives_value(words)
    )


def gives_value(words: str) -> bool:
    """A number or a colour, which even the shortest message may be there to correct."""
    return bool(
        re.search(r"(?i)(?<![\w/.:#-])(?<!pr )(?:\d{2,6}|#?(?=[a-f]*\d)[0-9a-f]{6})(?![\w/:-])", words)
    )


def is_reply(words: str) -> bool:
    """Whether it cannot be understood without what the agent had just said."""
    return len(words.encode()) < 12 or is_assent(words) or bool(re.match(STARTS_A_REPLY, words))


def option_chosen(words: str) -> str:
    """The letter or number in "let's do B" or "2"."""
    found = re.search(
        r"(?:^|(?i:\b(?:option|do|with|pick)) |选|方案)([A-D1-9])(?![A-Za-z0-9])(?! [a-z]+s\b)", words[:80]
    )
    return found[1] if found else ""


def constrains(words: str) -> bool:
    """Questions do not, whatever words they have."""
    statements = (
        re.sub(r"(?:^|(?<=[.!?。！？]))[^.!?。！？]*[?？]", " ", words)
        if "?" in words or "？" in words
        else words
    )
    return bool(re.search(CONSTRAINS, statements))
