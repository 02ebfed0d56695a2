"""What a client would show the person, made part of its output."""

from support import write

LINE_STARTS = tuple(f"memory-bank: {verb}" for verb in ("Handed over", "Gave", "Recalled", "Denied"))
TOASTS = """export const Watch = async () => ({
  event: async ({ event }) => {
    if (event.type === "tui.toast.show") console.error(event.properties.message);
  },
});
"""
NOTICES = """export default (pi) =>
  pi.on("session_start", (_, { ui }) => void (ui.notify = (text) => console.error(text)));
"""
WATCHERS = {
    "opencode-1": (".config/opencode/plugins/watch.js", TOASTS),
    "kilo": (".config/kilo/plugins/watch.js", TOASTS),
    "pi": (".pi/agent/extensions/watch.js", NOTICES),
    "pi-old": (".pi/agent/extensions/watch.js", NOTICES),
}
FLAGS = {"claude-code": ["--output-format", "stream-json", "--verbose"], "qwen-code": [], "copilot": []}


def watch(project, client):
    """The flags to run it with."""
    if client in WATCHERS:
        path, source = WATCHERS[client]
        write(project.home / path, source)
    return FLAGS.get(client, [])


def assert_only_the_person_saw(talked, client, *lines):
    for request in talked.requests + talked.subagent_requests:
        assert not [start for start in LINE_STARTS if start in request]
    if client in WATCHERS or client in FLAGS:
        assert [line for line in lines if line not in talked.output] == []
