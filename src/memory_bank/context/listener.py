"""Which of the hard rules that come with their files a conversation has been given."""

from collections.abc import Iterable

from memory_bank.base.light_typing import TYPE_CHECKING, NamedTuple
from memory_bank.base.names import derived_id
from memory_bank.context.conversation import Conversation

if TYPE_CHECKING:
    from memory_bank.bank.prose import ShownRule


class Listener(NamedTuple):
    """A conversation, or one subagent of it. A rule is first due to it, and then seen."""

    conversation: Conversation
    agent: str = ""

    def mark_name(self, state: str, key: str = "") -> str:
        return f"{state}-rule-{derived_id(self.agent)}-{key}"

    def keys(self, state: str) -> set[str]:
        prefix = self.mark_name(state)
        return {mark.removeprefix(prefix) for mark in self.conversation.marks() if mark.startswith(prefix)}

    def hear(self, key: str) -> bool:
        """Whether it is new: of two hooks that run at once, only one gives the rule."""
        is_new = self.conversation.mark(self.mark_name("seen", key))
        self.conversation.clear(self.mark_name("due", key))
        return is_new

    def has_heard(self, rules: "Iterable[ShownRule]") -> None:
        for rule in rules:
            if rule.text.about:
                self.hear(rule.key)

    def forget(self) -> None:
        self.conversation.clear(self.mark_name("seen"))
