"""What a value looks like: a stand-in for a secret, a name made of words, or something random."""

import re

# How shells, templates, YAML tags and secret stores point at a value that is kept elsewhere.
REFERENCE = (
    r"\$[{(]|\$(?:env:)?[A-Za-z_]\w*(?:$|[-/.:\[}\"'\\])|\$\d$|[#%]\{|[<{\[(]|\*\*|\\\$"
    r"|%\w+%$|%[(]|%[sdvq](?![A-Za-z0-9])|![A-Za-z]+$|[*&][a-z_-]+$|@\w+\.\w+\("
    r"|(?i:https?://|(?:op|vault|file|env|arn|ssm|secret|keychain|ref\+\w+):)"
)
PLACEHOLDER = (
    r"(?i).*(?:\.\.\.|…|xxxx|\*\*\*)|x+$|\W+$|your[_ -]?[a-z]|(?:replace|change|insert)[_ -]?(?:me|this|with)"
    r"|.*[_-](?:here|placeholder)$|(?:test|dummy|fake|mock|example|sample)(?:[_-][a-z_-]+)?$"
    r"|(?:true|false|yes|off|none|null|nil|undefined|empty|unset|required|optional|redacted|hidden|masked"
    r"|placeholder|todo|tbd|n/a|str|string|text|bytes|int|any|bool|boolean|varchar|password|secret|token)\W*$"
)
ALGORITHM = (
    r"(?i)(?:[abs]?crypt|yescrypt|argon|pbkdf|hkdf|sha|shake|md|blake|hmac|aes|rsa|ecdsa|ed|x|curve|secp"
    r"|x?chacha|poly|[hrep]s|base|utf|oauth|pkcs|scram|gcm|cbc|ctr|uuid|ipv|tls|u?int|v)?"
    r"\d{0,5}(?:id|[bdis]|[kr]1|mb4|url|v\d|bit|gcm|crypt)?"
)
# A run of digits, a run of capitals, or a word.
PIECE = r"\d+|[A-Z]?[a-z]+|[A-Z]+(?![a-z])"


def is_reference(value: str) -> bool:
    return bool(re.match(REFERENCE, value))


def is_stand_in(value: str) -> bool:
    """Whether it says where the secret is, how it is made, or that one goes here."""
    return (
        is_reference(value) or bool(re.match(PLACEHOLDER, value)) or _is_algorithm(value) or _is_path(value)
    )


def _is_algorithm(value: str) -> bool:
    """As in `argon2id`, `PBKDF2-HMAC-SHA256` or `base64-encoded`."""
    parts = re.split("[-_/+ ]", re.sub("-(?:encoded|encrypted|hashed|signed|based)$", "", value))
    return bool(re.match("[A-Za-z]{2}|[Xx]", value)) and all(re.fullmatch(ALGORITHM, part) for part in parts)


def _is_path(value: str) -> bool:
    """Of a file, or of a branch."""
    if re.match(r"~/|\.\.?/|[A-Z]:\\|/(?:run|etc|var|home|Users|tmp|opt|mnt|srv|usr|root)/", value):
        return True
    return "/" in value and is_words(value)


def is_words(value: str) -> bool:
    """A name that a person put together, as in `color-primary-500` or `fix/APP-12-login`."""
    parts = re.split(r"[-_./:@ ]+", value)
    return len(parts) > 1 and all(_is_word(part) for part in parts)


def _is_word(part: str) -> bool:
    if not re.fullmatch(r"[A-Za-z0-9]{0,40}", part):
        return False
    pieces = re.findall(PIECE, part)
    if any(len(piece) > 18 or (piece.isdigit() and len(piece) > 8) for piece in pieces):
        return False
    is_short = len(pieces) <= 2 or len(part) <= 4
    return is_short or is_identifier(part)


def is_identifier(value: str) -> bool:
    """As in `userInput`, `new_password` or `SecretStr`."""
    pieces = re.findall(PIECE, value)
    if len(pieces) < 2 or not re.fullmatch(r"[A-Za-z_]+", value):
        return False
    return len(value) / len(pieces) >= 3.2


def is_random(value: str) -> bool:
    """Long, and not made of words."""
    if len(value) < 16 or " " in value or is_words(value) or is_identifier(value):
        return False
    return len(re.findall(PIECE, value)) >= 4


def mixes_letters_and_digits(value: str) -> bool:
    return " " not in value and bool(re.search(r"\d", value) and re.search("[A-Za-z]", value))
