import { call, addsGuard, denial, quietly, serves, textOf } from "./call.js";

// Cline allows a plugin's hook three seconds.
const GUARD_TIMEOUT = 2500;

let about;
const subagents = new Set();

async function contextFor({ messages, agentId, parentAgentId }) {
  const typed = messages.findLast((message) => message.role === "user");
  const prompt = textOf(typed?.content).replace(/<\/?user_input[^>]*>/g, "");
  if (!parentAgentId) return call("prompt", { ...about, prompt });
  const payload = { ...about, agent_id: agentId };
  const isNew = !subagents.has(agentId);
  subagents.add(agentId);
  const start = isNew ? await call("subagent-start", payload) : "";
  return `${start}\n\n${await call("prompt", { ...payload, prompt })}`.trim();
}

// Tool results and the end of a turn come through the hook scripts, which the editor extension runs too.
export default {
  name: "memory-bank",
  manifest: { capabilities: ["rules", "hooks"] },
  setup: quietly(async (api, ctx) => {
    if (!serves(ctx.workspaceInfo.rootPath)) return;
    about = {
      session_id: ctx.session?.sessionId,
      cwd: ctx.workspaceInfo.rootPath,
    };
    const content = await call("session-start", about);
    if (content) api.registerRule({ id: "memory-bank", content });
  }),
  hooks: {
    beforeRun: quietly(async ({ snapshot }) => {
      const text = about && (await contextFor(snapshot));
      if (text) return { appendContext: text };
    }),
    // A hook script can only end the whole run, and the model would not learn why.
    beforeTool: quietly(async ({ snapshot, toolCall, input }) => {
      if (!about) return;
      const agent_id = snapshot.parentAgentId ? snapshot.agentId : undefined;
      const caller = { ...about, agent_id, workdir: process.cwd() };
      const reason = await denial(
        caller,
        toolCall.toolName,
        input,
        GUARD_TIMEOUT,
      );
      if (reason) return { skip: true, reason };
      if ([input.commands].flat().some(addsGuard))
        return { policy: { autoApprove: false } };
    }),
  },
};
