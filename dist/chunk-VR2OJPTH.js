import {
  settingsFile
} from "./chunk-NZQMUFT2.js";
import {
  decodeText,
  forShell,
  withCommas
} from "./chunk-FBIOZH5R.js";
import {
  library
} from "./chunk-KLSHKWBR.js";
import {
  GuardError,
  describeError
} from "./chunk-ADH4PB5I.js";

// plugin/config.ts
import { readFileSync } from "node:fs";
var DEFAULT_SETTINGS = {
  repair: true,
  budget: true,
  saveRequests: false,
  // DSH gives up on a request that is silent for 300 seconds.
  loadTimeoutSeconds: 240,
  imageTokens: 1600,
  pinTools: [],
  pinSkills: [],
  models: {}
};
function validate(input, source, problems) {
  const v = library("valibot");
  const whole = (least, most) => [
    `a whole number from ${least} to ${most}`,
    v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most))
  ];
  const flag = ["true or false", v.boolean()];
  const names = ["a list of names", v.array(v.string())];
  const object = v.custom((value) => typeof value === "object" && value !== null && !Array.isArray(value));
  const modelRules = {
    window: whole(1024, 1e8),
    replyReserve: whole(64, 1e6),
    imageTokens: whole(1, 1e5),
    pinTools: names,
    pinSkills: names
  };
  const rules = {
    $schema: ["text", v.string()],
    repair: flag,
    budget: flag,
    saveRequests: flag,
    loadTimeoutSeconds: whole(1, 3600),
    ...modelRules,
    models: ["an object with an entry for each model", object]
  };
  const keepValid = (entries, allowed, path) => {
    if (!v.is(object, entries)) {
      problems.push(`${source}: ${path ? `"${path}"` : "the settings"} must be an object. Ignored.`);
      return {};
    }
    const valid = Object.entries(entries).filter(([key, value]) => {
      const rule = Object.hasOwn(allowed, key) ? allowed[key] : void 0;
      if (rule && v.is(rule[1], value)) return true;
      const name = `"${path ? `${path}.` : ""}${key}"`;
      const known = Object.keys(allowed).filter((option) => option !== "$schema");
      problems.push(
        rule ? `${source}: ${name} must be ${rule[0]}, not ${JSON.stringify(value)?.slice(0, 60)}. Ignored.` : `${source}: unknown setting ${name}; expected one of ${known.join(", ")}. Ignored.`
      );
      return false;
    });
    return Object.fromEntries(valid);
  };
  const { $schema: _schema, models = {}, ...settings } = keepValid(input, rules, "");
  const perModel = Object.entries(models).map(([name, own]) => [
    name,
    keepValid(own, modelRules, `models.${name}`)
  ]);
  return { ...settings, models: Object.fromEntries(perModel) };
}
function readSettingsFile(file) {
  const text = decodeText(readFileSync(file), file);
  const jsonc = library("jsonc-parser");
  const errors = [];
  const value = jsonc.parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (!errors[0]) return value ?? {};
  const line = text.slice(0, errors[0].offset).split("\n").length;
  throw new GuardError(
    `${file}, line ${line}: not valid JSONC (${jsonc.printParseErrorCode(errors[0].error)}).`,
    "Check the quotes, commas and brackets there."
  );
}
function loadSettings(hostOptions) {
  const problems = [];
  const layers = [];
  const file = settingsFile();
  try {
    layers.push(validate(readSettingsFile(file), file, problems));
  } catch (error) {
    if (error.code !== "ENOENT") {
      problems.push(`${describeError(error)} The settings file is ignored.`);
    }
  }
  if (hostOptions && Object.keys(hostOptions).length) layers.push(validate(hostOptions, "Plugin options", problems));
  const settings = Object.assign({}, DEFAULT_SETTINGS, ...layers, { models: {} });
  for (const [name, own] of layers.flatMap((layer) => Object.entries(layer.models ?? {}))) {
    settings.models[name] = { ...settings.models[name], ...own };
  }
  return { settings, problems };
}
function settingsForModel(settings, model) {
  const bare = model.replace(/:latest$/, "");
  return { ...settings, ...settings.models[model] ?? settings.models[bare] ?? settings.models[`${bare}:latest`] };
}

// plugin/guard/global-fetch.ts
function wrapGlobalFetch(wrap) {
  const original = globalThis.fetch;
  let current = wrap(original);
  const wrapper = Object.assign((...call) => current(...call), original);
  globalThis.fetch = wrapper;
  return () => {
    current = original;
    if (globalThis.fetch === wrapper) globalThis.fetch = original;
  };
}

// plugin/servers/client.ts
var Unreachable = class extends Error {
};
var TimedOut = class extends Unreachable {
};
var QUICK_TIMEOUT_MS = 1e4;
var MAX_ANSWER_BYTES = 64 * 2 ** 20;
var ServerClient = class {
  baseUrl;
  probes = 0;
  probeMs = 0;
  options;
  constructor(options) {
    this.options = options;
    this.baseUrl = options.baseUrl.replace(/\/+$/, "");
  }
  /** The base URL without /v1: where a server's own API lives, behind the same path prefix. */
  get rootUrl() {
    return this.baseUrl.replace(/\/v1$/, "");
  }
  /** GETs, or POSTs `body`. Resolves to nothing unless the answer is a JSON object with status 2xx. */
  async ask(url, body, mayLoad) {
    const { ok, status, text } = await this.send(url, body, { mayLoad, accept: "application/json" });
    if ([502, 503, 504].includes(status)) throw new Unreachable(`status ${status}`);
    return ok ? parseObject(text) : void 0;
  }
  /** Resolves to any answer, an error's included. */
  async send(url, body, options) {
    const {
      method = body ? "POST" : "GET",
      mayLoad = body !== void 0,
      maxBytes = MAX_ANSWER_BYTES,
      accept
    } = options;
    const { fetch = globalThis.fetch, signal, loadTimeoutMs } = this.options;
    const headers = new Headers(this.options.headers);
    headers.delete("content-length");
    if (accept) headers.set("accept", accept);
    headers.set("content-type", "application/json");
    const timeout = AbortSignal.timeout(mayLoad ? loadTimeoutMs : Math.min(QUICK_TIMEOUT_MS, loadTimeoutMs));
    const started = performance.now();
    this.probes++;
    try {
      const response = await fetch(url, {
        method,
        headers,
        body: body && JSON.stringify(body),
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
        // fetch would carry a custom key header to wherever a redirect points.
        redirect: "manual"
      });
      return { ok: response.ok, status: response.status, text: await readBounded(response, maxBytes) };
    } catch (cause) {
      signal?.throwIfAborted();
      throw timeout.aborted ? new TimedOut("no answer in time") : new Unreachable(cause.message, { cause });
    } finally {
      this.probeMs += performance.now() - started;
    }
  }
};
async function readBounded(response, maxBytes) {
  const reader = response.body?.getReader();
  const chunks = [];
  for (let size = 0; reader && size < maxBytes; ) {
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
    size += value.length;
  }
  reader?.cancel().catch(() => {
  });
  return Buffer.concat(chunks).toString();
}
function parseObject(text) {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : void 0;
  } catch {
    return void 0;
  }
}

// plugin/servers/cloud.ts
var CLOUD_DOMAINS = [
  "aliyuncs.com/compatible-mode",
  "anthropic.com",
  "bigmodel.cn",
  "cerebras.ai",
  "deepinfra.com",
  "deepseek.com",
  "fireworks.ai",
  "githubcopilot.com",
  "googleapis.com",
  "groq.com",
  "minimax.io",
  "minimaxi.com",
  "mistral.ai",
  "moonshot.ai",
  "moonshot.cn",
  "ollama.com",
  "openai.azure.com",
  "openai.com",
  "opencode.ai",
  "openrouter.ai",
  "router.huggingface.co",
  "siliconflow.cn",
  "together.xyz",
  "volces.com",
  "x.ai",
  "z.ai"
];
var LOOPBACK = /^https?:\/\/(?:localhost|127\.[\d.]+|\[::1\])[:/]/;
function isCloudUrl(url) {
  if (!URL.canParse(url)) return false;
  const { hostname, pathname } = new URL(url);
  const [, folder] = pathname.split("/");
  return CLOUD_DOMAINS.some(
    (domain) => [hostname, `${hostname}/${folder}`].some((at) => `.${at}`.endsWith(`.${domain}`))
  );
}

// plugin/servers/ollama-count.ts
var MARKER = "canary";
var LARGEST_LIMIT = 2 ** 20;
var EMPTY_PROMPT_TOKENS = 256;
function nativeMessages(messages) {
  const names = /* @__PURE__ */ new Map();
  return messages.flatMap(({ role, content, reasoning, name, tool_call_id, tool_calls }) => {
    for (const call of tool_calls ?? []) names.set(call.id, call.function?.name);
    const texts = Array.isArray(content) ? content.map((part) => part.text ?? "") : [content ?? ""];
    const last = {
      role,
      content: texts.pop() ?? "",
      thinking: reasoning,
      tool_call_id,
      tool_name: role === "tool" ? name ?? names.get(tool_call_id) : void 0,
      tool_calls: tool_calls?.map((call) => ({
        id: call.id,
        function: { name: call.function?.name, arguments: parseObject(call.function?.arguments ?? "") ?? {} }
      }))
    };
    return [...texts.map((text) => ({ role, content: text })), last];
  });
}
var OllamaCounter = class {
  model;
  window;
  /** The size past which Ollama drops messages, once that is known. */
  limit;
  usable = true;
  /** Ollama lowers a window to the trained length, but goes on dropping messages by the one that was asked for. */
  constructor(model, window, trained) {
    this.model = model;
    this.window = window;
    this.limit = trained && window < trained ? window : void 0;
  }
  async count(client, request) {
    if (this.usable) this.limit ??= await this.findLimit(client);
    const { limit } = this;
    if (!limit) this.usable = false;
    return limit && this.usable ? (bound) => this.keepsPadding(client, request, limit - bound) : void 0;
  }
  /** Ollama's own defaults are powers of two. Any other limit stays unknown, and sizes are then estimated. */
  async findLimit(client) {
    const empty = { model: this.model, messages: ["system", "user"].map((role) => ({ role, content: "." })) };
    for (let limit = this.window; limit <= LARGEST_LIMIT; limit = 2 ** Math.ceil(Math.log2(limit + 1))) {
      const kept = await this.keepsPadding(client, empty, limit);
      if (kept) continue;
      if (kept === void 0) return void 0;
      return await this.keepsPadding(client, empty, limit - EMPTY_PROMPT_TOKENS) ? limit : void 0;
    }
    return void 0;
  }
  async keepsPadding(client, request, tokens) {
    const { model, tools, reasoning_effort: effort } = request;
    const messages = nativeMessages(request.messages);
    const afterSystem = messages.findIndex(({ role }) => role !== "system");
    const padding = { role: "user", content: MARKER + " a".repeat(Math.max(0, tokens)) };
    const answer = await client.ask(`${client.rootUrl}/api/chat`, {
      model,
      messages: messages.toSpliced(afterSystem, 0, padding),
      tools,
      think: effort === "none" ? false : effort,
      stream: false,
      // Before 0.12 the debug field is ignored and the model runs, so ask for one token at most.
      options: { num_predict: 1 },
      _debug_render_only: true
    });
    const prompt = answer?._debug_info?.rendered_template;
    if (answer && typeof prompt !== "string") this.usable = false;
    return typeof prompt === "string" ? prompt.includes(padding.content) : void 0;
  }
};

// plugin/servers/server.ts
var positiveInteger = (value) => Number.isSafeInteger(value) && value > 0 ? value : void 0;
function withWindow(value, thinks) {
  const window = positiveInteger(value);
  return window ? { window, thinks } : void 0;
}
var listed = (value) => Array.isArray(value) ? value.filter((entry) => typeof entry === "object" && entry !== null) : [];

// plugin/servers/ollama.ts
var fullName = (model) => (/:[^/]+$/.test(model) ? model : `${model}:latest`).toLowerCase();
var isSameModel = (a, b) => fullName(String(a)) === fullName(b);
var isCloudModel = (model, entry) => /[:-]cloud$/i.test(model) || Boolean(entry?.remote_host);
var trainedWindowOf = (shown) => positiveInteger(shown?.model_info?.[`${shown.model_info["general.architecture"]}.context_length`]);
async function listOllamaModels(client, list) {
  return listed((await client.ask(`${client.rootUrl}/api/${list}`))?.models);
}
async function findRunning(client, model, entry) {
  const running = await listOllamaModels(client, "ps");
  const traits = ["family", "parameter_size", "quantization_level"];
  const twins = running.filter(({ details }) => traits.every((key) => details?.[key] === entry?.details?.[key]));
  return running.find(({ name }) => isSameModel(name, model)) ?? twins.sort((a, b) => Number(a.context_length) - Number(b.context_length))[0];
}
async function loadOllamaModel(client, model, entry) {
  const loaded = await client.ask(`${client.rootUrl}/api/generate`, { model, stream: false });
  return loaded && findRunning(client, model, entry);
}
var Ollama = class {
  kind = "Ollama";
  known = /* @__PURE__ */ new Map();
  /** Loading costs Ollama nearly a tenth of a second even when it has nothing to do, so a model that runs as before needs only /api/ps. */
  async loaded(client, model) {
    const known = this.known.get(model);
    if (known && (await findRunning(client, model, known.entry))?.context_length === known.window) return known;
    const entry = (await listOllamaModels(client, "tags")).find(({ name }) => isSameModel(name, model));
    if (isCloudModel(model, entry)) return void 0;
    const [running, shown] = await Promise.all([
      loadOllamaModel(client, model, entry),
      client.ask(`${client.rootUrl}/api/show`, { model })
    ]);
    const loaded = withWindow(running?.context_length, shown?.capabilities?.includes?.("thinking"));
    if (!loaded) return void 0;
    const isMlx = entry?.details?.format === "safetensors";
    const counter = isMlx ? void 0 : new OllamaCounter(model, loaded.window, trainedWindowOf(shown));
    this.known.set(model, { ...loaded, entry, counter });
    return loaded;
  }
  async count(client, request) {
    return this.known.get(request.model)?.counter?.count(client, request);
  }
};
var recogniseOllama = async (client) => {
  const running = await client.ask(`${client.rootUrl}/api/ps`);
  return Array.isArray(running?.models) ? new Ollama() : void 0;
};

// plugin/chat.ts
function textOf({ content }) {
  return Array.isArray(content) ? content.flatMap((part) => part.text ?? []).join("\n") : content ?? "";
}
var isSystem = ({ role }) => role === "system" || role === "developer";
var nameOfCall = (call) => call.function?.name ?? call.custom?.name ?? "";
var argumentsOfCall = (call) => call.function?.arguments ?? call.custom?.input ?? "";
function isChatRequest(value) {
  const { messages, tools } = value ?? {};
  return Array.isArray(messages) && messages.every((message) => typeof message?.role === "string") && (!tools || Array.isArray(tools));
}

// plugin/budget/estimate.ts
var [LOWER, UPPER, DIGIT, SPACE, NEWLINE, MARK, HANZI, ALPHABETIC, OTHER] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
var COSTS = Uint8Array.of(
  //a    A    0   ' '  \n    .   中   я   other
  1,
  128,
  117,
  0,
  22,
  80,
  78,
  45,
  115,
  // a
  32,
  69,
  117,
  0,
  22,
  80,
  78,
  45,
  115,
  // A
  76,
  120,
  100,
  0,
  22,
  80,
  78,
  45,
  115,
  // 0
  100,
  120,
  250,
  25,
  22,
  80,
  78,
  45,
  115,
  // ' '
  100,
  120,
  117,
  0,
  10,
  80,
  78,
  45,
  115,
  // \n
  67,
  120,
  117,
  0,
  22,
  26,
  78,
  45,
  115,
  // .
  100,
  120,
  117,
  0,
  22,
  80,
  78,
  45,
  115,
  // 中
  50,
  120,
  117,
  0,
  22,
  80,
  78,
  45,
  115,
  // я
  100,
  120,
  117,
  0,
  22,
  80,
  78,
  45,
  115
  // other
);
var CLASSES = new Uint8Array(65536).fill(OTHER).fill(SPACE, 0, 33).fill(NEWLINE, 10, 11).fill(MARK, 33, 128).fill(DIGIT, 48, 58).fill(UPPER, 65, 91).fill(LOWER, 97, 123).fill(ALPHABETIC, 192, 1792).fill(HANZI, 19968, 40960);
var MOST_CHARACTERS_PER_TOKEN = 8;
var MESSAGE_OVERHEAD = 6;
var CALL_OVERHEAD = 16;
var RESULT_OVERHEAD = 6;
var REASONING_FIELDS = ["reasoning", "reasoning_content", "reasoning_text"];
function estimateText(text) {
  let hundredths = 0;
  let before = NEWLINE;
  for (let at = 0; at < text.length; at++) {
    const current = CLASSES[text.charCodeAt(at)];
    hundredths += COSTS[before * 9 + current];
    before = current;
  }
  return Math.ceil(Math.max(hundredths / 100, text.length / MOST_CHARACTERS_PER_TOKEN));
}
function estimateReasoning(message) {
  const reasoning = REASONING_FIELDS.map((field) => message[field]).find((text) => text && typeof text === "string");
  return estimateText(reasoning ?? "");
}
function estimateMessage(message) {
  let tokens = MESSAGE_OVERHEAD + estimateText(textOf(message)) + estimateReasoning(message);
  for (const call of message.tool_calls ?? []) {
    tokens += CALL_OVERHEAD + estimateText(nameOfCall(call)) + estimateText(argumentsOfCall(call));
  }
  return tokens + (message.role === "tool" ? RESULT_OVERHEAD : 0);
}
var estimateJson = (value) => estimateText(JSON.stringify(value));
function sum(items, size) {
  return items.reduce((total, item) => total + size(item), 0);
}

// plugin/guard/messages.ts
var STATUS_LOOKALIKE = /429|50[0234]|524|\b40[13]\b/g;
var COMFORTABLE_WINDOW = 32768;
function suggestedWindow(window, needed = 0) {
  return 2 ** Math.ceil(Math.log2(Math.max(COMFORTABLE_WINDOW, window * 1.01, needed * 1.25)));
}
var raiseCommand = (model, window) => `toolcall-guard raise ${forShell(model, "MODEL")} --window ${window}`;
function howToRaise({ model, server, source }, window) {
  if (source === "setting") return `raise the server's window, then "window" in ${settingsFile()}`;
  if (source === "host") return "raise the model's window in the host's settings, which is below the server's";
  const ways = {
    Ollama: `run: ${raiseCommand(model, window)}`,
    "llama.cpp": `start llama-server with --ctx-size ${window} for each slot`,
    vLLM: `start vLLM with --max-model-len ${window}`,
    SGLang: `start SGLang with --context-length ${window}`,
    "LM Studio": `load the model in LM Studio with a context length of ${window}`
  };
  return server ? ways[server] : `give the model a window of ${window} on its server`;
}
function nameOfPart({ kind, name }) {
  const names = {
    system: "the system prompt",
    instructions: "your instructions (AGENTS.md)",
    tool: `the tool ${name}`,
    skill: `the skill ${name}`,
    message: "your message",
    history: "the history"
  };
  return names[kind];
}
var advice = (situation, window) => `For more room, ${howToRaise(situation, suggestedWindow(window))}`;
var fittingNotice = (situation, { window, before, after }) => `fitting requests to the ${withCommas(window)}-token window of ${situation.model} (this one from about ${withCommas(before)} to ${withCommas(after)}). ${advice(situation, window)}`;
function cutNotice(situation, report) {
  if (!report) return `the reply of ${situation.model} was cut at its output limit.`;
  const cause = `the reply of ${situation.model} was cut at its limit of ${withCommas(report.reply)} tokens.`;
  const byCap = report.after + report.reply < report.window * 0.6;
  return `${cause} ${byCap ? "Raise the model's output limit in the host's settings." : advice(situation, report.window)}`;
}
function truncationNotice(model, reported, tightened) {
  const next = tightened ? `Later requests are fitted to ${withCommas(tightened)} tokens. ` : "";
  return `the server seems to have truncated a request to ${model}: it read ${withCommas(reported)} tokens of it. ${next}State the real window as "window" in ${settingsFile()}.`;
}
var textCallNotice = (model) => `${model} wrote a tool call as text, so it did not run. The server's template or tool parser may not match the model. To check, run: toolcall-guard doctor`;
function safeForHosts(situation, write) {
  const model = situation.model.search(STATUS_LOOKALIKE) < 0 ? situation.model : "MODEL";
  return write({ ...situation, model }).replace(STATUS_LOOKALIKE, (digits) => `${digits[0]}\u2060${digits.slice(1)}`);
}
function refusal(situation, { window, after, reserve, parts }) {
  const tools = parts.filter(({ kind }) => kind === "tool");
  const allTools = sum(tools, (part) => part.after);
  const [largest] = parts.toSorted((a, b) => b.after - a.after);
  const ofTools = allTools > (largest?.after ?? 0) ? `; the ${tools.length} tools together take ${withCommas(allTools)}` : "";
  const blame = largest ? ` The largest part is ${nameOfPart(largest)}, at ${withCommas(largest.after)}${ofTools}.` : "";
  const needed = after + reserve;
  return safeForHosts(
    situation,
    (safe) => `toolcall-guard: nothing was sent. At its smallest this needs about ${withCommas(needed)} tokens with room to reply, and the window holds ${withCommas(window)}.${blame} Make that smaller, or ${howToRaise(safe, suggestedWindow(window, needed))}`
  );
}
var secondOverflow = (situation, window) => safeForHosts(
  situation,
  (safe) => `toolcall-guard: the server found no room for this even after it was fitted to ${withCommas(window)} tokens. Send it again to fit it more tightly, or ${howToRaise(safe, suggestedWindow(window))}`
);

export {
  loadSettings,
  settingsForModel,
  Unreachable,
  TimedOut,
  ServerClient,
  readBounded,
  parseObject,
  LOOPBACK,
  isCloudUrl,
  positiveInteger,
  withWindow,
  listed,
  wrapGlobalFetch,
  isSameModel,
  isCloudModel,
  trainedWindowOf,
  listOllamaModels,
  loadOllamaModel,
  recogniseOllama,
  textOf,
  isSystem,
  nameOfCall,
  argumentsOfCall,
  isChatRequest,
  MOST_CHARACTERS_PER_TOKEN,
  MESSAGE_OVERHEAD,
  REASONING_FIELDS,
  estimateText,
  estimateReasoning,
  estimateMessage,
  estimateJson,
  sum,
  COMFORTABLE_WINDOW,
  suggestedWindow,
  howToRaise,
  fittingNotice,
  cutNotice,
  truncationNotice,
  textCallNotice,
  refusal,
  secondOverflow
};
