"""Finding secrets by the label before them, as in `DB_PASSWORD=…` or "the password is …".

Every repeat in these patterns has a bound, so the time stays linear in the text's length.
"""

import re
from collections.abc import Iterator

from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.secret_values import (
    is_identifier,
    is_random,
    is_stand_in,
    is_words,
    mixes_letters_and_digits,
)

PASSWORD_ABROAD = ("密码", "密碼", "口令", "пароль", "contraseña", "senha", "パスワード", "비밀번호")
KEY_ABROAD = ("密钥", "秘钥", "金鑰", "令牌", "токен")
# Text that holds none of these has no label.
LABEL_HINTS = ("pass", "pwd", "_pw", "secret", "token", "key", "sig=", *PASSWORD_ABROAD, *KEY_ABROAD)

PASSWORD = "|".join(
    (
        r"pass(?:word|wort|wd|phrase|code)|(?<![a-z])pwd|(?<!test)(?<!tests)_(?:pass|pw)(?![a-z])",
        *PASSWORD_ABROAD,
    )
)
KEY = "|".join(
    (
        r"secret(?:[_ -]?(?:access[_ -]?)?key(?:_base)?)?|token",
        r"(?:api|access|private|account|auth|app|encryption|signing|master|licen[cs]e)[_ -]?key",
        *KEY_ABROAD,
    )
)
# Most things called "key" are no secret, so these count only before a random value.
MAYBE_KEY = r"(?<=[?&])(?:key|sig)(?==)|(?-i:(?<=[A-Za-z0-9][_.-])(?:KEY|key)|(?<=[a-z])Key)"
OPEN_KEY = (
    r"(?i)(?:public|pub|publishable|cache|primary|foreign|partition|sort|row|object|s3|idempotency|dedupe?"
    r"|storage|site|host|gpg|project|issue|routing|lock)[_.-]?$"
)
SUFFIX = r"(?-i:(?:[_-][A-Za-z0-9]{1,20}+|[A-Z][a-z]{1,20}+|\d{1,3}+){0,3}+)"
LABEL = rf"(?i)(?:(?P<password>{PASSWORD})|(?P<key>{KEY})|(?P<maybe_key>{MAYBE_KEY}))(?P<suffix>{SUFFIX})"
# DB_PASSWORD_PROD is still a password, and TOKEN_ID is only about a token.
SAME_THING = r"(?i)(?:[_-]?(?:prod(?:uction)?|live|stag(?:e|ing)|dev|qa|local|old|new|admin|value|v?\d++))*"
OTHER_THING = (
    r"(?i).*(?:ids?|name|file|path|dir|ur[li]|endpoint|hash|digest|sha\d*|fingerprint|arn|ref|address"
    r"|version)$"
)

CLOSING = r"""(?:\\?["'`*\]]){0,3}+"""
TYPE = r"(?:[ ]?:[ ]?[A-Za-z&][\w\[\]|.<>?& ]{0,30}?|[ ]string)[ ]?(?==)"
ASSIGNS = (
    rf"{CLOSING}(?:{TYPE})?[ \t]{{0,24}}+(?:=>|[:?]=|=(?!=)|:(?!:)|：)(?:\*\*(?= ))?[ \t]{{0,24}}+"
    r"|>(?=[^<\n]{3,200}</)"  # <password>…</password>
    r"""|["'][ ]value=|["']?,?\n?[ ]{1,24}+["']?value["']?:[ ]"""  # a name and its value, in XML or YAML
)
PASSES = r"""(?:["'],[ ]?|\()(?=["'])|`?[ ]{1,24}+\|[ ]{1,24}+"""  # an argument, or a table's next cell
VERB = (
    r"[`*]{0,2}[ ](?:is(?:[ ]now)?|was|(?:(?:is|was)[ ])?(?:set|changed|reset)[ ]to|es|é|ist|[—–])[ :]{1,2}"
    r"|[ ]?已?(?:(?:修改|更改|设置|重置|更新|[改设换])[为為成了]|[是为為は는은])[ :：]{0,2}"
)
JOINER = rf"(?P<assigns>{ASSIGNS})|(?P<passes>{PASSES})|(?P<verb>{VERB})|(?P<to>[ ]to[ ])|[ ]?"
BARE = r"[!#-&(-+\--:=?-_a-~]"
VALUE = (
    r"""[bru]?\\?(?P<quote>["'])(?P<quoted>(?:(?!\\?(?P=quote)).){3,200}+)\\?(?P=quote)"""
    r"|[“‘「『](?P<curly>[^”’」』\n]{3,200}+)[”’」』]"
    rf"""|["'`]?(?P<bare>{BARE}{{3,200}}+)"""
)
AFTER_LABEL = rf"(?P<joiner>{JOINER})(?:{VALUE})"
CHANGES = r"(?i)\b(?:(?:re)?set|chang|updat|rotat)[a-z]* [^.\n]*$"
CODE = r"[A-Za-z_][\w.:?]*[(\[]|[A-Za-z_]\w*(?:(?:\??\.|::)[A-Za-z_]+)+!?$|[A-Z]+(?:_[A-Z]+\d?)+$"


class _Pair(NamedTuple):
    """A label, and the value that follows it."""

    label: re.Match[str]
    rest: re.Match[str]
    value: str
    start: int

    @property
    def is_quoted(self) -> bool:
        return not self.rest["bare"]

    @property
    def before(self) -> str:
        return self.label.string[max(self.label.start() - 40, 0) : self.label.start()]

    @property
    def next_character(self) -> str:
        end = self.start + len(self.value)
        return self.label.string[end : end + 1]

    @property
    def is_literal(self) -> bool:
        """Whether the value cannot be a variable: it is in quotes, in XML, or set as in a shell."""
        joiner = self.rest["joiner"]
        return self.is_quoted or joiner == ">" or (joiner == "=" and self.label[0].isupper())


def labelled_secrets(text: str) -> Iterator[tuple[int, int]]:
    """Where each starts and ends, in order."""
    position = 0
    labels = re.compile(LABEL)
    while label := labels.search(text, position):
        position = label.start("suffix")  # the suffix may hold the next label
        pair = _pair_at(label)
        if pair and _is_secret(pair):
            position = _end_of(pair)
            yield pair.start, position


def _pair_at(label: re.Match[str]) -> _Pair | None:
    rest = re.compile(AFTER_LABEL).match(label.string, label.end())
    if not rest or (not rest["joiner"] and label[0].isascii()):  # a longer word, as in "tokenizer"
        return None
    group = next(name for name in ("quoted", "curly", "bare") if rest[name])
    value = rest[group]
    if group == "bare":
        value = re.split(r"&(?=\w+=)", value)[0].rstrip(".)]}\\")  # a URL's next parameter is not part of it
    return _Pair(label, rest, value, rest.start(group))


def _end_of(pair: _Pair) -> int:
    """A long value is judged by its start, and removed whole."""
    end = pair.start + len(pair.value)
    if len(pair.rest["bare"] or "") == 200 and (more := re.compile(f"{BARE}+").match(pair.label.string, end)):
        return more.end()
    return end


def _is_secret(pair: _Pair) -> bool:
    value = pair.value
    if len(value) < 3 or is_stand_in(value) or re.match(CODE, value):
        return False
    suffix = pair.label["suffix"]
    if pair.label["maybe_key"] or not re.fullmatch(SAME_THING, suffix):
        is_about_another_thing = re.match(OTHER_THING, suffix) or re.search(OPEN_KEY, pair.before)
        return bool(pair.rest["assigns"]) and not is_about_another_thing and is_random(value)
    if pair.label["key"]:
        return _is_assigned_key(pair) if pair.rest["assigns"] else _is_key_in_prose(pair)
    return _is_assigned_password(pair) if pair.rest["assigns"] else _is_password_in_prose(pair)


def _is_assigned_key(pair: _Pair) -> bool:
    value = pair.value
    if " " in value or len(value) < 8 or not value.isascii() or re.fullmatch("#[0-9a-fA-F]{8}", value):
        return False
    if is_words(value) or is_identifier(value):
        # People do make up keys and secrets from words. A token made of words is a design's or a parser's.
        if pair.label["key"].lower().endswith("key") and mixes_letters_and_digits(value):
            return True
        return pair.is_literal and bool(re.match("(?i)secret|encryption|signing", pair.label["key"]))
    if mixes_letters_and_digits(value) or (pair.label[0].isupper() and not value.isdigit()):
        return True
    return len(value) >= (16 if pair.is_quoted else 20)


def _is_key_in_prose(pair: _Pair) -> bool:
    is_commit = re.fullmatch("[0-9a-f]{40}", pair.value) and not pair.rest["verb"]
    return is_random(pair.value) and "|" not in pair.value and not is_commit


def _is_assigned_password(pair: _Pair) -> bool:
    value = pair.value
    if pair.is_literal:
        # Forms and their translations have messages under such names.
        is_phrase = " " in value or not value.isascii() or is_identifier(value)
        is_message = is_phrase and re.search(f"(?i){PASSWORD}", value)
        return not is_message and not (" " in value and value[0].isupper())
    if is_identifier(value):
        return False
    if not re.fullmatch(r"[A-Za-z]+(?:-[a-z]+)?|\d{1,3}(?:[+-]\d{0,3})?", value):
        return True
    if pair.rest["joiner"] == "=":
        return pair.next_character not in (",", ")")
    return pair.next_character in ("", "\n") and not value.isdigit()  # or it is "password: ask Ann"


def _is_password_in_prose(pair: _Pair) -> bool:
    """As in "the password is hunter2", but not "the password is wrong"."""
    value = pair.value
    if len(value) < 6 or value.startswith("-") or re.match(r"\d+[+-](?:[a-z]|\d+$)|\d{4}-\d\d-", value):
        return False
    if pair.rest["to"] and not re.search(CHANGES, pair.before):
        return is_random(value)
    has_verb = bool(pair.rest["verb"] or pair.rest["to"])
    if not has_verb:
        return mixes_letters_and_digits(value) and not is_words(value)
    is_passphrase = value.count("-") > 1
    return mixes_letters_and_digits(value) or pair.is_quoted or value.isdigit() or is_passphrase
