import {
  briefs,
  call,
  addsGuard,
  denial,
  findProgram,
  quietly,
  serves,
  textOf,
  toolCall,
  widenPath,
} from "./call.js";

// prettier-ignore
const VERBS = "__VERBS__";
const ADDS_MCP = "__MCP__";
// What was typed before this mark is the user's; the rest of a /mb command is the skill's text.
const SKILL_START = "# mb: the project's memory";
const TOAST_MILLISECONDS = 5000;

// Adds our verbs and loosens nothing: a plain value is carried over as "*", and a denial stands.
function setPermissions(config) {
  const table = (value) =>
    typeof value === "string" ? { "*": value } : { ...value };
  const permission = table(config.permission);
  const bash = table(permission.bash);
  const spokenFor = Object.keys(bash).some((pattern) =>
    pattern.startsWith("memory-bank"),
  );
  const usual = bash["*"] ?? permission["*"];
  if (spokenFor || usual === "deny") return;
  if (usual !== "allow")
    for (const verb of VERBS) bash[`memory-bank ${verb} *`] = "allow";
  bash["memory-bank remember *--deny-*"] = "ask";
  config.permission = { ...permission, bash };
}

function configure(config) {
  setPermissions(config);
  if (ADDS_MCP)
    config.mcp = {
      "memory-bank": { type: "local", command: [findProgram(), "mcp"] },
      ...config.mcp,
    };
}

// What a hook is told of a session. A subagent has one of its own, and goes under the topmost above it.
function describer(cwd, parentOf, show) {
  const tops = new Map();
  async function topOf(id) {
    const parent = await quietly(parentOf)(id);
    return parent ? topOf(parent) : id;
  }
  return async (id) => {
    if (!tops.has(id)) tops.set(id, topOf(id));
    const session_id = await tops.get(id);
    const agent_id = session_id === id ? undefined : id;
    return { session_id, cwd, agent_id, show };
  };
}

async function stop(about) {
  if (!about.agent_id) await call("stop", about);
}

// An error is how a plugin denies a call, so only a denial may throw.
function guard(about) {
  const ask = quietly(async ({ sessionID, tool }, input) =>
    denial(await about(sessionID), tool, input),
  );
  return async (event, output) => {
    const reason = await ask(event, output?.args ?? event?.input);
    if (reason) throw new Error(reason);
  };
}

// A toast replaces the one before it, so it repeats the lines that are still due on the screen.
function toaster(client) {
  let due = [];
  return (line) => {
    const now = Date.now();
    due = due.filter(({ until }) => until > now);
    due.push({ line, until: now + TOAST_MILLISECONDS });
    const message = due.map((toast) => toast.line).join("\n");
    return client.tui.showToast({
      body: { message, variant: "info", duration: TOAST_MILLISECONDS },
    });
  };
}

// OpenCode 1 and Kilo.
async function server({ client, directory }) {
  if (!serves(directory)) return {};
  const brief = briefs();
  const stops = new Set();
  const about = describer(
    directory,
    async (id) => (await client.session.get({ path: { id } })).data.parentID,
    toaster(client),
  );
  return {
    config: quietly(configure),
    "shell.env": quietly(({ sessionID }, { env }) => {
      widenPath(env);
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID;
    }),
    event: quietly(async ({ event: { type, properties } }) => {
      if (type === "session.compacted")
        brief.renew(await about(properties.sessionID));
      if (type === "session.idle") {
        const stopping = about(properties.sessionID).then(stop);
        stops.add(stopping);
        await stopping;
        stops.delete(stopping);
      }
    }),
    "experimental.chat.system.transform": quietly(
      async ({ sessionID }, output) => {
        if (!sessionID || /^You are a title generator/.test(output.system[0]))
          return;
        const text = await brief.get(await about(sessionID));
        // Some providers accept only one system message.
        if (text) output.system[0] = `${output.system[0] ?? ""}\n\n${text}`;
      },
    ),
    "chat.message": quietly(async ({ sessionID }, { message, parts }) => {
      const prompt = textOf(parts).split(SKILL_START)[0];
      const text = await call("prompt", {
        ...(await about(sessionID)),
        prompt,
      });
      const id = `${parts.at(-1).id}m`;
      if (text)
        parts.push({
          id,
          sessionID,
          messageID: message.id,
          type: "text",
          text,
          synthetic: true,
        });
    }),
    "tool.execute.before": guard(about),
    "tool.execute.after": quietly(async ({ sessionID, args }, output) => {
      if (typeof output.output !== "string") return;
      const ran = toolCall(args, output.output, output.metadata?.exit);
      const text = await call("tool", { ...(await about(sessionID)), ...ran });
      if (text) output.output += `\n\n${text}`;
    }),
    dispose: () => Promise.all(stops),
  };
}

// OpenCode 2. The others call it too, with a reduced context.
async function setup(ctx) {
  if (!ctx.session?.hook || !serves(ctx.location.directory)) return;
  const brief = briefs();
  const about = describer(
    ctx.location.directory,
    async (sessionID) => (await ctx.session.get({ sessionID })).parentID,
  );
  const on = (area, name, handler) =>
    quietly(() => ctx[area].hook(name, quietly(handler)))();
  await on("session", "context", async (event) => {
    const text = await brief.get(await about(event.sessionID));
    if (text) event.system.push({ type: "text", text });
  });
  await on(
    "session",
    "compaction",
    async (event) => void brief.renew(await about(event.sessionID)),
  );
  await on("session", "experimental.idle", async (event) =>
    stop(await about(event.sessionID)),
  );
  await on("session", "prompt", async (event) => {
    const prompt = event.prompt.text.split(SKILL_START)[0];
    const text = await call("prompt", {
      ...(await about(event.sessionID)),
      prompt,
    });
    if (text) event.prompt.text += `\n\n${text}`;
  });
  await quietly(() => ctx.tool.hook("execute.before", guard(about)))();
  await on("tool", "execute.after", async (event) => {
    const { content, metadata } = event.result;
    const ran = toolCall(event.input, textOf(content), metadata?.exit);
    const text = await call("tool", {
      ...(await about(event.sessionID)),
      ...ran,
    });
    const more =
      typeof content === "string"
        ? `${content}\n\n${text}`
        : [...content, { type: "text", text }];
    if (text) event.result = { ...event.result, content: more };
  });
  await on("shell", "create.before", (event) => widenPath(event.env));
  await on("permission", "evaluate", (event) => {
    const plain = new RegExp(`^memory-bank (${VERBS.join("|")})( |$)`);
    const ours =
      event.resources.length &&
      event.resources.every((command) => plain.test(command));
    if (event.action !== "shell") return;
    if (event.effect === "ask" && ours) event.effect = "allow";
    if (event.effect === "allow" && event.resources.some(addsGuard))
      event.effect = "ask";
  });
}

export default { id: "memory-bank", server, setup };
