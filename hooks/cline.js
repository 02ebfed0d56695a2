import { call, quietly, serves, textOf } from "./call.js"

let about

// Tools and the end of a turn come through the hook scripts, which the editor extension runs too.
export default {
  name: "memory-bank",
  manifest: { capabilities: ["rules", "hooks"] },
  setup: quietly(async (api, ctx) => {
    if (!serves(ctx.workspaceInfo.rootPath)) return
    about = { session_id: ctx.session?.sessionId, cwd: ctx.workspaceInfo.rootPath }
    const content = await call("session-start", about)
    if (content) api.registerRule({ id: "memory-bank", content })
  }),
  hooks: {
    beforeRun: quietly(async (context) => {
      const typed = context.snapshot.messages.findLast((message) => message.role === "user")
      const prompt = textOf(typed.content).replace(/<\/?user_input[^>]*>/g, "")
      const text = about && (await call("prompt", { ...about, prompt }))
      if (text) return { appendContext: text }
    }),
  },
}
