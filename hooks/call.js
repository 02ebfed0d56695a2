// Written by `memory-bank install`. It only passes events to `memory-bank hook`.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";

const CLIENT = "__CLIENT__";
// Empty in a copy that a team commits.
// prettier-ignore
const LAUNCHER = "__LAUNCHER__";
// prettier-ignore
const USUAL_FOLDERS = "__FOLDERS__";
const WRITES_OR_RUNS =
  /^(bash|shell|powershell|run_commands|write|edit|editor|multiedit|patch|apply_patch)$/;

export function findProgram() {
  const name = process.platform === "win32" ? "memory-bank.exe" : "memory-bank";
  const usual = USUAL_FOLDERS.map((folder) =>
    folder.replace("$HOME", homedir()),
  );
  const folders = [
    ...(process.env.PATH ?? "").split(delimiter),
    ...usual,
  ].filter((folder) => isAbsolute(folder));
  return [LAUNCHER, ...folders.map((folder) => join(folder, name))].find(
    (path) => path && existsSync(path),
  );
}

// The hook's answer, or nothing: memory must never fail a prompt.
// `show` is given the line for the person, where the client has a place for one.
export async function call(event, { show, ...payload }, timeout = 10000) {
  const reply = await run(event, { ...payload, shows_line: !!show }, timeout);
  if (!reply.startsWith('{"line":')) return reply;
  const { line, text } = (await quietly(JSON.parse)(reply)) ?? {};
  if (line) void quietly(show)(line);
  return text ?? "";
}

function run(event, payload, timeout) {
  if (process.env.MB_HOOKS?.toLowerCase() === "off") return Promise.resolve("");
  return new Promise((resolve) => {
    const options = { timeout, windowsHide: true };
    const child = execFile(
      findProgram(),
      ["hook", event],
      options,
      (error, text) => resolve(error ? "" : text.trim()),
    );
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify({ plugin: CLIENT, ...payload }));
  }).catch(() => "");
}

// Why a hard rule forbids the tool call, or nothing. A tool that only reads costs no call.
export async function denial(about, tool_name, tool_input, timeout) {
  if (!WRITES_OR_RUNS.test(tool_name)) return "";
  return call("pre-tool", { ...about, tool_name, tool_input }, timeout);
}

// The user is asked about these, even where the client runs other commands unasked.
export function addsGuard(command) {
  return /(^|[;&|\n])\s*memory-bank remember .*--deny-/.test(command);
}

// The brief belongs in every system prompt, and is asked for once between compactions.
export function briefs() {
  const known = new Map();
  const whose = (payload) => payload.agent_id ?? payload.session_id;
  function start(payload) {
    const text = call(
      payload.agent_id ? "subagent-start" : "session-start",
      payload,
    );
    known.set(whose(payload), text);
    return text;
  }
  return {
    get: (payload) => known.get(whose(payload)) ?? start(payload),
    renew: (payload) => start({ ...payload, source: "compact" }),
  };
}

// A client runs both the user's copy and the project's. The first to ask serves the folder.
export function serves(folder) {
  const owners = (globalThis[Symbol.for("memory-bank")] ??= new Map());
  if (!owners.has(folder)) owners.set(folder, LAUNCHER);
  return owners.get(folder) === LAUNCHER;
}

// An editor's PATH often lacks the program, and agents run it by name.
export function widenPath(env) {
  const [program, path] = [findProgram(), env.PATH ?? process.env.PATH ?? ""];
  if (program && !path.split(delimiter).includes(dirname(program)))
    env.PATH = path + delimiter + dirname(program);
}

export function quietly(handler) {
  return async (...values) => {
    try {
      return await handler(...values);
    } catch {}
  };
}

// A command's output goes along even when it succeeds, since a pipe may hide its status.
export function toolCall(input, output, failed) {
  if (!input?.command) return { tool_input: input };
  return failed
    ? { tool_input: input, error: output }
    : { tool_input: input, tool_response: { output } };
}

export function textOf(parts) {
  if (!Array.isArray(parts)) return typeof parts === "string" ? parts : "";
  return parts
    .flatMap((part) =>
      part.type === "text" && !part.synthetic ? [part.text] : [],
    )
    .join("\n");
}
