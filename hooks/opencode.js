import { briefs, call, findProgram, quietly, serves, textOf, widenPath } from "./call.js"

const VERBS = "__VERBS__"
const ADDS_MCP = "__MCP__"
// What was typed before this mark is the user's; the rest of a /mb command is the skill's text.
const SKILL_START = "# mb: the project's memory"

// Adds our verbs and loosens nothing: a plain value is carried over as "*", and a denial stands.
function allowVerbs(config) {
  const table = (value) => (typeof value === "string" ? { "*": value } : { ...value })
  const permission = table(config.permission)
  const bash = table(permission.bash)
  const spokenFor = Object.keys(bash).some((pattern) => pattern.startsWith("memory-bank"))
  if (spokenFor || ["deny", "allow"].includes(bash["*"] ?? permission["*"])) return
  for (const verb of VERBS) bash[`memory-bank ${verb} *`] = "allow"
  config.permission = { ...permission, bash }
}

function configure(config) {
  allowVerbs(config)
  if (ADDS_MCP) config.mcp = { "memory-bank": { type: "local", command: [findProgram(), "mcp"] }, ...config.mcp }
}

// OpenCode 1 and Kilo.
async function server({ directory }) {
  if (!serves(directory)) return {}
  const [brief, subagents, stops] = [briefs(), new Set(), new Set()]
  const about = (session_id) => ({ session_id, cwd: directory })
  return {
    config: quietly(configure),
    "shell.env": quietly(({ sessionID }, { env }) => {
      widenPath(env)
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID
    }),
    event: quietly(({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) subagents.add(properties.info.id)
      if (subagents.has(properties.sessionID)) return
      if (type === "session.compacted") brief.renew(about(properties.sessionID))
      if (type === "session.idle") {
        const stop = call("stop", about(properties.sessionID)).then(() => stops.delete(stop))
        stops.add(stop)
      }
    }),
    "experimental.chat.system.transform": quietly(async ({ sessionID }, output) => {
      if (!sessionID || subagents.has(sessionID) || /^You are a title generator/.test(output.system[0])) return
      const text = await brief.get(about(sessionID))
      // Some providers accept only one system message.
      if (text) output.system[0] = `${output.system[0] ?? ""}\n\n${text}`
    }),
    "chat.message": quietly(async ({ sessionID }, { message, parts }) => {
      const text = await call("prompt", { ...about(sessionID), prompt: textOf(parts).split(SKILL_START)[0] })
      const id = `${parts.at(-1).id}m`
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    }),
    "tool.execute.after": quietly(async ({ sessionID, args }, output) => {
      if (typeof output.output !== "string") return
      const error = output.metadata?.exit ? output.output : ""
      const text = await call("tool", { ...about(sessionID), tool_input: args, error })
      if (text) output.output += `\n\n${text}`
    }),
    dispose: () => Promise.all(stops),
  }
}

// OpenCode 2. The others call it too, with a reduced context.
async function setup(ctx) {
  if (!ctx.session?.hook || !serves(ctx.location.directory)) return
  const brief = briefs()
  const about = ({ sessionID }) => ({ session_id: sessionID, cwd: ctx.location.directory })
  const on = (area, name, handler) => quietly(() => ctx[area].hook(name, quietly(handler)))()
  await on("session", "context", async (event) => {
    const text = await brief.get(about(event))
    if (text) event.system.push({ type: "text", text })
  })
  await on("session", "compaction", (event) => void brief.renew(about(event)))
  await on("session", "experimental.idle", async (event) => void (await call("stop", about(event))))
  await on("session", "prompt", async (event) => {
    const text = await call("prompt", { ...about(event), prompt: event.prompt.text.split(SKILL_START)[0] })
    if (text) event.prompt.text += `\n\n${text}`
  })
  await on("tool", "execute.after", async (event) => {
    const { content, metadata } = event.result
    const error = metadata?.exit ? textOf(content) : ""
    const text = await call("tool", { ...about(event), tool_input: event.input, error })
    const more = typeof content === "string" ? `${content}\n\n${text}` : [...content, { type: "text", text }]
    if (text) event.result = { ...event.result, content: more }
  })
  await on("shell", "create.before", (event) => widenPath(event.env))
  await on("permission", "evaluate", (event) => {
    const plain = new RegExp(`^memory-bank (${VERBS.join("|")})( |$)`)
    const ours = event.resources.length && event.resources.every((command) => plain.test(command))
    if (event.action === "shell" && event.effect === "ask" && ours) event.effect = "allow"
  })
}

export default { id: "memory-bank", server, setup }
