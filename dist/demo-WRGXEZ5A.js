import {
  removeTree
} from "./chunk-BWXDOPOC.js";
import {
  packageRoot
} from "./chunk-HENTMZ5P.js";
import {
  print
} from "./chunk-J2ME3Z45.js";
import "./chunk-4SZEMVYA.js";
import "./chunk-TCPU32M4.js";
import {
  findOnPath
} from "./chunk-NXL6NUXS.js";
import {
  logsIn
} from "./chunk-237ZET6L.js";
import "./chunk-NZQMUFT2.js";
import "./chunk-KLSHKWBR.js";
import {
  readLog,
  rowsOf
} from "./chunk-7BG6X3YD.js";
import {
  GuardError
} from "./chunk-ADH4PB5I.js";

// scripts/demo/demo.ts
import { mkdirSync as mkdirSync2, mkdtempSync, writeFileSync as writeFileSync2 } from "node:fs";
import { tmpdir } from "node:os";
import { join as join3 } from "node:path";
import { pathToFileURL } from "node:url";

// scripts/demo/programs.ts
import { execFile } from "node:child_process";
import { delimiter, dirname, join as join2 } from "node:path";
import { promisify } from "node:util";
import semver from "semver";

// scripts/demo/scratch-dsh.ts
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
var DSH_VERSION = "0.1.0-rc.8";
var PNPM_INSTALL = ["install", "--ignore-scripts", "--no-frozen-lockfile"];
var CORDIS_VERSIONS = {
  "@deepseek-ai/cordis": "4.0.1",
  "@deepseek-ai/cordis-plugin-group": "1.0.1",
  "@deepseek-ai/cordis-plugin-hmr": "1.0.16",
  "@deepseek-ai/cordis-plugin-include": "1.0.6",
  "@deepseek-ai/cordis-plugin-loader": "1.0.2",
  "@deepseek-ai/cordis-plugin-timer": "1.1.3"
};
function writeDshProject(folder, version) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies: { "@deepseek-ai/dsh": version } }));
  writeFileSync(join(folder, "pnpm-workspace.yaml"), stringify({ overrides: CORDIS_VERSIONS }));
}
var dshEntry = (folder) => join(folder, "node_modules/@deepseek-ai/dsh/lib/bin.js");
function writeDshHome(home, { url, model, patches = [] }) {
  const ollama = { api: "openai-completions", baseURL: url, apiKeyEnv: "OLLAMA_API_KEY", models: [model] };
  const settings = {
    "agent-default-model": { provider: "ollama", model: model.id },
    "llm-pi-ai": { providers: { ollama } }
  };
  const offline = ["llm-deepseek", "web-search-deepseek"].map((id) => ({ id, disabled: true }));
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, "settings.yaml"), stringify(settings));
  writeFileSync(join(home, "cordis.patch.yml"), stringify([...offline, ...patches]));
}
function dshEnvironment(home) {
  return { DSH_HOME: home, DSH_AGENTS_HOME: join(home, "agents"), DSH_TELEMETRY_DISABLED: "1", OLLAMA_API_KEY: "none" };
}

// scripts/demo/programs.ts
var DSH_NEEDS_NODE = "22.19.0";
var PNPM = "pnpm@12.31.0";
var WINDOWS = process.platform === "win32";
var TIME_LIMIT = 15 * 6e4;
async function run(what, command, args, options) {
  const running = promisify(execFile)(command, args, { ...options, timeout: TIME_LIMIT, maxBuffer: 2 ** 26 });
  running.child.stdin?.end();
  try {
    await running;
  } catch (error) {
    if (options.signal.aborted) throw new Error("The demo was interrupted.");
    const { stdout, stderr, message } = error;
    console.error((stdout + stderr).slice(-2e3) || message);
    throw new GuardError(`${what} failed.`, "Its output is above. The demo needs npm and access to its registry.");
  }
}
async function nodeForDsh({ folder, signal }) {
  if (semver.gte(process.version, DSH_NEEDS_NODE)) return process.execPath;
  const micromamba = findOnPath("micromamba");
  if (!micromamba) {
    throw new GuardError(
      `The demo runs DSH, which needs Node.js ${DSH_NEEDS_NODE} or newer; this is ${process.version}.`,
      "Get a newer one from https://nodejs.org and run this again."
    );
  }
  print("Fetching Node.js 24 for DSH from conda-forge...");
  const prefix = join2(folder, "node");
  const args = ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", "nodejs=24"];
  const env = { ...process.env, MAMBA_ROOT_PREFIX: join2(folder, "mamba"), CONDA_REGISTER_ENVS: "false" };
  await run("Fetching Node.js", micromamba, args, { cwd: folder, env, signal });
  return join2(prefix, WINDOWS ? "node.exe" : "bin/node");
}
async function fetchDsh(scratch) {
  const node = await nodeForDsh(scratch);
  const cwd = join2(scratch.folder, "dsh");
  print(`Fetching DSH ${DSH_VERSION} into a scratch folder...`);
  writeDshProject(cwd, DSH_VERSION);
  const env = {
    ...process.env,
    PATH: dirname(node) + delimiter + process.env.PATH,
    npm_config_cache: join2(scratch.folder, "npm"),
    XDG_CACHE_HOME: join2(scratch.folder, "cache"),
    PNPM_HOME: join2(scratch.folder, "pnpm"),
    XDG_STATE_HOME: join2(scratch.folder, "state")
  };
  const args = ["exec", "--yes", "--", PNPM, ...PNPM_INSTALL, "--store-dir=../store"];
  await run("Fetching DSH", "npm", args, { cwd, env, signal: scratch.signal, shell: WINDOWS });
  return { node, entry: dshEntry(cwd) };
}

// scripts/demo/scripted-server.ts
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
var say = (content) => ({ deltas: [{ content }], finish: "stop" });
async function send(reply, model, response) {
  const event = (fields) => `data: ${JSON.stringify({ id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model, ...fields })}

`;
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const delta of reply.deltas) {
    if (!response.write(event({ choices: [{ index: 0, delta, finish_reason: null }] }))) await once(response, "drain");
  }
  response.write(event({ choices: [{ index: 0, delta: {}, finish_reason: reply.finish }] }));
  if (reply.usage) response.write(event({ choices: [], usage: reply.usage }));
  response.end("data: [DONE]\n\n");
}
async function startScriptedServer(script, fallback) {
  const requests = [];
  const answer = async (incoming, response) => {
    const body = await text(incoming);
    if (!incoming.url?.endsWith("/chat/completions")) {
      return fallback ? fallback(incoming, body, response) : response.writeHead(404).end();
    }
    const request = JSON.parse(body);
    requests.push(request);
    const reply = await script(request, response);
    return reply && send(reply, request.model, response);
  };
  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error) => {
      if (!response.headersSent) response.writeHead(400);
      response.end(JSON.stringify({ error: { message: `The script failed: ${error}` } }));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    }
  };
}

// scripts/demo/demo.ts
var STEPS = [["a.txt"], ["b.txt", "c.txt"]];
var FILES = STEPS.flat();
var contentOf = (file) => `This is ${file}.`;
function askToRead(files) {
  const deltas = files.map((file) => {
    const call = { name: "read", arguments: JSON.stringify({ file_path: file }) };
    return { tool_calls: [{ index: 0, id: "call_0", type: "function", function: call }] };
  });
  return { deltas, finish: "tool_calls" };
}
function storedIdsIn(sessions) {
  const rethrow = (error) => {
    throw error;
  };
  return [...logsIn(sessions, rethrow)].flatMap((file) => [...rowsOf(readLog(file))]).filter((row) => row.type === "tool/call").map((row) => row.data.callId);
}
async function runTask(scratch, dsh, plugin) {
  const home = join3(scratch.folder, plugin ? "with" : "without");
  const work = join3(home, "work");
  const dshHome = join3(home, ".dsh");
  const sessions = join3(dshHome, "sessions");
  const replies = STEPS.map(askToRead);
  const server = await startScriptedServer((request) => request.tools?.length && replies.shift() || say("Done."));
  try {
    const store = { id: "session-persistence-jsonl", config: { root: sessions, compression: "none" } };
    const guard = { insert: [{ id: "toolcall-guard", name: pathToFileURL(join3(packageRoot, "dist/dsh.js")).href }] };
    writeDshHome(dshHome, { url: server.url, model: { id: "scripted" }, patches: plugin ? [store, guard] : [store] });
    mkdirSync2(work);
    for (const file of FILES) writeFileSync2(join3(work, file), contentOf(file));
    const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, ...dshEnvironment(dshHome) };
    const args = [dsh.entry, "--profile", "headless", `Read ${FILES.join(", ")}.`];
    await run("DSH", dsh.node, args, { cwd: work, env, signal: scratch.signal });
    const seen = JSON.stringify(server.requests);
    return { read: FILES.filter((file) => seen.includes(contentOf(file))), storedIds: storedIdsIn(sessions) };
  } finally {
    await server.close();
  }
}
var idsRepeat = ({ storedIds }) => new Set(storedIds).size < storedIds.length;
function print2(title, outcome) {
  const { read, storedIds } = outcome;
  const history = idsRepeat(outcome) ? 'IDs repeat, which the web UI rejects with "received more than one start Match"' : "every ID is unique";
  console.log(`
${title}
  files read   ${read.length} of ${FILES.length}${read.length > 0 ? ` (${read.join(", ")})` : ""}
  stored IDs   ${storedIds.join(", ")}
  history      ${history}`);
}
async function runDemo() {
  const interruption = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interruption.abort());
  const scratch = { folder: mkdtempSync(join3(tmpdir(), "toolcall-guard-demo-")), signal: interruption.signal };
  try {
    const dsh = await fetchDsh(scratch);
    console.log(`
A scripted model asks to read ${FILES.length} files. Its server names every call "call_0".`);
    print2("Without the plugin", await runTask(scratch, dsh, false));
    const guarded = await runTask(scratch, dsh, true);
    print2("With the plugin", guarded);
    if (idsRepeat(guarded) || guarded.read.length < FILES.length) {
      throw new GuardError("The plugin did not repair the calls.", "Please report this, with the output above.");
    }
  } finally {
    removeTree(scratch.folder);
  }
}
export {
  runDemo
};
