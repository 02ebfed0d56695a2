"""Runs inside a new network namespace: serves a scripted model on loopback and starts one client.

Reads {"command", "steps"} from the file in its argument, and writes the requests and output back there.
A step is {"say": text}, {"tool": name, "input": {...}} or {"kill": true}, and may report "tokens".
Steps marked "subagent" answer the agent that was given ERRAND. A "slow" one waits for the transcript.
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8099
# Clients write their transcripts after the event, Copilot by about a second. A real model is slower still.
TRANSCRIPT_LAG_SECONDS = 2
ERRAND = "Look for the rounding code."
SUMMARY = "## Objective\n- Work on the shop.\n\n## Work State\n- Under way.\n\n## Next Move\n- Go on."
ASKS_FOR_SNAPSHOT = "<state_snapshot> XML"
ASKS_FOR_SUMMARY = (
    ASKS_FOR_SNAPSHOT,
    "CONTEXT CHECKPOINT COMPACTION",
    "detailed summary of the conversation",
    "<template>",
)


def anthropic(step, number):
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.get("say")}
    if "tool" in step:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    usage = {"input_tokens": step.get("tokens", 10), "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "m", "content": []}
    stop = {"stop_reason": "tool_use" if "tool" in step else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(step, number):
    item = {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": step.get("say")}],
    }
    if "tool" in step:
        call = {"name": step["tool"], "call_id": f"call_{number}"}
        if "namespace" in step:
            call["namespace"] = step["namespace"]
        if isinstance(step["input"], str):
            item = {"type": "custom_tool_call", "input": step["input"], **call}
        else:
            item = {"type": "function_call", "arguments": json.dumps(step["input"]), **call}
    tokens = step.get("tokens", 10)
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
    ]


def chat(step, number):
    delta = {"role": "assistant", "content": step.get("say")}
    if "tool" in step:
        if isinstance(step["input"], str):
            call = {"type": "custom", "custom": {"name": step["tool"], "input": step["input"]}}
        else:
            function = {"name": step["tool"], "arguments": json.dumps(step["input"])}
            call = {"type": "function", "function": function}
        delta["tool_calls"] = [{"index": 0, "id": f"call_{number}", **call}]
    tokens = step.get("tokens", 10)
    chunk = {"id": f"chat_{number}", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    finish = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if "tool" in step else "stop"}
    usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
    return [
        chunk | {"choices": [{"index": 0, "delta": delta}]},
        chunk | {"choices": [finish], "usage": usage},
    ]


PROTOCOLS = {"/v1/messages": anthropic, "/v1/responses": responses, "/v1/chat/completions": chat}


def is_side_request(body):
    """A title or a summary, which the script does not count."""
    last = json.dumps((body.get("messages") or body.get("input"))[-2:])
    return ("messages" in body and not body.get("tools")) or any(each in last for each in ASKS_FOR_SUMMARY)


def is_subagents(body):
    """The parent has the errand too, but only in its own tool call and that call's result."""
    for message in body.get("messages") or body["input"]:
        text = json.dumps(message)
        is_given = message.get("role") == "user" or message.get("type") == "agent_message"
        if is_given and ERRAND in text and '"tool_result"' not in text:
            return True
    return False


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        data = self.rfile.read(int(self.headers.get("content-length", 0)))
        protocol = PROTOCOLS.get(self.path.partition("?")[0])
        if protocol is None:
            return self.send_error(404)
        body, step = json.loads(data), {"say": SUMMARY}
        if not is_side_request(body):
            agent = "subagent" if is_subagents(body) else "parent"
            self.server.requests[agent].append(body)
            steps = self.server.steps[agent]
            step = steps.pop(0) if steps else {"say": "Finished."}
        elif ASKS_FOR_SNAPSHOT.encode() in data:
            step["tokens"] = 150_000  # Qwen Code drops a summary that, by this count, saves nothing
        if step.get("kill") or step.get("slow"):
            time.sleep(TRANSCRIPT_LAG_SECONDS)
        if step.get("kill"):
            return self.server.client.kill()
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in protocol(step, time.monotonic_ns()):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        return self.wfile.write(b"data: [DONE]\n\n" * (protocol is chat))

    def log_message(self, *_):
        pass


def main(exchange):
    assert "eth0" not in dict(socket.if_nameindex()).values(), "this must run in a network namespace"
    set_interface_flags, up = 0x8914, 1
    fcntl.ioctl(socket.socket(), set_interface_flags, struct.pack("16sH22x", b"lo", up))
    order = json.loads(exchange.read_text())
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Model)
    server.requests = {"parent": [], "subagent": []}
    server.steps = {
        "parent": [step for step in order["steps"] if not step.get("subagent")],
        "subagent": [step for step in order["steps"] if step.get("subagent")],
    }
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryFile() as log:
        server.client = subprocess.Popen(order["command"], stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            server.client.wait(300)
        except subprocess.TimeoutExpired:
            server.client.kill()
        log.seek(0)
        result = {
            "requests": server.requests["parent"],
            "subagent_requests": server.requests["subagent"],
            "output": log.read().decode(errors="replace"),
        }
        exchange.write_text(json.dumps(result))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
