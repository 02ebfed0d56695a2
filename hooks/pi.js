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
      quietly((event, { cwd, sessionManager }) => {
        const about = {
          cwd,
          session_id: sessionManager.getSessionId(),
          transcript_path: sessionManager.getSessionFile(),
        };
        return serves(cwd) ? handler(event, about) : undefined;
      }),
    );

  on("session_start", () => widenPath(process.env));
  on("input", (event) => void (typed = event.text));
  on("before_agent_start", async (event, about) => {
    const text = await brief.get(about);
    const content = await call("prompt", { ...about, prompt: typed });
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
