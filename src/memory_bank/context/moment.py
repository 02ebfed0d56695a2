"""A moment of a conversation, whichever client it is in, and how long a hook may take over it."""

from memory_bank.base.light_typing import NamedTuple

ECHO_SECONDS = 30  # the same start within this time is one start, fired twice
INDEX_SECONDS = 0.55
LOCK_SECONDS = 0.2


class Moment(NamedTuple):
    """A hook's payload, in our words."""

    client: str
    session: str = ""  # in a subagent, its parent's
    agent: str = ""  # a subagent, which has not seen what its parent was told
    # The client's own word, so the set is open. The usual others are resume, clear, fork and compact.
    source: str = "startup"
    transcript: str = ""
    prompt: str = ""
    # Where only the last hook's answer to a prompt arrives: the same in each hook that the prompt fires.
    prompt_id: str = ""
    paths: tuple[str, ...] = ()  # files that a tool read or changed
    is_edit: bool = False  # it changed them
    command: str = ""
    workdir: str = ""  # where the tool was told to work, if it was
    output: str = ""  # what the command printed
    exit_failed: bool | None = None  # by its exit status; None where the client does not say
    keeps_history: bool = False  # a resumed conversation still holds what hooks said
    asks_each_time: bool = False  # a plugin that puts our answer in the system prompt and guards itself
    starts_silently: bool = False  # no hook at the start can reach the model, so a later one must
    can_inject: bool = True
    from_plugin: bool = False  # the client has this repository as a plugin, so `install` may never have run

    @property
    def is_new_conversation(self) -> bool:
        return self.source in ("startup", "clear")

    @property
    def forgot_everything(self) -> bool:
        """Whether what hooks said before has left the model's context."""
        return self.source in ("compact", "clear")

    @property
    def remembers_everything(self) -> bool:
        """Whether it is a resumed conversation that still holds what hooks said."""
        return self.source == "resume" and self.keeps_history
