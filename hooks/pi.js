import {
  briefs,
  call,
  denial,
  quietly,
  serves,
  textOf,
  toolCall,
  widenPath,
} from "./call.js";

export default function (pi) {
  const brief = briefs();
  let typed = "";
  const on = (name, handler) =>
    pi.on(
      name,
      quietly((event, { cwd, sessionManager, ui }) => {
        const about = {
          cwd,
          session_id: sessionManager.getSessionId(),
          transcript_path: sessionManager.getSessionFile(),
          show: (line) => ui.notify(line, "info"),
        };
        return serves(cwd) ? handler(event, about) : undefined;
      }),
    );

  on("session_start", () => widenPath(process.env));
  on("input", (event) => void (typed = event.text));
  on("before_agent_start", async (event, about) => {
    // A notice replaces one that came just before it, so these two go as one.
    const lines = [];
    const gathering = { ...about, show: (line) => lines.push(line) };
    const text = await brief.get(gathering);
    const content = await call("prompt", { ...gathering, prompt: typed });
    if (lines.length) void quietly(about.show)(lines.join("\n"));
    const result = content
      ? { message: { customType: "memory-bank", content, display: false } }
      : {};
    // Sections keep the provider's prompt cache; Pi 0.74 has none.
    const sections = event.systemPromptOptions?.sections;
    if (text && sections) sections.memory_bank = text;
    else if (text) result.systemPrompt = `${event.systemPrompt}\n\n${text}`;
    return result;
  });
  on("tool_call", async ({ toolName, input }, about) => {
    const reason = await denial(about, toolName, input);
    if (reason) return { block: true, reason };
  });
  on("tool_result", async ({ input, content, isError }, about) => {
    const text = await call("tool", {
      ...about,
      ...toolCall(input, textOf(content), isError),
    });
    if (text) return { content: [...content, { type: "text", text }] };
  });
  on("session_compact", (_, about) => void brief.renew(about));
  on("agent_end", async (_, about) => void (await call("stop", about)));
}
