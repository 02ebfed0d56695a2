"""Reading a shell line into commands and words. It accepts any text, and evaluates nothing.

The grammar is the POSIX shell's. Plain PowerShell and cmd lines are close enough to be read by it.
"""

MOST_CHARACTERS = 200_000
MOST_WORDS = 5000
MOST_DEPTH = 20
JOINTS = ("&&", "||", "|&", "|", ";", "&", "\n")
REDIRECTIONS = ("&>>", "&>", "<<<", "<<-", "<<", "<>", "<&", "<", ">>", ">|", ">&", ">")
KEYWORDS = ("if", "then", "elif", "else", "while", "until", "do", "!")
WORD_ENDS = " \t\r\n;&|<>()"
NAME_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"


class Part:
    """A stretch of a word: text, a variable's name, or commands whose output stands there."""

    def __init__(
        self, text: str, quoted: bool, is_variable: bool = False, script: "list[Command] | None" = None
    ) -> None:
        self.text = text
        self.quoted = quoted
        self.is_variable = is_variable
        self.script = script


class Word:
    def __init__(self, written: str, parts: list[Part]) -> None:
        self.written = written
        self.parts = parts


class Redirection:
    def __init__(self, operator: str, target: Word, start: int, end: int) -> None:
        self.operator = operator
        self.target = target  # of a here-document, its body
        self.start = start
        self.end = end
        self.copies_a_stream = operator == ">&" and (target.written == "-" or target.written.isdigit())


class Command:
    def __init__(self, joint: str, start: int) -> None:
        self.joint = joint  # what ties it to the command before
        self.start = start
        self.end = start
        self.keywords: list[str] = []
        self.words: list[Word] = []
        self.redirections: list[Redirection] = []
        self.bracket = ""  # `(` or `{` if it is a group of commands
        self.group: list[Command] = []


def parse(line: str, backslash_paths: bool = False) -> list[Command]:
    return _Reader(line[:MOST_CHARACTERS], backslash_paths, 0).commands("")


class _Reader:
    def __init__(self, text: str, backslash_paths: bool, depth: int) -> None:
        self.text = text
        self.backslash_paths = backslash_paths
        self.depth = depth
        self.at = 0
        self.word_count = 0
        self.awaiting_bodies: list[Redirection] = []

    def commands(self, closer: str) -> list[Command]:
        if self.depth == MOST_DEPTH:
            self.at = len(self.text)
        self.depth += 1
        commands: list[Command] = []
        joint = ";"
        open_cases = 0
        while self._skip_blanks():
            if found := self._take(JOINTS):
                if commands and joint == "":
                    joint = ";" if found == "\n" else found
                if found == "\n":
                    self._read_bodies()
            elif open_cases and self._take((")",)):
                joint = ";"
                _drop_case_patterns(commands)
            elif self._take((closer or ")",)):
                if closer:
                    break
            elif not self._take((")",)):
                command = self._command(joint or ";")
                commands.append(command)
                joint = ""
                first = command.words[0].written if command.words else ""
                open_cases = max(open_cases + {"case": 1, "esac": -1}.get(first, 0), 0)
        if joint == "&":  # an empty command records that the last one is left running
            commands.append(Command(joint, self.at))
        self.depth -= 1
        return commands

    def _command(self, joint: str) -> Command:
        command = Command(joint, self.at)
        while self._skip_blanks():
            letter = self.text[self.at]
            if redirection := self._redirection():
                command.redirections.append(redirection)
            elif letter in ";&|\n)" or (command.bracket and letter == "}"):
                break
            elif self.text.startswith("((", self.at):
                self._skip_past("))")
            elif letter == "(" or (letter == "{" and self.text[self.at + 1 : self.at + 2].isspace()):
                self.at += 1
                command.bracket = letter
                command.group += self.commands(")" if letter == "(" else "}")
            else:
                self._add_word(command)
            command.end = self.at
        return command

    def _add_word(self, command: Command) -> None:
        word = self._word()
        if word.written in KEYWORDS and not command.words:
            command.keywords.append(word.written)
            return
        if word.written == "[[":  # in which `>` compares
            self._skip_past("]]")
        command.words.append(word)

    def _redirection(self) -> Redirection | None:
        start = self.at
        if self.text[start] in "0123456789":
            self.at += 1
        operator = "" if self.text.startswith(("<(", ">("), self.at) else self._take(REDIRECTIONS)
        if not operator:
            self.at = start
            return None
        self._skip_blanks()
        target = self._word()
        redirection = Redirection(operator, target, start, self.at)
        if operator in ("<<", "<<-"):
            self.awaiting_bodies.append(redirection)
        return redirection

    def _read_bodies(self) -> None:
        for redirection in self.awaiting_bodies:
            marker = "".join(part.text for part in redirection.target.parts)
            start = end = self.at
            while self.at < len(self.text) and self._skip_past("\n").strip() != marker:
                end = self.at
            body = self.text[start:end]
            if marker == redirection.target.written:
                redirection.target = Word(body, self._reader_of(body)._quoted_parts(""))
            else:
                redirection.target = Word(body, [Part(body, quoted=True)])
        self.awaiting_bodies = []

    def _word(self) -> Word:
        start = self.at
        parts: list[Part] = []
        while self.at < len(self.text):
            if self._take(("<(", ">(")):
                parts.append(Part("", quoted=True, script=self.commands(")")))
            elif self.text[self.at] == "(" and parts and self.text[self.at - 1] in "=@!+*?":
                parts.append(Part(self._skip_past(")"), quoted=True, script=[]))  # an array or a pattern
            elif self.text[self.at] in WORD_ENDS:
                break
            elif self.text.startswith(("@'\n", '@"\n', "@'\r\n", '@"\r\n'), self.at) and not parts:
                quote = self._take(("@'", '@"'))[1]  # PowerShell's here-string
                parts.append(Part(self._skip_past(f"\n{quote}@"), quoted=True))
            elif self._take(("'",)):
                parts.append(Part(self._skip_past("'"), quoted=True))
            elif self._take(("$'",)):
                parts.append(Part(self._escaped_until("'").replace("\\n", "\n"), quoted=True))
            elif self._take(('"',)):
                parts += self._quoted_parts('"')
            else:
                parts.append(self._part(WORD_ENDS + "'\"", quoted=False))
        word = Word(self.text[start : self.at], parts)
        self.word_count += 1
        if self.word_count >= MOST_WORDS:
            self.at = len(self.text)
        return word

    def _quoted_parts(self, closer: str) -> list[Part]:
        parts = [Part("", quoted=True)]
        while self.at < len(self.text) and not self._take((closer,)):
            parts.append(self._part(closer, quoted=True))
        return parts

    def _part(self, ends: str, quoted: bool) -> Part:
        start = self.at
        letter = self.text[start]
        self.at += 1
        if letter == "\\":
            return self._escape(quoted)
        if letter == "`":
            return Part("", quoted, script=self._reader_of(self._escaped_until("`")).commands(""))
        if letter == "$":
            return self._dollar(quoted)
        ends += "\\`$"
        while self.at < len(self.text) and self.text[self.at] not in ends:
            self.at += 1
        return Part(self.text[start : self.at], quoted)

    def _escape(self, quoted: bool) -> Part:
        if self._take(("\n", "\r\n")):
            return Part("", quoted)
        letter = self.text[self.at : self.at + 1]
        escapable = '$`"\\' if quoted else "$`\"'\\ ;()"
        if letter not in escapable and (quoted or self.backslash_paths):
            return Part("\\", quoted=True)
        self.at += len(letter)
        return Part(letter, quoted=True)

    def _dollar(self, quoted: bool) -> Part:
        if self._take(("((",)):
            return Part(self._skip_past("))"), quoted, script=[])
        if self._take(("(",)):
            return Part("", quoted, script=self.commands(")"))
        if self._take(("{",)):
            return Part(self._skip_past("}"), quoted, is_variable=True)
        if special := self._take(tuple("@*#?$!")):
            return Part(special, quoted, is_variable=True)
        start = self.at
        while self.at < len(self.text) and self.text[self.at] in NAME_LETTERS:
            self.at += 1
        if self.at == start:
            return Part("$", quoted)
        return Part(self.text[start : self.at], quoted, is_variable=True)

    def _reader_of(self, text: str) -> "_Reader":
        return _Reader(text, self.backslash_paths, self.depth)

    def _take(self, choices: tuple[str, ...]) -> str:
        if not self.text.startswith(choices, self.at):
            return ""
        found = next(choice for choice in choices if self.text.startswith(choice, self.at))
        self.at += len(found)
        return found

    def _skip_blanks(self) -> bool:
        """Skips a comment too. False at the end of the text."""
        while self._take((" ", "\t", "\r", "\\\n", "\\\r\n")):
            pass
        if self.text.startswith("#", self.at):
            end = self.text.find("\n", self.at)
            self.at = len(self.text) if end < 0 else end
        return self.at < len(self.text)

    def _skip_past(self, closer: str) -> str:
        """Gives the text before the closer, or all the rest if there is none."""
        start = self.at
        end = self.text.find(closer, start)
        if end < 0:
            self.at = len(self.text)
            return self.text[start:]
        self.at = end + len(closer)
        return self.text[start:end]

    def _escaped_until(self, closer: str) -> str:
        start = self.at
        while self.at < len(self.text) and self.text[self.at] != closer:
            self.at += 2 if self.text[self.at] == "\\" else 1
        text = self.text[start : self.at]
        self.at = min(self.at + 1, len(self.text))
        return text.replace("\\" + closer, closer)


def _drop_case_patterns(commands: list[Command]) -> None:
    """`a|b)` was read as a pipeline, since only its end shows what it is."""
    while commands and commands.pop().joint == "|":
        pass
