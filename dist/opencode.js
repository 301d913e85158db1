// plugin/config.ts
import { readFileSync } from "node:fs";

// plugin/errors.ts
var GuardError = class extends Error {
  remedy;
  constructor(cause, remedy) {
    super(cause);
    this.remedy = remedy;
  }
};
function describeError(error) {
  if (error instanceof GuardError) return `${error.message} ${error.remedy}`;
  return error instanceof Error ? error.message : String(error);
}
function printable(text) {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, "\uFFFD");
}

// plugin/libraries.ts
import { createRequire } from "node:module";
function library(name) {
  return createRequire(import.meta.url)(name);
}

// plugin/jsonc.ts
function unparsable(file, text, offset, fault) {
  const line = text.slice(0, offset).split("\n").length;
  const inWords2 = fault.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ").toLowerCase();
  const cause = text.includes("\0") ? "it is not saved as UTF-8" : inWords2;
  return new GuardError(`${file} does not parse at line ${line}: ${cause}.`, "Correct the file.");
}
function parseJsonc(text, file, { strict = false } = {}) {
  if (!text) return void 0;
  const { parse, printParseErrorCode } = library("jsonc-parser");
  const errors = [];
  const value = parse(text, errors, {
    allowEmptyContent: true,
    allowTrailingComma: !strict,
    disallowComments: strict
  });
  const [first] = errors;
  if (first) throw unparsable(file, text, first.offset, printParseErrorCode(first.error));
  return value ?? void 0;
}

// plugin/paths.ts
import { homedir } from "node:os";
import { join } from "node:path";
function xdgFolder(variable, ...fallback) {
  return process.env[variable] || join(homedir(), ...fallback);
}
var configHome = () => xdgFolder("XDG_CONFIG_HOME", ".config");
var settingsFile = () => join(configHome(), "toolcall-guard", "config.jsonc");
var stateFolder = () => join(xdgFolder("XDG_STATE_HOME", ".local", "state"), "toolcall-guard");

// plugin/text.ts
function decodeText(bytes, name) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new GuardError(
      `${name} is not UTF-8 text.`,
      "Save it as UTF-8 (not UTF-16, GBK or ANSI)."
    );
  }
}
var withCommas = (count) => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
var forShell = (word, placeholder) => /^\w[\w.:/-]*$/.test(word) ? word : placeholder;

// plugin/config.ts
var DEFAULT_SETTINGS = {
  repair: true,
  budget: true,
  textCalls: true,
  mendCalls: true,
  askAgain: true,
  suitTemplate: true,
  stopLoops: true,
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
  const object = v.custom(
    (value) => typeof value === "object" && value !== null && !Array.isArray(value)
  );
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
    textCalls: flag,
    mendCalls: flag,
    askAgain: flag,
    suitTemplate: flag,
    stopLoops: flag,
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
var readSettingsFile = (file) => parseJsonc(decodeText(readFileSync(file), file), file) ?? {};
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
  if (hostOptions && Object.keys(hostOptions).length)
    layers.push(validate(hostOptions, "Plugin options", problems));
  const settings = Object.assign({}, DEFAULT_SETTINGS, ...layers, { models: {} });
  for (const [name, own] of layers.flatMap((layer) => Object.entries(layer.models ?? {}))) {
    settings.models[name] = { ...settings.models[name], ...own };
  }
  return { settings, problems };
}
function settingsForModel(settings, model) {
  const bare = model.replace(/:latest$/, "");
  return {
    ...settings,
    ...settings.models[model] ?? settings.models[bare] ?? settings.models[`${bare}:latest`]
  };
}

// plugin/package.ts
import { fileURLToPath } from "node:url";
var packageRoot = fileURLToPath(new URL("..", import.meta.url));

// plugin/patch/resolve.ts
import { existsSync, readFileSync as readFileSync2, realpathSync } from "node:fs";
import { dirname, join as join2 } from "node:path";
function findPackage(folder, name) {
  const candidate = join2(folder, "node_modules", name);
  if (existsSync(join2(candidate, "package.json"))) return realpathSync(candidate);
  return dirname(folder) === folder ? void 0 : findPackage(dirname(folder), name);
}

// plugin/dependencies.ts
function missingDependencies() {
  if (findPackage(packageRoot, "eventsource-parser")) return void 0;
  return `the plugin is off, because it lacks its dependencies. Run "npm ci --omit=dev" in ${packageRoot} and restart.`;
}

// plugin/protocol/chat.ts
function textOf({ content }) {
  return Array.isArray(content) ? content.flatMap((part) => part.text ?? []).join("\n") : content ?? "";
}
var REASONING_FIELDS = ["reasoning", "reasoning_content", "reasoning_text"];
function reasoningOf({
  reasoning,
  reasoning_content,
  reasoning_text
}) {
  const text = reasoning || reasoning_content || reasoning_text;
  return typeof text === "string" ? text : "";
}
var isSystem = ({ role }) => role === "system" || role === "developer";
var nameOfCall = (call) => call.function?.name ?? call.custom?.name ?? "";
var argumentsOfCall = (call) => call.function?.arguments ?? call.custom?.input ?? "";
function isChatRequest(value) {
  const { messages: messages2, tools } = value ?? {};
  return Array.isArray(messages2) && messages2.every((message) => typeof message?.role === "string") && (!tools || Array.isArray(tools));
}

// plugin/protocol/error-response.ts
var errorBody = (message) => JSON.stringify({ error: { message, type: "invalid_request_error", code: "toolcall_guard" } });
var errorResponse = (message) => new Response(errorBody(message), { status: 400, headers: { "content-type": "application/json" } });
var STATUS_LOOKALIKE = /429|50[0234]|524|\b40[13]\b/g;
var withoutStatusLookalikes = (text) => text.replace(STATUS_LOOKALIKE, (digits) => `${digits[0]}\u2060${digits.slice(1)}`);

// plugin/protocol/json.ts
var isJsonObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
function parseObject(text) {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : void 0;
  } catch {
    return void 0;
  }
}

// plugin/reply/calls/ids.ts
var PREFIX = /^tg[0-9a-z]{8}_/;
var PREFIX_VALUES = 36n ** 8n;
var MISSING_ID = "call00000";
function newPrefix() {
  const [random = 0n] = crypto.getRandomValues(new BigUint64Array(1));
  return `tg${(random % PREFIX_VALUES).toString(36).padStart(8, "0")}_`;
}
function serverIdOf(storedId) {
  return storedId.replace(PREFIX, "");
}
function isMistralShaped(id) {
  return /^[A-Za-z0-9]{9}$/.test(id);
}
var isUniqueId = (id) => id.length >= 8 && !/(?:^|[^A-Za-z0-9]|call)\d{1,6}$/.test(id);
function variantOf(id, nth) {
  const numbered = isMistralShaped(id) ? null : /^(.*[^A-Za-z0-9]|)(\d{1,8})$/.exec(id);
  if (numbered) return `${numbered[1]}${Number(numbered[2]) + nth}`;
  const tail = nth.toString(36);
  return id.slice(0, -tail.length) + tail;
}
function distinctIds() {
  const taken = /* @__PURE__ */ new Set();
  const repeats = /* @__PURE__ */ new Map();
  return (id) => {
    let nth = repeats.get(id) ?? 0;
    let distinct = id;
    while (taken.has(distinct)) distinct = variantOf(id, ++nth);
    repeats.set(id, nth);
    taken.add(distinct);
    return distinct;
  };
}
function restoreIds(request) {
  const distinct = distinctIds();
  let awaitingResult = /* @__PURE__ */ new Map();
  let changed = false;
  const replace = (storedId, id = serverIdOf(storedId)) => {
    changed ||= id !== storedId;
    return id;
  };
  const messages2 = request.messages.map((message) => {
    const restored = { ...message };
    if (typeof message.tool_call_id === "string") {
      restored.tool_call_id = replace(
        message.tool_call_id,
        awaitingResult.get(message.tool_call_id)?.shift()
      );
    }
    if (message.tool_calls?.length) {
      awaitingResult = /* @__PURE__ */ new Map();
      restored.tool_calls = message.tool_calls.map((call) => {
        const storedId = call.id ?? "";
        const id = replace(storedId, distinct(serverIdOf(storedId) || MISSING_ID));
        awaitingResult.set(storedId, [...awaitingResult.get(storedId) ?? [], id]);
        return { ...call, id };
      });
    }
    if (Array.isArray(message.reasoning_details)) {
      restored.reasoning_details = message.reasoning_details.map(
        (detail) => detail?.id ? { ...detail, id: replace(detail.id, awaitingResult.get(detail.id)?.[0]) } : detail
      );
    }
    return restored;
  });
  return changed ? { ...request, messages: messages2 } : request;
}

// plugin/reply/stage.ts
var INTERRUPTIONS = ["length", "content_filter", "error", "abort"];
var isInterrupted = (ending) => ending === void 0 || INTERRUPTIONS.includes(ending);
var deltaOf = (chunk) => chunk?.choices?.[0]?.delta ?? void 0;
var finishOf = (chunk) => chunk?.choices?.[0]?.finish_reason || void 0;
var chunkOf = (delta, finish = null) => ({
  choices: [{ index: 0, delta, finish_reason: finish }]
});
function withDelta(chunk, delta, finish) {
  const [choice, ...others] = chunk.choices ?? [];
  const ending = finish !== void 0 && { finish_reason: finish };
  return { ...chunk, choices: [{ ...choice, delta, ...ending }, ...others] };
}
var Pipeline = class {
  stages;
  finishReason;
  constructor(stages) {
    this.stages = stages;
  }
  push(chunk) {
    this.finishReason = finishOf(chunk) ?? this.finishReason;
    return this.pass([chunk], 0);
  }
  /** `marked` says that the server marked the end. What earlier stages held comes out before a later one throws. */
  *end(marked) {
    const ending = this.finishReason ?? (marked ? "stop" : void 0);
    for (const [index, stage] of this.stages.entries())
      yield* this.pass(stage.end(ending), index + 1);
  }
  pass(chunks, from) {
    let passing = chunks;
    for (let index = from; index < this.stages.length; index++) {
      const stage = this.stages[index];
      passing = passing.length === 1 ? stage.push(passing[0]) : passing.flatMap((chunk) => stage.push(chunk));
    }
    return passing;
  }
};

// plugin/reply/fault.ts
var ReplyFault = class extends Error {
  kind;
  /** The offered tool that was meant, if known. */
  tool;
  /** The keys of the call's arguments, if they could be read. */
  given;
  constructor(kind, message, tool, given) {
    super(message);
    this.kind = kind;
    this.tool = tool;
    this.given = given;
  }
};
function cutCall(tool, why = "") {
  const label = tool ? `The call to ${JSON.stringify(tool.slice(0, 64))}` : "A tool call";
  return new ReplyFault("cut call", `${label} was cut short and did not run. ${why}`.trim(), tool);
}
var STREAM_ENDED = "The stream ended before the reply did; check the server.";
function whyCut(ending) {
  if (ending === void 0) return STREAM_ENDED;
  if (ending === "length")
    return "The reply reached its output limit; ask for the work in smaller pieces.";
  if (ending === "stop" || ending === "tool_calls")
    return "The server ended the reply inside its arguments; ask again.";
  return `The server stopped the reply with the reason "${ending}"; check its log.`;
}

// plugin/reply/stream.ts
var DONE = "data: [DONE]\n\n";
var eventOf = (data, name) => `${name ? `event: ${name}
` : ""}data: ${data.includes("\n") ? data.replaceAll("\n", "\ndata: ") : data}

`;
var BACKLOG = 32;
function onlyTextOf(chunk) {
  const delta = deltaOf(chunk);
  if (typeof delta?.content !== "string" || chunk.usage || chunk.choices?.length !== 1)
    return void 0;
  if (finishOf(chunk) || chunk.choices[0]?.logprobs) return void 0;
  for (const field2 in delta)
    if (delta[field2] && field2 !== "content" && field2 !== "role") return void 0;
  return delta.content;
}
var ReplyStream = class {
  /** Once the reply is over: why the host has not had its end. */
  fault;
  /** What has not been yielded. Once the reply is over it is the last piece, with no end mark. */
  piece = { text: "", hasEvents: false };
  /** The server marked the end. */
  marked = false;
  build;
  built;
  failed = false;
  eventsInRead = 0;
  backlog = "";
  onFailure;
  /** The fields that a server repeats on each chunk, for those that a stage makes. */
  envelope;
  /** Events that the host has not had as they came, kept in case a stage fails. */
  withheld = [];
  /** `onFailure` is told of a stage that fails in itself. The reply then goes on as the server sends it. */
  constructor(build, onFailure) {
    this.build = build;
    this.onFailure = onFailure;
  }
  /** Yields once for each read of the body but the last. */
  async *read(reader) {
    const decoder = new TextDecoder();
    const parser = library("eventsource-parser").createParser({
      onComment: (comment) => {
        this.piece.text += `: ${comment}
`;
      },
      onEvent: ({ event, data }) => this.take(data, event)
    });
    while (!this.marked) {
      const { done, value } = await reader.read();
      parser.feed(done ? `${decoder.decode()}

` : decoder.decode(value, { stream: true }));
      this.passBacklog();
      this.eventsInRead = 0;
      if (done || this.marked) break;
      yield this.piece;
      this.piece = { text: "", hasEvents: false };
    }
    reader.read().then(() => reader.cancel()).catch(() => {
    });
    try {
      for (const chunk of this.failed ? [] : this.pipeline.end(this.marked))
        this.write(this.serialise(chunk));
    } catch (error) {
      if (error instanceof ReplyFault) this.fault = error;
      else this.giveUp(error);
    }
  }
  /** Built at the first event, when it is settled which request the reply answers. */
  get pipeline() {
    this.built ??= this.build();
    return this.built;
  }
  take(data, name) {
    this.marked ||= data.startsWith("[DONE]");
    if (this.marked) return;
    const chunk = this.failed ? void 0 : parseObject(data);
    const text = ++this.eventsInRead > BACKLOG && chunk ? onlyTextOf(chunk) : void 0;
    if (text !== void 0) {
      this.backlog += text;
      return;
    }
    this.passBacklog();
    this.pass(chunk, eventOf(data, name));
  }
  passBacklog() {
    if (!this.backlog) return;
    const chunk = chunkOf({ content: this.backlog });
    this.backlog = "";
    this.pass(chunk, this.serialise(chunk));
  }
  pass(chunk, event) {
    if (!chunk || this.failed) {
      this.write(event);
      return;
    }
    this.envelope ??= chunk.choices ? { id: chunk.id, object: chunk.object, created: chunk.created, model: chunk.model } : void 0;
    try {
      const passed = this.pipeline.push(chunk);
      if (passed.at(-1) !== chunk) this.withheld.push(event);
      for (const each of passed) this.write(each === chunk ? event : this.serialise(each));
    } catch (error) {
      this.withheld.push(event);
      this.giveUp(error);
    }
  }
  serialise(chunk) {
    return eventOf(JSON.stringify({ ...this.envelope, ...chunk }));
  }
  write(event) {
    this.piece.text += event;
    this.piece.hasEvents = true;
  }
  giveUp(error) {
    this.failed = true;
    this.onFailure(error);
    this.write(this.withheld.join(""));
    this.withheld = [];
  }
};

// plugin/reply/keep-alive.ts
var COMMENT = ":\n\n";
var BEAT = "\u2009";
var USUAL_IDLE_TIMEOUT_MS = 3e5;
var BEAT_EVENT = eventOf(JSON.stringify(chunkOf({ reasoning_content: BEAT })));
var KeepAlive = class {
  intervalMs;
  lastEvent = Date.now();
  constructor(idleTimeoutMs = USUAL_IDLE_TIMEOUT_MS) {
    this.intervalMs = idleTimeoutMs / 4;
  }
  /** The text to send for one read of the server's reply. */
  textFor({ text, hasEvents }) {
    const now = Date.now();
    const isDue = !hasEvents && now - this.lastEvent >= this.intervalMs;
    if (hasEvents || isDue) this.lastEvent = now;
    return isDue ? text + BEAT_EVENT : text || COMMENT;
  }
};
var hasBeats = (message, field2) => typeof message[field2] === "string" && message[field2].includes(BEAT);
function withoutBeats(request) {
  const fieldsOf = (message) => REASONING_FIELDS.filter((field2) => hasBeats(message, field2));
  if (!request.messages.some((message) => fieldsOf(message).length)) return request;
  const messages2 = request.messages.map((message) => {
    const cleaned = fieldsOf(message).map((field2) => [
      field2,
      String(message[field2]).replaceAll(BEAT, "")
    ]);
    return { ...message, ...Object.fromEntries(cleaned) };
  });
  return { ...request, messages: messages2 };
}

// plugin/profile.ts
var roleOf = ({ toolRoles }, tool) => Object.hasOwn(toolRoles, tool) ? toolRoles[tool] : void 0;
var toolWithRole = (forms, role, tools = []) => tools.map((tool) => tool.function?.name ?? "").find((name) => roleOf(forms, name) === role);

// plugin/reply/calls/signature.ts
var withSortedKeys = (_key, value) => isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1)) : value;
function signatureOf(call) {
  return JSON.stringify([call.name, parseObject(call.arguments) ?? call.arguments], withSortedKeys);
}

// plugin/reply/loops.ts
var LONGEST_CYCLE = 4;
var WARN_AT_ROUND = 3;
var MOST_ROUNDS = 7;
var MOST_STEPS = 18;
var PAUSES = /\b(?:sleep|wait|watch)\s|\b(?:Start-Sleep|timeout \/t)\b/i;
function recentSteps(messages2, profile) {
  const steps = [];
  let results = [];
  for (let at = messages2.length - 1; at >= 0 && steps.length < MOST_STEPS; at--) {
    const message = messages2[at];
    if (message.role === "user" && profile.kindOf(textOf(message)) === "words") break;
    if (message.role === "tool") results.push(message);
    else if (message.tool_calls?.length) {
      steps.push({ calls: message.tool_calls, results });
      results = [];
    }
  }
  return steps;
}
function isWaiting(call, profile) {
  const role = roleOf(profile, nameOfCall(call));
  return role === "wait" || role === "shell" && PAUSES.test(String(inputOf(call).command));
}
var inputOf = (call) => parseObject(argumentsOfCall(call)) ?? {};
function signatureOfCall(call, profile) {
  const name = nameOfCall(call);
  const uncaptioned = roleOf(profile, name) === "shell" && JSON.stringify({ ...inputOf(call), description: void 0 });
  return signatureOf({ name, arguments: uncaptioned || argumentsOfCall(call) });
}
function findLoop(messages2, profile) {
  const steps = recentSteps(messages2, profile);
  const signatures = ({ calls }) => calls.map((call) => signatureOfCall(call, profile)).join();
  const isSame = (a, b) => a.results.length === b?.results.length && a.results.every((result, nth) => isSameContent(result, b.results[nth])) && signatures(a) === signatures(b);
  for (let length = 1; length <= LONGEST_CYCLE && length * WARN_AT_ROUND <= steps.length; length++) {
    const repeats = steps.findIndex((step, at) => !isSame(step, steps[at + length]));
    const rounds = Math.floor(repeats / length) + 1;
    const calls = steps.slice(0, length).flatMap((step) => step.calls);
    if (rounds < WARN_AT_ROUND || calls.some((call) => isWaiting(call, profile))) continue;
    const hopeless = rounds >= Math.min(MOST_ROUNDS, Math.floor(MOST_STEPS / length));
    return { tools: [...new Set(calls.map(nameOfCall).reverse())], rounds, hopeless };
  }
  return void 0;
}
var isSameContent = (a, b) => typeof a.content === "string" ? a.content === b.content : JSON.stringify(a.content) === JSON.stringify(b.content);
var loopNote = ({ tools, rounds }) => `[You have made the same call to ${tools.join(", ")} ${rounds} times, with the same result. Do not repeat it. Use the result that you have, try something else, or tell the user what blocks you.]`;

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
  get signal() {
    return this.options.signal;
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
    const { fetch: fetch2 = globalThis.fetch, signal, loadTimeoutMs } = this.options;
    const headers = new Headers(this.options.headers);
    headers.delete("content-length");
    if (accept) headers.set("accept", accept);
    headers.set("content-type", "application/json");
    const timeout = AbortSignal.timeout(
      mayLoad ? loadTimeoutMs : Math.min(QUICK_TIMEOUT_MS, loadTimeoutMs)
    );
    const started = performance.now();
    this.probes++;
    try {
      const response = await fetch2(url, {
        method,
        headers,
        body: body && JSON.stringify(body),
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
        // fetch would carry a custom key header to wherever a redirect points.
        redirect: "manual"
      });
      return {
        ok: response.ok,
        status: response.status,
        text: await readBounded(response, maxBytes)
      };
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

// plugin/protocol/notes.ts
var partsOf = (content) => Array.isArray(content) ? content : [{ type: "text", text: content ?? "" }];
function withMoreContent(message, content) {
  if (!content) return message;
  if (!message.content) return { ...message, content };
  const plain = typeof message.content === "string" && typeof content === "string";
  return {
    ...message,
    content: plain ? `${message.content}

${content}` : [...partsOf(message.content), ...partsOf(content)]
  };
}
function withNote(request, note, standsAlone = false) {
  const last = request.messages.at(-1);
  const messages2 = last?.role === "user" || last?.role === "tool" && !standsAlone ? request.messages.with(-1, withMoreContent(last, note)) : [...request.messages, { role: "user", content: note }];
  return { ...request, messages: messages2 };
}

// plugin/protocol/schema.ts
var SCHEMA_MAPS = ["properties", "$defs", "definitions", "patternProperties"];
var SUBSCHEMAS = [
  "items",
  "prefixItems",
  "anyOf",
  "oneOf",
  "allOf",
  "additionalProperties",
  "propertyNames",
  "not"
];
function rewriteSchema(schema, rewrite, name = "") {
  if (Array.isArray(schema)) return schema.map((member) => rewriteSchema(member, rewrite));
  if (typeof schema !== "object" || schema === null) return schema;
  const result = rewrite({ ...schema }, name);
  for (const keyword of SUBSCHEMAS)
    if (result[keyword]) result[keyword] = rewriteSchema(result[keyword], rewrite);
  for (const keyword of SCHEMA_MAPS) {
    if (!result[keyword]) continue;
    const members = Object.entries(result[keyword]);
    result[keyword] = Object.fromEntries(
      members.map(([key, member]) => [key, rewriteSchema(member, rewrite, key)])
    );
  }
  return result;
}

// plugin/servers/template-rules.ts
var LARGE_BOUND = 2e3;
var BOUNDS = ["maxLength", "minLength", "maxItems", "minItems"];
var ofMessages = (change) => (request) => ({ ...request, messages: change(request.messages) });
function joinNeighbours(messages2, belong) {
  const joined2 = [];
  for (const message of messages2) {
    const last = joined2.at(-1);
    if (last && belong(last, message))
      joined2[joined2.length - 1] = withMoreContent(
        { ...last, ...message, content: last.content },
        message.content
      );
    else joined2.push(message);
  }
  return joined2;
}
var bothAre = (role) => (first, second) => first.role === role && second.role === role && !first.tool_calls?.length;
function oneSystem(messages2) {
  const firstOther = messages2.findIndex((message) => !isSystem(message));
  const recast = messages2.map(
    (message, at) => isSystem(message) ? { ...message, role: firstOther < 0 || at < firstOther ? "system" : "user" } : message
  );
  return joinNeighbours(recast, bothAre("system"));
}
function alternating(messages2) {
  const joined2 = joinNeighbours(
    joinNeighbours(oneSystem(messages2), bothAre("user")),
    bothAre("assistant")
  );
  return joined2.flatMap((message, at) => {
    const before = joined2[at - 1]?.role ?? "system";
    if (message.role === "user" && before === "tool")
      return [{ role: "assistant", content: "OK." }, message];
    if (message.role === "assistant" && before === "system")
      return [{ role: "user", content: "Go on." }, message];
    return message;
  });
}
function noSystem(messages2) {
  const recast = messages2.map(
    (message) => isSystem(message) ? { ...message, role: "user" } : message
  );
  return joinNeighbours(recast, bothAre("user"));
}
function noPrefill(messages2) {
  const last = messages2.at(-1);
  if (last?.role !== "assistant" || last.tool_calls?.length) return messages2;
  return messages2.with(-1, { role: "user", content: last.content || "Go on." });
}
function inWords(refused) {
  const describe3 = (schema) => {
    for (const keyword of refused(schema)) {
      schema.description = `${schema.description ?? ""} (${keyword}: ${schema[keyword]})`.trim();
      delete schema[keyword];
    }
    return schema;
  };
  return (request) => ({
    ...request,
    tools: request.tools?.map((tool) => {
      const parameters = rewriteSchema(tool.function?.parameters, describe3);
      return tool.function ? { ...tool, function: { ...tool.function, parameters } } : tool;
    })
  });
}
var patternUnless = (allowed) => inWords(
  ({ pattern }) => typeof pattern === "string" && !allowed.test(pattern) ? ["pattern"] : []
);
var GRAMMAR_FAILED = /JSON schema conversion failed|failed to parse grammar|Failed to initialize samplers/i;
var RULES = [
  {
    name: "one system message",
    refusal: /system message must be (?:at the beginning|the first)|only (?:one|a single) system message|Unexpected (?:message )?role\W+(?:system|developer)|Unexpected message role|Only user, assistant and tool roles/i,
    suit: ofMessages(oneSystem)
  },
  {
    name: "no system message",
    refusal: /System role not supported|Only user and assistant roles are supported/i,
    suit: ofMessages(noSystem)
  },
  {
    name: "no prefill",
    refusal: /response prefill is incompatible|not support assistant message prefill|Expected last role User or Tool|2 or more assistant messages at the end|last message is from the assistant/i,
    suit: ofMessages(noPrefill)
  },
  {
    name: "alternating roles",
    refusal: /roles must alternate|Unexpected role\W+user\W+after role\W+tool/i,
    suit: ofMessages(alternating)
  },
  {
    name: "no null content",
    refusal: /invalid message content type|content\W[^.]{0,60}(?:must be|is required|null)|can only concatenate str \(not \W+NoneType/i,
    suit: ofMessages(
      (messages2) => messages2.map((message) => ({ ...message, content: message.content ?? "" }))
    )
  },
  {
    name: "anchored patterns",
    refusal: /Pattern must start with/i,
    suit: patternUnless(/^\^.*\$$/s)
  },
  {
    name: "small bounds",
    refusal: GRAMMAR_FAILED,
    suit: inWords((schema) => BOUNDS.filter((bound) => Number(schema[bound]) >= LARGE_BOUND))
  },
  { name: "no patterns", refusal: GRAMMAR_FAILED, suit: patternUnless(/(?!)/) }
];
var Template = class {
  learned = /* @__PURE__ */ new Set();
  get rules() {
    return [...this.learned].map(({ name }) => name);
  }
  suit(request) {
    return RULES.reduce(
      (suited, rule) => this.learned.has(rule) ? rule.suit(suited) : suited,
      request
    );
  }
  /** Takes the error that `sent` met. Returns whether the request would now be sent in another shape. */
  learn(error, sent) {
    const before = JSON.stringify(sent);
    const rule = RULES.find(
      ({ refusal: refusal2, suit }) => refusal2.test(error) && JSON.stringify(suit(sent)) !== before
    );
    if (rule) this.learned.add(rule);
    return rule !== void 0;
  }
};

// plugin/guard/activity.ts
import { existsSync as existsSync2, mkdirSync, readdirSync, readFileSync as readFileSync3, writeFileSync } from "node:fs";
import { join as join3 } from "node:path";

// plugin/budget/sizing/estimate.ts
var [LOWER, UPPER, DIGIT, SPACE, NEWLINE, MARK, HANZI, ALPHABETIC, OTHER] = [
  0,
  1,
  2,
  3,
  4,
  5,
  6,
  7,
  8
];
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
var LEAST_COSTS = Uint8Array.of(
  //a    A    0   ' '  \n    .   中   я   other
  0,
  0,
  30,
  0,
  0,
  0,
  25,
  0,
  15,
  // a
  0,
  0,
  30,
  0,
  0,
  0,
  25,
  0,
  15,
  // A
  30,
  30,
  20,
  0,
  0,
  0,
  25,
  0,
  15,
  // 0
  90,
  90,
  90,
  0,
  0,
  50,
  25,
  90,
  15,
  // ' '
  90,
  90,
  90,
  0,
  0,
  0,
  25,
  90,
  15,
  // \n
  70,
  70,
  90,
  0,
  0,
  0,
  25,
  70,
  15,
  // .
  50,
  50,
  50,
  0,
  0,
  0,
  25,
  0,
  15,
  // 中
  0,
  0,
  50,
  0,
  0,
  0,
  25,
  0,
  15,
  // я
  50,
  50,
  50,
  0,
  0,
  0,
  25,
  0,
  5
  // other
);
var CLASSES = new Uint8Array(65536).fill(OTHER).fill(SPACE, 0, 33).fill(NEWLINE, 10, 11).fill(MARK, 33, 128).fill(DIGIT, 48, 58).fill(UPPER, 65, 91).fill(LOWER, 97, 123).fill(ALPHABETIC, 192, 1792).fill(HANZI, 12352, 12544).fill(HANZI, 19968, 40960).fill(HANZI, 44032, 55216);
var USUAL_MOST_CHARACTERS_PER_TOKEN = 8;
var MOST_CHARACTERS_PER_TOKEN = 128;
var MESSAGE_OVERHEAD = 6;
var CALL_OVERHEAD = 16;
var RESULT_OVERHEAD = 6;
function costOf(text, costs) {
  let hundredths = 0;
  let before = NEWLINE;
  for (let at = 0; at < text.length; at++) {
    const current = CLASSES[text.charCodeAt(at)];
    hundredths += costs[before * 9 + current];
    before = current;
  }
  return hundredths / 100;
}
var estimateText = (text) => Math.ceil(Math.max(costOf(text, COSTS), text.length / USUAL_MOST_CHARACTERS_PER_TOKEN));
var leastTokens = (text) => Math.floor(Math.max(costOf(text, LEAST_COSTS), text.length / MOST_CHARACTERS_PER_TOKEN));
var estimateReasoning = (message) => estimateText(reasoningOf(message));
function estimateMessage(message) {
  let tokens = MESSAGE_OVERHEAD + estimateText(textOf(message)) + estimateReasoning(message);
  for (const call of message.tool_calls ?? []) {
    tokens += CALL_OVERHEAD + estimateText(nameOfCall(call)) + estimateText(argumentsOfCall(call));
  }
  return tokens + (message.role === "tool" ? RESULT_OVERHEAD : 0);
}
var estimateJson = (value) => estimateText(JSON.stringify(value));
function sum(items, size) {
  return items.reduce((total2, item) => total2 + size(item), 0);
}

// plugin/budget/preamble/sentences.ts
var BOUNDARY = / (?<=[.!?] )(?<!\b(?:e\.g|i\.e|eg|vs|\d)\. ) *(?=[^a-z])|(?<=[。！？])/;
var SAFEGUARD = /approv|consent|confirm|destructive|irreversibl|overwrit|caution|force.push|批准|确认|覆盖|不可逆|谨慎/i;
var PROHIBITION = /\b(?:never|do not|don't|must not|only (?:when|if|after))\b|禁止|不要|不得|切勿|严禁/i;
var STAKES = /delet|remov|modif|commit|push|\bgit\b|secret|permission|\buser\b|删除|修改|提交|推送|密钥|用户/i;
var RECOGNISED_SHARE = 0.6;
var sentencesOfLine = (line) => line.trim().split(BOUNDARY).filter(Boolean);
var sentencesOf = (text) => text.split("\n").flatMap(sentencesOfLine);
var firstSentence = (text) => sentencesOfLine(/\S.*/.exec(text)?.[0] ?? "")[0] ?? "";
var TEN_WORDS = /^\S+(?: +\S+){0,9}/;
function firstPhrase(text) {
  const sentence = firstSentence(text);
  const isSpaced = !/[\u3000-\u9fff]/.test(sentence.slice(0, 24));
  const phrase = (isSpaced ? TEN_WORDS.exec(sentence)?.[0] : [...sentence].slice(0, 24).join("")) ?? "";
  return phrase.length < sentence.length ? `${phrase.trimEnd()}\u2026` : sentence;
}
var protectsUser = (sentence) => SAFEGUARD.test(sentence) || PROHIBITION.test(sentence) && STAKES.test(sentence);
function shorten(text, count) {
  return sentencesOf(text).filter((sentence, index) => index < count || protectsUser(sentence)).join(" ");
}
function fingerprint(sentence) {
  let hash = 2166136261;
  for (let at = 0; at < sentence.length; at++)
    hash = Math.imul(hash ^ sentence.charCodeAt(at), 16777619);
  return (hash >>> 0).toString(36);
}
function withoutStock(text, stock) {
  let stockLength = 0;
  const rest = text.split("\n").flatMap((line) => {
    const sentences2 = sentencesOfLine(line);
    const own = sentences2.filter((sentence) => !stock.has(fingerprint(sentence)));
    const kept = own.length === sentences2.length ? line : own.join(" ");
    stockLength += line.length - kept.length;
    return own.length ? [kept] : [];
  });
  return stockLength >= Math.min(text.length * RECOGNISED_SHARE, 1e3) ? rest.join("\n") : void 0;
}

// plugin/budget/preamble/tools.ts
var isDeferred = ({ tool }) => !tool;
var ENTRY = /^- \**([\w.-]+)\**: (.*)$/gm;
var tidy = (schema) => {
  delete schema.$schema;
  for (const bound of ["minimum", "maximum"]) {
    if (Math.abs(Number(schema[bound])) === Number.MAX_SAFE_INTEGER) delete schema[bound];
  }
  return schema;
};
function describedBy(describe3) {
  return (schema, name) => {
    const { description, title: _title, examples: _examples, ...rest } = tidy(schema, name);
    const text = typeof description === "string" ? describe3(description, name) : "";
    return text ? { ...rest, description: text } : rest;
  };
}
function withRequiredOnly({ properties = {}, required = [], ...rest }) {
  const keys = required.filter((key) => key !== "description");
  const kept = Object.entries(properties).filter(([key]) => keys.includes(key));
  return { ...rest, properties: Object.fromEntries(kept), required: keys };
}
var ToolVersions = class {
  name;
  tool;
  profile;
  built = {};
  recognition;
  constructor(tool, profile) {
    this.tool = tool;
    this.profile = profile;
    this.name = tool.function?.name ?? tool.type;
  }
  get isRecognised() {
    return this.recognised().brief !== void 0;
  }
  at(level) {
    this.built[level] ??= { name: this.name, level, ...this.build(level) };
    return this.built[level];
  }
  build(level) {
    const sized = (tool) => ({
      tool,
      tokens: estimateJson(tool)
    });
    if (level === "original" || !this.tool.function) return sized(this.tool);
    if (level === "listed" || level === "named" || level === "grouped") {
      const { brief } = this.recognised();
      const purpose = brief ? firstSentence(brief.text) : firstPhrase(this.original);
      const mention = {
        listed: `\\n- ${this.name}: ${purpose}`,
        named: `${this.name}, `,
        grouped: ""
      };
      return { purpose, tokens: estimateText(mention[level]) };
    }
    const all = rewriteSchema(this.tool.function.parameters, this.rewriteFor(level));
    const description = this.description(level);
    const parameters = level === "essential" && this.isRecognised ? withRequiredOnly(all) : all;
    return sized({ ...this.tool, function: { ...this.tool.function, description, parameters } });
  }
  get original() {
    return String(this.tool.function?.description ?? "");
  }
  recognised() {
    if (this.recognition) return this.recognition;
    const brief = Object.hasOwn(this.profile.briefs, this.name) ? this.profile.briefs[this.name] : void 0;
    const prose = brief?.entries ? this.original.replace(ENTRY, "") : this.original;
    const rest = brief && withoutStock(prose, this.profile.stockSentences());
    this.recognition = rest === void 0 ? {} : { brief, rest };
    return this.recognition;
  }
  rewriteFor(level) {
    if (level === "tidy") return tidy;
    const { brief } = this.recognised();
    if (brief)
      return describedBy(
        (text, name) => level === "short" ? brief.parameters?.[name] ?? shorten(text, 1) : ""
      );
    return describedBy((text) => shorten(text, level === "short" ? 1 : 0));
  }
  description(level) {
    if (level === "tidy") {
      const listedTwice = this.profile.briefs[this.name]?.entries === "drop" && this.isRecognised;
      return listedTwice ? this.original.replace(ENTRY, "").trim() : this.original;
    }
    const { brief, rest = "" } = this.recognised();
    if (!brief) return shorten(this.original, level === "short" ? 2 : 1);
    const entries = brief.entries === "keep" ? [...this.original.matchAll(ENTRY)] : [];
    const names = entries.map(([, name]) => name).join(", ");
    if (level === "short") {
      const list = entries.map(([, name, text = ""]) => `- ${name}: ${firstSentence(text)}`);
      return [brief.text, ...list, rest].filter(Boolean).join("\n");
    }
    return [brief.text, names && `Types: ${names}.`, shorten(rest, 0)].filter(Boolean).join(" ");
  }
};

// plugin/budget/preamble/recognition.ts
function recognitionOf(profile, { messages: messages2, tools = [] }) {
  const system = messages2.filter(isSystem).map(textOf).join("\n\n");
  const sentences2 = sentencesOf(system.split(profile.stockPromptEnd)[0] ?? "");
  const known = sentences2.filter((sentence) => profile.stockSentences().has(fingerprint(sentence)));
  const length = (texts) => sum(texts, (text) => text.length);
  return {
    promptShare: length(known) / Math.max(1, length(sentences2)),
    knownTools: tools.filter((tool) => new ToolVersions(tool, profile).isRecognised).length,
    tools: tools.length
  };
}

// plugin/guard/activity.ts
var activityFolder = () => join3(stateFolder(), "hosts");
function readActivity(file) {
  return existsSync2(file) ? parseObject(readFileSync3(file, "utf8")) : void 0;
}
var ActivityRecorder = class {
  profile;
  notices;
  identity;
  recognition;
  constructor(profile, notices) {
    this.profile = profile;
    this.notices = notices;
  }
  /** A host's entry calls this once its hooks are in place. Nothing is recorded before. */
  loaded(version) {
    this.identity = { host: this.profile.name, version, loadedAt: (/* @__PURE__ */ new Date()).toISOString() };
    this.write(() => ({}));
  }
  guarded(request) {
    this.write(() => {
      if (request.tools?.length) this.recognition ??= recognitionOf(this.profile, request);
      const { recognition } = this;
      return { guardedAt: (/* @__PURE__ */ new Date()).toISOString(), ...recognition && { recognition } };
    });
  }
  unguarded(path) {
    this.write(() => ({ unguarded: { at: (/* @__PURE__ */ new Date()).toISOString(), path } }));
  }
  write(news) {
    const { identity } = this;
    if (!identity) return;
    this.notices.attempt("the plugin's activity cannot be recorded", () => {
      const name = `${identity.host}-${identity.version ?? "unknown"}`.replace(/[^\w.-]/g, "_");
      const file = join3(activityFolder(), `${name}.json`);
      mkdirSync(activityFolder(), { recursive: true, mode: 448 });
      writeFileSync(file, JSON.stringify({ ...readActivity(file), ...identity, ...news() }), {
        mode: 384
      });
    });
  }
};

// plugin/guard/log.ts
import {
  appendFileSync,
  mkdirSync as mkdirSync2,
  readdirSync as readdirSync2,
  renameSync,
  statSync,
  writeFileSync as writeFileSync2
} from "node:fs";
import { join as join4 } from "node:path";

// plugin/files/remove.ts
import { unlinkSync } from "node:fs";
function removeFile(path) {
  try {
    unlinkSync(path);
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
  }
}

// plugin/guard/log.ts
var MAX_LOG_BYTES = 2 ** 20;
var SAVED_REQUESTS = 20;
var CREDENTIAL_FIELD = /keys?$|key_?id|secret|passw|auth|credential|cookie|token$|headers/i;
var logFile = () => join4(stateFolder(), "requests.jsonl");
var olderLogFile = () => join4(stateFolder(), "requests.old.jsonl");
var savedRequestsFolder = () => join4(stateFolder(), "requests");
function appendToLog(entry) {
  const file = logFile();
  mkdirSync2(stateFolder(), { recursive: true, mode: 448 });
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES)
    renameSync(file, olderLogFile());
  appendFileSync(file, `${JSON.stringify(entry)}
`, { mode: 384 });
}
var PROMPT_FIELDS = ["messages", "tools", "response_format"];
function withoutCredentials(value) {
  if (Array.isArray(value)) return value.map(withoutCredentials);
  if (!isJsonObject(value)) return value;
  const fields = Object.entries(value).filter(([field2]) => !CREDENTIAL_FIELD.test(field2));
  return Object.fromEntries(
    fields.map(([field2, inner]) => [
      field2,
      PROMPT_FIELDS.includes(field2) ? inner : withoutCredentials(inner)
    ])
  );
}
var saved = 0;
function saveRequest(request) {
  const folder = savedRequestsFolder();
  mkdirSync2(folder, { recursive: true, mode: 448 });
  const body = withoutCredentials(request);
  const name = `request-${(/* @__PURE__ */ new Date()).toISOString().replaceAll(":", "-")}-${process.pid}-${++saved}.json`;
  writeFileSync2(join4(folder, name), JSON.stringify(body), { mode: 384 });
  const ours = readdirSync2(folder).filter((file) => /^request-\d{4}-.*\.json$/.test(file));
  for (const old of ours.sort().slice(0, -SAVED_REQUESTS)) removeFile(join4(folder, old));
}

// plugin/budget/guide/detours.ts
import { isDeepStrictEqual } from "node:util";

// plugin/budget/history/items.ts
var WORTHS = ["routine", "remark", "finding", "standing", "user"];
var newItem = (facts, tokens) => ({
  ...facts,
  tokens,
  size: tokens,
  form: "whole",
  replacement: ""
});
var isImage = (part) => typeof part.text !== "string";
var isShown = ({ form }) => form !== "record" && form !== "gone";
var isReadable = ({ form }) => form === "whole" || form === "shortened";
var isOutput = ({ kind }) => kind === "output" || kind === "attachment" || kind === "recalled";
var isResult = ({ message }) => message.role === "tool";
var shownText = (item) => item.form === "whole" ? item.text : item.replacement;
var sizeOf = (items) => sum([...items], ({ size }) => size);
var sizeOfStep = ({ call, results }) => call.size + sizeOf(results);
function setForm(item, form, replacement, reduction) {
  if (item.form === form && item.replacement === replacement) return;
  Object.assign(item, { form, replacement, reduction });
  const { role, tool_calls } = item.message;
  const content = replacement + (item.instructions ?? "");
  const estimate = isShown(item) ? estimateMessage({ role, content, tool_calls }) : estimateText(content && `${content}
`);
  item.size = Math.ceil(estimate * (item.density ?? 1));
}
var latestSkillList = (items) => items.findLast(({ kind }) => kind === "skills");
function stepsOf(items) {
  const steps = [];
  for (const item of items) {
    if (item.kind === "step") steps.push({ call: item, results: [] });
    else if (isResult(item)) steps.at(-1)?.results.push(item);
  }
  return steps;
}

// plugin/budget/guide/layout.ts
var isSmall = (window) => window < 8192;
var isTiny = (parameters) => parameters !== void 0 && parameters < 1e9;
function inOrderOfUse(tools, { briefs }) {
  const everyday = Object.keys(briefs).filter((name) => briefs[name]?.use);
  const rank = (tool) => {
    const place = everyday.indexOf(tool.function?.name ?? "");
    return place < 0 ? everyday.length : place;
  };
  return tools.toSorted((a, b) => rank(a) - rank(b));
}
function toolGuide(offered, { briefs }) {
  return Object.entries(briefs).flatMap(([name, { use }]) => use && offered.includes(name) ? `To ${use}, call ${name}.` : []).join(" ");
}

// plugin/budget/history/relevance.ts
var TERM = /([\u3040-\u30ff\u4e00-\u9fff]+)|[\w\u00c0-\u1fff\uac00-\ud7af]+(?:[.-][\w\u00c0-\u1fff]+)*/g;
var COMMON_WORDS = new Set(
  `the and for with that this what which where when who why how are was were has have had does did not but from into
  then than them they its you your our can could would should will please tell show all any each every there here
  about out file line read`.split(/\s+/)
);
var FAILURE = /\b(?:FAIL(?:ED|URES?)?|ERROR|FATAL|CRITICAL|Traceback)\b|\bERR!|\w(?:Error|Exception):|^[ \t]*(?:not ok|panic:|fatal:|[✗✖✕×●] )|\b[Ee]rror(?: \w+\d|\[\w+\])?:|\b[1-9]\d* fail(?:ed|ing|ures?)\b|^make.*\*\*\*|command not found|Segmentation fault/m;
var TROUBLE = /\b(?:fail(?:s|ed|ure)?|error|exception|denied|refused|timed out)\b|错误|失败|异常/i;
var SUCCESS = /^\s*(?:ok\b|pass|[✓✔√])/i;
var RULE = /\b(?:never|always|must|do not|don't|only|avoid|make sure|important|remember)\b|不要|不得|禁止|必须|切勿|务必|只能/i;
var END_CHARACTERS = 800;
var showsFailure = (text) => FAILURE.test(text);
var isCommonWord = (word) => COMMON_WORDS.has(word) || /^[a-z]{0,2}$/.test(word);
var statesRule = (text) => RULE.test(text);
function termsOf(text) {
  const terms = /* @__PURE__ */ new Set();
  for (const [term, unspaced] of text.toLowerCase().matchAll(TERM)) {
    if (unspaced) for (let at = 1; at < term.length; at++) terms.add(term.slice(at - 1, at + 1));
    else for (const piece of [term, ...term.split(/[._-]/)]) terms.add(piece);
  }
  return terms;
}
var endsOf = (text) => text.length > 2 * END_CHARACTERS ? `${text.slice(0, END_CHARACTERS)} ${text.slice(-END_CHARACTERS)}` : text;
function focusOn(text, weight) {
  const names = [...termsOf(endsOf(text))].filter((term) => term.length > 1 && !isCommonWord(term));
  return new Map(names.map((name) => [name, /[\d._-]/.test(name) ? weight * 2 : weight]));
}
function tally(keys) {
  const counts = /* @__PURE__ */ new Map();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
function scoreNames(lines, focus) {
  const held = lines.map((line) => [...termsOf(line)].filter((term) => focus.has(term)));
  const counts = tally(held.flat());
  const tooCommon = Math.max(4, lines.length / 5);
  return held.map(
    (names) => names.reduce((score, name) => {
      const count = counts.get(name) ?? 1;
      return count >= tooCommon ? score : score + (focus.get(name) ?? 0) / count;
    }, 0)
  );
}
var shapeOf = (line) => line.replace(/\d+/g, "");
function fillerBeside(hits, lines) {
  const shapes = lines.map(shapeOf);
  const counts = tally(shapes);
  if (counts.size >= lines.length / 10) return void 0;
  const filler = shapes.map((shape) => (counts.get(shape) ?? 0) >= lines.length / 10);
  const amid = filler.slice(filler.indexOf(true), filler.lastIndexOf(true));
  return hits.length || amid.includes(false) ? filler : void 0;
}
function scoreUnusual(lines, weigh) {
  const weights = lines.map(weigh);
  const shapes = lines.map((line, index) => weights[index] ? shapeOf(line) : "");
  const counts = tally(shapes);
  const seen = /* @__PURE__ */ new Set();
  return shapes.map((shape, index) => {
    const isFirst = !seen.has(shape);
    seen.add(shape);
    return (weights[index] ?? 0) * (isFirst ? 1 : 0.1) / Math.log2(1 + (counts.get(shape) ?? 1));
  });
}
function weighTrouble(line, genre) {
  if (SUCCESS.test(line)) return 0;
  if (showsFailure(line)) return 20;
  return genre !== "file" && TROUBLE.test(line) ? 1 : 0;
}
var ranked = (scores) => scores.flatMap((score, index) => score > 0 ? index : []).sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));
function relevantLines(lines, focus, genre) {
  const lists = [
    genre === "prose" ? scoreUnusual(lines, (line) => Number(statesRule(line))) : [],
    scoreNames(lines, focus),
    scoreUnusual(lines, (line) => weighTrouble(line, genre))
  ].map(ranked);
  const turns = Math.max(...lists.map(({ length }) => length));
  const inTurn = Array.from(
    { length: turns },
    (_, turn) => lists.flatMap((list) => list[turn] ?? [])
  );
  return [...new Set(inTurn.flat())];
}

// plugin/budget/history/clip.ts
var NUMBERED_LINE = /^ *(\d+)(?:: ?|\t|\| )/;
var GAP_TOKENS = 14;
var NOTE_TOKENS = { file: 60, output: 50, prose: 32 };
var END_SHARE = 0.12;
var RELEVANT_SHARE = 0.65;
var SAMPLE_TOKENS = 45;
var CONTEXT = [1, 2, -1, 3, 4, 5];
var MOST_HITS = 2e3;
function piecesOf(text, tokens) {
  const most = Math.round(Math.min(200, Math.max(20, tokens / 3)));
  const stretch = `.{${Math.round(most / 3)},${most}}`;
  const part = new RegExp(`${stretch}[.!?\u3002\uFF01\uFF1F](?: |(?<=[^.]))|${stretch}[ ,]|.{1,${most}}`, "gsu");
  return text.split("\n").flatMap((whole, line) => {
    const parts = whole.length > Math.max(most, tokens) ? whole.match(part) ?? [] : [whole];
    return parts.map((piece) => ({ text: piece, line }));
  });
}
function choose(pieces, tokens, { genre, focus, isSparing, isBare }) {
  const kept = /* @__PURE__ */ new Set();
  let left = tokens;
  const isMissing = (index) => index in pieces && !kept.has(index);
  const keep = (index, floor2) => {
    if (!isMissing(index)) return index in pieces;
    const newGaps = Number(isMissing(index - 1)) + Number(isMissing(index + 1)) - 1;
    const cost = estimateText(`${pieces[index]?.text}
`) + newGaps * GAP_TOKENS;
    if (left - cost < floor2) return false;
    left -= cost;
    kept.add(index);
    return true;
  };
  const keepRun = (end, allowance) => {
    const floor2 = Math.max(0, left - allowance);
    const [first, step] = end === "start" ? [0, 1] : [pieces.length - 1, -1];
    keep(first, Math.min(floor2, left * 0.6));
    for (let index = first; keep(index, floor2); ) index += step;
  };
  const texts = pieces.map(({ text }) => text);
  const hits = relevantLines(texts, focus, genre).slice(0, MOST_HITS);
  const filler = isSparing ? fillerBeside(hits, texts) : void 0;
  const unusual = filler?.flatMap((isFiller, index) => isFiller ? [] : index) ?? [];
  if (filler && isBare) {
    for (const index of [...hits, ...unusual]) keep(index, 0);
    return kept;
  }
  const endTokens = Math.min(tokens * END_SHARE, filler ? SAMPLE_TOKENS : tokens);
  keepRun("start", endTokens);
  keepRun("end", endTokens);
  const floor = Math.max(0, left - tokens * RELEVANT_SHARE);
  for (const hit of hits.slice(0, 3)) keep(hit, 0);
  const keepWithContext = (hit) => {
    const wanted = CONTEXT.filter((offset) => Math.abs(offset) === 1 || !filler?.[hit + offset]);
    if (keep(hit, floor)) wanted.every((offset) => keep(hit + offset, floor));
  };
  for (const hit of hits.slice(0, 3)) keepWithContext(hit);
  for (const hit of hits) keep(hit, floor);
  for (const hit of hits) keepWithContext(hit);
  if (filler) {
    for (const index of unusual) keep(index, 0);
    return kept;
  }
  keepRun("start", genre === "file" ? left : left / 2);
  keepRun("end", left);
  return kept;
}
function numbering(pieces, { genre, firstLine = 1 }) {
  const numbered = genre === "file" ? pieces.slice(0, 8) : [];
  const first = numbered.find(({ text }) => NUMBERED_LINE.test(text));
  const base = first ? Number(NUMBERED_LINE.exec(first.text)?.[1]) - first.line : firstLine;
  return (line) => Math.max(1, base + line);
}
function noteOnFirstGap(missing, readOn, genre) {
  if (genre === "prose") return `[Cut to fit the context window: ${missing} are missing.]`;
  if (genre === "output")
    return `[Cut to fit the context window: ${missing} are missing. To see them, narrow the call, or save the output to a file.]`;
  const advice3 = readOn ? `To go on, ${readOn}.` : "Search the file for what you need.";
  return `[Cut to fit the context window: this is NOT the whole file. ${missing.replace(/^l/, "L")} are missing. ${advice3}]`;
}
function clip(text, tokens, cut) {
  const whole = estimateText(text);
  if (whole <= tokens) return text;
  const room = Math.max(0, tokens - NOTE_TOKENS[cut.genre]);
  const pieces = piecesOf(text, room);
  const kept = choose(pieces, room, cut);
  const linesThatFit = Math.max(kept.size, cut.isSparing ? 0.8 * pieces.length * room / whole : 0);
  const numberOf = numbering(pieces, cut);
  const lineOf = (index) => pieces[index]?.line;
  let isFirstGap = !cut.isBare;
  const markGap = (from, to) => {
    const isWholeLines = lineOf(from - 1) !== lineOf(from) && lineOf(to) !== lineOf(to + 1);
    const [first, last] = [numberOf(lineOf(from) ?? 0), numberOf(lineOf(to) ?? 0)];
    const characters = pieces.slice(from, to + 1).reduce((all, { text: text2 }) => all + text2.length, 0);
    const missing = isWholeLines ? `lines ${first}-${last}` : `${characters} characters`;
    if (!isFirstGap) return `[${missing} are missing]`;
    isFirstGap = false;
    const ofAll = isWholeLines && cut.genre !== "file" ? ` of ${(pieces.at(-1)?.line ?? 0) + 1}` : "";
    const count = Math.min(last - first + 1, Math.ceil(linesThatFit * 0.9) || 1);
    const readOn = isWholeLines ? cut.howToRead?.(first, count) : void 0;
    return noteOnFirstGap(missing + ofAll, readOn, cut.genre);
  };
  const lines = [];
  let next = 0;
  for (const index of [...kept].sort((a, b) => a - b)) {
    const goesOn = index === next && lineOf(index) === lineOf(index - 1);
    if (index > next) lines.push(markGap(next, index - 1));
    lines.push((goesOn ? lines.pop() : "") + pieces[index].text);
    next = index + 1;
  }
  if (next < pieces.length) lines.push(markGap(next, pieces.length - 1));
  return lines.join("\n");
}
function fairShare(sizes, total2) {
  let left = total2;
  const ascending = sizes.toSorted((a, b) => a - b);
  for (const [index, size] of ascending.entries()) {
    const share = left / (ascending.length - index);
    if (size > share) return Math.max(0, Math.floor(share));
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}

// plugin/budget/history/worth.ts
var THINK_BLOCK = /^\s*<think>.*?<\/think>\s*/s;
var NARRATION = /^(?:(?:ok(?:ay)?|now|next|first|then|good|great)[,.!]? ?)*(?:$|let me |let's |I(?:'ll| will| need to) )|^(?:让我|我来|我将|接下来|现在我?来)/i;
var DISCOVERY = /\b(?:found|cause[sd]?|because|bug|culprit|problem|issue|turns out|noticed|conclu\w+|plan)\b|发现|找到|原因|问题|计划/i;
var withoutThinking = (text) => text.replace(THINK_BLOCK, "");
function worthOfUserText(kind) {
  if (kind === "words" || kind === "summary" || kind === "image") return "user";
  return kind === "report" ? "remark" : "routine";
}
function worthOfModelText(text, kind) {
  const said = withoutThinking(text);
  if (DISCOVERY.test(said)) return "finding";
  const onlyNarrates = sentencesOf(said).every((sentence) => NARRATION.test(sentence));
  return kind === "step" && onlyNarrates ? "routine" : "remark";
}
var changesFiles = (call) => call?.files.some(({ action }) => action !== "read") ?? false;
function worthOfResult(call, verdict) {
  if (verdict === "refused") return "user";
  if (verdict === "failed") return "routine";
  if (call?.role === "question" || call?.role === "plan") return "user";
  if (call?.role === "subagent") return "finding";
  return changesFiles(call) ? "remark" : "routine";
}
var isCommand = ({ role }) => role === "shell" || role === "code";
function openFailures(results) {
  const latest = new Map(results.map((item) => [item.call?.key, item]));
  return results.filter((item) => item.verdict === "failed" && latest.get(item.call?.key) === item);
}
function standingItems(items, { planFile }) {
  const results = items.filter(({ call }) => call);
  const done = results.filter(({ verdict }) => verdict === "done");
  const failures = openFailures(results);
  const commands = failures.filter(({ call }) => call && isCommand(call));
  const standing = [
    failures.at(-1),
    items.findLast(({ kind }) => kind === "answer"),
    results.findLast(({ call }) => call?.role === "plan"),
    done.findLast(({ call }) => call?.role === "todo"),
    done.findLast(
      ({ call }) => call?.files.some(({ action, path }) => action === "write" && planFile?.test(path))
    ),
    // A mistyped path or an empty search must not push out the test run that the work is about.
    commands.at(-1),
    commands.slice(0, -1).findLast(({ text }) => showsFailure(text))
  ];
  return new Set(standing.filter((item) => item !== void 0));
}

// plugin/budget/history/records.ts
var BULK_ARGUMENT = /content|text|string|_str$|description|justification|prompt|script|plan/i;
var QUOTED_OUTPUT_LENGTH = 300;
var QUOTED_CHANGE_LENGTH = 200;
var QUOTED_CHANGES = 6;
var QUOTED_QUESTION_LENGTH = 800;
var excerpt = (text, length) => text.length > length ? `${[...text.slice(0, length + 1)].slice(0, -1).join("")}\u2026` : text;
function describeCall({ name, input, files }) {
  const targets = Object.entries(input).flatMap(([key, value]) => {
    if (typeof value === "number") return [`${key} ${value}`];
    return typeof value === "string" && !BULK_ARGUMENT.test(key) ? [excerpt(value, 160).replace(/\s+/g, " ")] : [];
  });
  const named = targets.length ? targets : files.map(({ path }) => path);
  return [name, named.slice(0, 3).join(", ")].filter(Boolean).join(" ");
}
function outline(value) {
  if (typeof value !== "object" || value === null) return String(value);
  const members = Object.values(value).map(outline);
  return members.join(Array.isArray(value) ? "\n" : " | ");
}
function describeReplacement({ from, to }) {
  let same = 0;
  while (same < from.length && from[same] === to[same]) same++;
  const lineStart = from.lastIndexOf("\n", Math.max(0, same - 1)) + 1;
  const start = Math.max(Math.min(lineStart, same), from.lastIndexOf(" ", same - 80) + 1 || 0);
  const skipped = from.length > QUOTED_CHANGE_LENGTH || to.length > QUOTED_CHANGE_LENGTH ? start : 0;
  const quote = (text) => JSON.stringify(`${skipped ? "\u2026" : ""}${excerpt(text.slice(skipped), QUOTED_CHANGE_LENGTH)}`);
  return `${quote(from)} became ${quote(to)}`;
}
function describeChange(use) {
  if (use.action !== "edit") return "";
  return `: ${use.replacements.slice(0, QUOTED_CHANGES).map(describeReplacement).join("; ")}`;
}
function outcomeOf({ text, verdict }, { forms }) {
  const lines = verdict === "failed" ? text.trim().split("\n") : [];
  const quoted2 = text.length <= QUOTED_OUTPUT_LENGTH ? text : lines.find(showsFailure) ?? lines.at(-1) ?? "";
  const plain = (forms.wrapping ? quoted2.replace(forms.wrapping, "") : quoted2).replace(/\s+/g, " ");
  const outcome = plain.trim() && ` -> ${JSON.stringify(excerpt(plain.trim(), 80))}`;
  return verdict === "failed" ? ` failed${outcome}` : outcome;
}
function clipItem(item, tokens, { focus, forms, window }, isBare = false) {
  const { text, call, file } = item;
  const asked = file ? "" : outline(call?.input ?? "");
  return clip(text, tokens, {
    genre: file ? "file" : item.worth === "routine" && item.kind !== "skill" ? "output" : "prose",
    focus: new Map([...focus, ...focusOn(asked, 2), ...focusOn(item.sought ?? "", 20)]),
    isBare,
    isSparing: isSmall(window) && item.kind !== "recalled",
    firstLine: file?.firstLine,
    howToRead: forms.howToRead
  });
}
function recordOfResult(item, call, history) {
  const { text, verdict } = item;
  const what = describeCall(call);
  const isStanding = history.standing.has(item);
  if (call.role === "plan" && verdict !== "failed") {
    const plan = verdict === "done" || isStanding ? `
The plan:
${outline(call.input)}` : "";
    return `The user's answer to your plan: ${text}${plan}`;
  }
  if (call.role === "question" && verdict !== "failed")
    return `You asked the user: ${excerpt(outline(call.input), QUOTED_QUESTION_LENGTH)}
The answer: ${text}`;
  if (verdict === "refused") return `${what} was REFUSED by the user. Do not try it again. ${text}`;
  if (verdict === "failed") {
    const tokens = Math.min(800, Math.max(200, history.window / 20));
    return isStanding ? `${what} failed:
${clipItem(item, tokens, history)}` : what + outcomeOf(item, history);
  }
  if (call.role === "subagent") return `${what} reported: ${text}`;
  if (call.role === "todo")
    return isStanding ? `Your to-do list, which still holds:
${outline(call.input)}` : what;
  const [written] = call.files;
  if (isStanding && written?.action === "write")
    return `The plan in ${written.path}:
${written.text}`;
  return what + call.files.map(describeChange).join("") + outcomeOf(item, history);
}
function recordOf(item, history) {
  if (item.kind === "step") return `- You said: ${withoutThinking(item.text).trim()}`;
  return `- ${item.call ? recordOfResult(item, item.call, history) : "a call"}`;
}
function record(item, history, reduction) {
  const isEmpty = item.kind === "step" && item.worth === "routine";
  setForm(item, isEmpty ? "gone" : "record", isEmpty ? "" : recordOf(item, history), reduction);
}
function recordStep({ call, results }, history, reduction) {
  for (const item of [call, ...results]) record(item, history, reduction);
}
function recordWithOutput(item, tokens, history) {
  const line = `- ${item.call ? describeCall(item.call) : "a call"}, which returned:`;
  setForm(item, "record", `${line}
${clipItem(item, tokens, history)}`, "newest step");
}
function noteOutput(item, reduction, why = "to fit the context window") {
  const { call, file, part } = item;
  const attached = part && isImage(part) ? "An image" : "Attached text";
  const what = call ? `Output of ${describeCall(call)}` : file?.path ?? attached;
  const advice3 = file || call?.role === "search" ? " Fetch it again if you need it." : "";
  const note = `[${what}: removed ${why}.${advice3}]`;
  const probe = { ...item };
  setForm(probe, "noted", note, reduction);
  if (probe.size < item.size) setForm(item, "noted", note, reduction);
}

// plugin/budget/history/files.ts
var withSlashes = (path) => path.replaceAll("\\", "/");
var normalised = (path) => withSlashes(path).replace(/(?<=^|\/)\.\//g, "");
var baseName = (path) => normalised(path).split("/").at(-1) ?? "";
var isAbsolute = (path) => /^(?:[a-z]:)?\//i.test(path);
function isSameFile(one, other) {
  const [short = "", long = ""] = [one, other].map(normalised).sort((a, b) => a.length - b.length);
  return long === short || isAbsolute(long) && !isAbsolute(short) && long.endsWith(`/${short}`);
}
function sightingsOf(items, path) {
  const all = items.flatMap((item) => {
    const uses = item.file ? [item.file] : item.verdict === "done" ? item.call?.files ?? [] : [];
    return uses.filter((use) => isSameFile(use.path, path)).map((use) => ({ item, use }));
  });
  const lastWhole = all.findLastIndex(
    ({ use }) => use.action === "write" || use.action === "read" && !use.isPartial
  );
  const since = all.slice(Math.max(0, lastWhole));
  const latest = new Map(since.map(({ item }) => [item.call?.key, item]));
  return since.filter(
    ({ item, use }) => use.action !== "read" || latest.get(item.call?.key) === item
  );
}
function textOfSighting({ item, use }) {
  if (use.action === "read") return item.text;
  if (use.action === "write") return use.text;
  return use.replacements.map(({ from, to }) => `[You have since replaced this:]
${from}
[with this:]
${to}`).join("\n");
}
function visibleText(sighting) {
  const { item, use } = sighting;
  if (use.action !== "read") return isShown(item) ? textOfSighting(sighting) : "";
  return item.form === "noted" ? "" : shownText(item);
}
var isChange = (use) => use.action !== "read";
function isBlind(items, change) {
  const sightings = sightingsOf(items, change.path);
  const hidden = sightings.filter((sighting) => visibleText(sighting) !== textOfSighting(sighting));
  if (!hidden.length || sightings.every(({ use }) => use.action === "edit")) return false;
  const last = sightings.at(-1)?.item;
  if (last?.kind === "recalled" && last.position === items.at(-1)?.position) return false;
  if (change.action === "write") return true;
  const visible = sightings.map(visibleText).join("\n");
  return change.replacements.some(
    ({ from }) => !from.trim() || from.split("\n").some((line) => !visible.includes(line.trim()))
  );
}
function recallFile(items, change) {
  const sightings = sightingsOf(items, change.path);
  const [first] = sightings;
  if (!first) return;
  const { path } = first.use;
  const heading = `[The text of ${path}, as you last saw it:]
`;
  const body = sightings.map(textOfSighting).join("\n");
  const text = first.item.kind === "recalled" ? body : heading + body;
  for (const { item, use } of sightings)
    if (use.action === "read" && isOutput(item) && isReadable(item) && item.form !== "whole")
      noteOutput(item, "repeats", "because it appears again below");
  const message = { role: "user", content: text };
  const firstLine = first.use.action === "read" ? first.use.firstLine : 1;
  const headingLines = first.item.kind === "recalled" ? 0 : 1;
  const facts = {
    kind: "recalled",
    position: items.at(-1)?.position ?? 0,
    message,
    text,
    worth: "routine",
    file: { path, action: "read", firstLine: firstLine - headingLines, isPartial: false },
    isWantedAgain: true,
    sought: change.action === "edit" ? change.replacements.map(({ from }) => from).join("\n") : ""
  };
  items.push(newItem(facts, estimateMessage(message)));
}

// plugin/budget/guide/changes.ts
var ECHO_TO_FILE = /(?:^|&&|;)\s*(?:echo|printf)\s(?<text>(?:'[^']*'|"[^"]*"|[^'">|;&])*)>\s*["']?(?<path>[^\s"'>&;|]+)/;
var CHANGES_FILES = /(?:^|[;&|(] *|\b(?:sudo|xargs|exec) )(?:rm|mv|cp|tee|truncate|(?:sed|perl) (?:-\w+ )*-\w*i|git (?:reset|checkout|clean|restore|rm|mv))\b| -delete\b|>(?![&>]| ?\/dev\/null)/m;
var LONGEST_PATH = 200;
var mayChangeFiles = (command2) => CHANGES_FILES.test(command2);
var nameOf = (path) => JSON.stringify(path.slice(-LONGEST_PATH));
function changesBy(tool, input, { draft: { profile } }) {
  const role = roleOf(profile, tool);
  if (role !== "shell") return profile.fileUses?.(role, input).filter(isChange) ?? [];
  const { path, text = "" } = ECHO_TO_FILE.exec(String(input.command))?.groups ?? {};
  return path && !input.workdir ? [{ path, action: "write", text: text.replaceAll("\\n", "\n") }] : [];
}

// plugin/budget/guide/moves.ts
import { posix } from "node:path";
var MOVE_TOOL = "move_file";
var COPY_TOOL = "copy_file";
var PROGRAMS = /* @__PURE__ */ new Map([
  [MOVE_TOOL, { program: "mv", description: "Move or rename a file." }],
  [COPY_TOOL, { program: "cp", description: "Copy a file." }]
]);
var PLAIN_PATH = /^(?![-/]|\.\.(?:\/|$))[\p{L}\p{N}_./-]+$/u;
var MOVE_COMMAND = /^(?:mkdir -p \S+ && )?(?<program>mv|cp) (?:-n )?(?<source>\S+) (?<target>\S+)$/;
function movedBy(command2) {
  const { program, source, target } = MOVE_COMMAND.exec(command2)?.groups ?? {};
  if (!source || !target) return void 0;
  const destination = posix.join(target, target.endsWith("/") ? posix.basename(source) : "");
  return { source, destination, isCopy: program === "cp" };
}
var MOVE_TOOLS = [...PROGRAMS].map(([name, { description }]) => ({
  type: "function",
  function: {
    name,
    description,
    parameters: {
      type: "object",
      properties: { source: { type: "string" }, destination: { type: "string" } },
      required: ["source", "destination"]
    }
  }
}));
function fromUsersName(path, task) {
  const said = new Set(task.split(/[^\w.-]+|\.(?!\w)/));
  const names = path.split("/").filter(Boolean);
  const first = names.findIndex((name) => said.has(name));
  return first < 0 ? path : names.slice(first).join("/");
}
function plainPath(given, scene) {
  if (typeof given !== "string" || !given) return void 0;
  const path = posix.normalize(scene.inWorkingFolder(given));
  const isInvented = scene.isOutside(path) && !scene.namesRootOf(path);
  const meant = isInvented ? fromUsersName(path, scene.task) : path;
  return PLAIN_PATH.test(meant) ? meant : void 0;
}
function moveBy(tool, input, scene) {
  const program = PROGRAMS.get(tool)?.program;
  const shell = scene.toolFor("shell");
  if (!program || !shell || !scene.draft.offersMoves) return void 0;
  const [source, given] = [input.source, input.destination].map((path) => plainPath(path, scene));
  if (!source || !given || !scene.isFile(source))
    return {
      refusal: `${tool} takes only a file that exists, and plain paths inside the project. Anything else needs ${shell}.`
    };
  const isShortened = posix.basename(source).startsWith(`${posix.basename(given)}.`);
  const isFolder = !posix.extname(given) && posix.extname(source) && !isShortened;
  const destination = isFolder ? posix.join(given, "/") : given;
  const taken = [given, posix.join(given, posix.basename(source))].find(
    (path) => scene.isFile(path)
  );
  if (taken)
    return { refusal: `${JSON.stringify(taken)} exists, and ${tool} never overwrites a file.` };
  const isPosix = scene.draft.workingFolder?.startsWith("/");
  const folder = posix.dirname(`${destination}.`);
  const isNew = isPosix && !scene.isFolder(folder) && scene.task.includes(posix.basename(folder));
  const move = `${program}${isPosix ? " -n" : ""} ${source} ${destination}`;
  const command2 = isNew ? `mkdir -p ${folder} && ${move}` : move;
  return { command: { tool: shell, input: { command: command2 } } };
}

// plugin/budget/preamble/pins.ts
function matchesPattern(name, pattern) {
  const [start = "", ...rest] = pattern.split("*");
  const end = rest.pop();
  if (end === void 0) return name === pattern;
  if (!name.startsWith(start)) return false;
  let at = start.length;
  for (const middle of rest) {
    const found = name.indexOf(middle, at);
    if (found < 0) return false;
    at = found + middle.length;
  }
  return name.slice(at).endsWith(end);
}
var isPinned = (name, patterns) => patterns.some((pattern) => matchesPattern(name, pattern));
var unmatched = (patterns, names) => patterns.filter((pattern) => !names.some((name) => matchesPattern(name, pattern)));
function familyOf(name) {
  const prefix = /^mcp__.+?__|^[^_]+_/.exec(name)?.[0];
  return prefix ? `${prefix}*` : name;
}

// plugin/budget/preamble/skills.ts
var TAGGED_ENTRY = /<skill>.*?<\/skill>/gs;
var BULLET_ENTRY = /^- `(.+?)`: ?(.*)$/gm;
var field = (entry, tag) => new RegExp(`<${tag}>(.*?)</${tag}>`, "s").exec(entry)?.[1];
function skillsIn(text, forms) {
  const entries = forms.skillList.exec(text)?.[1] ?? "";
  const tagged = (entries.match(TAGGED_ENTRY) ?? []).map((source) => ({
    name: field(source, "id") ?? field(source, "name") ?? "",
    description: field(source, "description") ?? "",
    location: field(source, "location"),
    source
  }));
  if (tagged.length) return tagged;
  return [...entries.matchAll(BULLET_ENTRY)].map(([source, name = "", description = ""]) => ({
    name,
    description,
    source
  }));
}
var loaderOf = ({ toolRoles }) => Object.keys(toolRoles).find((tool) => toolRoles[tool] === "skill");
function skillEntry(skill, { level, forms, pinned }) {
  if (level === "original") return skill.source;
  const isWhole2 = level === "plain" || isPinned(skill.name, pinned);
  const shorten2 = level === "sentence" ? firstSentence : firstPhrase;
  const location = skill.location && !loaderOf(forms) ? ` (${skill.location})` : "";
  return `- ${skill.name}${location}: ${isWhole2 ? skill.description : shorten2(skill.description)}`;
}
function skillEntries(skills, listing) {
  const entries = /* @__PURE__ */ new Map();
  let left = listing.level === "few" ? listing.room : Number.POSITIVE_INFINITY;
  for (const skill of skills) {
    const entry = skillEntry(skill, listing);
    left -= estimateText(entry);
    if (left >= 0 || isPinned(skill.name, listing.pinned)) entries.set(skill, entry);
  }
  return entries;
}
function shortenSkillList(text, listing) {
  const skills = listing.level === "original" ? [] : skillsIn(text, listing.forms);
  if (!skills.length) return text;
  const entries = skillEntries(skills, listing);
  const tool = loaderOf(listing.forms);
  const unlisted = skills.length - entries.size;
  const list = [
    `When a task fits one of these skills, first ${tool ? `load it with the ${tool} tool` : "read its file"}, then follow it.`,
    ...tool ? [] : ["Paths in a skill start from that file's folder."],
    "<available_skills>",
    ...entries.values(),
    ...unlisted ? [`[${unlisted} more are listed once the user names them.]`] : [],
    "</available_skills>"
  ].join("\n");
  return text.replace(listing.forms.skillList, () => list);
}

// plugin/budget/guide/task/phrase.ts
var BLOCKS = { file: 57344, folder: 57856, name: 58368, code: 58880, quote: 59392 };
var BLOCK_SIZE = 512;
var classOf = (first, last = first) => `[${String.fromCharCode(first)}-${String.fromCharCode(last + BLOCK_SIZE - 1)}]`;
var FILE = classOf(BLOCKS.file);
var FOLDER = classOf(BLOCKS.folder);
var NAME = classOf(BLOCKS.name);
var CODE = classOf(BLOCKS.code);
var QUOTE = classOf(BLOCKS.code, BLOCKS.quote);
var MARK2 = classOf(BLOCKS.file, BLOCKS.quote);
var cue = (...patterns) => new RegExp(patterns.join("|"), "iu");
var ANY_MARK = new RegExp(MARK2, "gu");
var QUOTED = /`[^`\n]+`|"[^"\n]+"|“[^”\n]+”|‘[^’\n]+’|「[^」\n]+」|(?<!\w)'[^'\n]+'(?!\w)/g;
var WITH_CHINESE = new RegExp("[\\p{L}\\p{N}_./-]*\\p{Script=Han}[\\w./-]*\\.[a-zA-Z]\\w*", "gu");
var PLAIN = /(?<![\w./\\:~@*=-])(?:\.\/)?\.?\w(?:[\w./-]*[\w/])?(?![\w@]|:\/\/)/g;
var HAS_EXTENSION = /^(?:[\p{L}\p{N}_.-]+\/)*[\p{L}\p{N}_.-]*\.[a-zA-Z][\w-]*$/u;
var NEW_CHINESE_PATH = new RegExp("[\\w.-]+\\/.*|(?<=[\u4E3A\u6210\u53EB])\\p{Script=Han}[^/]*$", "u");
var ABBREVIATION = /^(?:e\.g|i\.e|[ap]\.m)$/i;
function placeOf(text, places) {
  const endings = /^[A-Z]{4,}$/.test(text) ? ["", ".md"] : /[A-Z./]/.test(text) ? [""] : [];
  const file = endings.map((ending) => text + ending).find((path) => places.isFile(path));
  if (file) return ["file", file];
  if (/^[\w./-]+\/$/.test(text) || /\w\//.test(text) && places.isFolder(text))
    return ["folder", text];
  const [first = "", below] = text.split("/");
  const isPath = HAS_EXTENSION.test(text) || below && !/\s/.test(text) && places.isFolder(first);
  return isPath && !ABBREVIATION.test(text) ? ["name", text] : void 0;
}
var Phrase = class _Phrase {
  marked;
  texts;
  constructor(marked, texts) {
    this.marked = marked;
    this.texts = texts;
  }
  static of(words2, places) {
    const texts = /* @__PURE__ */ new Map();
    const mark = (kind, text) => {
      const character = String.fromCharCode(BLOCKS[kind] + texts.size);
      texts.set(character, text);
      return character;
    };
    const markPlace = (text) => {
      const place = placeOf(text, places);
      return place && mark(...place);
    };
    const markChinese = (run, at, all) => {
      const tails = [...run].map((_, start) => run.slice(start));
      const isApart = /\s/.test(all[at - 1] ?? "") && !/[把将在到为成叫个]/.test(run);
      const path = tails.find((tail) => places.isFile(tail)) ?? (isApart ? run : NEW_CHINESE_PATH.exec(run)?.[0]);
      const isChinese = path && new RegExp("\\p{Script=Han}", "u").test(path);
      return isChinese ? run.slice(0, -path.length) + (markPlace(path) ?? path) : run;
    };
    const marked = (words2.search(ANY_MARK) < 0 ? words2 : "").replace(QUOTED, (quoted2) => {
      const text = quoted2.slice(1, -1);
      return markPlace(text) ?? mark(quoted2.startsWith("`") ? "code" : "quote", text);
    }).replace(WITH_CHINESE, markChinese).replace(PLAIN, (text) => markPlace(text) ?? text);
    return new _Phrase(marked, texts);
  }
  /** Other words with the same marks. */
  with(marked) {
    return new _Phrase(marked, this.texts);
  }
  says(pattern) {
    return pattern.test(this.marked);
  }
  /** What a piece of the marked words stands for. */
  textOf(marked) {
    return marked.replace(ANY_MARK, (mark) => this.texts.get(mark) ?? "");
  }
  /** The different texts that a pattern finds, by its first group that takes part. */
  all(pattern) {
    const found = [...this.marked.matchAll(new RegExp(pattern, "giu"))];
    return [...new Set(found.map((match) => this.textOf(match.slice(1).find(Boolean) ?? match[0])))];
  }
  sole(pattern) {
    const [first, another] = this.all(pattern);
    return another === void 0 ? first : void 0;
  }
  /** Cut where `joint` matches, but only so that every part has `head`. */
  split(joint, head) {
    const starts = [0, ...[...this.marked.matchAll(joint)].map(({ index }) => index)];
    const parts = [];
    for (const [nth, start] of starts.entries()) {
      const piece = this.marked.slice(start, starts[nth + 1]);
      const isOwn = head.test(piece) && head.test(parts.at(-1) ?? "");
      parts.push(isOwn ? piece : (parts.pop() ?? "") + piece);
    }
    return parts.map((part) => this.with(part));
  }
};

// plugin/budget/guide/task/mood.ts
var CHANGE = cue(
  String.raw`\b(?:add|append|prepend|insert|change|fix|correct|set|update|edit|replace|swap|rename|bump|raise|increase|lower|reduce|decrease|extend|shorten|switch|turn|flip|toggle|enable|disable|remove|delete|drop|get rid|take\b.*\bo(?:ut|ff)|put|stick|tack|make|write|create|rewrite|overwrite|point|pin|upgrade|downgrade|cut|call it|bind|(?<!should )give (?:them|it|the))\b(?<!(?:\b(?:is|are|was|currently|I|we)|'s|'ve) set|(?:entry|the|a) (?:point|pin)|(?:we|I) pin|${MARK2} set(?= to))`,
  `(?<![\u53C2\u66F4])\u52A0(?![\u8F7D\u5BC6\u73ED])|\u63D2\u5165|\u8865|\u6539|\u4FEE|\u6362|\u66F4\u65B0|\u8BBE[\u7F6E\u4E3A\u6210]|\u8C03[\u6574\u5230\u6210\u4E3A\u5927\u5C0F\u9AD8\u4F4E]|\u5220|\u53BB\u6389|\u79FB\u9664|\u5F00\u542F|\u542F\u7528|\u7981\u7528|\u5173[\u95ED\u6389]|\u6253\u5F00(?! ?${FILE})|\u5199[\u5165\u4E0A\u8FDB\u4E2A]|[\u65B0\u521B]\u5EFA`
);
var WISH = cue(
  String.raw`\b(?:should|needs? to|ought to|must|instead|(?:want|like)\b.* to be)\b`,
  "\u5E94\u8BE5?[\u662F\u4E3A\u53D6]|->|=>|\u2192"
);
var ACTION = cue(
  CHANGE.source,
  String.raw`\b(?:run|execute|move|copy|duplicate|save|back|backup)\b`,
  "\u8FD0\u884C|\u6267\u884C|\u8DD1|\u79FB|\u632A|\u590D\u5236|\u62F7|\u5907\u4EFD|\u526F\u672C|\u91CD\u547D\u540D|\u53E6\u5B58|\u5EFA"
);
var NEXT_ACTION = cue(ACTION.source, String.raw`\bthen\b|然后|接着`);
var JOINT = /[.;!?](?=\s)|[。；！？]|,(?= )|，| (?:and|then)\b|然后|接着|再|并|顺便|同时|另外/giu;
var FORBIDS = cue(
  String.raw`(?<!\b(?:I|we|they|you|\w+s) )\b(?:don['’]?t|do not|never(?! mind))\b(?! forget)`,
  String.raw`\b(?:no need|not (?:yet|now|to)|let['’]?s not|rather not|avoid|without|hold off)\b`,
  String.raw`\b(?:should|must)(?:n['’]t| not| never) (?!be (?:in|at|under|there|here)\b|live|sit)`,
  `n['\u2019]t want`,
  "\u4E0D\u8981|(?<![\u7EA7\u7C7B\u533A\u5206\u7279\u8BC6\u6027\u4E2A\u9519])\u522B(?![\u7684\u4EBA\u540D\u5FD8])|\u52FF|\u7981\u6B62|\u4E0D\u7528|\u4E0D\u5FC5|[\u5148\u6682]\u4E0D|\u4E0D[\u80FD\u8BB8\u51C6\u5F97\u60F3]|\u65E0\u9700"
);
var THE_REST = cue(
  String.raw`\b(?:else|others?|rest|quotes|extra|touch\w*|alone)\b`,
  "\u5176[\u4ED6\u5B83\u4F59]|\u522B\u7684|\u5F15\u53F7|[\u522B\u4E0D]\u8981?\u52A8|\u4E0D\u7528[\u53D8\u6539\u52A8]|\u4E86$"
);
var REFERS_BACK = cue(
  MARK2,
  String.raw`\b(?:it|that|this|them|yet|now|do)\b|hold off|n['’]t$`,
  "\u505A|\u5B83|\u6267\u884C|\u64CD\u4F5C|\u6025"
);
var CONDITION = cue(
  String.raw`\b(?:(?<!(?:me|see|check) )if(?! you (?:can|could|would))|unless|only when|until|later|tomorrow|ask me|confirm)\b`,
  String.raw`\b(?:before|after|once) (?:you|I|we|\w+ing|(?:it|the \w+) (?:is|are|has|have|pass))`,
  "\u5982\u679C|\u8981\u662F|\u9664\u975E|\u53EA\u6709.*\u624D|\u7B49.*\u518D|\u786E\u8BA4|\u4EE5\u540E\u518D|\u660E\u5929"
);
var ASKS_ABOUT = cue(
  String.raw`\b(?:how (?:do|to|can|should|would)|why|should (?:I|we)|what (?:if|happens|would)|safe|ok(?:ay)? to|explain|(?:did|have|has) (?:you|I|we|any\w+|some\w+))\b`,
  String.raw`\bwhat (?:does|do|is) .*\b(?:do\b|mean\b|for\?)`,
  "\u600E[\u4E48\u6837]|\u5982\u4F55|\u4E3A\u4EC0\u4E48|\u662F\u5426|\u8981\u4E0D\u8981|\u4F1A\u4E0D\u4F1A|\u5B89\u5168\u5417|\u89E3\u91CA|[\u505A\u5E72](?:\u4EC0\u4E48|\u561B)\u7684?[?\uFF1F]"
);
var REQUEST = cue(
  String.raw`\b(?:(?:can|could|would|will) (?:you|we|u)|please|pls|mind)\b`,
  "\u8BF7|\u5E2E|\u9EBB\u70E6|\u80FD\u4E0D?\u80FD?|\u53EF\u4EE5|\u597D\u5417|\u884C\u5417"
);
var ASKS_FOR_FACT = cue(
  String.raw`\b(?:wh(?:at|ich|o|ere|en)|how (?:many|much|long)|(?:tell|give) me)\b`,
  "\u591A\u5C11|\u54EA|\u8C01|\u4EC0\u4E48|\u51E0|\u544A\u8BC9\u6211"
);
var ENDS_AS_QUESTION = /[?？吗]$/;
var STATES = /^(?:the|my|our|it|this|that|there|I|we)\b(?!.*\b(?:needs?|want|like)\b)|\b(?:failed|fails|broken?|is|are|was|were|has|because)\b|失败|[报出]错|了$/i;
var KEEPS = /\b(?:keep|leave|stays?|unchanged|alone|except)\b|n['’]t (?:touch|change)|不变|保持|保留|[别不]要?[动改]|除了/i;
var MORE_TO_DO = /\b(?:and|then|also)\b|然后|再|并|顺便|同时|另外/i;
var SENTENCE_END = /(?<=[.?!](?!\w)|[。？！])/;
var FOLLOW_UP = cue(
  String.raw`(?:[.,;!?]|\b(?:and|also|please|you)) (?:commit|push|test|lint|build|deploy|restart|show|check|verify|open|read|print|list|send|review|explain|summari[sz]e|say|report|count)\b`,
  "[\uFF0C\u3002\uFF1B\u5E76\u518D][^\uFF0C\u3002\uFF1B]{0,3}(?:\u63D0\u4EA4|\u63A8\u9001|\u6D4B\u8BD5|\u6784\u5EFA|\u90E8\u7F72|\u91CD\u542F|\u663E\u793A|\u68C0\u67E5|\u786E\u8BA4|\u8BFB|\u53D1|\u603B\u7ED3|\u770B)"
);
var PAUSE = /[,.;!?](?!\w)|[，。；！？]/;
var INSIDE = String.raw`\b(?:in|inside|within|of|from) (?:the |our |my )?(${FILE})|(${FILE}) ?(?:文件)?[里中内的]`;
function isForbidden(task) {
  const bans = task.marked.split(PAUSE).filter((part) => FORBIDS.test(part) && !THE_REST.test(part));
  return bans.some((ban) => !task.says(ACTION) || ACTION.test(ban) || REFERS_BACK.test(ban));
}
var withoutKept = (task) => task.with(
  task.marked.split(new RegExp(`(?=${PAUSE.source}| (?:and|but) )`)).filter((part) => !KEEPS.test(part) && !FORBIDS.test(part)).join("")
);
var wordsOf = (words2) => words2.textOf(withoutKept(words2).marked.replace(new RegExp(FILE, "gu"), " "));
var keepsSome = (task) => task.says(KEEPS);
var isPlainOrder = (task) => !isForbidden(task) && !task.says(CONDITION) && !task.says(ASKS_ABOUT);
var wantsAnswer = (task) => task.says(ASKS_FOR_FACT) || task.says(/[?？]/) && !task.says(REQUEST);
var onlyAsks = (task) => wantsAnswer(task) && task.marked.split(SENTENCE_END).every(
  (sentence) => !ACTION.test(sentence) || ENDS_AS_QUESTION.test(sentence) && !REQUEST.test(sentence)
);
var ordersIn = (task) => task.marked.split(new RegExp(`(?<=${PAUSE.source}) *`)).filter(
  (part) => REQUEST.test(part) ? !ASKS_FOR_FACT.test(part) || / and /.test(part) : part && !ENDS_AS_QUESTION.test(part) && !STATES.test(part.replace(/(?: and |并).*|[.。]$/, ""))
);
var onlyChanges = (task) => !wantsAnswer(task) && !withoutKept(task).says(FOLLOW_UP);
var speaksOfChange = (clause) => clause.says(CHANGE) || clause.says(WISH);
var asksForChange = (task) => speaksOfChange(task) && !onlyAsks(task);
var clausesOf = (task) => task.split(JOINT, NEXT_ACTION);
var partsOf2 = (clause, head) => clause.split(JOINT, head);
var fileInside = (clause) => clause.sole(FILE) ?? clause.sole(INSIDE) ?? clause.sole(String.raw`(?:\bto|到) ?(${FILE})`);

// plugin/budget/guide/task/terms.ts
var ENGLISH = new Map(
  `\u6D4B\u8BD5:test \u5355\u6D4B:test \u6784\u5EFA:build \u7F16\u8BD1:compile \u6253\u5305:pack \u90E8\u7F72:deploy \u53D1\u5E03:release \u683C\u5F0F\u5316:format \u68C0\u67E5:check \u6821\u9A8C:validate
  \u9A8C\u8BC1:verify \u5907\u4EFD:backup \u6062\u590D:restore \u6587\u6863:doc \u8FC1\u79FB:migrate \u751F\u6210:generate \u6E32\u67D3:render \u6E05\u7406:clean \u6E05\u7A7A:clear \u6E05\u9664:clear
  \u7F13\u5B58:cache \u5B89\u88C5:install \u542F\u52A8:start \u91CD\u542F:restart \u540C\u6B65:sync \u5BFC\u51FA:export \u5BFC\u5165:import \u7D22\u5F15:index \u62A5\u544A:report \u62A5\u8868:report
  \u6570\u636E\u5E93:database \u6570\u636E:data \u7F51\u7AD9:site \u7AD9\u70B9:site \u4EE3\u7801:code \u56FE\u6807:icon \u56FE\u7247:image \u7F29\u7565\u56FE:thumbnail \u7FFB\u8BD1:translate \u538B\u7F29:compress
  \u5237\u65B0:refresh \u66F4\u65B0:update \u91CD\u5EFA:rebuild \u7EDF\u8BA1:statistics \u65E5\u5FD7:log \u4F9D\u8D56:dependency \u7C7B\u578B:type \u8986\u76D6\u7387:coverage \u57FA\u51C6:benchmark
  \u6837\u5F0F:style \u914D\u7F6E:config \u4E0A\u4F20:upload \u4E0B\u8F7D:download \u53D1\u9001:send \u90AE\u4EF6:mail \u7AEF\u53E3:port \u8D85\u65F6:timeout \u7248\u672C:version \u6807\u9898:title
  \u91CD\u8BD5:retry \u8BED\u8A00:language \u4E3B\u9898:theme \u989C\u8272:color \u7EA7\u522B:level \u8C03\u8BD5:debug \u4E3B\u673A:host \u95F4\u9694:interval \u540D\u79F0:name \u4F5C\u8005:author
  \u5BBD\u5EA6:width \u9AD8\u5EA6:height \u5B57\u4F53:font \u80CC\u666F:background \u6700\u5927:max \u6700\u5C0F:min \u65F6\u533A:timezone \u7528\u6237:user \u5185\u5B58:memory`.split(/\s+/).map((pair) => pair.split(":"))
);
var IN_CHINESE = new RegExp([...ENGLISH.keys()].join("|"), "g");
var FILLER = /\b(?:kick|off|go|ahead|time|needs?|wants?|now|again|just|let|get|give|make|sure|use[sd]?|run|asked|thanks?|quick|project|repo|once|more|today|help|way|usual)\b|帮我|帮忙|麻烦|一下|一遍|一次|重新|项目|运行|执行|[请把的了吧跑]/gi;
var COMPOSES = /\b(?:add|write|fix|change|edit|remove|delete|rename|document)\b|写|[添增]加|修[复改]|删/i;
var BRINGS_ABOUT = "apply build create execute fresh generate launch produce rebuild redo refresh regenerate rerun start trigger update";
var DOES_OTHERWISE = /取消|停|撤|回[滚退]|恢复|还原|关[闭掉]|查看|看看|列出|清[理空除]|介绍/;
var STEM_LENGTH = 5;
var stemOf = (word) => word.replace(/(?<=...)(?:ies|ing|ed|er|[sy])$/, "").replace(/(?<=...)e$|(?<=(.))\1$/, "").slice(0, STEM_LENGTH);
var wordsIn = (text) => text.replace(/([a-z\d])([A-Z])/g, "$1 $2").toLowerCase().match(new RegExp("[a-z]+|\\p{Script=Han}+", "gu")) ?? [];
var stemsIn = (text) => wordsIn(text.replace(IN_CHINESE, (word) => ` ${ENGLISH.get(word)} `)).map(stemOf);
function termsOf2(text, inEnglish) {
  const said = text.replace(/\bback up\b/gi, "backup").replace(FILLER, " ");
  const words2 = inEnglish ? said.replace(IN_CHINESE, (word) => ` ${ENGLISH.get(word)} `).replace(new RegExp("\\p{Script=Han}", "gu"), " ") : said;
  return new Set([...focusOn(words2.replaceAll("-", " "), 1).keys()].map(stemOf));
}
function ordersTheSame(order, text) {
  if (new RegExp("\\p{Script=Han}", "u").test(order))
    return order.match(DOES_OTHERWISE)?.every((word) => fitOf(word, text)) ?? true;
  const [verb] = termsOf2(order, true);
  return !verb || termsOf2(`${text} ${BRINGS_ABOUT}`, true).has(verb);
}
function soleBest(candidates, scoreOf) {
  const [best, next] = candidates.map((candidate) => ({ candidate, score: scoreOf(candidate) })).sort((a, b) => b.score - a.score);
  return best && best.score > (next?.score ?? 0) ? best.candidate : void 0;
}
function fitOf(task, text) {
  const inEnglish = !new RegExp("\\p{Script=Han}", "u").test(text);
  const held = termsOf2(text, inEnglish);
  const fits = task.split(PAUSE).map((sentence) => {
    const wanted = [...termsOf2(sentence, inEnglish)];
    const shared = wanted.filter((term) => held.has(term)).length;
    return shared > 1 || shared * 2 >= wanted.length && !COMPOSES.test(sentence) ? shared : 0;
  });
  return Math.max(...fits);
}

// plugin/budget/guide/rules.ts
var LONGEST_RULE = 300;
var HOLDS_COMMAND = /`[^`]*[ /][^`]*`/;
var KEEPS_OFF = cue(
  String.raw`(?:\b(?:never|not|avoid|nobody|no one)|n['’]t) (?:\w+ ){0,2}(?:hand-)?(?:edit|modif|chang|touch|alter|reformat|writ|overwrit|mov|renam|delet|read|open)`,
  String.raw`\b(?:leave|read-?only|off[- ]limits|hands off)\b`,
  "(?:\u4E0D[\u8981\u5F97\u8BB8\u51C6\u80FD\u53EF]|\u7981\u6B62|\u52FF|\u522B).{0,12}(?:\u6539|\u52A8|\u7F16\u8F91|\u5220|\u8BFB|\u6253\u5F00|\u78B0)|\u53EA\u8BFB"
);
function rulesIn({ draft }) {
  const { history, profile, originalSystem } = draft;
  const files = [
    profile.instructionsInSystem?.exec(originalSystem)?.[0] ?? "",
    ...history.textsOf("instructions")
  ].flatMap(
    (text) => profile.instructionFiles?.(text) ?? { path: "", section: text, isDiff: false }
  );
  return [...new Map(files.map((file) => [file.path, file])).values()].flatMap(({ section, isDiff }) => isDiff ? [] : section.split("\n")).filter((line) => line.length <= LONGEST_RULE).map((line) => line.replace(/^\s*(?:[-*]|\d+\.) /, ""));
}
function ruleAgainst(path, scene) {
  const place = `/${scene.inWorkingFolder(path)}`;
  const names = (rule) => (rule.match(/[\w./-]*[./][\w/]+|[\w.-]+\//g) ?? []).some(
    (name) => `${place}/`.includes(`/${name.replace(/^\.\/|\/$/g, "")}/`)
  );
  return rulesIn(scene).find((rule) => KEEPS_OFF.test(rule) && names(rule));
}
var warningFor = (scene) => scene.phrase.all(FILE).map((path) => ruleAgainst(path, scene)).find(Boolean);
var isGivenByRule = (command2, scene) => rulesIn(scene).some((rule) => rule.includes(`\`${command2}\``));
var aboutOf = ({ name, description }) => `${name} ${description}`;
function fitOfSkill(task, skill) {
  const said = new Set(stemsIn(task));
  const isNamed = stemsIn(skill.name).some((stem) => stem.length > 3 && said.has(stem));
  return fitOf(task, aboutOf(skill)) + (isNamed ? 0.5 : 0);
}
function guidanceFor(scene) {
  const task = scene.shortTask;
  const { profile, preamble, shape, originalSystem } = scene.draft;
  const listed2 = [shape.skillList, ...shape.system.map(textOf)].join("\n");
  const skills = skillsIn(preamble.at(0).skillList || originalSystem, profile).filter(
    // A host's skills about itself are left out unless they are wanted.
    ({ name, source }) => shape.skillLevel === "few" || listed2.includes(`- ${name}`) || listed2.includes(source)
  );
  const rules = rulesIn(scene).filter((rule) => HOLDS_COMMAND.test(rule));
  return soleBest(
    [...skills, ...rules],
    (each) => typeof each === "string" ? fitOf(task, each.replace(/`[^`]*`/g, " ")) : fitOfSkill(task, each)
  );
}

// plugin/budget/guide/pointers.ts
var callIn = ({ tool, input }) => `${tool} with {${Object.entries(input).map(([key, value]) => `"${key}": ${JSON.stringify(value)}`).join(", ")}}`;
var startOf = ({ tool, input }) => `${tool} with ${Object.entries(input).map(([key, value]) => `${key} ${JSON.stringify(value)}`)}`;
function howToEdit(scene, editor = scene.toolFor("edit")) {
  if (!editor) return void 0;
  const keys = scene.requiredBy(editor).map((key) => {
    const inner = scene.schemaOf(editor).properties?.[key]?.items;
    const needed = isJsonObject(inner) && Array.isArray(inner.required) ? inner.required : [];
    return needed.length ? `${key}, each with ${needed.join(" and ")}` : key;
  });
  return `To change it, call ${editor} with ${keys.join(", ")}.`;
}
function pointerFor(scene) {
  const { planned, warning, phrase } = scene;
  const mayBeRuled = planned?.kind !== "look" && !phrase.all(FILE).length;
  const rule = warning ?? (mayBeRuled ? guidanceFor(scene) : void 0);
  const lines = [
    typeof rule === "string" && `Project rule: ${rule}`,
    planned && `To ${planned.aim}, call ${planned.kind === "start" ? startOf(planned) : callIn(planned)}.`
  ];
  return lines.filter(Boolean).join(" ") || void 0;
}

// plugin/budget/guide/spacing.ts
var LONGEST_TEXT = 2e3;
var LINE_NUMBER = /^\d+: /;
var WORD_OR_MARK = /[\p{L}\p{N}_]+|\S/gu;
var marksOf = (text) => [...text.matchAll(WORD_OR_MARK)];
var endOf = ({ 0: text, index }) => index + text.length;
function sameAtStart(one, other) {
  const differs = one.findIndex(([text], at) => text !== other[at]?.[0]);
  return differs < 0 ? one.length : differs;
}
function indexAfter(count, text) {
  let left = count;
  for (const { 0: run, index } of text.matchAll(/\S+/g)) {
    if (left < run.length) return index + left;
    left -= run.length;
  }
  return text.length;
}
function placeOf2(marks, file) {
  const [sought, squeezed] = [marks.map(([text]) => text).join(""), file.replace(/\s+/g, "")];
  const at = squeezed.indexOf(sought);
  if (at < 0 || squeezed.includes(sought, at + 1)) return void 0;
  return file.slice(indexAfter(at, file), indexAfter(at + sought.length - 1, file) + 1);
}
function respaced({ from, to }, file) {
  if (!from.trim() || from.length > LONGEST_TEXT || file.includes(from)) return void 0;
  const unnumbered = (text) => LINE_NUMBER.test(from) ? text.replace(LINE_NUMBER, "") : text;
  const newText = unnumbered(to);
  const [old, wanted] = [marksOf(unnumbered(from)), marksOf(newText)];
  const place = placeOf2(old, file) ?? "";
  const real = marksOf(place);
  if (!real.length || sameAtStart(old, real) < old.length) return void 0;
  const start = sameAtStart(old, wanted);
  const end = sameAtStart(old.slice(start).reverse(), wanted.slice(start).reverse());
  const spanOf = (marks) => {
    const changed = marks.slice(start, marks.length - end);
    const [first, last] = [changed[0], changed.at(-1)];
    return first && last && [first.index, endOf(last)];
  };
  const [removed, added] = [spanOf(real), spanOf(wanted)];
  if (!removed || !added) return void 0;
  const words2 = newText.slice(...added);
  if ((place.slice(...removed) + words2).includes("\n")) return void 0;
  const [before, after] = [place.slice(0, removed[0]), place.slice(removed[1])];
  const joins = /\w\0\w/.test(`${before.slice(-1)}\0${words2}\0${after.slice(0, 1)}`);
  return joins ? void 0 : { from: place, to: before + words2 + after };
}

// plugin/budget/guide/words.ts
var NAMED_PATH = /(?<![\w./\\:~-])(?:[\w.-]+\/(?:[\p{L}\p{N}_.-]+\/)*[\p{L}\p{N}_-]*|[\w-]*)(?:\.\w+)*\.[a-zA-Z]\w*/gu;
var LINES = /\b(?:first|top|head|start|beginning|lines? \d|\d lines?)|前|第|开头/i;
var ALTER = /\b(?:change|fix|correct|set|update|edit|replace|instead)\b|改|修|换|更新|设/i;
var APPEND = /\bappend\b|\b(?:add|insert) (?:\w+ ){0,2}lines?\b|\b(?:to|at) the (?:end|top|bottom)\b|\bas (?:the|a) \w+ line\b|追加|末尾|[加入]上?一行/i;
var REMOVE = /\b(?:remove|delete|drop|strip|trim|extract|split)\b|删|去掉|拆/i;
var REWRITE = /\b(?:overwrite|rewrite|regenerate|redo|clear|empty|reset|truncate|simplify|shorten|condense|translate|convert|refactor|minify|from scratch|everything|(?:whole|entire) (?:file|text|content)s?|(?:its|the) contents?|(?:only|just) (?:says?|holds?|contains?)|(?:says?|holds?|contains?) (?:only|just))\b|覆盖|重写|重新生成|清空|重置|精简|简化|缩短|翻译|转换|重构|[全整][部个](?:文件|内容)|内容(?:改|替?换)|只[保留剩]/i;
var pathsIn = (words2) => [...new Set(words2.match(NAMED_PATH))];
var withoutPaths = (words2) => words2.replace(NAMED_PATH, " ");
var says = (words2, cue2) => cue2.test(withoutPaths(words2));
var namesLines = (words2) => says(words2, LINES);
var licenceIn = (words2) => says(words2, REWRITE) ? "rewrite" : says(words2, REMOVE) ? "remove" : "none";
var onlyAppends = (words2) => says(words2, APPEND) && !says(words2, ALTER);

// plugin/budget/guide/detours.ts
var FEW_LINES = 10;
var LONGEST_CAPTION = 80;
var toUsersPath = ({ tool, input, use: { path, action }, pathKey }, scene) => {
  const nameOf2 = (each) => baseName(each).toLowerCase();
  const [meant, another] = pathsIn(scene.task).filter((each) => nameOf2(each) === nameOf2(path));
  if (!meant || another || !path.startsWith("/") || scene.isFile(path)) return void 0;
  const isInvented = action === "write" ? scene.isOutside(path) && !scene.namesRootOf(path) : scene.isFile(meant);
  return isInvented ? { tool, input: { ...input, [pathKey]: meant } } : void 0;
};
var toWholeFile = ({ tool, input, use }, { task }) => {
  const isGlimpse = use.action === "read" && use.firstLine === 1 && Number(input.limit) <= FEW_LINES;
  return isGlimpse && !namesLines(task) ? { tool, input: { ...input, limit: void 0 } } : void 0;
};
var toReadFirst = ({ tool, use: { path, action }, pathKey }, scene) => {
  const about = scene.itemsAbout(path);
  const hasSeen = about.length > 1 || about.some(({ verdict }) => verdict !== "failed");
  const reader = scene.toolFor("read");
  if (action === "read" || hasSeen || !reader) return void 0;
  const read = { tool: reader, input: { [pathKey]: path } };
  if (action === "edit") return { ...read, note: `[${howToEdit(scene, tool)}]` };
  if (scene.licence === "rewrite" || !scene.textOnDisk(path).trim()) return void 0;
  return { ...read, note: "[This file exists, so nothing was written. Keep its lines.]" };
};
var toFilesSpacing = ({ tool, input, use, pathKey }, scene) => {
  const [given, another] = use.action === "edit" ? use.replacements : [];
  const mended = given && !another && respaced(given, scene.textOnDisk(use.path));
  if (!given || !mended) return void 0;
  const swaps = /* @__PURE__ */ new Map([
    [given.from, mended.from],
    [given.to, mended.to]
  ]);
  const swap = (key, value) => key === pathKey ? value : swaps.get(value) ?? value;
  return { tool, input: JSON.parse(JSON.stringify(input), swap) };
};
var RULES2 = [toUsersPath, toWholeFile, toReadFirst, toFilesSpacing];
function forFile(tool, input, scene) {
  const { profile } = scene.draft;
  const [use, other] = profile.fileUses?.(roleOf(profile, tool), input) ?? [];
  const pathKey = Object.keys(input).find((key) => input[key] === use?.path && /path/i.test(key));
  if (!use || other || !pathKey) return void 0;
  for (const rule of RULES2) {
    const detour = rule({ tool, input, use, pathKey }, scene);
    if (detour) return detour;
  }
  return void 0;
}
function captioned(tool, input, scene) {
  const { command: command2, description } = input;
  const needsOne = tool === scene.toolFor("shell") && scene.requiredBy(tool).includes("description");
  if (!needsOne || description || typeof command2 !== "string" || !command2.trim()) return void 0;
  return { tool, input: { ...input, description: command2.trim().slice(0, LONGEST_CAPTION) } };
}
function commandFor(tool, input, scene) {
  const move = moveBy(tool, input, scene);
  return move && "command" in move ? move.command : void 0;
}
function isPlanned(tool, input, scene) {
  const { planned } = scene;
  const { description: _caption, ...given } = input;
  return [planned, planned && commandFor(planned.tool, planned.input, scene)].some(
    (call) => call?.tool === tool && isDeepStrictEqual(call.input, given)
  );
}
function asPlanned(tool, input, scene) {
  const { planned, draft } = scene;
  if (!planned || isPlanned(tool, input, scene)) return void 0;
  const role = roleOf(draft.profile, tool);
  const command2 = role === "shell" ? String(input.command) : "";
  const changes = role === "edit" || role === "write" || [MOVE_TOOL, COPY_TOOL].includes(tool) || mayChangeFiles(command2);
  const script = String(planned.input.command).split(" ").find((word) => word.includes("/"));
  const isMeant = planned.kind === "command" ? command2.includes(script ? baseName(script) : String(planned.input.command)) : planned.kind === "change" && changes;
  return isMeant ? { tool: planned.tool, input: planned.input } : void 0;
}
var lostCallOf = ({ isTiny: isTiny2, planned }) => isTiny2 && planned?.kind === "change" ? planned : void 0;
function detourFor(tool, input, scene) {
  return (scene.isTiny ? asPlanned(tool, input, scene) : void 0) ?? commandFor(tool, input, scene) ?? captioned(tool, input, scene) ?? forFile(tool, input, scene);
}

// plugin/budget/guide/spoilage.ts
var WORD = new RegExp("\\p{Script=Han}|[\\p{L}\\p{N}_]+", "gu");
var TELLING_LINE = 16;
var ASSIGNS = /^ *([=:]) *[^\s=:>]/;
var wordsOf2 = (text) => text.toLowerCase().match(WORD) ?? [];
var linesOf = (text) => text.split("\n").map((line) => line.trim()).filter((line) => line.search(WORD) >= 0);
function around({ from }, file) {
  const at = file.indexOf(from);
  const earlier = at < 0 ? [] : file.slice(0, at).split("\n");
  const [after = ""] = at < 0 ? [] : file.slice(at + from.length).split("\n", 1);
  return { above: earlier.at(-2)?.trim() ?? "", before: earlier.at(-1) ?? "", after };
}
function linesLost(before, after) {
  const left = new Set(wordsOf2(after));
  return linesOf(before).filter((line) => {
    const words2 = wordsOf2(line);
    return words2.filter((word) => left.has(word)).length * 2 < words2.length;
  });
}
function wipesOutLines(change, file, task, licence) {
  const lines = linesOf(file);
  if (licence === "rewrite" || !lines.length) return false;
  const keepsAll = licence === "none" && onlyAppends(task);
  if (change.action === "edit") {
    const [whole, asked] = [new Set(lines), new Set(wordsOf2(task))];
    return change.replacements.some(({ from, to }) => {
      const lost2 = linesLost(from, to).filter((line) => whole.has(line)).length;
      const onlyRepeatsTask = licence === "none" && to.trim() && wordsOf2(to).every((word) => asked.has(word));
      return keepsAll ? lost2 > 0 : onlyRepeatsTask && lost2 > 1;
    });
  }
  const lost = linesLost(file, change.text).length;
  if (keepsAll) return lost > 0;
  if (licence === "remove") return lost === lines.length && lost > 1;
  return lost * 2 >= lines.length && change.text.length < file.trim().length;
}
function missesItsPlace({ from, to }, asked, file) {
  const [old, added] = [wordsOf2(from), new Set(wordsOf2(to))];
  if (!old.length || old.some((word) => asked.has(word) || added.has(word))) return false;
  const isAsked = (word) => asked.has(word) && !isCommonWord(word);
  const isMeant = (line) => (
    // A lone word, such as `pass`, is often what a new text is meant to replace.
    old.length > 1 ? line.some(isAsked) && line.some((word) => added.has(word)) : line.some((word) => isAsked(word) && added.has(word))
  );
  return linesOf(file).map(wordsOf2).some(isMeant);
}
function replacesName(edit, asked, file) {
  const { after } = around(edit, file);
  const value = ASSIGNS.test(after) && !/[=:]/.test(edit.from + edit.to) ? wordsOf2(after) : [];
  return value.length > 0 && [...value, ...wordsOf2(edit.to)].every((word) => asked.has(word));
}
function spills({ from, to }, asked) {
  const [before, after] = [from.split("\n"), to.split("\n")];
  if (before.length !== after.length) return false;
  const isNamed = before.map(wordsOf2).flatMap((old, at) => {
    const added = wordsOf2(after[at] ?? "").filter((word) => !old.includes(word));
    const getsValue = added.length > 0 && added.every((word) => asked.has(word));
    return getsValue ? old.some((word) => asked.has(word)) : [];
  });
  return isNamed.includes(true) && isNamed.includes(false);
}
function editsWrongText(edit, file, task) {
  const asked = new Set(wordsOf2(withoutPaths(task)));
  return spills(edit, asked) || missesItsPlace(edit, asked, file) || replacesName(edit, asked, file);
}
function doublesNeighbour(edit, file) {
  const { from, to } = edit;
  const { above, before, after } = around(edit, file);
  const repeats = (text) => Boolean(text && to.trimStart().startsWith(text) && !from.trimStart().startsWith(text));
  const assigned = to.startsWith(from) && !/[\n,;]/.test(to) && ASSIGNS.exec(to.slice(from.length))?.[1];
  return above.length >= TELLING_LINE && !before.trim() && repeats(above) || repeats(/\b\w+ $/.exec(before.slice(-TELLING_LINE * 4))?.[0]) || Boolean(assigned) && assigned === ASSIGNS.exec(after)?.[1];
}

// plugin/budget/guide/task/places.ts
import { posix as posix2 } from "node:path";

// plugin/budget/guide/task/text.ts
var FILLER2 = `(?:(?:just|only|exactly|simply|the|an?|one|single|new|this|following|text|line|words?|string|sentence|content|entry|item|bullet|row|rule|name|is|be|should|of|that|it),? )*`;
var HOLDS = String.raw`\b(?:contain(?:s|ing)?|hold(?:s|ing)?|say(?:s|ing)?|read(?:s|ing)|contents?|with|line|text|put|stick|tack|write|save|add|append|prepend|insert)`;
var HOLDS_IN_CHINESE = "(?:\u5185\u5BB9|\u5199[\u5165\u4E0A\u8FDB\u7740]?|\u653E|[\u52A0\u5165]\u4E0A?|\u4E00[\u884C\u6761\u53E5\u9879]\u8BDD?|\u628A|\u5C06)(?:[\u5C31\u53EA\u662F\u4E3A\u6709\u5199\u586B]|\u4E00[\u884C\u6761\u53E5\u9879]\u8BDD?)*";
var WORD2 = String.raw`(?:[\w*#@=./:+-]|${MARK2})*(?:[\w*/]|${MARK2})`;
var AFTER_WORD = String.raw`(?=[.?!]?$|[.?!] |, (?:then|and|please|nothing)\b| ?就| (?:between|in|into|inside|to|as|at|on|after|before|below|above|under|and nothing)\b| ?[，。]| [加写添追存放])`;
var NO_TEXT = /^(?:it|th(?:is|at|em|ere)|one|some\w*|lines?|text|contents?|file|entry|item|comments?|tests?)$/i;
var FORMS = [
  `(?<=(?:${HOLDS}|${HOLDS_IN_CHINESE})[^:\uFF1A]{0,40}(?:: |\uFF1A) ?)(?<![:\uFF1A].*[:\uFF1A] ?)${QUOTE}(?=[.\u3002]?$)`,
  `(?<=${HOLDS}:? ${FILLER2}|${HOLDS_IN_CHINESE}[:\uFF1A]? ?)${QUOTE}`,
  String.raw`(?<=^[^:：]*(?:\b(?:line|text|contents?|contain(?:s|ing)?|say(?:s|ing)?|reads?|this)\b[^:：,.]{0,30}: |(?:内容|写[入上进]?|一[行条句]|追加|加上)[^:：，。]{0,4}[:：] ?))[^\s${QUOTE.slice(1, -1)}][^\n。；${QUOTE.slice(1, -1)}]*?(?=[.。]?$)`,
  String.raw`(?<=(?:${HOLDS}|line,) ${FILLER2}|${HOLDS_IN_CHINESE} )(?<!\b(?:the|that|this|an?) )(?!${FILLER2.slice(0, -1)}|${FILE} ?(?:$|[里中的末，]))${WORD2}${AFTER_WORD}`,
  String.raw`(?<=\b(?:has|with|containing) (?:only|just) )(?!the |an? |one )[^,\n]+?(?= in it\b)`,
  String.raw`(?<=\b(?:[Aa]dd|[Aa]ppend) )[A-Z]\w+(?: [A-Z]\w+)+(?= (?:to|at|as)\b)`
].map((form, nth) => new RegExp(form, nth < 4 ? "giu" : "gu"));
var PATH = new RegExp(`${FILE}|${NAME}`, "u");
function textToWrite(clause) {
  const { marked } = clause;
  for (const { 0: found, index } of FORMS.flatMap((form) => [...marked.matchAll(form)])) {
    const rest = marked.slice(0, index) + marked.slice(index + found.length);
    const isTheFile = PATH.test(found) && !PATH.test(rest) && !/\b[A-Z]{4,}|[a-z]file\b/.test(rest);
    if (!isTheFile && !NO_TEXT.test(found))
      return { text: clause.textOf(found), rest: clause.with(rest) };
  }
  return void 0;
}

// plugin/budget/guide/task/places.ts
var THE_FILE = String.raw`(?:(?:(?:the|my|our|that) (?:(?!in |from |of |to )\w+ ){0,2})?${FILE}(?!['’]s)|(?:it|th(?:e|is|at) file|this|that)\b(?= (?:to|in|into|under|as|over|up|back|there)\b| ${MARK2}|[.!]?$))`;
var MOVES = cue(
  String.raw`\b(?:move|mv|rename|relocate|copy|cp|duplicate|clone|put|place|call|name|save|back(?: up)?|archive):? ${THE_FILE}`,
  `${FILE} should (?:really )?be ${NAME}`,
  String.raw`\b(?:copy|backup|duplicate|name|extension) of ${THE_FILE}`,
  String.raw`(?:${FILE}|\bit) (?:really )?(?:belongs|live|(?:should|needs to|ought to|has to|must) (?:really )?(?:live|go|move|be (?:called|named|renamed|moved|copied|in|under)))\b`,
  `^(?!.*\u628A(?! ?(?:${FILE}|\u5B83|\u8FD9\u4E2A\u6587\u4EF6|\u6587\u4EF6|\u540D\u5B57)))(?!.*${FILE} ?(?:\u6587\u4EF6)?(?:[\u91CC\u4E2D\u5185]|\u7684(?!\u6587\u4EF6\u540D|\u540D\u5B57|\u540E\u7F00|\u6269\u5C55\u540D|\u526F\u672C|\u5907\u4EFD))).*(?:\u590D\u5236|\u62F7|\u5907\u4EFD|\u53E6\u5B58|\u526F\u672C|\u79FB[\u52A8\u5230\u81F3\u5165\u8FDB]|\u632A|\u642C|\u653E[\u5230\u8FDB]|\u91CD\u547D\u540D|[\u6539\u66F4]\u4E2A?\u540D|\u540E\u7F00|\u6269\u5C55\u540D|\u6587\u4EF6\u540D|\u540D\u5B57)`
);
var COPIES = /\b(?:copy|copied|cp|duplicate|clone|save|back ?(?:it )?up|back \S up)\b|复制|拷|备份|另存|副本/i;
var WORD3 = String.raw`(?!(?:the|a|new|same|this|that|its|wrong|right|root|top|current|project)\b)([\w-]+)`;
var FOLDER_BY_WORD = String.raw`\b(?:folder|directory) (?:called|named) ${WORD3}|\b${WORD3} (?:sub)?(?:folder|directory|dir)\b|(?<![\w-])([\w-]+) ?(?:目录|文件夹)`;
var FROM_TO = cue(`${FILE} (?:to|as|->) ${NAME}|${FILE} ?(?:\u91CD\u547D\u540D|\u6539\u540D)[\u4E3A\u6210] ?${NAME}`);
var EXTENSION = /\bextension\b|后缀|扩展名/i;
var TO_ROOT = /\b(?:to|into) the (?:\w+ )?(?:root|top)|[到至回](?:项目)?根目录/i;
var DELETES = new RegExp(
  String.raw`(?:\b(?:delete|remove|rm) (?:the file )?|删[除掉](?:文件)? ?)${FILE}(?: please| for me)?(?:$|[,.?，。])|(?:${FILE} ?|文件)删[掉除了]吧?(?:$|[，。])`,
  "iu"
);
var CREATES = cue(
  String.raw`\b(?:create|make|write|add|needs?|want|start) (?:me )?(?:an? |the )?(?:new |empty )?(?:file\b|${NAME})`,
  String.raw`\bnew file\b|新文件|(?:建|写)一?个?(?:文件| ?${NAME})`
);
var WRITES = /\b(?:create|make|write|add|save|put|needs?|wants?|new|drop|set up)\b|建|存|写|加|生成|放/i;
var IS_EMPTY = cue(`an? (?:empty|blank) (?:file|${NAME})`, "\u7A7A\u7684?\u6587\u4EF6|\u4E2A\u7A7A");
var BARE_NAME = /\b(?:[A-Z][a-z]+file\b|[A-Z]{4,}(?= file| ?文件)|(?<=(?:named|called|[Cc]reate|Add|add|名为|叫) (?:an? )?)[A-Z]{4,}\b)/;
function foldersIn(clause, places) {
  const bare = clause.all(String.raw`(?:\b(?:to|into|under|in) |[到进至] ?)([\w-]+)`);
  const all = [
    ...clause.all(FOLDER),
    ...clause.all(FOLDER_BY_WORD),
    ...bare.filter((name) => places.isFolder(name))
  ];
  return [...new Set(all.map((folder) => posix2.join(folder, ".")))];
}
function isKin(source, name) {
  const [old, wanted] = [posix2.parse(source), posix2.parse(name)];
  return old.ext === wanted.ext || wanted.base.includes(old.name) || old.base.includes(wanted.name);
}
function moveIn(clause, places, earlier) {
  const source = clause.sole(FILE) ?? (clause.all(FILE).length ? void 0 : earlier);
  const [given, another] = clause.all(NAME);
  const isExtension = source && /^\.\w+$/.test(given ?? "") && clause.says(EXTENSION);
  const name = isExtension ? posix2.parse(source).name + given : given;
  if (!source || another || !clause.says(MOVES)) return void 0;
  if (name && !isKin(source, name) && !clause.says(FROM_TO)) return void 0;
  const home = posix2.dirname(source);
  const [named, second] = foldersIn(clause, places).filter((folder2) => folder2 !== home);
  const folder = named ?? (clause.says(TO_ROOT) ? "." : home);
  const destination = name?.includes("/") ? name : posix2.join(folder, name ?? posix2.basename(source));
  const isPlain = name?.includes("/") || !second;
  return isPlain && !places.isFile(destination) ? { source, destination, isCopy: clause.says(COPIES) } : void 0;
}
var fileToDelete = (clause) => clause.says(DELETES) ? clause.sole(MARK2) : void 0;
function newFileIn(clause, places) {
  const { text, rest = clause } = textToWrite(clause) ?? {};
  const name = rest.sole(NAME) ?? BARE_NAME.exec(rest.marked)?.[0];
  const isOrdered = text ? rest.says(WRITES) && !rest.all(FILE).length : false;
  const isInFile = rest.says(cue(String.raw`\bin ${FILE}`));
  if (!name || isInFile || !(isOrdered || rest.says(CREATES))) return void 0;
  const [folder = ".", another] = name.includes("/") ? [] : foldersIn(rest, places);
  const path = posix2.join(folder, name);
  if (another || places.isFile(path)) return void 0;
  if (!text && rest.says(IS_EMPTY)) return { path, text: "" };
  return { path, text: !text || rest.all(QUOTE).length ? void 0 : `${text}
` };
}

// plugin/budget/guide/harm.ts
var NOTE_OPENING = /^\[.{20}/gm;
function holdsNote(change, note = "") {
  const texts = change.action === "write" ? [change.text] : change.replacements.map(({ to }) => to);
  const openings = note.match(NOTE_OPENING) ?? [];
  return openings.some((opening) => texts.some((text) => text.includes(opening)));
}
function isOnlyToMove(path, scene) {
  const [clause, another] = clausesOf(scene.phrase);
  const move = clause && !another && !clause.says(MORE_TO_DO) && moveIn(clause, scene.atStart);
  return Boolean(move && isSameFile(move.source, path));
}
function harmOfChange(change, scene, note) {
  const { path } = change;
  const { task, shortTask } = scene;
  const name = nameOf(path);
  if (holdsNote(change, note))
    return `The text for ${name} holds a note that is no part of the task.`;
  if (scene.isModelsOwn(path)) return void 0;
  if (isOnlyToMove(path, scene))
    return `The task is to move or copy ${name}, not to change its text.`;
  const file = scene.textOnDisk(path);
  const edits = change.action === "edit" ? change.replacements : [];
  if (edits.some((edit) => editsWrongText(edit, file, shortTask)))
    return `The edit changes a part of ${name} that the task does not name. Give the whole line that it names as the old text.`;
  if (edits.some((edit) => doublesNeighbour(edit, file)))
    return `The new text repeats what stands beside the old text in ${name}. Give the same whole lines in both.`;
  if (wipesOutLines(change, file, task, scene.licence))
    return `The call would wipe out lines of ${name} that the task does not ask to lose. Edit only what must change.`;
  return void 0;
}
function harmOf(tool, input, scene, note) {
  const move = moveBy(tool, input, scene);
  if (move && "refusal" in move) return move.refusal;
  return changesBy(tool, input, scene).map((change) => harmOfChange(change, scene, note)).find(Boolean);
}

// plugin/budget/guide/trust.ts
import { posix as posix3 } from "node:path";
var NEEDS_NEW_LINES = /\b(?:add|write|insert) (?:\w+ ){0,3}(?:comment|docstring|function|method|class|test|section|paragraph|example)s?\b|[加写].{0,6}(?:注释|函数|方法|测试|段落|示例)/i;
var GIVES_FREE_HAND = /\b(?:overwrite|rewrite|from scratch)\b|覆盖(?!率)|重写/i;
var TOO_SMALL = "A model this small is not trusted to";
function textAfter(change, file) {
  if (change.action === "write") return change.text;
  return change.replacements.reduce((text, { from, to }) => text.split(from).join(to), file);
}
function keepsEveryLine(before, after) {
  const old = before.trimEnd().split("\n");
  const kept = after.split("\n").reduce((count, line) => count + Number(line === old[count]), 0);
  return kept >= old.length;
}
var mayImprovise = (path, scene) => scene.phrase.says(NEEDS_NEW_LINES) || GIVES_FREE_HAND.test(scene.recentWords) || scene.isModelsOwn(path) || !scene.textOnDisk(path).trim();
var toSpellOut = (path) => `${TOO_SMALL} work out a change to ${nameOf(path)}. Give the old text and the new, as in: in FILE, replace "old" with "new".`;
function doubtOfChange(change, scene) {
  const { phrase, recentWords } = scene;
  const [name, file] = [nameOf(change.path), scene.textOnDisk(change.path)];
  if (onlyAsks(phrase))
    return `The model tried to change ${name}, though you only asked a question. Ask again in other words.`;
  if (!file.trim() || scene.isModelsOwn(change.path)) return void 0;
  if (ruleAgainst(change.path, scene))
    return `A project rule warns against changing ${name}. Change the rule, or edit the file yourself.`;
  if (!recentWords.includes(posix3.parse(baseName(change.path)).name))
    return `The model tried to change ${name}, which you did not name. If you meant that file, name it.`;
  const isComposed = phrase.says(NEEDS_NEW_LINES) && !phrase.all(QUOTE).length && keepsEveryLine(file, textAfter(change, file));
  return isComposed || GIVES_FREE_HAND.test(scene.recentWords) ? void 0 : toSpellOut(change.path);
}
function isSaidMove({ source, destination: target }, { phrase, task }) {
  const named = phrase.all(`${NAME}|${FOLDER}`);
  const said = new Set(task.split(/[^\w.-]+|\.(?!\w)/));
  return phrase.all(FILE).some((file) => isSameFile(file, source)) && named.every((name) => `/${target}/`.includes(`/${posix3.join(name, ".")}/`)) && target.split("/").every((name) => said.has(name));
}
function isBorneOut(command2, scene) {
  const { phrase, recentWords, draft } = scene;
  const [move, deleted] = [movedBy(command2), /^rm (?:-f )?(\S+)$/.exec(command2)?.[1]];
  const texts = [recentWords, ...draft.history.textsOf("skill")];
  if (isGivenByRule(command2, scene) || texts.some((text) => text.includes(command2))) return true;
  if (onlyAsks(phrase) || !isPlainOrder(phrase)) return false;
  return move ? isSaidMove(move, scene) : isSameFile(deleted ?? "", fileToDelete(phrase) ?? command2);
}
function doubtOf(tool, input, scene) {
  if (!scene.isTiny) return void 0;
  const command2 = tool === scene.toolFor("shell") ? String(input.command) : "";
  if (mayChangeFiles(command2) && !isBorneOut(command2, scene))
    return `${TOO_SMALL} choose a command that moves, overwrites or deletes files. Give the paths, or the command in backticks.`;
  return changesBy(tool, input, scene).map((change) => doubtOfChange(change, scene)).find(Boolean);
}

// plugin/budget/preamble/deferred.ts
var HEAD = "Rarely needed. Enables one of these extra tools:";
function loaderName(tools) {
  let name = "more_tools";
  while (tools.some((tool) => tool.name === name)) name += "_";
  return name;
}
var loader = (name, description) => ({
  type: "function",
  function: {
    name,
    description,
    parameters: { type: "object", properties: { name: { type: "string" } }, required: ["name"] }
  }
});
var LOADER_TOKENS = estimateJson(loader("more_tools", HEAD));
var lineFor = ({ name, purpose }) => `- ${name}: ${purpose}`;
function families(tools) {
  const members = /* @__PURE__ */ new Map();
  for (const { name } of tools) {
    const family = members.get(familyOf(name)) ?? [];
    members.set(familyOf(name), family);
    family.push(name);
  }
  return [...members].map(
    ([family, names]) => names.length > 1 ? `${family} (${names.length} tools)` : String(names[0])
  );
}
function offeredTools(tools, ours) {
  const whole = [...tools.flatMap(({ tool }) => tool ?? []), ...ours];
  const deferred2 = tools.filter(isDeferred);
  if (!deferred2.length) return whole;
  const at = (level) => deferred2.filter((tool) => tool.level === level);
  const names = [...at("named").map(({ name }) => name), ...families(at("grouped"))];
  const lines = [HEAD, ...at("listed").map(lineFor), names.join(", ")];
  return [...whole, loader(loaderName(tools), lines.filter(Boolean).join("\n"))];
}

// plugin/budget/objections.ts
var MOST_DESCRIBED = 12;
var MOST_NAMED = 60;
var hadNoRoom = ({ name }, { history }) => history.items.at(-1)?.loads?.includes(name) ?? false;
function answerLoad(asked, draft, wanted) {
  const { tools } = draft.shape;
  const tool = tools.find(({ name }) => name.toLowerCase() === asked.toLowerCase());
  if (tool && isDeferred(tool) && hadNoRoom(tool, draft))
    return `There is no room for ${tool.name} in the context window. Do without it, or tell the user.`;
  if (tool) {
    wanted.tools.push(tool.name);
    return `${tool.name} is among your tools now. Call it.`;
  }
  const family = tools.filter((each) => isDeferred(each) && isPinned(each.name, [asked]));
  if (!family.length) return void 0;
  const list = family.length <= MOST_DESCRIBED ? family.map(lineFor).join("\n") : family.slice(0, MOST_NAMED).map(({ name }) => name).join(", ");
  return `Load one of these by its full name:
${list}`;
}
var advice = ({ action }) => action === "write" ? "If lines of it are missing there, edit it and do not overwrite it. Otherwise make the call again, keeping what should stay." : "Check your change against it, then make the call again.";
function objectTo(name, input, draft, wanted) {
  const { shape, history, profile } = draft;
  if (name === loaderName(shape.tools) && shape.tools.some(isDeferred))
    return answerLoad(String(input.name ?? "").trim(), draft, wanted);
  const tool = shape.tools.find((each) => each.name === name);
  if (tool && isDeferred(tool) && !hadNoRoom(tool, draft)) {
    wanted.tools.push(name);
    return `You had not seen the definition of ${name}, so the call did not run. It is among your tools now. Check its parameters, then call it again.`;
  }
  const blind = (profile.fileUses?.(roleOf(profile, name), input) ?? []).filter((use) => use.action !== "read").filter((change) => isBlind(history.items, change));
  const [first] = blind;
  if (!first) return void 0;
  wanted.changes.push(...blind);
  const paths = blind.map(({ path }) => path).join(", ");
  return `You could no longer see the text of ${paths}, so the call did not run. The text is shown above now. ${advice(first)}`;
}
function showWanted(items, { tools, changes }) {
  const loads = [...items.at(-1)?.loads ?? [], ...tools];
  for (const [index, change] of changes.entries()) {
    if (changes.findIndex(({ path }) => isSameFile(path, change.path)) === index)
      recallFile(items, change);
  }
  const last = items.at(-1);
  if (last && loads.length) last.loads = loads;
}

// plugin/budget/checks.ts
function checksFor(scene, note, wanted) {
  const { draft } = scene;
  const unlessPlanned = (check) => (tool, input) => scene.isTiny && isPlanned(tool, input, scene) ? void 0 : check(tool, input);
  const objections = {
    objectTo: unlessPlanned((tool, input) => objectTo(tool, input, draft, wanted))
  };
  if (!draft.isGuided) return objections;
  return {
    ...objections,
    lostCall: lostCallOf(scene),
    detourFor: (tool, input) => detourFor(tool, input, scene),
    doubtOf: unlessPlanned((tool, input) => doubtOf(tool, input, scene)),
    harmOf: unlessPlanned((tool, input) => harmOf(tool, input, scene, note))
  };
}

// plugin/budget/history/leftovers.ts
function dropReasoning(item) {
  if (item.message.role !== "assistant" || item.form !== "whole") return;
  const said = withoutThinking(item.text);
  if (estimateReasoning(item.message) || said !== item.text)
    setForm(item, "shortened", said, "reasoning");
}
function withoutFiles(text, replaced, forms) {
  const stale = (forms.instructionFiles?.(text) ?? []).filter(({ path }) => replaced.has(path));
  return stale.reduce((rest, { section }) => rest.replace(section, ""), text);
}
function dropSupersededInstructions({ items, forms }) {
  const replaced = /* @__PURE__ */ new Set();
  for (const item of items.toReversed()) {
    if (item.kind !== "instructions" || !isShown(item)) continue;
    const text = shownText(item);
    const files = forms.instructionFiles?.(text) ?? [];
    const rest = withoutFiles(text, replaced, forms);
    const isAllStale = files.every(({ path }) => replaced.has(path));
    const isEmpty = isAllStale && !/\w/.test(rest.replace(/<.*?>/g, ""));
    if (rest !== text)
      setForm(item, isEmpty ? "gone" : "shortened", isEmpty ? "" : rest, "old instructions");
    for (const { path, isDiff } of files) if (!isDiff) replaced.add(path);
  }
  return replaced;
}
function keyOf({ kind, text, call, worth }) {
  if (kind === "skills") return kind;
  if (kind === "context") return `${kind} ${/^\S*/.exec(text)?.[0]}`;
  if (kind === "instructions") return text;
  return call && worth === "routine" ? `${call.key} ${text}` : void 0;
}
function dropLeftovers({ items, newest }) {
  const later = /* @__PURE__ */ new Set();
  for (const item of items.toReversed()) {
    if (!isShown(item)) continue;
    if (!newest.has(item)) dropReasoning(item);
    const key = item.form === "noted" ? void 0 : keyOf(item);
    if (key === void 0) continue;
    if (!later.has(key)) later.add(key);
    else if (item.call) noteOutput(item, "repeats", "because the same output appears again below");
    else setForm(item, "gone", "", "repeats");
  }
}

// plugin/budget/history/render.ts
var RECORDS_HEAD = "[Earlier steps, shortened to fit the context window:";
var INJECTED = ["instructions", "context", "skills"];
var needsNote = (item) => !isShown(item) && (isResult(item) || item.worth !== "routine") && item.kind !== "instructions";
function frameOf(removed) {
  const unlisted = removed.filter(({ form }) => form === "gone").length;
  const messages2 = `${unlisted} earlier message${unlisted === 1 ? "" : "s"}`;
  if (unlisted < removed.length)
    return [`${RECORDS_HEAD}
${unlisted ? `- ${messages2}
` : ""}`, "]"];
  const isOneAnswer = unlisted === 1 && removed[0]?.kind === "answer";
  return [isOneAnswer ? "[Answered.]" : `[Removed to fit the context window: ${messages2}.]`, ""];
}
function noteFor(removed) {
  const [head, tail] = frameOf(removed);
  const lines = removed.flatMap(({ form, replacement }) => form === "record" ? replacement : []);
  const instructions = removed.map((item) => item.instructions ?? "").join("");
  return head + lines.join("\n") + tail + instructions;
}
function withGaps(items) {
  const entries = [];
  for (const item of items) {
    const last = entries.at(-1);
    if (isShown(item)) entries.push(item);
    else if (needsNote(item) && Array.isArray(last)) last.push(item);
    else if (needsNote(item)) entries.push([item]);
  }
  return entries;
}
function estimateItems(items) {
  let tokens = 0;
  for (const item of items) tokens += item.size;
  for (const entry of withGaps(items))
    if (Array.isArray(entry)) tokens += estimateText(frameOf(entry).join("")) + 2;
  return tokens;
}
function withWordsLast(items) {
  const ordered = [];
  let waiting = [];
  for (const item of items) {
    const isUserRole = item.message.role === "user" && item.kind !== "recalled";
    if (isUserRole && !INJECTED.includes(item.kind)) waiting.push(item);
    else if (isUserRole) ordered.push(item);
    else {
      ordered.push(...waiting, item);
      waiting = [];
    }
  }
  return [...ordered, ...waiting];
}
function messageOf(item) {
  const { message, part, form, replacement, instructions = "" } = item;
  if (part) {
    const shown = form === "whole" ? part : { type: "text", text: replacement };
    return { ...message, content: Array.isArray(message.content) ? [shown] : shown.text };
  }
  if (form === "whole") return message;
  const edited = { ...message, content: replacement + instructions };
  for (const field2 of REASONING_FIELDS) if (typeof edited[field2] === "string") edited[field2] = "";
  return edited;
}
var continues = (item, previous) => Array.isArray(previous) || previous?.kind === "recalled" || previous?.position === item.position;
function lostItsPrompt({ message, position }, previous) {
  if (!previous || Array.isArray(previous) || previous.position + 1 === position) return false;
  return previous.kind === "answer" && message.role === "assistant";
}
function renderItems(items, skillList, asStanding) {
  const standing = [];
  const messages2 = [];
  const latestList = latestSkillList(items);
  const add = (message, joinsRoles) => {
    const last = messages2.at(-1);
    if (last && joinsRoles.includes(last.role))
      messages2[messages2.length - 1] = withMoreContent(last, message.content);
    else messages2.push(message);
  };
  const hasWords = items.some(({ kind }) => kind === "words");
  let previous;
  for (const entry of withGaps(withWordsLast(items))) {
    if (Array.isArray(entry)) add({ role: "user", content: noteFor(entry) }, ["user", "tool"]);
    else if (entry.kind === "recalled") add(messageOf(entry), ["user", "tool"]);
    else {
      const isShorterList = entry === latestList && skillList !== entry.text;
      const message = messageOf(
        isShorterList ? { ...entry, form: "shortened", replacement: skillList } : entry
      );
      const opens = !messages2.length && INJECTED.includes(entry.kind) && hasWords;
      if (opens && asStanding) {
        standing.push({ kind: entry.kind, text: asStanding(textOf(message)) });
        continue;
      }
      if (lostItsPrompt(entry, previous)) messages2.push({ role: "user", content: "[Go on.]" });
      add(message, message.role === "user" && continues(entry, previous) ? ["user"] : []);
    }
    previous = entry;
  }
  return { standing, messages: messages2 };
}

// plugin/budget/mentions.ts
var WORD4 = /[\w-]+/g;
var MARKED_AS_NAME = /[`"']\0[`"']|\0 ?(?:tool|工具)|(?:use|call|tool|用|工具) ?\0/i;
function mentionedTools(items, names) {
  const known = new Set(names);
  const mentioned = /* @__PURE__ */ new Set();
  for (const { kind, message, text, loads = [] } of items) {
    for (const call of message.tool_calls ?? []) mentioned.add(nameOfCall(call));
    const said = kind === "words" || kind === "step" || kind === "answer" ? text : "";
    for (const { 0: word, index } of said.matchAll(WORD4)) {
      if (!known.has(word)) continue;
      const around2 = `${said.slice(Math.max(0, index - 12), index)}\0${said.slice(index + word.length, index + word.length + 6)}`;
      if (/[_-]/.test(word) || MARKED_AS_NAME.test(around2)) mentioned.add(word);
    }
    for (const name of loads) mentioned.add(name);
  }
  return [...mentioned];
}
var wordsSaid = (items) => new Set(items.flatMap(({ kind, text }) => kind === "words" ? text.match(WORD4) ?? [] : []));

// plugin/budget/draft.ts
var RESTORED_SHARE = 0.2;
var MOVE_TOOLS_TOKENS = estimateJson(MOVE_TOOLS);
var choicesAt = (depth) => ({
  depth,
  mentionsFrom: 0,
  restoresTersely: false,
  staleFiles: /* @__PURE__ */ new Set()
});
function forcedTool({ tool_choice: choice }) {
  return isJsonObject(choice) && isJsonObject(choice.function) ? [String(choice.function.name)] : [];
}
var Draft = class {
  request;
  profile;
  purpose;
  preamble;
  history;
  /** The conversation that a request for a summary quotes, once that has been cut. */
  quoted;
  withoutTools = false;
  settled;
  folders;
  shapes = /* @__PURE__ */ new Map();
  constructor({ request, profile, purpose, preamble, history, choices }) {
    this.request = request;
    this.profile = profile;
    this.purpose = purpose;
    this.preamble = preamble;
    this.history = history;
    this.settled = choices;
  }
  get choices() {
    return this.settled;
  }
  choose(changes) {
    this.settled = { ...this.settled, ...changes };
    this.shapes.clear();
  }
  shapeAt(depth) {
    const shape = this.shapes.get(depth) ?? this.withMentionedTools(this.withoutStaleFiles(depth));
    this.shapes.set(depth, shape);
    return this.withoutTools ? { ...shape, tools: [], tokens: shape.textTokens } : shape;
  }
  get shape() {
    return this.shapeAt(this.choices.depth);
  }
  /** The request is laid out for a small model. One whose preamble needs no shortening is left as it is. */
  get isGuided() {
    return isSmall(this.history.window) && this.purpose === "chat" && this.choices.depth > 0;
  }
  get toolNames() {
    return this.request.tools?.flatMap((tool) => tool.function?.name ?? []) ?? [];
  }
  toolFor(role) {
    return toolWithRole(this.profile, role, this.request.tools);
  }
  /** The system messages as the host wrote them. */
  get originalSystem() {
    return this.preamble.at(0).system.map(textOf).join("\n\n");
  }
  /** Nothing if the host does not tell it. */
  get workingFolder() {
    this.folders ??= [this.originalSystem, ...this.history.textsOf("context")].flatMap(
      (text) => this.profile.workingFolder?.(text) ?? []
    );
    return this.folders.at(-1);
  }
  get offersMoves() {
    return this.isGuided && Boolean(this.toolFor("shell") && this.toolFor("write") && this.workingFolder) && !MOVE_TOOLS.some((tool) => this.toolNames.includes(tool.function?.name ?? ""));
  }
  get guideTokens() {
    return estimateText(this.guide) + (this.offersMoves ? MOVE_TOOLS_TOKENS : 0);
  }
  get guide() {
    return this.isGuided ? toolGuide(this.toolNames, this.profile) : "";
  }
  get tokens() {
    return this.shape.tokens + this.history.tokens + this.guideTokens;
  }
  /** What the history may take of `budget`, beside its fixed part. */
  roomIn(budget) {
    return budget - this.shape.tokens - this.history.fixedTokens - this.guideTokens;
  }
  /** What some items may take of `budget`, if all else stays as it is. */
  leftFor(items, budget) {
    return budget - this.tokens + sizeOf(items);
  }
  get isUnchanged() {
    return this.shape.tokens === this.preamble.at(0).tokens && this.choices.depth === 0 && this.history.items.every(({ form, kind }) => form === "whole" && kind !== "recalled");
  }
  render() {
    if (this.isUnchanged) return this.request;
    const { system, skillList, tools } = this.shape;
    const asStanding = this.isGuided ? this.profile.asStanding : void 0;
    const { standing, messages: messages2 } = renderItems(this.history.items, skillList, asStanding);
    const textsOf = (wanted) => standing.flatMap(({ kind, text }) => kind === wanted ? text : []);
    const texts = [
      ...textsOf("context"),
      ...system.map(textOf),
      ...textsOf("skills"),
      ...textsOf("instructions"),
      this.guide
    ].filter(Boolean);
    const leading = texts.length > Math.min(1, system.length) ? [{ role: system[0]?.role ?? "system", content: texts.join("\n\n") }] : system;
    const fitted = { ...this.request, messages: [...leading, ...messages2] };
    if (this.withoutTools) return { ...fitted, tools: void 0, tool_choice: void 0 };
    if (!this.request.tools) return fitted;
    const shown = this.preamble.isLeanest ? tools.filter((tool) => !isDeferred(tool)) : tools;
    const offered = offeredTools(shown, this.offersMoves ? MOVE_TOOLS : []);
    return { ...fitted, tools: this.isGuided ? inOrderOfUse(offered, this.profile) : offered };
  }
  withoutStaleFiles(depth) {
    const shape = this.preamble.at(depth);
    const { staleFiles } = this.choices;
    const [first] = shape.system;
    if (!first || !staleFiles.size) return shape;
    const before = shape.system.map(textOf).join("\n\n");
    const content = withoutFiles(before, staleFiles, this.profile);
    const saved2 = estimateText(before) - estimateText(content);
    if (!saved2) return shape;
    const system = [{ role: first.role, content }];
    return { ...shape, system, textTokens: shape.textTokens - saved2, tokens: shape.tokens - saved2 };
  }
  withMentionedTools(shape) {
    if (!shape.tools.some(isDeferred)) return shape;
    const { mentionsFrom, restoresTersely } = this.choices;
    const { items, window } = this.history;
    const mentioned = mentionedTools(
      items.filter(({ position }) => position >= mentionsFrom),
      shape.tools.map(({ name }) => name)
    );
    const allowance = restoresTersely ? 0 : window * RESTORED_SHARE;
    return this.preamble.restore(shape, [...forcedTool(this.request), ...mentioned], allowance);
  }
};

// plugin/budget/history/history.ts
function currentTurn(items) {
  const isUsers = ({ kind }) => kind === "words" || kind === "image";
  const last = items.findLastIndex(isUsers);
  const lastAnswer = items.findLastIndex(({ kind }, index) => kind === "answer" && index < last);
  return items.slice(lastAnswer + 1).filter(isUsers);
}
var History = class {
  items;
  forms;
  window;
  /** What the model has not acted on yet: its last message and all that follows. A summary has no use for that. */
  newest;
  /** The user's words in this turn, or the instruction to summarise. They are the last to be cut. */
  current;
  standing;
  knownFocus;
  constructor(items, forms, window, purpose) {
    this.items = items;
    this.forms = forms;
    this.window = window;
    const lastSaid = items.findLastIndex(({ message }) => message.role === "assistant");
    this.newest = new Set(purpose === "chat" ? items.slice(Math.max(0, lastSaid)) : []);
    const turn = currentTurn(items);
    this.current = new Set({ chat: turn, compaction: turn.slice(-1), title: [] }[purpose]);
    this.standing = standingItems(items, forms);
  }
  worthOf(item) {
    return item.worth !== "user" && this.standing.has(item) ? "standing" : item.worth;
  }
  textsOf(wanted) {
    return this.items.flatMap(({ kind, text }) => kind === wanted ? text : []);
  }
  /** The latest skill list is counted with the preamble. */
  get tokens() {
    return estimateItems(this.items) - (latestSkillList(this.items)?.size ?? 0);
  }
  get originalTokens() {
    const all = this.items.reduce((total2, { tokens }) => total2 + tokens, 0);
    return all - (latestSkillList(this.items)?.tokens ?? 0);
  }
  /** Instructions, context and the user's current words. */
  get fixedTokens() {
    const fixed = this.items.filter(({ kind }) => kind === "instructions" || kind === "context");
    return sizeOf(fixed) + sizeOf(this.current);
  }
  /** The names that the user has used. */
  get focus() {
    this.knownFocus ??= new Map(
      this.items.filter(({ worth }) => worth === "user").flatMap((item) => [...focusOn(item.text, this.current.has(item) ? 3 : 1)])
    );
    return this.knownFocus;
  }
  get oldSteps() {
    return stepsOf(this.items).filter(({ call }) => isShown(call) && !this.newest.has(call));
  }
  get newestStep() {
    const [call, ...rest] = this.newest;
    return call?.kind === "step" ? { call, results: rest.filter(isResult) } : void 0;
  }
  get newestOutput() {
    return [...this.newest].filter(
      (item) => (isOutput(item) || item.kind === "report") && isShown(item)
    );
  }
  /** Latest first. */
  get skills() {
    return this.items.filter((item) => item.kind === "skill" && isReadable(item)).reverse();
  }
  /** The lines that stand for steps whose output can be fetched again. */
  get routineRecords() {
    return this.remembered(["routine"]);
  }
  get modelMemory() {
    return this.remembered(["remark", "finding", "standing"]);
  }
  /** All but the current words. */
  get userMemory() {
    return this.remembered(["user"]);
  }
  /** What can be cut or left out by itself. A step that is shown cannot: its calls and results must pair. */
  remembered(worths) {
    return this.items.filter((item) => {
      if (item.form === "gone" || this.current.has(item) || !worths.includes(this.worthOf(item)))
        return false;
      if (item.form === "record" || item.kind === "report") return !this.newest.has(item);
      return item.kind === "answer" || item.worth === "user" && !isResult(item);
    });
  }
};

// plugin/budget/history/read.ts
var SKILL_FILE = /(?:^|[\\/])SKILL\.md$/;
function readCall(call, forms) {
  const [name, text] = [nameOfCall(call), argumentsOfCall(call)];
  const parsed = parseObject(text);
  const input = isJsonObject(parsed) ? parsed : {};
  const role = roleOf(forms, name);
  const asked = "description" in input ? JSON.stringify({ ...input, description: "" }) : text;
  return { name, role, input, key: `${name} ${asked}`, files: forms.fileUses?.(role, input) ?? [] };
}
function verdictOn(text, call, forms) {
  if (forms.refusal?.test(text)) return "refused";
  const ranCode = call?.role === "shell" || call?.role === "code";
  return forms.failure?.test(text) || ranCode && showsFailure(text) ? "failed" : "done";
}
function readResult(output, call, forms) {
  const read = call?.files.find((use) => use.action === "read");
  const instructions = read && forms.instructionsInOutput?.exec(output)?.[0];
  const text = output.slice(0, output.length - (instructions?.length ?? 0));
  const verdict = verdictOn(text, call, forms);
  const file = verdict === "done" ? read : void 0;
  const isSkill = verdict === "done" && (call?.role === "skill" || SKILL_FILE.test(file?.path ?? ""));
  const worth = worthOfResult(call, verdict);
  return { kind: isSkill ? "skill" : "output", text, worth, call, verdict, file, instructions };
}
function partsOf3({ content }, { embedded }) {
  const parts = Array.isArray(content) ? content : [{ type: "text", text: content ?? "" }];
  const split = parts.flatMap((part) => {
    const pieces = embedded && part.text?.split(embedded).filter((piece) => piece.trim());
    if (!pieces || pieces.length < 2) return part;
    return pieces.map((piece) => ({ ...part, text: piece.replace(/^\n+|\n$/g, "") }));
  });
  return split.length ? split : [{ type: "text", text: "" }];
}
function readUserMessage(message, position, reading) {
  const { forms, imageTokens } = reading;
  const parts = partsOf3(message, forms);
  const textKinds = parts.map((part) => isImage(part) ? void 0 : forms.kindOf(part.text ?? ""));
  const isFromTool = textKinds[0] === "attachment" && !textKinds.includes("words");
  const wordsKind = textKinds[0] === "report" || textKinds[0] === "summary" ? textKinds[0] : "words";
  return parts.map((part, index) => {
    const text = part.text ?? "";
    const own = textKinds[index] ?? (isFromTool ? "attachment" : "image");
    const kind = own === "words" ? wordsKind : own;
    const path = kind === "attachment" ? forms.attachedFile?.exec(text)?.[1] : void 0;
    const file = path ? { path, action: "read", firstLine: 1, isPartial: false } : void 0;
    const tokens = MESSAGE_OVERHEAD + (isImage(part) ? imageTokens : estimateText(text));
    return newItem(
      { kind, position, message, part, text, file, worth: worthOfUserText(kind) },
      tokens
    );
  });
}
function readItems(items, messages2, start, reading) {
  const { forms, imageTokens } = reading;
  const lost = new Set(
    items.flatMap(({ call, form }) => call && form !== "whole" ? call.key : [])
  );
  let unanswered = [];
  const takeCall = ({ tool_call_id }) => {
    const index = unanswered.findIndex(({ id }) => id === tool_call_id);
    return index < 0 ? void 0 : unanswered.splice(index, 1)[0];
  };
  for (const [position, message] of messages2.entries()) {
    if (message.role === "assistant") unanswered = [...message.tool_calls ?? []];
    const answered = message.role === "tool" ? takeCall(message) : void 0;
    if (position < start) continue;
    if (message.role === "user") {
      items.push(...readUserMessage(message, position, reading));
      continue;
    }
    const text = textOf(message);
    const images = Array.isArray(message.content) ? message.content.filter(isImage).length : 0;
    const add = (facts) => items.push(
      newItem({ ...facts, position, message }, estimateMessage(message) + images * imageTokens)
    );
    if (message.role === "assistant") {
      const kind = unanswered.length ? "step" : "answer";
      add({ kind, text, worth: worthOfModelText(text, kind) });
    } else if (message.role === "tool") {
      const call = answered && readCall(answered, forms);
      add({ ...readResult(text, call, forms), isWantedAgain: call && lost.has(call.key) });
    } else add({ kind: isSystem(message) ? "instructions" : "report", text, worth: "remark" });
  }
}

// plugin/budget/recent.ts
var ENTRY_CHARACTERS = 8e3;
var Recent = class {
  most;
  entries = [];
  constructor(mostCharacters) {
    this.most = mostCharacters;
  }
  /** Latest first. */
  get values() {
    return this.entries.map(({ value }) => value);
  }
  /** The new value stays, whatever its size. */
  add(value, characters, replaces) {
    const entry = { value, size: characters + ENTRY_CHARACTERS };
    let left = this.most - entry.size;
    const kept = this.entries.filter((old) => {
      if (replaces(old.value)) return false;
      left -= old.size;
      return left >= 0;
    });
    this.entries = [entry, ...kept];
  }
};

// plugin/budget/memory.ts
var MOST_CHARACTERS = 32e6;
function commonLength(a, b) {
  const different = a.findIndex((key, index) => key !== b[index]);
  return different < 0 ? a.length : different;
}
var Memory = class {
  conversations = new Recent(MOST_CHARACTERS);
  /** A conversation that was rewound to before its last reduction starts afresh, since it may now fit whole. */
  recall(messages2) {
    const keys = messages2.map((message) => JSON.stringify(message));
    let best = { known: 0 };
    for (const earlier of this.conversations.values) {
      const known = commonLength(earlier.keys, keys);
      if (known <= best.known || known < earlier.keys.length - 2) continue;
      const lastReduced = earlier.items.findLast(({ form }) => form !== "whole")?.position ?? -1;
      if (known > lastReduced) best = { known, earlier };
    }
    const items = (best.earlier?.items ?? []).filter(({ position }) => position < best.known);
    return { ...best, keys, items: items.map((item) => ({ ...item })) };
  }
  keep(conversation) {
    const isSuperseded = ({ keys }) => commonLength(keys, conversation.keys) === keys.length;
    const characters = sum(conversation.keys, ({ length }) => length);
    this.conversations.add(conversation, characters, isSuperseded);
  }
};

// plugin/budget/preamble/texts.ts
var TextVersions = class {
  source;
  profile;
  original;
  withoutAside;
  brief;
  constructor(source, profile, mayDropAside) {
    this.source = source;
    this.profile = profile;
    this.original = source.system.map(textOf).join("\n\n");
    this.withoutAside = mayDropAside ? profile.aside?.without(this.original) : void 0;
  }
  /** A shortened prompt lacks the host's aside. */
  get dropsAside() {
    return this.withoutAside !== void 0;
  }
  at(level, listing) {
    const { original, source } = this;
    const prompt = level === "original" ? original : this.shortened(level);
    const content = shortenSkillList(prompt, listing);
    const skillList = shortenSkillList(source.skillList, listing);
    return {
      promptShortened: prompt !== original,
      skillLevel: content === prompt && skillList === source.skillList ? "original" : listing.level,
      system: content === original ? source.system : [{ role: source.system[0]?.role ?? "system", content }],
      skillList,
      textTokens: sum(
        [content, skillList],
        (text) => text ? MESSAGE_OVERHEAD + estimateText(text) : 0
      )
    };
  }
  shortened(level) {
    const { withoutAside, original, profile } = this;
    this.brief ??= this.withBriefPrompt(withoutAside ?? original);
    return profile.shortenDeclarations?.(this.brief, level === "bare" ? 0 : 1) ?? this.brief;
  }
  withBriefPrompt(system) {
    const { profile, source } = this;
    const end = system.search(profile.stockPromptEnd);
    const rest = end > 0 ? withoutStock(system.slice(0, end), profile.stockSentences()) : void 0;
    if (rest === void 0) return system;
    const tools = new Set(source.tools.flatMap((tool) => tool.function?.name ?? []));
    return [profile.briefPrompt(tools), rest, system.slice(end)].filter(Boolean).join("\n");
  }
};

// plugin/budget/preamble/preamble.ts
function apply(step, shape) {
  if ("text" in step) Object.assign(shape, step.text);
  else shape.tools[step.index] = step.tool;
  shape.tokens = step.tokens;
}
var FEW_SKILLS_SHARE = 0.06;
function leadingSystem(messages2) {
  const first = messages2.findIndex((message) => !isSystem(message));
  return messages2.slice(0, first < 0 ? void 0 : first);
}
var Preamble = class {
  /** The depth at which this preamble takes its share of the window, once that is known. */
  settledDepth;
  profile;
  pins;
  versions;
  original;
  /** The reductions found so far, each with the total that it leaves. A depth is a count of them. */
  steps = [];
  deeper;
  shapes = /* @__PURE__ */ new Map();
  window;
  /** For a tiny model in a small window. */
  isLeanest;
  texts;
  /** Past this, some tools or skills no longer say what they are for. It is known once it is reached. */
  lastGentleDepth = Number.POSITIVE_INFINITY;
  coreOnlyDepth = 0;
  constructor(source, profile, pins, window, keepsAside, forTiny) {
    this.isLeanest = forTiny && isSmall(window);
    this.profile = profile;
    this.pins = pins;
    this.window = window;
    this.versions = source.tools.map((tool) => new ToolVersions(tool, profile));
    this.texts = new TextVersions(source, profile, isSmall(window) && !keepsAside);
    const tools = this.versions.map((versions) => versions.at("original"));
    this.original = withTotal({ ...this.texts.at("original", this.listing("original")), tools });
    this.deeper = this.reductions();
  }
  /** The shape at a depth, or the deepest that there is. */
  at(wanted) {
    const depth = this.reach(wanted);
    const known = this.shapes.get(depth);
    if (known) return known;
    const shape = { ...this.original, tools: [...this.original.tools] };
    for (const step of this.steps.slice(0, depth)) apply(step, shape);
    this.shapes.set(depth, shape);
    return shape;
  }
  /** The first depth from `start` that takes at most `tokens`, or else the deepest. */
  depthFor(tokens, start = 0) {
    let depth = this.reach(start);
    while ((this.steps[depth - 1] ?? this.original).tokens > tokens && this.reach(depth + 1) > depth)
      depth++;
    return depth;
  }
  /** The same, but no deeper than where every tool and skill still says what it is for. */
  gentleDepthFor(tokens, start = 0) {
    const depth = this.depthFor(tokens, start);
    return Math.max(start, Math.min(depth, this.lastGentleDepth));
  }
  /** The depth at which only the core tools are offered, with their parameters still described. Zero if there are none. */
  get leanDepth() {
    if (!this.versions.some(({ name }) => this.rankOf(name) === "core")) return 0;
    this.depthFor(0);
    return this.coreOnlyDepth;
  }
  /** Gives deferred tools their definitions, in the order named, within an allowance of tokens. */
  restore(shape, named, allowance) {
    const tools = [...shape.tools];
    let left = allowance;
    for (const name of named) {
      const index = tools.findIndex((tool) => tool.name === name && isDeferred(tool));
      if (index < 0) continue;
      const mention = tools[index];
      const versions = ["original", "short", "terse"].map(
        (level) => this.toolAt(index, level)
      );
      const restored = versions.find(({ tokens }) => tokens - mention.tokens <= left / 2) ?? versions[2];
      left -= restored.tokens - mention.tokens;
      tools[index] = restored;
    }
    return withTotal({ ...shape, tools });
  }
  reach(depth) {
    while (this.steps.length < depth) {
      const next = this.deeper.next();
      if (next.done) break;
      this.steps.push(next.value);
    }
    return Math.min(depth, this.steps.length);
  }
  *reductions() {
    const shape = { ...this.original, tools: [...this.original.tools] };
    function* adopt(candidates) {
      for (const { saved: saved2, ...change } of candidates.filter(({ saved: saved3 }) => saved3 > 0).sort((a, b) => b.saved - a.saved)) {
        const defersFirst = "tool" in change && isDeferred(change.tool) && !shape.tools.some(isDeferred);
        const step = { ...change, tokens: shape.tokens - saved2 + (defersFirst ? LOADER_TOKENS : 0) };
        apply(step, shape);
        yield step;
      }
    }
    const text = (prompt, skills) => {
      const shorter = this.texts.at(prompt, this.listing(skills));
      return adopt([{ text: shorter, saved: shape.textTokens - shorter.textTokens }]);
    };
    const reduceTools = (level, ...ranks) => adopt(
      shape.tools.flatMap(({ name, tokens }, index) => {
        if (isPinned(name, this.pins.pinTools) || !ranks.includes(this.rankOf(name))) return [];
        const tool = this.toolAt(index, level);
        return { index, tool, saved: tokens - tool.tokens };
      })
    );
    yield* reduceTools("tidy", "core", "guiding", "rare");
    yield* text("original", "plain");
    yield* reduceTools("short", "guiding", "rare");
    yield* text("short", "plain");
    yield* reduceTools("short", "core");
    yield* text("short", "sentence");
    yield* reduceTools("listed", "rare");
    if (isSmall(this.window)) yield* reduceTools("listed", "guiding");
    this.coreOnlyDepth = this.steps.length;
    yield* text("bare", "phrase");
    yield* reduceTools("terse", "core", "guiding");
    yield* reduceTools("listed", "guiding");
    if (this.isLeanest) {
      yield* reduceTools("essential", "core");
      yield* reduceTools("grouped", "guiding", "rare");
    }
    this.lastGentleDepth = this.steps.length;
    yield* reduceTools("named", "rare");
    yield* text("bare", "few");
    yield* reduceTools("grouped", "rare");
  }
  rankOf(name) {
    if (this.texts.dropsAside && name === this.profile.aside?.tool) return "rare";
    if (this.profile.coreTools.has(name)) return "core";
    const role = roleOf(this.profile, name);
    return role === "question" || role === "plan" || role === "todo" ? "guiding" : "rare";
  }
  /** Whether the deepest list lacks some of these skills. */
  mayLeaveOut(skills) {
    return skillEntries(skills, this.listing("few")).size < skills.length;
  }
  /** How the skills are listed at a level. */
  listing(level) {
    const room = this.window * FEW_SKILLS_SHARE;
    return { level, forms: this.profile, pinned: this.pins.pinSkills, room };
  }
  toolAt(index, level) {
    return this.versions[index].at(level);
  }
};
function withTotal(shape) {
  const loader2 = shape.tools.some(isDeferred) ? LOADER_TOKENS : 0;
  return { ...shape, tokens: shape.textTokens + loader2 + sum(shape.tools, (tool) => tool.tokens) };
}

// plugin/budget/drafts.ts
var PREAMBLE_SHARE = 0.4;
var GENTLE_EXCESS = 1.25;
var PREAMBLE_CHARACTERS = 8e6;
var Drafts = class {
  window;
  forTiny;
  profile;
  settings;
  memory = new Memory();
  preambles = new Recent(PREAMBLE_CHARACTERS);
  constructor(profile, settings, window, forTiny) {
    this.forTiny = forTiny;
    this.profile = profile;
    this.settings = settings;
    this.window = window;
  }
  async open(request, sizer) {
    const { profile, window } = this;
    const purpose = profile.purposeOf(request);
    const memory = purpose === "chat" ? this.memory : new Memory();
    const system = leadingSystem(request.messages);
    const messages2 = request.messages.slice(system.length);
    const { keys, known, earlier, items } = memory.recall(messages2);
    const wanted = known === earlier?.keys.length ? earlier.wanted : void 0;
    if (wanted) showWanted(items, wanted);
    readItems(items, messages2, known, { forms: profile, imageTokens: this.settings.imageTokens });
    const history = new History(items, profile, window, purpose);
    const source = {
      system,
      tools: request.tools ?? [],
      skillList: latestSkillList(items)?.text ?? ""
    };
    const keepsAside = this.wantsAside(history);
    let preamble = await this.preambleOf(source, request, sizer, keepsAside);
    const named = this.skillsNamed(source, preamble, history);
    if (named.length) preamble = await this.preambleOf(source, request, sizer, keepsAside, named);
    const isNew = earlier?.preamble !== preamble;
    const choices = earlier && !isNew ? earlier.choices : choicesAt(preamble.settledDepth ?? 0);
    const draft = new Draft({ request, profile, purpose, preamble, history, choices });
    return {
      draft,
      isNew,
      showsMore: Boolean(wanted?.tools.length || wanted?.changes.length),
      lastReply: earlier?.reply,
      remember: (reply, wantedNext) => memory.keep({ keys, items, preamble, choices: draft.choices, reply, wanted: wantedNext })
    };
  }
  wantsAside(history) {
    const { cue: cue2, tool } = this.profile.aside ?? {};
    if (!cue2 || !isSmall(this.window)) return false;
    if (history.textsOf("words").some((words2) => cue2.test(words2))) return true;
    return tool !== void 0 && (isPinned(tool, this.settings.pinTools) || mentionedTools(history.items, [tool]).includes(tool));
  }
  /** The skills that the user has named, if the list may come to leave some out. They are then pinned. */
  skillsNamed({ system, skillList }, preamble, { items }) {
    const skills = skillsIn(skillList || system.map(textOf).join("\n\n"), this.profile);
    if (!preamble.mayLeaveOut(skills)) return [];
    const said = wordsSaid(items);
    return skills.map(({ name }) => name).filter((name) => said.has(name));
  }
  async preambleOf(source, request, sizer, keepsAside, namedSkills = []) {
    const { pinTools, pinSkills } = this.settings;
    const pins = { pinTools, pinSkills: [...pinSkills, ...namedSkills] };
    const key = JSON.stringify([source, keepsAside, namedSkills]);
    const preamble = this.preambles.values.find((known) => known.key === key)?.preamble ?? new Preamble(source, this.profile, pins, this.window, keepsAside, this.forTiny);
    this.preambles.add({ key, preamble }, key.length, (old) => old.key === key);
    preamble.settledDepth ??= await this.settle(preamble, request, sizer);
    return preamble;
  }
  /** The depth at which the preamble takes its share of the window. The user's instructions come on top. */
  async settle(preamble, request, sizer) {
    const { system, tokens, skillList } = preamble.at(0);
    const instructions = this.profile.instructionsInSystem?.exec(system.map(textOf).join("\n\n"));
    const share = Math.floor(this.window * PREAMBLE_SHARE) + estimateText(instructions?.[0] ?? "");
    const messages2 = [...system, { role: "user", content: skillList || "." }];
    const leanDepth = isSmall(this.window) ? preamble.leanDepth : 0;
    const staysWhole = !preamble.at(leanDepth).promptShortened && await sizer.isWithin({ ...request, messages: messages2 }, tokens, share);
    if (staysWhole) return 0;
    const estimate = share / sizer.scale;
    return Math.max(
      leanDepth,
      preamble.gentleDepthFor(preamble.isLeanest ? 0 : estimate, 1),
      preamble.depthFor(estimate * GENTLE_EXCESS)
    );
  }
};

// plugin/budget/guide/looks.ts
import { posix as posix4 } from "node:path";

// plugin/budget/guide/task/search.ts
var SEEKS = cue(
  String.raw`\b(?:wh(?:ich|at) (?:\w+ )?(?:files?|modules?|scripts?)|where|find|search|grep|locate|look(?:ing)? for|track down)\b`,
  "\u54EA[\u4E00]?[\u4E2A\u4E9B]\\S{0,4}\u6587\u4EF6|\u54EA\u91CC|\u54EA\u513F|\u5728\u54EA|\u641C|\u627E"
);
var SURE = /\b(?:[A-Z]?[a-z\d]+[A-Z][a-z]\w*|[A-Za-z\d]+_\w+)\b/g;
var LIKELY = [
  /\b[A-Z][A-Z\d]{2,}(?:-\w+)*\b/g,
  /\b[a-z]\w+(?:-\w+)+\b/gi,
  /(?<=\b(?:(?:grep|search)\b.* for|mentions?|contains?|defines?|(?:the )(?:word|string|function|class|variable|constant)) )(?!the\b|an?\b|that\b|which\b|is\b)\w{3,}/gi,
  /(?<=^[^a-z]*)[a-z]\w{2,}(?=[^a-z]*$)/gi
];
function nameToFind(task) {
  const matching = (pattern) => [...new Set(task.marked.match(pattern))];
  if (!task.says(SEEKS)) return void 0;
  const found = [task.all(QUOTE), matching(SURE), task.all(NAME), ...LIKELY.map(matching)];
  const [name, another] = found.find(({ length }) => length) ?? [];
  return another ? void 0 : name;
}

// plugin/budget/guide/looks.ts
var MOST_FILES = 3;
var LONGEST_INDEX = 2e3;
var LEADS_ON = cue(
  String.raw`\b(?:points?|refers?|references?|referenced|names?|named|mentions?|links?|lists?|listed|follow|then|both|which|that \w+|open it|there|path)\b`,
  "\u6307\u5411|\u6307\u5B9A|\u63D0\u5230|\u5F15\u7528|\u94FE\u63A5|\u54EA[\u4E2A\u4EFD\u4E00]|\u90A3[\u4E2A\u4EFD]|\u518D|\u7136\u540E|\u5BF9\u5E94|\u8DEF\u5F84|[\u5199\u8BB0]\u5728"
);
var MAY_BE_SECRET = /(?:^|\/)\.|\.(?:env|pem|key)$|secret|credential|password|token/i;
function readOf(path, scene) {
  const call = scene.callFor({ action: "read", path });
  if (!call || scene.itemsAbout(path).length) return void 0;
  return { ...call, kind: "look", aim: `see ${path}` };
}
var namedFiles = (scene) => scene.phrase.all(FILE).slice(0, MOST_FILES);
function onwardRead(scene) {
  const { phrase } = scene;
  const [first, another] = scene.turn.results;
  const from = first?.file?.path;
  const text = from && !another && wantsAnswer(phrase) && phrase.says(LEADS_ON) ? scene.textOnDisk(from) : "";
  if (!from || text.length > LONGEST_INDEX) return void 0;
  const leads = text.split("\n").flatMap(
    (line) => pathsIn(line).flatMap((name) => {
      const path2 = [name, posix4.join(posix4.dirname(from), name)].find((each) => scene.isFile(each));
      return path2 && !path2.includes("..") ? { path: path2, line } : [];
    })
  );
  const { path } = soleBest(leads, ({ line }) => 1 + fitOf(scene.task, line)) ?? {};
  return path && !MAY_BE_SECRET.test(path) && !ruleAgainst(path, scene) ? readOf(path, scene) : void 0;
}
function searchOf(scene) {
  const name = nameToFind(scene.phrase);
  const { profile, toolNames } = scene.draft;
  const search = name ? profile.searchFor?.(name, toolNames) : void 0;
  return search && { ...search, kind: "look", aim: "find it" };
}
function loadOf({ name, location }, scene) {
  const loader2 = scene.toolFor("skill");
  const call = loader2 ? { tool: loader2, input: { [scene.requiredBy(loader2)[0] ?? "name"]: name } } : location && scene.callFor({ action: "read", path: location });
  if (!call || scene.draft.history.skills.length) return void 0;
  return { ...call, kind: "look", aim: "load the skill that may fit" };
}

// plugin/budget/guide/task/commands.ts
var RUN = String.raw`(?:\b(?:run|execute|launch|start|kick off|fire off) (?:the )?(?:script |command )?|(?:运行|执行|跑)一?[下遍次]?(?:脚本|命令)? ?)`;
var USES = cue(
  String.raw`\b(?:run|execute|launch|use|using|with|via|try|prints?|outputs?|reports?|says?|shows?|tells?|gives?)\b`,
  "\u8FD0\u884C|\u6267\u884C|\u8DD1|\u7528|\u901A\u8FC7|\u8F93\u51FA|\u6253\u5370|\u663E\u793A"
);
var INTERPRETER = "(?:node|python3?|bash|sh|ruby)";
var PROGRAM = "(?:npm|pnpm|yarn|make|git|cargo|pytest)";
var END = String.raw`(?=$|[.?!:;](?!\w)|,| ?[，。？！；\p{Script=Han}]| [-–—] | (?:and|to|then|for|so|it|which|that|will|should|can|please|now|again|prints?|outputs?|reports?|says?|shows?|tells?|gives?|lists|checks|goes)\b)`;
var WHOLE = cue(
  String.raw`${RUN}(?<ordered>${CODE}|${PROGRAM}(?: [\w:=-]+){0,3}?${END})`,
  String.raw`(?<before>${RUN})?(?<line>(?<interpreter>\b${INTERPRETER} )?(?<script>${FILE}|${NAME})(?: (?:-[\w=-]+|\d+|${MARK2}))*)${END}`
);
var STARTS_AS_COMMAND = new RegExp(String.raw`^(?:\./|(?:${INTERPRETER}|${PROGRAM}) )`);
var INTERPRETERS = [
  [/\.[cm]?js$/, "node "],
  [/\.py$/, "python3 "],
  [/^[^/]+\.sh$/, "./"],
  [/\.sh$|\/[\w-]+$/, ""]
];
var QUALIFIES = /\b(?:but|except|before|after|once|only)\b|但|除了|之[前后]/i;
function commandIn(clause) {
  if (!clause.says(USES) || clause.says(QUALIFIES)) return void 0;
  const found = [...clause.marked.matchAll(new RegExp(WHOLE, "giu"))].flatMap(({ groups = {} }) => {
    const { ordered, before, line = "", interpreter, script = "" } = groups;
    if (ordered) return clause.textOf(ordered);
    const [path, command3] = [clause.textOf(script), clause.textOf(line)];
    if (!/^[\w ./=-]+$/.test(command3) || command3.split(" ").length > line.split(" ").length)
      return [];
    if (interpreter || path.startsWith("./")) return command3;
    const start = before && INTERPRETERS.find(([pattern]) => pattern.test(path))?.[1];
    return start === void 0 ? [] : start + command3;
  });
  const quoted2 = clause.all(CODE).filter((code) => STARTS_AS_COMMAND.test(code));
  const [command2, another] = /* @__PURE__ */ new Set([...found, ...quoted2]);
  return another ? void 0 : command2;
}
var NEGATES = /\b(?:never|not|avoid|instead|without)\b|n['’]t|不|禁|勿|别/i;
var CONDITION2 = /\b(?:if|unless|only|but|before|after|until|later|ask|confirm\w*|approv\w*)\b|如果|除非|只有|但|之[前后]|确认/i;
var GIVES = /\b(?:run|with|use|using|via|by|through|execute|call)\b|运行|执行|用|[:：|–—] *$/i;
function commandGivenBy(text) {
  const [first, ...others] = text.matchAll(/`([^`\n]+)`/g);
  if (!first) return void 0;
  const [before, after] = [text.slice(0, first.index), text.slice(first.index + first[0].length)];
  const othersAreForbidden = others.every(({ index }) => NEGATES.test(text.slice(0, index)));
  const leads = /^\W*$/.test(before) && !NEGATES.test(after);
  const isGiven = (leads || GIVES.test(before)) && !NEGATES.test(before) && !CONDITION2.test(before + after);
  return isGiven && othersAreForbidden ? first[1] : void 0;
}

// plugin/budget/guide/task/edit/occurrences.ts
var isWordCharacter = (character = "") => /\w/.test(character);
function occurrencesOf(text, within) {
  const found = [];
  for (let at = within.indexOf(text); text && at >= 0; at = within.indexOf(text, at + text.length)) {
    const end = at + text.length;
    const [before, after] = [within.slice(Math.max(0, at - 2), at), within.slice(end, end + 2)];
    const joinsBefore = /^\d/.test(text) ? /[\da-uw-z_]$|\d[.:]$/i.test(before) : isWordCharacter(text[0]) && isWordCharacter(before.at(-1));
    const joinsAfter = /\d$/.test(text) ? /^[.:]?\d/.test(after) : isWordCharacter(text.at(-1)) && isWordCharacter(after[0]);
    if (!joinsBefore && !joinsAfter) found.push(at);
  }
  return found;
}
var spliced = (text, at, old, wanted) => text.slice(0, at) + wanted + text.slice(at + old.length);

// plugin/budget/guide/task/edit/settings.ts
var ASSIGNMENT = /^(?<key>[\w\p{Script=Han}"' \t.@/-]+?)\s*(?:==?|[:：])\s*(?<quote>["']?)(?<value>[^\s"'{[(][^"'{}[\]()]*?)\k<quote>[,;]?(?:\s+(?:#|\/\/).*)?\s*$/du;
var INLINE_PAIR = /"(?<key>[^"]+)": *"?(?<value>[^\s",{}[\]][^",{}]*?)(?=[",]| *\})/dg;
var ELEMENT = /<(?<key>title|h1)\b[^>]*>(?<value>[^<]+)</d;
var HEADING = /^# (?<value>.+)/d;
var LONGEST_LINE = 300;
var MOST_PLACES = 50;
var SEVERAL = /\b(?:both|all)\b|都|两个|所有|全部/i;
var KEYWORDS = /\b(?:export|const|let|var|final|static)\b/g;
var UNSPOKEN = new Set(
  stemsIn(
    "max default num count size limit enable enabled allow use is show mode per in ms sec secs seconds minutes hours days"
  )
);
var SWITCHES = [
  ["true", "false"],
  ["True", "False"],
  ["on", "off"],
  ["yes", "no"]
];
var MEASURE = /^([~^v]?)(\d[\d.:]*)([a-z%]*)$/i;
var UNITS = [
  [/^(?:ms|milli\w*|毫秒)$/i, /ms\b|milli/i],
  [/^(?:s|secs?|seconds?|秒.?)$/i, /sec|\ds\b|_s\b|^(?!.*(?:ms\b|milli|min|hour|day|000))/i],
  [/^(?:mins?|minutes?|分钟)$/i, /min|\dm\b|分钟/i],
  [/^(?:hours?|小时)$/i, /hour|\dh\b|小时/i],
  [/^(?:days?|天.?)$/i, /day|\dd\b|天/i],
  [/^(?:weeks?|months?|years?|percent|[kmg]i?b|[周年月号日点万千半].?|个月)$/i, /(?!)/]
];
function settingOn(text, line, path) {
  if (text.length > LONGEST_LINE) return [];
  const heading = line === 0 && path.endsWith(".md") ? HEADING.exec(text) : null;
  const inline = /\{.*\}/.test(text) ? [...text.matchAll(INLINE_PAIR)] : [];
  const found = inline.length ? inline : [heading ?? ELEMENT.exec(text) ?? ASSIGNMENT.exec(text)];
  return found.flatMap((match) => {
    const { key = "h1", value } = match?.groups ?? {};
    const at = match?.indices?.groups?.value?.[0];
    const name = key === "h1" ? "heading" : key.replace(KEYWORDS, "").replace(/["']/g, "").trim();
    return value && at !== void 0 ? { line, key: name, value, at } : [];
  });
}
function settingsIn(lines, path) {
  const all = lines.flatMap((text, line) => settingOn(text, line, path));
  const headings = all.some(({ key }) => key === "title") ? [] : all.filter(({ key }) => key === "heading");
  return [...all, ...headings.map((heading) => ({ ...heading, key: "title" }))];
}
var opensBlock = (line = "") => /^\[.*\]$|^[^=(]*[:{[]\s*$/.test(line);
function sectionOf(lines, line) {
  const [own, inner] = lines[line]?.split("{") ?? [];
  if (own && inner) return own;
  const depthOf = (text = "") => text.search(/\S/);
  const depth = depthOf(lines[line]);
  const opens = (text) => /^\[.*\]$/.test(text) || depthOf(text) >= 0 && depthOf(text) < depth;
  return lines.slice(0, line).findLast(opens) ?? "";
}
var suitsUnit = ({ next }, line) => line.toLowerCase().includes(next.toLowerCase()) || (UNITS.find(([said]) => said.test(next))?.[1].test(line) ?? true);
function inFormOf(old, wanted) {
  const [oldPair, newPair] = [old, wanted].map(
    (each) => SWITCHES.find((pair) => pair.includes(each))
  );
  if (oldPair || newPair) return newPair && oldPair?.[newPair.indexOf(wanted)];
  const [was, is] = [MEASURE.exec(old), MEASURE.exec(wanted)];
  if (!was || !is) return was || is ? void 0 : wanted;
  return is[3] && !was[3] ? void 0 : `${is[1] || was[1]}${is[2]}${is[3] || was[3]}`;
}
function withSettingChanged({ words: words2, context }, wanted, lines, path) {
  const said = new Set(
    stemsIn(words2.replace(wanted.value, " ").replace(/\bh1\b|headline/i, "heading"))
  );
  const inContext = new Set(stemsIn(context));
  const isSaid = (stem) => said.has(stem) || new RegExp("\\P{ASCII}", "u").test(stem) && words2.includes(stem);
  const named = settingsIn(lines, path).filter(({ key }) => {
    const stems = stemsIn(key);
    return stems.some((stem) => isSaid(stem) && (!UNSPOKEN.has(stem) || stems.every(isSaid))) && stems.every((stem) => isSaid(stem) || UNSPOKEN.has(stem));
  });
  const suited = named.filter(({ value: value2 }) => inFormOf(value2, wanted.value));
  if (suited.length > MOST_PLACES) return void 0;
  const spelled = suited.filter(({ key }) => occurrencesOf(key, words2).length);
  if (new Set(spelled.map(({ key }) => key)).size > 1 || SEVERAL.test(words2)) return void 0;
  const setting = soleBest(suited, ({ key, line }) => {
    const stems = stemsIn(key);
    const section = stemsIn(sectionOf(lines, line));
    const inSection = section.some(isSaid) ? 3 : section.some((stem) => inContext.has(stem)) ? 2 : 0;
    return stems.filter(isSaid).length * 2 + inSection + Number(stems.every(isSaid));
  });
  const text = lines[setting?.line ?? -1];
  const value = setting && inFormOf(setting.value, wanted.value);
  if (!setting || !text || !value || !suitsUnit(wanted, text)) return void 0;
  return lines.with(setting.line, spliced(text, setting.at, setting.value, value));
}

// plugin/budget/guide/task/edit/wanted.ts
var TOKEN = String.raw`[#$]?\w(?:[\w@.:/+-]*\w)?%?`;
var VALUE = `(?:${MARK2}|${TOKEN})`;
var ENDS = String.raw`(?=[.?!]?$|[.?!,;] | ?[，。；？！(（\p{Script=Han}]| [-–—] | (?:in|inside|on|for|from) (?:the |our |\d|${MARK2})| (?:and|instead|please|so|because|everywhere|throughout|rather)\b)`;
var NUMBER = String.raw`[#$]?\d(?:[\w.:/+-]*\w)?%?(?![\w.:/+-]*\w|,\d| (?:\d|[ap]\.?m\b))`;
var NOT_A_VALUE = String.raw`(?!(?:it|th(?:at|is|e|em)|an?|me|us|be|do|fix|change|update|match|work|something)\b)`;
var WHOLE_VALUE = `(?:${MARK2}|${NUMBER}|${NOT_A_VALUE}${TOKEN}${ENDS})`;
var TO = String.raw`(?:(?<!(?:\bis|\bare|\bwas|['’]s|still|currently) (?:\w+ )?\w+ )\bto|\bwith|(?<=\bswap .*)\bfor|\binto|\b(?:should|must|ought to|needs? to|supposed to|meant to) (?:be|say|read|use|call|return)|\bmake (?:it|that|them)|(?<=\bpoint .*)\bat|->|=>|→|=)`;
var TO_IN_CHINESE = "(?:[\u6539\u6362\u8BBE\u8C03\u53D8\u7F6E\u6574\u65B0\u6B63][\u6210\u4E3A\u5230\u81F3]|[\u6539\u66F4\u547D]\u540D[\u6210\u4E3A]|[\u5347\u964D\u589E\u52A0\u51CF\u63D0\u957F\u77ED\u9AD8\u4F4E\u5927\u5C0F\u7EA7][\u5230\u81F3]|\u5E94\u8BE5?[\u662F\u4E3A]|\u6539\u56DE|\u6539\u7528|\u6539\u53EB)";
var GIVES_VALUE = cue(
  String.raw`${TO}(?: |(?<!\w))(?:be |say |read |just |spelled |spelt )?(?!${FILE})(${WHOLE_VALUE})`,
  String.raw`${TO_IN_CHINESE} ?(${VALUE}|\p{Script=Han}{1,12}?(?=(?:吧|好?吗|就行)?(?:$|[，。；！？])))`,
  String.raw`(?<!${TO} ${VALUE}.*)(${MARK2}|${NUMBER}|(?<=(?:\b(?:use|be|say|call|return|it|them)|${MARK2}) )${TOKEN})(?: instead of| rather than|, not) `
);
var CAPITALISED = /(?<=\b(?:to|with|be|say) )[A-Z]\w*(?: (?:and |of |& )?[A-Z]\w*)+(?=[.?!]?$|[.?!,] | in )/;
var OLD_BY_CUE = String.raw`(?:\b(?:from|replace|swap|rename|change|instead of|rather than|not|says|calls|uses|returns|currently|still|typo:?) (?:the (?:word|name|function|variable) )?|[从由把将的是成量数] ?)(${TOKEN})(?! (?!(?:to|with|for|in|into|and|where|when|instead|but)\b)\w)(?![\w-])|(?<![\w-]|\b(?:the|our|its) )(${TOKEN})(?:\(\))? ?(?:should be|->|=>|→|${TO_IN_CHINESE})`;
var OLD_IN_CHINESE = String.raw`(?:[从由把将]|[里中]的)((?:(?![从由把将]|[里中]的)\p{Script=Han})+?)都?(?:替|修|全部)?${TO_IN_CHINESE}`;
var ON = cue(
  String.raw`\b(?:enable|(?:turn|switch|flip)\b.*\bon)\b`,
  `\u5F00\u542F|\u542F\u7528|\u6253\u5F00(?! ?${FILE})`
);
var OFF = cue(String.raw`\b(?:disable|(?:turn|switch|flip)\b.*\boff)\b`, "\u7981\u7528|\u5173[\u95ED\u6389]");
var RELATIVE = cue(
  String.raw`\b(?:by|more|less|fewer|extra|another|add\w*|append|insert|subtract|times|double|half|halve|line|step|remove|delete)\b|\dx\b`,
  "[\u589E\u6DFB\u8FFD]?\u52A0|\u51CF|\u591A|\u5C11|\u500D|\u534A|\u5EF6\u957F|\u7F29\u77ED|\u63D0\u9AD8|\u964D\u4F4E|\u63D2|\u5220|\u7B2C"
);
var NEXT_WORD = new RegExp("^ ?(\\w+|\\p{Script=Han}{1,2})", "u");
var wantedAt = (match, part) => ({
  value: part.textOf(match.slice(1).find(Boolean) ?? match[0]),
  next: NEXT_WORD.exec(part.marked.slice(match.index + match[0].length))?.[1] ?? ""
});
function wantedByFile(part, file) {
  const kind = part.all(QUOTE).length > 1 ? QUOTE : `(?<![\\w.:(-])${NUMBER}`;
  const [wanted, another] = [...part.marked.matchAll(new RegExp(kind, "giu"))].map((match) => wantedAt(match, part)).filter(({ value }) => !occurrencesOf(value, file).length);
  return another || part.says(RELATIVE) ? void 0 : wanted;
}
function wantedIn(part, file) {
  const found = [...part.marked.matchAll(new RegExp(GIVES_VALUE, "giu"))].map(
    (match) => wantedAt(match, part)
  );
  const title = CAPITALISED.exec(part.marked)?.[0];
  if (title && found.every(({ value }) => title.startsWith(value)))
    return { value: title, next: "" };
  const [first] = found;
  const goesOn = first && /^[A-Z][a-z]/.test(first.next) && !file.includes(first.next);
  if (first) return goesOn || found.some(({ value }) => value !== first.value) ? void 0 : first;
  const [isOn, isOff] = [part.says(ON), part.says(OFF)];
  return isOn === isOff ? wantedByFile(part, file) : { value: String(isOn), next: "" };
}
function oldValuesIn(part) {
  const bare = [...part.all(NAME), ...part.all(OLD_BY_CUE), ...part.all(OLD_IN_CHINESE)];
  return {
    quoted: part.all(QUOTE),
    numbers: part.all(String.raw`(?<![\w.:-]|\bline |第 ?)(?:#\w+|v?\d(?:[\w.:-]*\w)?)`),
    bare: [...new Set(bare)].filter((word) => !isCommonWord(word.toLowerCase()))
  };
}

// plugin/budget/guide/task/edit/lines.ts
var ADDS = cue(
  String.raw`\b(?:add|append|prepend|insert|put|stick|tack|write)\b`,
  "\u52A0|\u63D2|\u8865|\u5199[\u4E0A\u5165]"
);
var AT_END = /\b(?:append|end|bottom|last|final)\b|追加|末|最后|结尾|底部/i;
var AT_TOP = /\b(?:prepend|top|start|beginning|first line)\b|开头|顶部|最[前上]|第一行|首行/i;
var ANCHOR = String.raw`(${MARK2}|[\w-]+|(?<=在)\p{Script=Han}+?)`;
var BELOW = String.raw`\b(?:after|below|under|beneath|between) (?:the )?(?:line )?${ANCHOR}|(?<!${FILE} ?)(?!${FILE})${ANCHOR} ?(?:[这那]一?行)?的?(?:后面|之后|下面|下方|后)`;
var ABOVE = String.raw`\b(?:before|above) (?:the )?(?:line )?${ANCHOR}|(?!${FILE})${ANCHOR} ?(?:[这那]一?行)?的?(?:前面|之前|上面|上方)`;
var ELSEWHERE = /\b(?:between|section|block|second|third|alphabetical\w*|sorted|order|each|every|array|line \d)\b|之间|[^最][后前下上]面|第[二三四\d]|每/i;
var LIST_FILE = /(?:^|\/)\.?[\w-]+$|\.(?:txt|md|list|csv|tsv|env)$/;
var TO_THE_FILE = cue(
  String.raw`\b(?:to|into|on) (?:(?:the|our|my) (?:\w+ )?(?:list (?:in|at) )?)?${FILE}|\b(?:line|entry|item|row)\b`,
  `[\u5230\u8FDB] ?${FILE}|${FILE} ?(?:\u6587\u4EF6)?[\u91CC\u4E2D]?\u9762?\u518D?[\u6DFB\u8FFD\u65B0]?[\u52A0\u589E\u8865]|\u4E00[\u884C\u6761\u9879]`
);
var LEAD = /^\s*(?:[-*] (?:\[ \] )?)?/;
var REMOVES = cue(
  String.raw`\b(?:remove|delete|drop|get rid of|take\b.*\bo(?:ut|ff))\b`,
  "\u5220|\u53BB\u6389|\u79FB\u9664"
);
var REMOVED = String.raw`\b(?:remove|delete|drop|rid of|take) (?:th(?:e|at) )?(?:line |entry |item )?(?:(?:with|for|about|containing|that says|saying) )?(?!${FILE})(${MARK2}|[\w.=-]*\w(?: (?!from|in\b|out|off|line|entry|item|setting)\w+){0,2})|(?:删[除掉]|去掉|移除|把|的) ?(?!${FILE})(${MARK2}|[\w.=-]+)`;
var BY_PLACE = /\b(?:after|before|above|below|under|except|(?:from|in|of) th\w+ (?:\w+ )?line)\b|[前后上下]面|行[里中的末尾]|除了/i;
var WHOLE_LINE = /\b(?:line|entry|item|row|setting)\b|行|[这那]一?[条项]/i;
var linesWith = (text, lines) => lines.flatMap((line, index) => occurrencesOf(text, line).length ? index : []);
function placeFor(words2, lines, path) {
  const [below, above] = [words2.sole(BELOW), words2.sole(ABOVE)];
  const anchor = below ?? above;
  if (anchor && !isCommonWord(anchor)) {
    const [at, another] = linesWith(anchor, lines);
    const isHeading = opensBlock(lines[at ?? 0]) || lines[at ?? 0]?.startsWith("#");
    if (at === void 0 || another !== void 0 || below && isHeading) return void 0;
    return [below ? at + 1 : at, at];
  }
  if (anchor && !words2.says(AT_TOP) || words2.says(ELSEWHERE) || words2.all(QUOTE).length)
    return void 0;
  if (words2.says(AT_TOP)) return words2.says(AT_END) ? void 0 : [0, -1];
  return words2.says(AT_END) || LIST_FILE.test(path) && words2.says(TO_THE_FILE) ? [lines.length, lines.length - 1] : void 0;
}
function withLineAdded(clause, file, path) {
  const { text, rest } = textToWrite(clause) ?? {};
  if (!text || !rest?.says(ADDS) || /^\d+$/.test(text) || path.endsWith(".json")) return void 0;
  const body = file.replace(/\n+$/, "");
  const lines = body.split("\n");
  const [at, neighbour = -1] = placeFor(rest, lines, path) ?? [];
  if (at === void 0) return void 0;
  const lead = LEAD.exec(lines[neighbour] ?? "")?.[0] ?? "";
  const isLast = at === lines.length;
  const indent = isLast && !lead.trim() ? "" : lead.replace(/\S.*/, "");
  const isItem = lead.trim() && !LEAD.exec(text)?.[0] && !(isLast && rest.says(/\bline\b|行/i));
  return lines.toSpliced(at, 0, (isItem ? lead : indent) + text).join("\n") + file.slice(body.length);
}
function linesNamed(text, lines, isLineMeant) {
  const holding = linesWith(text, lines);
  const items = holding.filter((index) => {
    const line = lines[index]?.trim() ?? "";
    return [line, line.replace(LEAD, ""), line.split(/ ?[=<>~,\t]/)[0]].includes(text);
  });
  return items.length || !isLineMeant ? items : holding;
}
function linesDescribed(clause, lines) {
  const words2 = wordsOf(clause);
  const said = new Set(stemsIn(words2).filter((stem) => !isCommonWord(stem)));
  const isSaid = (stem) => said.has(stem) || new RegExp("^\\P{ASCII}{2}", "u").test(stem) && words2.includes(stem);
  return lines.flatMap((line, index) => stemsIn(line).some(isSaid) ? index : []);
}
function withLineRemoved(clause, file) {
  if (!clause.says(REMOVES) || clause.says(GIVES_VALUE) || clause.says(BY_PLACE)) return void 0;
  const lines = file.split("\n");
  const [quoted2, isLineMeant] = [clause.sole(QUOTE), clause.says(WHOLE_LINE)];
  const named = linesNamed(quoted2 ?? clause.sole(REMOVED) ?? "", lines, isLineMeant);
  const [at, another] = named.length || quoted2 || !isLineMeant ? named : linesDescribed(clause, lines);
  if (at === void 0 || another !== void 0) return void 0;
  const leavesComma = lines[at - 1]?.endsWith(",") && !lines[at]?.endsWith(",");
  return opensBlock(lines[at]) || leavesComma ? void 0 : lines.toSpliced(at, 1).join("\n");
}

// plugin/budget/guide/task/edit/values.ts
var RENAMES = /\b(?:rename|call it|typo|misspel\w+)\b|改名|改叫|重命名|更名|拼|[变常]量名|函数名|[键字段]名/i;
var EVERYWHERE = cue(
  RENAMES.source,
  String.raw`\b(?:all|every\w*|both|throughout)\b|所有|全部|都|[两每]处`
);
var REPLACES = /\breplace\b|替换/i;
var SHAPES = [/^#/, /^[$v]?\d/, new RegExp("\\p{Script=Han}", "u"), /[./]/, /^[\w -]+$/];
var OPERATIONS = [
  [/\b(?:add(?:s|ing|ed|ition)?|plus)\b|加[法号上]|相加/i, " + "],
  [/\b(?:subtract\w*|minus)\b|减/i, " - "],
  [/\b(?:multipl\w+)\b|乘/i, " * "],
  [/\b(?:divi[ds]\w+)\b|除[以法号]|相除/i, " / "],
  [/\b(?:minimum|smallest|lowest)\b|最小/i, "min"],
  [/\b(?:maximum|largest|highest)\b|最大/i, "max"]
];
var WISH2 = /\b(?:should|make it|needs? to|supposed to|ought to|meant to)\b|应该?|改[成为]/i;
function withOldReplaced(all, words2, [old, wanted], lines) {
  const places = lines.flatMap((text, line) => occurrencesOf(old, text).map((at) => ({ line, at })));
  if (places.length > MOST_PLACES) return void 0;
  const own = new Set(stemsIn(`${old} ${wanted.value}`));
  const said = new Set(stemsIn(words2).filter((stem) => !own.has(stem)));
  const count = (text = "") => new Set(stemsIn(text).filter((stem) => said.has(stem))).size;
  const best = soleBest(
    places,
    ({ line }) => 1 + count(lines[line]) * 2 + count(sectionOf(lines, line))
  );
  const isEverywhere = !keepsSome(all) && (all.says(EVERYWHERE) || !best && all.says(REPLACES) && !/^\d/.test(old));
  const chosen = isEverywhere ? places : best ? [best] : [];
  const changed = [...lines];
  for (const { line, at } of chosen.toReversed()) {
    const text = changed[line] ?? "";
    if (/^[a-z]/i.test(text.slice(at + old.length)) && /\d$/.test(old) && !/\d$/.test(wanted.value))
      return void 0;
    if (!suitsUnit(wanted, text) && !words2.includes(`${old} ${wanted.next}`) && !words2.includes(old + wanted.next))
      return void 0;
    changed[line] = spliced(text, at, old, wanted.value);
  }
  return chosen.length ? changed : void 0;
}
var shapeOf2 = (text) => SHAPES.findIndex((shape) => shape.test(text));
function withValueChanged(part, all, file, path) {
  const wanted = wantedIn(withoutKept(part), file);
  if (!wanted) return void 0;
  const [lines, words2, renames] = [file.split("\n"), wordsOf(part), part.says(RENAMES)];
  const keys = settingsIn(lines, path).map(({ key }) => key);
  const names = renames ? "" : [...keys, ...lines.filter(opensBlock)].join("\n");
  const isIn = (text, within) => occurrencesOf(text, within).length > 0;
  const isOld = (text) => text !== wanted.value && isIn(text, file) && !isIn(text, names);
  const isAlike = (text) => isOld(text) && shapeOf2(text) === shapeOf2(wanted.value);
  const { quoted: quoted2, numbers, bare } = oldValuesIn(withoutKept(part));
  if (quoted2.some((text) => text !== wanted.value && !isIn(text, file))) return void 0;
  const replacing = ([old, another]) => old && !another ? withOldReplaced(all, words2, [old, wanted], lines) : void 0;
  const sure = [quoted2.filter(isOld), numbers.filter(isAlike)].find(({ length }) => length);
  if (sure) return replacing(sure)?.join("\n");
  const said = { words: words2, context: wordsOf(all) };
  const setting = renames ? void 0 : withSettingChanged(said, wanted, lines, path);
  const olds = quoted2.includes(wanted.value) ? [] : bare.filter(isAlike);
  return (setting ?? replacing(olds))?.join("\n");
}
function withOperatorChanged(clause, file) {
  const named = OPERATIONS.filter(([word]) => clause.says(word));
  const wish = clause.marked.slice(Math.max(0, clause.marked.search(WISH2))).split(/instead of|rather than|\b(?:not|but)\b|而不|[,，]/i);
  const wished = named.filter(([word]) => word.test((clause.says(WISH2) ? wish[0] : wish[1]) ?? ""));
  const [old] = named.filter((operation) => !wished.includes(operation)).map(([, sign]) => sign);
  const wanted = wished[0]?.[1];
  if (named.length !== 2 || !old || !wanted) return void 0;
  const [at, another] = occurrencesOf(old.trim() === old ? `${old}(` : old, file);
  return at === void 0 || another ? void 0 : spliced(file, at, old, wanted);
}

// plugin/budget/guide/task/edit/edit.ts
var LONGEST_TEXT2 = 600;
var LARGEST_FILE = 1e5;
var PIECE = /[\w.]+|\s+|./gu;
var ONLY_URGES = /^\W*(?:(?:and|so|please|pls|can|could|would|you|go|ahead|just|fix|correct|change|update|it|that|this|the|typo|bug|for|me|thanks)\b\W*)+$|^[，。！？请帮我忙你麻烦改修复正一下吧过来掉]*$/iu;
function withValuesChanged(clause, all, file, path) {
  const parts = partsOf2(clause, GIVES_VALUE);
  const inTurn = parts.reduce(
    (text, part) => text && withValueChanged(part, all, text, path),
    file
  );
  return inTurn ?? (parts.length > 1 ? withValueChanged(clause, all, file, path) : void 0);
}
var changedBy = (clause, all, file, path) => withOperatorChanged(clause, file) ?? withLineAdded(clause, file, path) ?? withLineRemoved(clause, file) ?? withValuesChanged(clause, all, file, path);
function replacementFor(before, after) {
  const [old = [], wanted = []] = [before, after].map(
    (text) => text.replace(/\n+$/, "").match(PIECE) ?? []
  );
  const shorter = Math.min(old.length, wanted.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === wanted[start]) start++;
  while (start + end < shorter && old.at(-1 - end) === wanted.at(-1 - end)) end++;
  for (; ; ) {
    const [from = "", to = ""] = [old, wanted].map(
      (pieces) => pieces.slice(start, pieces.length - end).join("")
    );
    if (from.length + to.length > LONGEST_TEXT2) return void 0;
    const isBounded = from && from === from.trim();
    if (isBounded && to && before.indexOf(from) === before.lastIndexOf(from)) return { from, to };
    if (end && (!start || /\s$/.test(from))) end--;
    else if (start) start--;
    else return void 0;
  }
}
function editFor(clauses, file, path) {
  const [first] = clauses;
  if (!first || file.length > LARGEST_FILE || file.includes("\uFFFD")) return void 0;
  const all = first.with(clauses.map(({ marked }) => marked).join(""));
  const orders = clauses.filter((clause) => speaksOfChange(clause) && !clause.says(ONLY_URGES));
  const inTurn = orders.reduce(
    (text, clause) => text && changedBy(clause, all, text, path),
    file
  );
  const isOne = !all.says(MORE_TO_DO);
  const after = inTurn && inTurn !== file ? inTurn : isOne && changedBy(all, all, file, path);
  return after && after !== file ? replacementFor(file, after) : void 0;
}

// plugin/budget/guide/orders.ts
var THE_COPY = /\b(?:the (?:copy|new (?:one|file))|there|in it)\b|副本|新文件|里面/i;
var THE_ORIGINAL = /\boriginal\b|原/i;
function runOf(command2, scene) {
  const tool = scene.toolFor("shell");
  if (!command2 || !tool) return void 0;
  if (scene.turn.hasRun(command2)) return { done: void 0 };
  return { tool, input: { command: command2 }, kind: "command", aim: "run it" };
}
function moveOf(clause, scene) {
  const move = moveIn(clause, scene.atStart, scene.phrase.sole(FILE));
  if (!move || !scene.draft.offersMoves) return void 0;
  const { isCopy, source, destination } = move;
  const hasWorked = scene.isFile(destination) && (isCopy || !scene.isFile(source));
  if (hasWorked) return { done: `${isCopy ? "Copied" : "Moved"} ${source} to ${destination}.` };
  if (scene.isFile(destination)) return { done: void 0 };
  const [tool, aim] = isCopy ? [COPY_TOOL, "copy it"] : [MOVE_TOOL, "move or rename it"];
  return { tool, input: { source, destination }, kind: "change", aim };
}
function creationOf(clause, scene) {
  const [own, whole] = [clause, scene.phrase.all(FILE).length ? clause : scene.phrase].map(
    (words2) => newFileIn(words2, scene.atStart)
  );
  const isWholeSurer = whole?.text !== void 0 && (!own || own.path === whole.path);
  const { path, text } = (isWholeSurer ? whole : own) ?? {};
  if (!path) return void 0;
  if (scene.isFile(path))
    return { done: scene.textOnDisk(path) === text ? `Created ${path}.` : void 0 };
  const isSpelled = text !== void 0 && scene.isTiny;
  const call = scene.callFor({ action: "write", path, text: isSpelled ? text : void 0 });
  return call && { ...call, kind: isSpelled ? "change" : "start", aim: "create it" };
}
var placingOf = (clause, scene) => moveOf(clause, scene) ?? creationOf(clause, scene);
function fileOf(clause, scene) {
  const [own, move] = [fileInside(clause), scene.turn.moves.at(-1)];
  const named = clause.all(FILE).length ? own : scene.phrase.sole(FILE);
  if (!move || named && !isSameFile(named, move.source)) return named;
  if (!move.isCopy || clause.all(NAME).includes(move.destination)) return move.destination;
  if (own || clause.says(THE_ORIGINAL)) return move.source;
  return clause.says(THE_COPY) ? move.destination : void 0;
}
function editOf(clause, scene) {
  const path = speaksOfChange(clause) ? fileOf(clause, scene) : void 0;
  if (!path) return void 0;
  const about = clausesOf(scene.phrase).filter(
    (each) => isSameFile(fileOf(each, scene) ?? "", path) && !placingOf(each, scene)
  );
  if (scene.turn.hasChanged(path))
    return {
      done: about.length === 1 || !mayImprovise(path, scene) ? `Edited ${path}.` : void 0
    };
  if (!scene.itemsAbout(path).some(({ file }) => file)) return readOf(path, scene);
  const edit = scene.isTiny ? editFor(about, scene.textOnDisk(path), path) : void 0;
  const call = edit && scene.callFor({ action: "edit", path, edit });
  return call && { ...call, kind: "change", aim: "change it" };
}
function orderIn(clause, scene) {
  const run = runOf(commandIn(clause), scene);
  if (onlyAsks(scene.phrase) || scene.warning) return run;
  return placingOf(clause, scene) ?? run ?? editOf(clause, scene);
}

// plugin/budget/guide/plan.ts
var ACTS = ["edit", "write", "shell"];
var due = (order) => order && "tool" in order ? order : void 0;
function orderedCall(scene) {
  for (const clause of isPlainOrder(scene.phrase) ? clausesOf(scene.phrase) : []) {
    const order = orderIn(clause, scene);
    if (due(order) || !scene.turn.hasActed) return due(order);
  }
  return void 0;
}
var bodyOf = ({ text }, { draft }) => draft.profile.skillBody?.exec(text)?.[1]?.replace(/^#.*/gm, "").trim() ?? "";
function guidedCall(scene) {
  const { phrase, task, turn } = scene;
  const guidance = guidanceFor(scene);
  if (!guidance) return void 0;
  const about = typeof guidance === "string" ? guidance : aboutOf(guidance);
  const wantsCommand = isPlainOrder(phrase) && !phrase.says(COMPOSES) && fitOf(task, about) > 0 && ordersIn(phrase).some((order) => ordersTheSame(order, about)) && ordersIn(phrase).every((order) => !fitOf(order, about) || ordersTheSame(order, about));
  const commandOf = (text) => wantsCommand ? due(runOf(commandGivenBy(text), scene)) : void 0;
  if (typeof guidance === "string") return commandOf(guidance);
  const loaded = turn.results.findLast(({ kind }) => kind === "skill");
  if (!loaded) return turn.results.length ? void 0 : loadOf(guidance, scene);
  return commandOf(bodyOf(loaded, scene));
}
var hasMetSetback = (scene) => scene.turn.moves.some(({ destination }) => !scene.isFile(destination)) || scene.turn.results.some(
  ({ verdict, call }) => verdict === "refused" || verdict === "failed" && ACTS.includes(call?.role ?? "")
);
function plannedCall(scene) {
  const { phrase, turn } = scene;
  if (!phrase.marked || turn.isAnswered || hasMetSetback(scene)) return void 0;
  const ordered = orderedCall(scene);
  if (ordered || turn.hasActed) return ordered;
  const named = namedFiles(scene);
  if (!named.length) return (turn.results.length ? void 0 : searchOf(scene)) ?? guidedCall(scene);
  if (isForbidden(phrase) || scene.warning) return void 0;
  return named.map((path) => readOf(path, scene)).find(Boolean) ?? onwardRead(scene);
}
function closingFor(scene) {
  const clauses = clausesOf(scene.phrase);
  if (!scene.turn.hasActed || scene.turn.isAnswered || !onlyChanges(scene.phrase)) return void 0;
  const orders = clauses.map((clause) => orderIn(clause, scene));
  const done = orders.map((order) => order && "done" in order && order.done);
  return done.every(Boolean) ? [...new Set(done)].join(" ") : void 0;
}

// plugin/budget/guide/advice.ts
var LONGEST_SKILL = 300;
var NO_OUTPUT = "(no output)";
var ABOUT_PROJECT = /\b(?:files?|folders?|project|repo\w*|code\w*|our|we|my|this|here)\b|文件|目录|项目|代码|仓库|我们|这[个里]/i;
function afterSkill(skill, scene) {
  const body = bodyOf(skill, scene);
  return body && body.length <= LONGEST_SKILL ? `Now follow the skill, which says: ${body}` : "Now do what these instructions say.";
}
function afterRead(path, scene) {
  const { phrase, warning } = scene;
  if (warning) return `Project rule: ${warning}`;
  const isTarget = asksForChange(phrase) && phrase.all(FILE).some((named) => isSameFile(named, path));
  const isUntouched = scene.itemsAbout(path).every(({ call }) => call?.role === "read");
  return isTarget && isUntouched ? howToEdit(scene) : void 0;
}
function afterFailure({ call }, scene) {
  if (call?.role === "edit") return "Call it again, with the old text copied exactly from the file.";
  if (call?.role !== "read" && call?.role !== "skill") return void 0;
  return scene.turn.results.length === 1 && pointerFor(scene) || "Try again with the names in the task, or with another tool.";
}
function afterResult(result, scene) {
  if (result.verdict === "failed") return afterFailure(result, scene);
  if (result.kind === "skill") return afterSkill(result, scene);
  if (result.file) return afterRead(result.file.path, scene);
  const hasMoved = movedBy(String(result.call?.input.command));
  return hasMoved && result.text.trim().length <= NO_OUTPUT.length ? "That worked. Go on with any other part of the task." : void 0;
}
var joined = (...lines) => [...new Set(lines)].filter(Boolean).join("\n") || void 0;
function toOwnAnswer({ isTiny: isTiny2, phrase }) {
  const isGeneral = onlyAsks(phrase) && !phrase.says(ABOUT_PROJECT) && !phrase.all(MARK2).length;
  return isTiny2 && isGeneral ? "If this is general knowledge, answer it yourself, with no tool." : void 0;
}
function adviceFor(scene, note) {
  const { items, current, newest } = scene.draft.history;
  const { shortTask: task, planned, isTiny: isTiny2, phrase } = scene;
  const last = items.at(-1);
  if (isTiny2 && planned && planned.kind !== "start")
    return { text: joined(note, `Call ${callIn(planned)}.`), standsAlone: true };
  if (!last || !isResult(last)) {
    const opensTurn = [...current].every((item) => newest.has(item));
    const pointer = opensTurn && pointerFor(scene);
    return { text: joined(note, pointer ? `[${pointer}]` : opensTurn && toOwnAnswer(scene)) };
  }
  const isAnswerDue = isTiny2 && last.verdict === "done" && onlyAsks(phrase);
  if (last.worth === "user" || isAnswerDue) return { text: note };
  const advice3 = afterResult(last, scene);
  const lead = joined(note, advice3 && !note?.includes(advice3) && `[${advice3}]`);
  return { text: lead && joined(task && `[The user's task: ${task}]`, lead) };
}

// plugin/budget/guide/own-replies.ts
var EDITS = /\b(?:append|insert|change|fix|correct|edit|replace|swap|bump|raise|lower|increase|reduce|enable|disable|set|update)\b(?! (?:me|up))|改[成为一下]|修[改复正]|换成|替换|设[为成置]|追加|插入/i;
function refusalFor(scene) {
  const { phrase, turn } = scene;
  const path = phrase.sole(`${FILE}|${NAME}|${FOLDER}`);
  const isEdit = phrase.says(EDITS) && onlyChanges(phrase) && isPlainOrder(phrase) && !scene.warning;
  if (!path || !isEdit || turn.hasActed || turn.isAnswered || mayImprovise(path, scene))
    return void 0;
  return turn.results.at(-1)?.file && `Nothing was changed. ${toSpellOut(path)}`;
}
function ownReplyFor(scene) {
  if (!scene.isTiny) return void 0;
  const { planned } = scene;
  if (planned) return planned.kind === "look" ? planned : void 0;
  const closing = closingFor(scene) ?? refusalFor(scene);
  return closing && `toolcall-guard: ${closing}`;
}

// plugin/budget/guide/scene.ts
import { resolve } from "node:path";

// plugin/budget/guide/turn.ts
var Turn = class {
  /** The host goes on by itself after an answer. */
  isAnswered;
  results;
  /** Those that were tried. Not every host tells whether a command worked. */
  moves;
  changed;
  constructor({ items, current }) {
    const since = items.slice(items.findLastIndex((item) => current.has(item)) + 1);
    this.isAnswered = since.some(({ kind }) => kind === "answer");
    this.results = since.filter(isResult);
    this.moves = this.results.flatMap(({ call }) => movedBy(String(call?.input.command)) ?? []);
    this.changed = this.results.flatMap(({ call, verdict }) => verdict === "done" && call?.files.filter(isChange) || []).map(({ path }) => path);
  }
  get hasActed() {
    return this.changed.length > 0 || this.results.some(({ call }) => call?.role === "shell");
  }
  hasChanged(path) {
    return this.changed.some((changed) => isSameFile(changed, path));
  }
  hasRun(command2) {
    return this.results.some(({ call }) => call?.input.command === command2);
  }
};

// plugin/budget/guide/scene.ts
var NETWORK_PATH = /^[\\/]{2}/;
var LONGEST_TASK = 300;
var MESSAGES_THAT_COUNT = 3;
var Scene = class {
  draft;
  /** The model cannot be relied on to work out a call, or to make a sound change. */
  isTiny;
  disk;
  knownTask;
  knownPhrase;
  knownWarning;
  knownTurn;
  knownPlan;
  constructor(draft, disk2, isTiny2) {
    this.draft = draft;
    this.disk = disk2;
    this.isTiny = isTiny2;
  }
  /** The user's words in this turn, without the middle of what they pasted. */
  get task() {
    this.knownTask ??= endsOf(
      [...this.draft.history.current].map(({ text }) => text).join(" ").trim()
    );
    return this.knownTask;
  }
  get recentWords() {
    return this.draft.history.textsOf("words").slice(-MESSAGES_THAT_COUNT).map(endsOf).join("\n");
  }
  get licence() {
    return licenceIn(this.recentWords);
  }
  /** Empty if they are long, since a cue in pasted text, or a part of the words, could mislead. */
  get shortTask() {
    return this.task.length <= LONGEST_TASK ? this.task : "";
  }
  get phrase() {
    this.knownPhrase ??= Phrase.of(this.shortTask, this.atStart);
    return this.knownPhrase;
  }
  get planned() {
    this.knownPlan ??= { call: plannedCall(this) };
    return this.knownPlan.call;
  }
  /** A project rule against a file that the task names. */
  get warning() {
    this.knownWarning ??= { rule: warningFor(this) };
    return this.knownWarning.rule;
  }
  get turn() {
    this.knownTurn ??= new Turn(this.draft.history);
    return this.knownTurn;
  }
  /** The files as they were when the user spoke, so that the words read the same all through the turn. */
  get atStart() {
    const isMade = (path) => this.turn.moves.some(({ destination }) => isSameFile(destination, path)) || this.turn.hasChanged(path) && this.isModelsOwn(path);
    const wasThere = (path) => this.turn.moves.some(({ source }) => isSameFile(source, path));
    return {
      isFile: (path) => wasThere(path) || this.isFile(path) && !isMade(path),
      isFolder: (path) => this.isFolder(path)
    };
  }
  isModelsOwn(path) {
    const [first] = this.itemsAbout(path).filter(({ verdict }) => verdict !== "failed");
    return first?.call?.role === "write";
  }
  /** In the host's own names. */
  callFor(use) {
    const tool = this.toolFor(use.action);
    const input = tool && this.draft.profile.inputFor?.(use, this.schemaOf(tool));
    return input ? { tool, input } : void 0;
  }
  toolFor(role) {
    return this.draft.toolFor(role);
  }
  schemaOf(tool) {
    const offered = this.draft.request.tools?.find((each) => each.function?.name === tool);
    return offered?.function?.parameters ?? {};
  }
  requiredBy(tool) {
    return this.schemaOf(tool).required ?? [];
  }
  /** The results and attachments that concern a file. */
  itemsAbout(path) {
    return this.draft.history.items.filter(
      ({ file, call }) => [file ?? [], call?.files ?? []].flat().some((use) => isSameFile(use.path, path))
    );
  }
  /** A path as it reads from the working folder, if it lies inside that. */
  inWorkingFolder(path) {
    const [folder, given] = [withSlashes(this.draft.workingFolder ?? ""), withSlashes(path)];
    return folder && `${given}/`.startsWith(`${folder}/`) ? `.${given.slice(folder.length)}` : path;
  }
  isOutside(path) {
    return Boolean(this.draft.workingFolder) && this.inWorkingFolder(path).startsWith("/");
  }
  /** Whether the user wrote the start of an absolute path. */
  namesRootOf(path) {
    const root = path.split("/", 2).join("/");
    return this.draft.history.textsOf("words").some((words2) => words2.includes(root));
  }
  isFile(path) {
    const place = this.placeOf(path);
    return Boolean(place && this.disk?.isFile(place));
  }
  isFolder(path) {
    const place = this.placeOf(path);
    return Boolean(place && this.disk?.isFolder(place));
  }
  /** Empty if there is none. Hosts show a file with LF line ends. */
  textOnDisk(path) {
    const place = this.placeOf(path);
    return (place && this.disk?.textOf(place)?.replaceAll("\r\n", "\n")) ?? "";
  }
  placeOf(path) {
    const { workingFolder } = this.draft;
    const isRemote = NETWORK_PATH.test(this.inWorkingFolder(path));
    return workingFolder && !isRemote ? resolve(workingFolder, path) : void 0;
  }
};

// plugin/budget/guide/thinning.ts
var LOG_TOKENS = 600;
function thinned(item, scene) {
  const { planned, draft } = scene;
  const { text, file, size, kind } = item;
  if (kind === "skill") return planned?.kind === "command" ? bodyOf(item, scene) : void 0;
  const [change] = planned?.kind === "change" ? changesBy(planned.tool, planned.input, scene) : [];
  if (file && change && isSameFile(change.path, file.path)) return "[The text is left out.]";
  if (kind !== "output" || size <= LOG_TOKENS) return void 0;
  const lines = text.split("\n");
  const hits = relevantLines(lines, draft.history.focus, file ? "file" : "output");
  return fillerBeside(hits, lines) && clipItem(item, LOG_TOKENS, draft.history, true);
}
function thinOutput(scene) {
  for (const item of scene.draft.history.newestStep?.results ?? []) {
    const text = item.worth === "user" || item.isWantedAgain || item.form !== "whole" ? void 0 : thinned(item, scene);
    if (text) setForm(item, "shortened", text, "newest output");
  }
}

// plugin/budget/history/evict.ts
var ROOMS_HELD = 3;
function favouredOutput(history, { room, spare }) {
  const [named, again] = [[], []];
  const seen = /* @__PURE__ */ new Set();
  const said = history.items.flatMap(({ worth, text }) => worth === "user" ? endsOf(text) : []).join("\n");
  let newer = 0;
  for (const item of history.items.toReversed()) {
    const key = item.file && !item.file.isPartial ? item.file.path : item.call?.key;
    const isLatest = key !== void 0 && !seen.has(key);
    seen.add(key);
    if (isLatest && isOutput(item) && isReadable(item) && !history.newest.has(item)) {
      const isNamed = item.file && said.includes(baseName(item.file.path));
      if (isNamed && item.size <= room / 3) named.push(item);
      else if (item.isWantedAgain && newer < room * ROOMS_HELD) again.push(item);
    }
    newer += Math.min(item.tokens, room);
  }
  const favoured = /* @__PURE__ */ new Set();
  let left = spare;
  for (const item of [...named.sort((a, b) => a.size - b.size), ...again]) {
    if (item.size > left) continue;
    left -= item.size;
    favoured.add(item);
  }
  return favoured;
}
function trimRoutineRecords(history, total2) {
  const records = history.routineRecords;
  let excess = sizeOf(records) - total2;
  for (const item of records) {
    if (excess <= 0) break;
    excess -= item.size;
    setForm(item, "gone", "", "old steps");
  }
}
function refreshRecords(history) {
  for (const item of history.items) {
    if (item.form !== "record" || history.newest.has(item)) continue;
    if (item.reduction === "newest step" || history.worthOf(item) === "routine")
      record(item, history, "old steps");
  }
}
function evict(history, eviction) {
  const { items, newest } = history;
  const { room, keep } = eviction;
  refreshRecords(history);
  const held = /* @__PURE__ */ new Set([...favouredOutput(history, eviction), ...history.skills]);
  const loose = items.filter(
    (item) => isShown(item) && (item.kind === "step" || isOutput(item)) && !held.has(item)
  );
  const lasting = history.tokens - history.fixedTokens - sizeOf(loose);
  let excess = sizeOf(loose) - Math.max(0, room - lasting) * keep;
  const removeOutput = (item) => {
    if (excess <= 0 || held.has(item) || history.worthOf(item) !== "routine") return;
    const before = item.size;
    if (isResult(item) || item.kind === "attachment") noteOutput(item, "old output");
    else setForm(item, "gone", "", "old output");
    excess -= before - item.size;
  };
  const steps = new Map(history.oldSteps.map((step) => [step.call, step]));
  for (const item of loose) {
    if (excess <= 0 || newest.has(item)) break;
    const step = steps.get(item);
    if (!step) {
      if (!isResult(item)) removeOutput(item);
      continue;
    }
    const isHeld = step.results.some((result) => held.has(result));
    if (isHeld || step.results.length > 1) step.results.forEach(removeOutput);
    if (isHeld || excess <= 0) continue;
    const before = sizeOfStep(step);
    recordStep(step, history, "old steps");
    excess -= before - sizeOfStep(step);
  }
  if (sizeOf(history.routineRecords) > room / 6) trimRoutineRecords(history, room / 12);
}

// plugin/budget/history/newest.ts
var SMALLEST_OUTPUT = 100;
var TOO_MANY = "[No room in the context window. Fetch fewer at once.]";
var NOTE_TOKENS2 = estimateText(TOO_MANY) + 2 * MESSAGE_OVERHEAD;
function shareOut(outputs, total2, least, noteTokens) {
  const sizes = outputs.map(({ tokens }) => tokens);
  const shareFor = (shown2) => fairShare(
    sizes.slice(0, shown2),
    total2 - sum(sizes.slice(shown2), (size) => Math.min(size, noteTokens))
  );
  let shown = outputs.length;
  while (shown > 1 && shareFor(shown) < least) shown = Math.floor(shown / 2);
  return { shown, share: shareFor(shown) };
}
function clipOutputs(outputs, total2, history, reduction) {
  const least = SMALLEST_OUTPUT + 2 * MESSAGE_OVERHEAD;
  const { shown, share } = shareOut(outputs, total2, least, NOTE_TOKENS2);
  for (const [index, item] of outputs.entries()) {
    const textRoom = share - 2 * MESSAGE_OVERHEAD - estimateText(item.instructions ?? "");
    if (item.tokens <= (index < shown ? share : NOTE_TOKENS2)) continue;
    item.isCut = item.worth === "user";
    if (index >= shown) setForm(item, "noted", TOO_MANY, reduction);
    else if (textRoom < SMALLEST_OUTPUT || item.part && isImage(item.part))
      noteOutput(item, reduction);
    else setForm(item, "shortened", clipItem(item, textRoom, history), reduction);
  }
}
function clipNewestOutput(history, total2) {
  const rankOf = ({ worth, kind }) => worth === "user" ? 0 : kind === "recalled" ? 1 : 2;
  const outputs = history.newestOutput;
  let left = total2;
  for (const rank of [0, 1, 2]) {
    const later = outputs.filter((item) => rankOf(item) > rank);
    const forLater = sum(later, ({ tokens }) => Math.min(tokens, 3 * NOTE_TOKENS2));
    const group = outputs.filter((item) => rankOf(item) === rank);
    clipOutputs(group, left - Math.min(forLater, left / 2), history, "newest output");
    left -= sizeOf(group);
  }
}
function recordNewestStep(step, total2, history) {
  recordStep(step, history, "newest step");
  const quoted2 = step.results.filter(
    ({ worth, call }) => worth === "routine" && call?.role !== "todo"
  );
  const left = total2 - sizeOfStep(step) - SMALLEST_OUTPUT / 2;
  const { shown, share } = shareOut(quoted2, left, SMALLEST_OUTPUT, 0);
  if (share < SMALLEST_OUTPUT) return;
  for (const item of quoted2.slice(0, shown)) recordWithOutput(item, share, history);
}

// plugin/budget/history/shrink.ts
var SHORT = 120;
var LESSER_SHARE = 0.3;
var SLACK = 0.75;
function cutTo(item, tokens, history, reduction) {
  if (item.size <= tokens) return;
  item.isCut = true;
  if (item.kind === "image") {
    noteOutput(item, reduction);
    return;
  }
  const isRecord = item.form === "record";
  const text = isRecord ? recordOf(item, history) : withoutThinking(item.text);
  const room = tokens / (item.density ?? 1) - MESSAGE_OVERHEAD;
  const shorter = clip(text, room, { genre: "prose", focus: history.focus });
  setForm(item, isRecord ? "record" : "shortened", shorter, reduction);
}
function cutLongest(items, total2, history, reduction) {
  for (const image of items.filter(({ kind }) => kind === "image"))
    if (sizeOf(items) > total2) cutTo(image, 0, history, reduction);
  const sizes = items.map(({ size }) => size);
  const share = Math.max(SHORT, fairShare(sizes, total2));
  for (const item of items) cutTo(item, share, history, reduction);
}
function lastingness(item, first) {
  if (item.worth !== "user") return 0;
  if (item === first || item.call || item.kind === "summary") return 2;
  if (item.tokens > 2 * SHORT) return 0;
  return statesRule(item.text) ? 2 : 1;
}
function shrinkEquals(items, total2, history, reduction) {
  const first = history.items.find(({ kind }) => kind === "words");
  const ranks = new Map(items.map((item) => [item, lastingness(item, first)]));
  const queue = items.toSorted((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
  let least = sum(items, ({ size }) => Math.min(size, SHORT));
  for (const item of queue) {
    if (least <= total2) break;
    least -= Math.min(item.size, SHORT);
    item.isCut = true;
    setForm(item, "gone", "", reduction);
  }
  const rest = items.filter(({ form }) => form !== "gone");
  cutLongest(rest, total2, history, reduction);
}
function shrinkTo(items, total2, history, reduction) {
  let left = Math.max(0, total2);
  let lesser = sizeOf(items);
  for (const worth of WORTHS.toReversed()) {
    const equals = items.filter((item) => history.worthOf(item) === worth);
    lesser -= sizeOf(equals);
    shrinkEquals(equals, left - Math.min(lesser, left * LESSER_SHARE), history, reduction);
    left = Math.max(0, left - sizeOf(equals));
  }
}
function shrink(history, group, left) {
  for (let items = history[group]; sizeOf(items) > Math.max(0, left(items)); items = history[group]) {
    const before = sizeOf(items);
    shrinkTo(items, Math.max(left(items) * SLACK, before / 2), history, "earlier turns");
    if (sizeOf(history[group]) >= before) return;
  }
}

// plugin/budget/history/transcript.ts
function shrinkForSummary(history, total2) {
  dropLeftovers(history);
  const room = total2 - history.fixedTokens;
  const leftFor = (items) => total2 - history.tokens + sizeOf(items);
  clipOutputs(history.skills, room / 8, history, "skill bodies");
  evict(history, { room, keep: 0.9, spare: 0 });
  if (history.tokens > total2) evict(history, { room, keep: 0, spare: 0 });
  trimRoutineRecords(history, leftFor(history.routineRecords));
  shrink(history, "modelMemory", (items) => Math.max(room / 3, leftFor(items)));
  shrink(history, "userMemory", leftFor);
}
function entriesOf(message) {
  const speaker = { user: "User", tool: "Tool result" }[message.role] ?? "Assistant";
  const text = textOf(message);
  const calls = (message.tool_calls ?? []).map(
    (call) => `[Assistant tool call]: ${nameOfCall(call)}(${argumentsOfCall(call)})`
  );
  return text ? [`[${speaker}]: ${text}`, ...calls] : calls;
}
function shrinkTranscript(transcript, total2, { forms, window }) {
  const items = [];
  const messages2 = forms.readTranscript?.(transcript) ?? [{ role: "user", content: transcript }];
  readItems(items, messages2, 0, { forms, imageTokens: 0 });
  const history = new History(items, forms, window, "title");
  shrinkForSummary(history, total2);
  const skillList = items.findLast(({ kind }) => kind === "skills")?.text ?? "";
  return { text: renderItems(items, skillList).messages.flatMap(entriesOf).join("\n"), history };
}

// plugin/budget/one-off.ts
var dropTools = (draft) => {
  dropLeftovers(draft.history);
  draft.choose({ staleFiles: dropSupersededInstructions(draft.history) });
  draft.withoutTools = Boolean(draft.request.tools?.length);
};
var shortenPrompt = (draft) => {
  draft.choose({ depth: draft.preamble.depthFor(0, draft.choices.depth) });
};
var shrinkQuotedConversation = (draft, budget) => {
  const [item] = draft.history.current;
  const transcript = item && draft.profile.transcript?.exec(item.text)?.[0];
  if (!item || !transcript) return;
  const frame = item.tokens - estimateText(transcript) + MESSAGE_OVERHEAD;
  const total2 = draft.leftFor([item], budget) - frame;
  const { text, history } = shrinkTranscript(transcript, total2, draft.history);
  draft.quoted = history;
  setForm(
    item,
    "shortened",
    item.text.replace(transcript, () => text),
    "transcript"
  );
};
var shrinkConversation = (draft, budget) => shrinkForSummary(draft.history, budget - draft.shape.tokens);
var dropInstructions = (draft) => {
  const { items } = draft.history;
  for (const item of items)
    if (item.kind === "instructions" || item.kind === "context")
      setForm(item, "gone", "", "instructions");
};
var ONE_OFF_REDUCTIONS = [
  dropTools,
  shortenPrompt,
  shrinkQuotedConversation,
  shrinkConversation,
  dropInstructions
];

// plugin/budget/reductions.ts
var DEEPEST = Number.POSITIVE_INFINITY;
var EVICT_TO = 0.3;
var NEWEST_SHARE = { fair: 1 / 4, least: 1 / 6 };
var MODEL_SHARE = 0.45;
var newestNeeds = ({ history }, most) => Math.min(
  sum(history.newestOutput, ({ tokens }) => tokens),
  Math.max(most, 1.5 * SMALLEST_OUTPUT)
);
var leftBeside = (items, share, draft, budget) => draft.leftFor([...items, ...draft.history.newestOutput], budget) - newestNeeds(draft, draft.roomIn(budget) * share);
var settlePreamble = (draft) => {
  draft.choose({ depth: Math.max(draft.choices.depth, draft.preamble.settledDepth ?? 0) });
};
var cutCurrentWords = (draft, budget) => {
  const { history } = draft;
  const current = [...history.current].filter(({ form }) => form !== "noted");
  const size = sizeOf(current);
  const room = draft.roomIn(budget) + size;
  const most = room + draft.shape.tokens - draft.shapeAt(DEEPEST).tokens;
  const short = sum(history.userMemory, (item) => Math.min(item.size, SHORT));
  const others = Math.min(short, most / 3) + newestNeeds(draft, Math.min(most / 8, 800));
  if (size + others <= most + (most > room ? budget * 0.03 : 0)) return;
  const images = current.filter(({ kind }) => kind === "image");
  const texts = current.filter(({ kind }) => kind !== "image");
  const spared = images.slice(0, 1).filter((image) => history.newest.has(image));
  const forTexts = Math.min(sizeOf(texts), room / 2);
  for (const image of images.slice(spared.length).reverse())
    if (sizeOf(images) + forTexts + others > most) cutTo(image, 0, history, "images");
  if (sizeOf(current) + others > most)
    cutLongest(texts, Math.min(room * 0.6, room - others - sizeOf(images)), history, "long message");
};
var evictSparing = (share) => (draft, budget) => {
  const room = draft.roomIn(budget);
  evict(draft.history, { room, keep: EVICT_TO, spare: room * share });
};
var makeRoom = (draft, budget) => {
  dropLeftovers(draft.history);
  draft.choose({ staleFiles: dropSupersededInstructions(draft.history) });
  cutCurrentWords(draft, budget);
  evictSparing(1 / 2)(draft, budget);
};
var dropNewestReasoning = ({ history }) => {
  for (const item of history.newest) dropReasoning(item);
};
var trimRecordsToFit = (draft, budget) => {
  const left = draft.leftFor(draft.history.routineRecords, budget);
  if (left >= 0) trimRoutineRecords(draft.history, left / 2);
};
var deepenPreambleToFit = (draft, budget) => {
  const { preamble, history, choices } = draft;
  const restored = draft.shape.tokens - preamble.at(choices.depth).tokens;
  const forHistory = history.tokens - sizeOf(history.routineRecords);
  const depth = preamble.gentleDepthFor(budget - forHistory - restored, choices.depth);
  if (draft.shapeAt(depth).tokens + forHistory > budget) return;
  draft.choose({ depth });
  if (draft.tokens > budget) trimRecordsToFit(draft, budget);
};
function recordNewest(draft, budget, most) {
  const step = draft.history.newestStep;
  if (!step) return;
  const left = budget - draft.tokens + sizeOfStep(step);
  recordNewestStep(step, Math.min(left, most), draft.history);
}
var recordLargeCall = (draft, budget) => {
  const room = draft.roomIn(budget);
  const call = draft.history.newestStep?.call;
  if (call && (!isShown(call) || call.size > room / 2)) recordNewest(draft, budget, room / 2);
};
var shrinkModelMemory = (draft, budget) => {
  const { history } = draft;
  const room = draft.roomIn(budget);
  if (sizeOf(history.modelMemory) <= room * MODEL_SHARE) return;
  trimRoutineRecords(history, room / 16);
  shrink(history, "modelMemory", () => room * MODEL_SHARE);
};
var clipNewestTo = (share) => (draft, budget) => {
  const left = draft.leftFor(draft.history.newestOutput, budget);
  if (left >= newestNeeds(draft, draft.roomIn(budget) * share))
    clipNewestOutput(draft.history, left);
};
var clipSkills = (draft, budget) => {
  const { history } = draft;
  const room = draft.roomIn(budget);
  const left = draft.leftFor([...history.skills, ...history.newestOutput], budget);
  const total2 = Math.max(left * 0.6, room / 4);
  if (sizeOf(history.skills) > total2) clipOutputs(history.skills, total2, history, "skill bodies");
};
var cutLongMessages = (draft, budget) => {
  const { history } = draft;
  const left = draft.leftFor([...history.userMemory, ...history.newestOutput], budget);
  cutLongest(history.userMemory, left - draft.roomIn(budget) * 0.4, history, "earlier turns");
};
var deepenPreamble = (draft) => {
  const [newest] = draft.history.newest;
  draft.choose({
    depth: draft.preamble.depthFor(0, draft.choices.depth),
    mentionsFrom: Math.max(draft.choices.mentionsFrom, newest?.position ?? 0),
    restoresTersely: true
  });
};
var dropAllOld = (draft, budget) => {
  const { history } = draft;
  const room = draft.roomIn(budget);
  evict(history, { room, keep: 0, spare: 0 });
  trimRoutineRecords(history, 0);
  const forSkills = leftBeside(history.skills, NEWEST_SHARE.least, draft, budget);
  clipOutputs(history.skills, Math.max(forSkills, room / 6), history, "skill bodies");
  shrink(
    history,
    "modelMemory",
    (items) => Math.max(leftBeside(items, NEWEST_SHARE.least, draft, budget), room / 8)
  );
};
var dropEarlierMessages = (draft, budget) => shrink(
  draft.history,
  "userMemory",
  (items) => leftBeside(items, NEWEST_SHARE.least, draft, budget)
);
var clipNewestAnyhow = (draft, budget) => {
  const { history } = draft;
  for (const step of history.oldSteps) recordStep(step, history, "old steps");
  for (const item of history.skills)
    if (item.message.role === "user" && !history.newest.has(item))
      setForm(item, "gone", "", "skill bodies");
  clipNewestOutput(history, draft.leftFor(history.newestOutput, budget));
};
var recordNewestAnyhow = (draft, budget) => recordNewest(draft, budget, budget);
var deferEveryTool = (draft) => {
  draft.choose({ mentionsFrom: (draft.history.items.at(-1)?.position ?? 0) + 1 });
};
var dropAllButCurrent = ({ history }) => {
  const step = history.newestStep;
  const rest = [...history.routineRecords, ...history.modelMemory, ...history.userMemory];
  for (const item of step ? [...rest, step.call, ...step.results] : rest) {
    item.isCut = true;
    setForm(item, "gone", "", "earlier turns");
  }
};
var CHAT_REDUCTIONS = [
  settlePreamble,
  makeRoom,
  dropNewestReasoning,
  trimRecordsToFit,
  deepenPreambleToFit,
  recordLargeCall,
  evictSparing(1 / 4),
  shrinkModelMemory,
  clipNewestTo(NEWEST_SHARE.fair),
  clipSkills,
  clipNewestTo(NEWEST_SHARE.fair),
  cutLongMessages,
  clipNewestTo(NEWEST_SHARE.least),
  deepenPreamble,
  clipNewestTo(NEWEST_SHARE.least),
  dropAllOld,
  cutCurrentWords,
  clipNewestTo(NEWEST_SHARE.least),
  dropEarlierMessages,
  clipNewestAnyhow,
  recordNewestAnyhow,
  deferEveryTool,
  dropAllButCurrent
];

// plugin/budget/reduce.ts
var PASSES = 2;
var TRIES_PER_REDUCTION = 8;
var MOST_WEIGHED = 3;
async function weighLongMessages({ history, request }, sizer) {
  const long = history.items.filter(({ kind, form, density }) => kind === "words" && form === "whole" && !density).filter(({ tokens }) => tokens > history.window / 4);
  for (const item of long.slice(-MOST_WEIGHED)) {
    const tokens = await sizer.weigh(request.model, item.text, item.tokens, history.window);
    item.density = (tokens ?? item.tokens) / item.tokens;
    if (!tokens) continue;
    Object.assign(item, { tokens, size: tokens });
    sizer.scale = 1;
  }
}
async function reduceUntilFits(draft, sizer, limit, measure) {
  if (draft.purpose === "chat") await weighLongMessages(draft, sizer);
  sizer.learnTooLarge(draft.tokens, limit);
  for (let pass = 0; pass < PASSES; pass++) {
    for (const reduction of draft.purpose === "chat" ? CHAT_REDUCTIONS : ONE_OFF_REDUCTIONS) {
      for (let tries = 0; tries < TRIES_PER_REDUCTION; tries++) {
        const before = draft.tokens;
        reduction(draft, sizer.budgetFor(limit));
        if (draft.tokens === before) break;
        const size = await measure();
        if (size) return size;
      }
    }
  }
  return void 0;
}

// plugin/budget/report.ts
var isInstruction = ({ kind }) => kind === "instructions";
function estimateParts(draft) {
  const { preamble, profile, history, shape } = draft;
  const { items } = history;
  const original = preamble.at(0);
  const system = draft.originalSystem;
  const listed2 = skillsIn(original.skillList || system, profile);
  const entries = skillEntries(listed2, preamble.listing(shape.skillLevel));
  const skills = listed2.map(
    (skill) => ({
      kind: "skill",
      name: skill.name,
      before: estimateText(skill.source),
      after: estimateText(entries.get(skill) ?? "")
    })
  );
  const inSystem = estimateText(profile.instructionsInSystem?.exec(system)?.[0] ?? "");
  const prompt = ({ textTokens }, side) => Math.max(0, textTokens - inSystem - sum(skills, (skill) => skill[side]));
  const ofItems = (kind, own, more = 0) => ({
    kind,
    before: more + sum(own, ({ tokens }) => tokens),
    after: more + sizeOf(own)
  });
  const instructions = ofItems("instructions", items.filter(isInstruction), inSystem);
  const message = ofItems("message", [...history.current]);
  return [
    { kind: "system", before: prompt(original, "before"), after: prompt(shape, "after") },
    instructions,
    ...original.tools.map(
      ({ name, tokens }, index) => ({
        kind: "tool",
        name,
        before: tokens,
        after: shape.tools[index]?.tokens ?? 0
      })
    ),
    ...skills,
    message,
    {
      kind: "history",
      before: history.originalTokens - (instructions.before - inSystem) - message.before,
      after: history.tokens - (instructions.after - inSystem) - message.after
    }
  ];
}
function partsOf4(draft, scale) {
  return estimateParts(draft).filter(({ before }) => before > 0).map((part) => ({
    ...part,
    before: Math.round(part.before * scale),
    after: Math.round(part.after * scale)
  }));
}
function unmatchedPins(parts, { pinTools, pinSkills }) {
  const namesOf = (kind) => parts.flatMap((part) => part.kind === kind ? part.name ?? [] : []);
  const tools = namesOf("tool");
  if (!tools.length) return void 0;
  const entries = [...unmatched(pinTools, tools), ...unmatched(pinSkills, namesOf("skill"))];
  return entries.length ? entries : void 0;
}
function lossIn({ items, current }) {
  const lost = items.filter(({ worth, isCut }) => worth === "user" && isCut);
  const texts = lost.filter(({ kind }) => kind !== "image");
  if (!lost.length) return void 0;
  return {
    messages: texts.length,
    paste: texts.some((item) => current.has(item)),
    images: lost.length - texts.length
  };
}
function reductionsOf({ shape, history: { items }, withoutTools }) {
  const ofPreamble = [
    shape.tools.some((tool) => tool.level !== "original" && !isDeferred(tool)) && "tool descriptions",
    shape.promptShortened && "system prompt",
    shape.skillLevel !== "original" && "skill list",
    shape.skillLevel === "few" && "skills left out",
    shape.tools.some(isDeferred) && "deferred tools",
    withoutTools && "tools"
  ];
  return [.../* @__PURE__ */ new Set([...ofPreamble, ...items.map(({ reduction }) => reduction)])].filter(
    (name) => typeof name === "string"
  );
}

// plugin/budget/sizing/images.ts
function withoutImages(request) {
  let images = 0;
  const messages2 = request.messages.map((message) => {
    if (!Array.isArray(message.content) || !message.content.some(isImage)) return message;
    const parts = message.content.filter((part) => !isImage(part));
    images += message.content.length - parts.length;
    return { ...message, content: parts.length ? parts : "" };
  });
  return { text: { ...request, messages: messages2 }, images };
}

// plugin/budget/sizing/calibration.ts
var ANCHOR_CHARACTERS = 16e6;
var piecesOf2 = ({ tools, messages: messages2 }) => [tools ?? [], ...messages2].map((piece) => JSON.stringify(piece));
var startsWith = (pieces, anchor) => anchor.pieces.every((piece, index) => piece === pieces[index]);
var Calibration = class {
  /** Real tokens for each estimated one. */
  scale = 1;
  measured = false;
  anchors = new Recent(ANCHOR_CHARACTERS);
  learnScale(tokens, estimate) {
    if (estimate < 500) return;
    this.scale = Math.min(3, Math.max(0.6, tokens / estimate));
    this.measured = true;
  }
  /** Takes the `prompt_tokens` of a request that is known not to have been truncated. */
  learn(sent, tokens, estimate) {
    const { text, images } = withoutImages(sent);
    if (images) return;
    this.learnScale(tokens, estimate);
    const pieces = piecesOf2(text);
    const characters = sum(pieces, ({ length }) => length);
    this.anchors.add({ pieces, tokens, estimate }, characters, (old) => startsWith(pieces, old));
  }
  forgetCounts() {
    this.anchors = new Recent(ANCHOR_CHARACTERS);
  }
  split(request) {
    const pieces = piecesOf2(request);
    const anchor = this.anchors.values.find((candidate) => startsWith(pieces, candidate));
    return {
      known: anchor?.tokens,
      knownEstimate: anchor?.estimate ?? 0,
      fresh: pieces.slice(anchor?.pieces.length)
    };
  }
};

// plugin/budget/sizing/prompt-sizer.ts
var TEMPLATE_ALLOWANCE = 1024;
var PIECE_ALLOWANCE = 16;
var MARGIN = { first: 1.25, calibrated: 1.12, newText: 1.35, checked: 1.08 };
var CLEARLY_WITHIN = 0.8;
var BISECTIONS = 4;
function estimateVisible({ tools, messages: messages2 }) {
  return estimateJson(tools ?? []) + sum(messages2, (message) => estimateMessage(message) - estimateReasoning(message));
}
var textsOfMessage = (message) => [
  textOf(message),
  ...(message.tool_calls ?? []).map(argumentsOfCall)
];
var textsOfTool = ({ function: definition }) => [
  String(definition?.description ?? ""),
  ...Object.entries(definition?.parameters?.properties ?? {}).map(
    ([name, schema]) => `${name} ${schema?.description ?? ""}`
  )
];
function surelyExceed(texts, tokens) {
  let left = tokens;
  return texts.some((text) => {
    left -= leastTokens(text);
    return left < 0;
  });
}
var surelyExceeds = ({ tools, messages: messages2 }, tokens) => surelyExceed([...(tools ?? []).flatMap(textsOfTool), ...messages2.flatMap(textsOfMessage)], tokens);
var PromptSizer = class {
  /** Starts from the calibration and rises whenever this request proves larger than expected. */
  scale;
  calibration;
  count;
  imageTokens;
  constructor(calibration, count, imageTokens) {
    this.calibration = calibration;
    this.count = count;
    this.imageTokens = imageTokens;
    this.scale = calibration.scale;
  }
  /** For a choice between two requests that will both be measured. Without a server, no margin is added. */
  async isWithin(request, estimate, bound) {
    const expected = estimate * this.scale;
    if (expected < bound * CLEARLY_WITHIN) return true;
    if (surelyExceeds(request, bound)) return false;
    const { text, images } = withoutImages(request);
    const forText = bound - images * this.imageTokens;
    const count = await this.count?.(text);
    return (typeof count === "number" ? count <= forText : await count?.(forText)) ?? expected <= bound;
  }
  /** The size of one text, if the server finds it within `most` and clearly below its estimate. */
  async weigh(model, text, estimate, most) {
    let [low, high] = [leastTokens(text), Math.min(most, Math.floor(estimate * CLEARLY_WITHIN))];
    if (low > high) return void 0;
    const count = await this.count?.({ model, messages: [{ role: "user", content: text }] });
    if (typeof count === "number") return count <= high ? count : void 0;
    if (!await count?.(high)) return void 0;
    for (let step = 0; step < BISECTIONS; step++) {
      const middle = Math.ceil((low + high) / 2);
      if (await count?.(middle)) high = middle;
      else low = middle;
    }
    return high;
  }
  /** The estimate to aim for. It leaves some slack, so that the first measurement usually passes. */
  budgetFor(limit) {
    return limit / this.scale * 0.97;
  }
  /**
   * The size of a request if it is within `limit`. A bound up to `ample` is as good as a count,
   * since it leaves the reply all that it can use.
   */
  async measure(request, estimate, limit, ample) {
    const expected = estimate * this.scale;
    const { text, images } = withoutImages(request);
    const allowance = images * this.imageTokens;
    const tooLarge = () => this.learnTooLarge(estimate, limit * MARGIN.checked);
    if (surelyExceeds(text, limit - allowance)) return tooLarge();
    const { known, knownEstimate, fresh } = this.calibration.split(text);
    if (known !== void 0) {
      const lasting = known - 2 * sum(text.messages, estimateReasoning);
      const added2 = text.messages.slice(text.messages.length - fresh.length);
      if (expected > limit && surelyExceed(added2.flatMap(textsOfMessage), limit - allowance - lasting))
        return tooLarge();
    }
    const free = (known ?? TEMPLATE_ALLOWANCE) + allowance + sum(fresh, (piece) => Buffer.byteLength(piece) + PIECE_ALLOWANCE);
    const bounded = free <= limit ? { bound: free, method: "bounded" } : void 0;
    if (bounded && free <= Math.max(ample, expected + (limit - expected) / 3)) return bounded;
    const count = await this.count?.(text);
    if (typeof count === "number") {
      this.calibration.learnScale(count, estimate - allowance);
      this.scale = Math.min(this.scale, this.calibration.scale);
      return this.verdict({ bound: count + allowance, method: "exact" }, estimate, limit);
    }
    const hoped = Math.min(limit, Math.ceil(Math.max(ample, expected * MARGIN.checked + 32)));
    for (const bound of count ? /* @__PURE__ */ new Set([hoped, limit]) : []) {
      const within = await count?.(bound - allowance);
      if (within) return { bound, method: "checked" };
      if (within === void 0) break;
      if (bound === limit) return tooLarge();
    }
    const margin = this.calibration.measured ? MARGIN.calibrated : MARGIN.first;
    const calibrated = estimate * this.calibration.scale;
    const added = Math.max(calibrated - (known ?? 0), estimate - knownEstimate);
    const guess = known === void 0 ? Math.max(calibrated, estimate * 0.9) * margin : known + added * MARGIN.newText;
    return this.verdict(
      { bound: Math.min(free, Math.ceil(guess)), method: "estimated" },
      estimate,
      limit
    );
  }
  /** A prompt of this estimate takes at least `tokens`. */
  learnTooLarge(estimate, tokens) {
    this.scale = Math.max(this.scale, tokens / estimate);
  }
  verdict(size, estimate, limit) {
    return size.bound <= limit ? size : this.learnTooLarge(estimate, size.bound);
  }
};

// plugin/budget/sizing/reserve.ts
var LARGEST_DEFAULT_RESERVE = 32768;
var LARGEST_SUMMARY_RESERVE = 8192;
var leastReserve = (window) => Math.ceil(window / 8);
function showsThinking({ messages: messages2, reasoning_effort: effort }) {
  if (effort) return effort !== "none";
  return messages2.some(reasoningOf);
}
function reserveFor({ window, purpose, thinks, chosen, fixed }) {
  const usual = chosen ?? (thinks ? Math.min(window / 4, (window - fixed) / 2, LARGEST_DEFAULT_RESERVE) : 0);
  const summary = purpose === "compaction" ? Math.min(window / 3, LARGEST_SUMMARY_RESERVE) : 0;
  return Math.ceil(Math.max(leastReserve(window), Math.min(usual, window * 0.75), summary));
}
var largerReserve = (cutAt, window, kept) => Math.ceil(Math.min(2 * cutAt, (window - kept) * 0.8));
function capOf({ max_tokens, max_completion_tokens }) {
  return [max_completion_tokens, max_tokens].find((cap) => typeof cap === "number" && cap > 0);
}
function withCap({ max_completion_tokens: _other, ...request }, cap) {
  return { ...request, max_tokens: cap };
}
function withSummaryLimit(request, tokens) {
  const last = request.messages.at(-1);
  if (last?.role !== "user" || tokens >= LARGEST_SUMMARY_RESERVE / 2) return request;
  const text = `Keep the summary under ${Math.floor(tokens / 30) * 10} words.`;
  const content = Array.isArray(last.content) ? [...last.content, { type: "text", text }] : `${last.content}

${text}`;
  return { ...request, messages: request.messages.with(-1, { ...last, content }) };
}

// plugin/budget/summary.ts
var LARGE_WINDOW = 65536;
var MOST_HIDDEN_TOKENS = 128e3;
var LEAST_TURNS = 3;
function isSummaryDue(draft, window, budget) {
  const { items, originalTokens } = draft.history;
  if (originalTokens > window + MOST_HIDDEN_TOKENS) return true;
  if (window >= LARGE_WINDOW) return originalTokens > budget - draft.shape.tokens;
  const answers = items.filter(({ kind }) => kind === "answer");
  const said = items.filter(
    ({ kind, position }) => (kind === "words" || kind === "answer") && position > (answers[0]?.position ?? 0)
  );
  return answers.length >= LEAST_TURNS && sum(said, ({ tokens }) => tokens) > (budget - draft.shape.tokens) / 2;
}

// plugin/budget/fit.ts
var ROOMY_WINDOW = 32768;
var likeliest = ({ bound, method }, estimate) => method === "exact" ? bound : Math.min(estimate, bound);
var Budget = class {
  calibration = new Calibration();
  profile;
  settings;
  drafts;
  constructor(profile, settings) {
    this.profile = profile;
    this.settings = settings;
  }
  async fit(request, conditions) {
    const { window, count, correction } = conditions;
    const forTiny = isTiny(conditions.parameters);
    if (this.drafts?.window !== window || this.drafts.forTiny !== forTiny)
      this.drafts = new Drafts(this.profile, this.settings, window, forTiny);
    const sizer = new PromptSizer(this.calibration, count, this.settings.imageTokens);
    const { draft, isNew, showsMore, lastReply, remember } = await this.drafts.open(request, sizer);
    const { purpose, preamble, history } = draft;
    const originalTokens = () => preamble.at(0).tokens + history.originalTokens;
    let { reserve, cap } = this.replyRoom(draft, conditions, lastReply);
    if (isNew && draft.choices.depth > 0 && window >= ROOMY_WINDOW) {
      const withRoomToSpare = window * 0.75 - reserve;
      if (await sizer.isWithin(request, originalTokens(), withRoomToSpare))
        draft.choose({ depth: 0 });
    }
    const scene = new Scene(draft, conditions.disk, forTiny && draft.isGuided);
    if (scene.isTiny) thinOutput(scene);
    const advice3 = draft.isGuided ? adviceFor(scene, correction?.note) : { text: correction?.note };
    const note = advice3.text;
    const noteTokens = note ? estimateText(note) + MESSAGE_OVERHEAD : 0;
    let candidate = request;
    const measure = (borrowed = 0) => {
      candidate = draft.render();
      if (purpose === "compaction" && !draft.isUnchanged)
        candidate = withSummaryLimit(candidate, reserve);
      if (note) candidate = withNote(candidate, note, advice3.standsAlone);
      const [limit, ample] = [window - reserve + borrowed, window - Math.max(cap, reserve)];
      return sizer.measure(candidate, draft.tokens + noteTokens, limit, ample);
    };
    let size = await measure();
    if (!size && correction && !correction.moreRoom && !showsMore)
      size = await measure(Math.ceil(Math.min(noteTokens * 1.5, reserve / 3)));
    size ??= await reduceUntilFits(draft, sizer, window - reserve - noteTokens, measure);
    if (!size) {
      sizer.scale = Math.min(1, this.calibration.scale);
      const wasLeast = reserve <= leastReserve(window);
      reserve = leastReserve(window);
      if (!wasLeast) size = await measure();
    }
    const estimate = draft.tokens + noteTokens;
    const likely = Math.round(estimate * sizer.scale);
    const after = size ? likeliest(size, likely) : Math.max(likely, window - reserve + 1);
    const reply = size ? Math.min(cap, window - size.bound) : 0;
    const scale = after / estimate;
    const wanted = { tools: [], changes: [] };
    if (size && purpose === "chat") remember(reply, wanted);
    const parts = partsOf4(draft, scale);
    return {
      request: size && withCap(candidate, reply),
      estimate,
      summaryDue: purpose === "chat" && isSummaryDue(draft, window, (window - reserve) / scale),
      ownReply: ownReplyFor(scene),
      ...checksFor(scene, note, wanted),
      report: {
        purpose,
        outcome: size ? draft.isUnchanged ? "unchanged" : "fitted" : "refused",
        window,
        before: Math.round((originalTokens() + noteTokens) * scale),
        after,
        method: size?.method ?? "estimated",
        reserve,
        reply,
        parts,
        reductions: reductionsOf(draft),
        lost: size && purpose !== "title" ? lossIn(draft.quoted ?? history) : void 0,
        unmatchedPins: purpose === "chat" ? unmatchedPins(parts, this.settings) : void 0
      }
    };
  }
  replyRoom(draft, conditions, lastReply) {
    const { request, purpose, history } = draft;
    const { window, replyCap, correction } = conditions;
    const { scale } = this.calibration;
    const thinks = conditions.thinks || showsThinking(request);
    const fixed = (draft.shape.tokens + history.fixedTokens) * scale;
    const reserve = reserveFor({
      window,
      purpose,
      thinks,
      fixed,
      chosen: this.settings.replyReserve
    });
    const cap = Math.max(capOf(request) ?? window, replyCap ?? 0);
    if (purpose === "title" && thinks) return { reserve, cap: Math.max(cap, reserve) };
    if (!correction?.moreRoom) return { reserve, cap };
    const largerCap = replyCap === void 0 ? window : cap;
    const lasting = sizeOf([...history.userMemory, ...history.modelMemory]) * scale;
    const larger = largerReserve(lastReply ?? Math.min(cap, reserve), window, fixed + lasting);
    return { reserve: Math.max(reserve, Math.min(larger, largerCap)), cap: largerCap };
  }
};

// plugin/files/disk.ts
import { readFileSync as readFileSync4, statSync as statSync2 } from "node:fs";
var LARGEST_FILE2 = 4e6;
function statsOf(path) {
  try {
    return statSync2(path, { throwIfNoEntry: false });
  } catch {
    return void 0;
  }
}
var disk = {
  isFile: (path) => Boolean(statsOf(path)?.isFile()),
  isFolder: (path) => Boolean(statsOf(path)?.isDirectory()),
  textOf(path) {
    const stats = statsOf(path);
    try {
      return stats?.isFile() && stats.size <= LARGEST_FILE2 ? new TextDecoder().decode(readFileSync4(path)) : void 0;
    } catch {
      return void 0;
    }
  }
};

// plugin/servers/model-size.ts
var SIZE = /(?<![a-z\d.])(\d+(?:\.\d+)?)([mb])(?![a-z\d])/gi;
var UNITS2 = { m: 1e6, b: 1e9 };
var FEWEST_PARAMETERS = 5e7;
function parametersIn(text) {
  const counts = [...text.matchAll(SIZE)].map(([, count, unit = ""]) => Number(count) * UNITS2[unit.toLowerCase()]).filter((count) => count >= FEWEST_PARAMETERS);
  return counts.length ? Math.max(...counts) : void 0;
}

// plugin/guard/truncation.ts
var SMALLEST_WINDOW = 2048;
var LEAST_SCALE = 0.7;
var MOST_SCALE = 1.35;
var MOST_CHARACTERS_PER_TOKEN2 = 6;
var RUN2 = /(\W)\1{3,}/g;
function rangeOf(estimate, characters) {
  const least = Math.min(estimate * LEAST_SCALE, characters / MOST_CHARACTERS_PER_TOKEN2);
  return { least, most: estimate * MOST_SCALE };
}
function rangeOfMessage(message) {
  const content = textOf(message).replace(RUN2, "$1$1");
  const reasoning = estimateReasoning(message);
  const characters = content.length + sum(message.tool_calls ?? [], (call) => argumentsOfCall(call).length);
  const { least, most } = rangeOf(estimateMessage({ ...message, content }) - reasoning, characters);
  return { least, most: most + reasoning * MOST_SCALE };
}
var total = (ranges) => ({
  least: sum(ranges, ({ least }) => least),
  most: sum(ranges, ({ most }) => most)
});
var rangeOfPart = (tools, messages2) => total([
  rangeOf(estimateJson(tools ?? []), JSON.stringify(tools ?? []).length),
  ...messages2.map(rangeOfMessage)
]);
function expectedSize(request, calibration) {
  const { text } = withoutImages(request);
  const { known, fresh } = calibration.split(text);
  if (known === void 0) {
    const { least: least2, most: most2 } = rangeOfPart(text.tools, text.messages);
    return { least: least2, most: most2 * Math.max(1, calibration.scale) };
  }
  const firstFresh = text.messages.length - fresh.length;
  const added = text.messages.slice(firstFresh);
  const { least, most } = total(added.map(rangeOfMessage));
  const forgotten = added.some(({ role }) => role === "user") ? sum(text.messages.slice(0, firstFresh), estimateReasoning) * MOST_SCALE : 0;
  return { least: known + least - forgotten, most: known + most };
}
var UNITS3 = [1024, 1e3];
var roundWindowFrom = (from) => Math.min(...UNITS3.map((unit) => Math.ceil(from / unit) * unit));
var powerOfTwoFrom = (from) => 2 ** Math.ceil(Math.log2(from));
function windowRevealedBy(reported) {
  const whole = roundWindowFrom(reported);
  if (whole - reported <= 2 && whole >= SMALLEST_WINDOW) return whole;
  const doubled = roundWindowFrom(2 * (reported - 3));
  return doubled <= 2 * (reported - 2) && doubled >= SMALLEST_WINDOW ? doubled : void 0;
}
function largestDroppable({ messages: messages2 }, missing) {
  let dropped = 0;
  let largest = 0;
  for (const message of messages2.slice(0, -1).filter(({ role }) => role !== "system")) {
    const { least, most } = rangeOfMessage(message);
    dropped += least;
    if (dropped > missing) break;
    largest = Math.max(largest, most);
  }
  return Math.ceil(largest);
}
function leastKept({ tools, messages: messages2 }) {
  const kept = messages2.filter(({ role }, at) => role === "system" || at === messages2.length - 1);
  return Math.max(rangeOfPart(tools, kept).least, SMALLEST_WINDOW / 8);
}
function suspect(evidence) {
  const { sent, expected, reported, cuts, given, proven } = evidence;
  if (reported >= expected.most) return void 0;
  const revealed = windowRevealedBy(reported);
  if (!cuts && !revealed && reported < leastKept(sent)) return void 0;
  const isShort = reported < expected.least;
  const below = reported + largestDroppable(sent, expected.most - reported);
  const from = Math.max(reported, proven, SMALLEST_WINDOW);
  const likelyWindow = cuts && !given ? roundWindowFrom(from) : powerOfTwoFrom(from);
  const isNearWindow = [likelyWindow, given ?? 0].some((window) => window >= from && window < below);
  const isAtWindow = revealed && revealed < expected.most && revealed >= proven;
  const mayBeCut = isAtWindow && (cuts || revealed === powerOfTwoFrom(revealed));
  return isShort || isNearWindow || mayBeCut ? { below, isShort } : void 0;
}
function guessWindow(from, below) {
  const least = Math.max(from, SMALLEST_WINDOW);
  return [powerOfTwoFrom(least), roundWindowFrom(least)].find((window) => window < below) ?? least;
}

// plugin/guard/exchange/beside.ts
var ROOMY_SHARE = 0.75;
var MESSAGE_ALLOWANCE = 16;
var Assumptions = class {
  calibration;
  window;
  /** Of the latest question, if it was not really asked. */
  latest;
  constructor(calibration, window) {
    this.calibration = calibration;
    this.window = window;
  }
  over(counter) {
    return async (request) => {
      this.latest = void 0;
      const isWithin = await counter(request);
      if (typeof isWithin !== "function") return isWithin;
      const most = Math.ceil(expectedSize(request, this.calibration).most);
      const likely = () => estimateVisible(request) * this.calibration.scale;
      return async (asked) => {
        const isSafe = most <= asked || most <= this.window * ROOMY_SHARE && likely() <= asked;
        const bound = Math.max(most, asked);
        this.latest = isSafe ? { isWithin, request, bound } : void 0;
        return isSafe || isWithin(asked);
      };
    };
  }
  /** The check that a fit still rests on, and the fit with no more room to reply than was assumed. */
  settle(fit) {
    const { request, report } = fit;
    if (!this.latest || !request || report.method !== "checked") return { fit };
    const { isWithin } = this.latest;
    const bound = Math.min(this.latest.bound, this.window - report.reserve);
    const isProven = this.isProvenWithin(this.latest.request, this.window - report.reserve);
    const reply = Math.min(report.reply, this.window - bound);
    const method = isProven ? "bounded" : "checked";
    return {
      check: isProven ? void 0 : () => isWithin(bound),
      fit: { ...fit, request: withCap(request, reply), report: { ...report, reply, method } }
    };
  }
  /**
   * No token is shorter than a byte, so a counted prompt with a little more needs no check at all. Only the room beyond
   * the reserve then rests on the estimate, which is close for text that is nearly all ASCII.
   */
  isProvenWithin(request, limit) {
    const { known, fresh } = this.calibration.split(request);
    const bytes = sum(fresh, (piece) => Buffer.byteLength(piece));
    const isPlain = bytes <= sum(fresh, ({ length }) => length) * 1.05;
    return known !== void 0 && isPlain && known + bytes + fresh.length * MESSAGE_ALLOWANCE <= limit;
  }
};

// plugin/servers/waiting.ts
function unlessAborted(work, signal) {
  return new Promise((resolve2, reject) => {
    const abort = () => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort, { once: true });
    work.then(resolve2, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
function deferred() {
  let settle;
  const promise = new Promise((resolve2, reject) => {
    settle = { resolve: resolve2, reject };
  });
  return { promise, ...settle };
}
var SharedWork = class {
  running;
  get isRunning() {
    return this.running !== void 0;
  }
  async join(start, signal) {
    if (this.running) {
      const [shared] = await unlessAborted(Promise.allSettled([this.running]), signal);
      if (shared.status === "fulfilled") return shared.value;
    }
    this.running = start().finally(() => {
      this.running = void 0;
    });
    return this.running;
  }
};

// plugin/guard/exchange/queue.ts
var Queue = class {
  mayRunTogether;
  entries = [];
  constructor(mayRunTogether) {
    this.mayRunTogether = mayRunTogether;
  }
  get length() {
    return this.entries.length;
  }
  join(claim, signal) {
    const { promise, resolve: resolve2 } = deferred();
    const entry = { claim, admit: resolve2, isRunning: false };
    const leave = () => {
      this.entries = this.entries.filter((other) => other !== entry);
      this.advance();
    };
    this.entries.push(entry);
    this.advance();
    return { turn: unlessAborted(promise, signal), leave };
  }
  /** The first always runs, and none overtakes one that waits. */
  advance() {
    const claims = [];
    for (const entry of this.entries) {
      claims.push(entry.claim);
      if (entry.isRunning) continue;
      if (claims.length > 1 && !this.mayRunTogether(claims)) return;
      entry.isRunning = true;
      entry.admit();
    }
  }
};
var turnsByServer = /* @__PURE__ */ new Map();
function turnsAt(baseUrl) {
  const turns = turnsByServer.get(baseUrl) ?? new Queue((models) => new Set(models).size === 1);
  turnsByServer.set(baseUrl, turns);
  return turns;
}

// plugin/guard/lesson.ts
import { isDeepStrictEqual as isDeepStrictEqual2 } from "node:util";
var FIRST_LIFE_MS = 10 * 6e4;
var LONGEST_LIFE_MS = 160 * 6e4;
var Lesson = class {
  learned;
  lifeMs = FIRST_LIFE_MS;
  until = 0;
  get value() {
    return Date.now() < this.until ? this.learned : void 0;
  }
  learn(value) {
    if (!isDeepStrictEqual2(value, this.learned)) this.lifeMs = FIRST_LIFE_MS;
    else if (this.value === void 0) this.lifeMs = Math.min(this.lifeMs * 2, LONGEST_LIFE_MS);
    this.learned = value;
    this.until = Date.now() + this.lifeMs;
  }
  forget() {
    this.learned = void 0;
  }
};

// plugin/servers/server.ts
var positiveInteger = (value) => Number.isSafeInteger(value) && value > 0 ? value : void 0;
function withWindow(value, more) {
  const window = positiveInteger(value);
  return window ? { ...more, window } : void 0;
}
var listed = (value) => Array.isArray(value) ? value.filter((entry) => typeof entry === "object" && entry !== null) : [];
var cardsOf = async (client) => listed((await client.ask(`${client.baseUrl}/models`))?.data);
var cardFor = async (client, model) => (await cardsOf(client)).find(({ id }) => id === model);
var byOwner = (owner, server5) => async (_client, cards) => cards.length && cards.every(({ owned_by }) => owned_by === owner) ? server5 : void 0;

// plugin/servers/docker-model-runner.ts
var shortName = (name) => String(name).replace(/^(?:docker\.io\/)?(?:ai\/)?|:latest$/g, "");
async function configuredWindow(client, model) {
  const home = client.rootUrl.replace(/\/engines(?:\/[^/]+)?$/, "");
  const url = `${home}/engines/_configure?model=${encodeURIComponent(model)}`;
  const entries = await client.ask(url);
  return listed(entries)[0]?.Config?.["context-size"];
}
async function packagedWindow(client, model) {
  const card = (await cardsOf(client)).find(({ id }) => shortName(id) === shortName(model));
  return card?.dmr?.context_window;
}
var dockerModelRunner = {
  name: "Docker Model Runner",
  recognise: byOwner("docker", {
    kind: "Docker Model Runner",
    async loaded(client, model) {
      const window = await configuredWindow(client, model) ?? await packagedWindow(client, model);
      return withWindow(window, { isUnsure: true, hasSlots: true });
    }
  }),
  atOverflow: "refuses",
  howToRaise: (window, model) => `run: docker model configure --context-size ${window} ${model}`
};

// plugin/servers/llama-cpp.ts
var loadedIn = (props) => withWindow(props?.default_generation_settings?.n_ctx, {
  hasSlots: Number(props?.total_slots) > 1
});
function propsOf(client, model, root = client.rootUrl) {
  const query = model === void 0 ? "" : `?model=${encodeURIComponent(model)}`;
  return client.ask(`${root}/props${query}`, void 0, model !== void 0);
}
async function countByTemplate(client, request, root = client.rootUrl) {
  const applied = await client.ask(`${root}/apply-template`, request);
  if (typeof applied?.prompt !== "string") return void 0;
  const body = {
    model: request.model,
    content: applied.prompt,
    add_special: true,
    parse_special: true
  };
  const tokens = (await client.ask(`${root}/tokenize`, body))?.tokens;
  return Array.isArray(tokens) && tokens.length ? tokens.length : void 0;
}
var llamaServer = (isRouter) => ({
  kind: "llama.cpp",
  takesSchema: true,
  swapsModels: isRouter,
  loaded: async (client, model, { mayLoad = true } = {}) => mayLoad || !isRouter ? loadedIn(await propsOf(client, model)) : void 0,
  count: (client, request) => countByTemplate(client, request),
  async traits(client, model) {
    const callsTools = (await propsOf(client, model))?.chat_template_caps?.supports_tools;
    const cards = await cardsOf(client);
    const card = cards.find(
      ({ id, aliases }) => cards.length === 1 || [id, aliases].flat().includes(model)
    );
    const meta = card?.meta;
    return { callsTools, trained: positiveInteger(meta?.n_ctx_train) };
  }
});
var llamaCpp = {
  name: "llama.cpp",
  async recognise(client) {
    const props = await propsOf(client);
    return props?.default_generation_settings ? llamaServer(props.role === "router") : void 0;
  },
  atOverflow: "refuses",
  fingerprint: /^b\d+-/,
  errors: {
    window: [/"n_ctx"\s*:\s*(\d+)/, /available context size \((\d+) tokens\)/],
    promptTokens: [/"n_prompt_tokens"\s*:\s*(\d+)/, /request \((\d+) tokens\)/],
    crowded: [/Context size has been exceeded/]
  },
  howToRaise: (window) => `start llama-server with --ctx-size ${window} for each slot`,
  howToEnableTools: "Start llama-server with --jinja, and give --chat-template-file if its template has no tools."
};

// plugin/servers/koboldcpp.ts
var koboldCpp = {
  name: "KoboldCpp",
  recognise: byOwner("koboldcpp", {
    kind: "KoboldCpp",
    // It matches the path whole, so a query would make it unknown.
    loaded: async (client) => loadedIn(await propsOf(client))
  }),
  atOverflow: "cuts",
  howToRaise: (window) => `start KoboldCpp with --contextsize ${window}`
};

// plugin/servers/lemonade.ts
var lemonade = {
  name: "Lemonade",
  recognise: byOwner("lemonade", {
    kind: "Lemonade",
    async loaded(client, model) {
      const card = await cardFor(client, model);
      const trained = positiveInteger(card?.max_context_window);
      const isUnsure = card?.context_length === trained;
      return withWindow(card?.context_length, { trained, isUnsure, hasSlots: true });
    }
  }),
  howToRaise: (window, model) => `run: lemonade load ${model} --ctx-size ${window}`
};

// plugin/servers/ollama-api.ts
var fullName = (model) => (/:[^/]+$/.test(model) ? model : `${model}:latest`).toLowerCase();
var isSameModel = (a, b) => fullName(String(a)) === fullName(b);
var isCloudModel = (model, entry) => /[:-]cloud$/i.test(model) || Boolean(entry?.remote_host);
var trainedWindowOf = (shown) => positiveInteger(shown?.model_info?.[`${shown.model_info["general.architecture"]}.context_length`]);
async function listOllamaModels(client, list) {
  return listed(
    (await client.ask(`${client.rootUrl}/api/${list}`))?.models
  );
}
async function isOllama(client) {
  const running = (await client.ask(`${client.rootUrl}/api/ps`))?.models;
  return Array.isArray(running) && running.every(isJsonObject);
}
var showOllamaModel = (client, model) => client.ask(`${client.rootUrl}/api/show`, { model });
function instanceOf(model, running, entry) {
  const traits = ["family", "parameter_size", "quantization_level"];
  const twins = running.filter(
    ({ details }) => traits.every((key) => details?.[key] === entry?.details?.[key])
  );
  return running.find(({ name }) => isSameModel(name, model)) ?? twins.sort((a, b) => Number(a.context_length) - Number(b.context_length))[0];
}
async function loadOllamaModel(client, model, entry) {
  const loaded = await client.ask(`${client.rootUrl}/api/generate`, { model, stream: false });
  return loaded && instanceOf(model, await listOllamaModels(client, "ps"), entry);
}

// plugin/servers/ollama-count.ts
var MARKER = "canary";
var LARGEST_LIMIT = 2 ** 20;
var MOST_FAILURES = 3;
var PAUSE_MS = 10 * 6e4;
var TASK_DROPPED = /no user query found in messages/;
var EMPTY_PROMPT_TOKENS = 256;
function nativeMessages(messages2) {
  const names = /* @__PURE__ */ new Map();
  return messages2.flatMap(({ role, content, reasoning, name, tool_call_id, tool_calls }) => {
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
        function: {
          name: call.function?.name,
          arguments: parseObject(call.function?.arguments ?? "") ?? {}
        }
      }))
    };
    return [...texts.map((text) => ({ role, content: text })), last];
  });
}
var NATIVE_EFFORTS = {
  none: false,
  minimal: "low",
  xhigh: "max",
  ultra: "max"
};
function thinkOf({ reasoning, reasoning_effort }) {
  const effort = reasoning?.effort ?? reasoning_effort;
  return NATIVE_EFFORTS[String(effort)] ?? (effort || void 0);
}
var OllamaCounter = class {
  model;
  window;
  /** The size past which Ollama drops messages, once that is known. */
  limit;
  failures = 0;
  pausedUntil = 0;
  /** `dropsAtWindow` is false where Ollama may have lowered the window but still drops messages by the one asked for. */
  constructor(model, window, dropsAtWindow) {
    this.model = model;
    this.window = window;
    this.limit = dropsAtWindow ? window : void 0;
  }
  count(client, request) {
    if (Date.now() < this.pausedUntil) return void 0;
    return async (bound) => {
      this.limit ??= await this.findLimit(client);
      if (!this.limit) return this.pause(Number.POSITIVE_INFINITY);
      return this.keepsPadding(client, request, this.limit - bound);
    };
  }
  pause(milliseconds) {
    this.pausedUntil = Date.now() + milliseconds;
  }
  /** Ollama's own defaults are powers of two. Any other limit stays unknown, and sizes are then estimated. */
  async findLimit(client) {
    const empty = {
      model: this.model,
      messages: ["system", "user"].map((role) => ({ role, content: "." }))
    };
    for (let limit = this.window; limit <= LARGEST_LIMIT; limit = 2 ** Math.ceil(Math.log2(limit + 1))) {
      const kept = await this.keepsPadding(client, empty, limit);
      if (kept) continue;
      if (kept === void 0) return void 0;
      return await this.keepsPadding(client, empty, limit - EMPTY_PROMPT_TOKENS) ? limit : void 0;
    }
    return void 0;
  }
  async keepsPadding(client, request, tokens) {
    const messages2 = nativeMessages(request.messages);
    const afterSystem = messages2.findIndex(({ role }) => role !== "system");
    const padding = { role: "user", content: MARKER + " a".repeat(Math.max(0, tokens)) };
    const body = {
      model: request.model,
      messages: messages2.toSpliced(afterSystem, 0, padding),
      tools: request.tools,
      think: thinkOf(request),
      stream: false,
      // Should a proxy drop the debug field, the model runs.
      options: { num_predict: 1 },
      _debug_render_only: true
    };
    const { ok, text } = await client.send(`${client.rootUrl}/api/chat`, body, {});
    const prompt = parseObject(text)?._debug_info?.rendered_template;
    if (typeof prompt === "string") {
      this.failures = 0;
      return prompt.includes(padding.content);
    }
    if (ok) return this.pause(Number.POSITIVE_INFINITY);
    if (TASK_DROPPED.test(text)) return false;
    return ++this.failures < MOST_FAILURES ? void 0 : this.pause(PAUSE_MS);
  }
};

// plugin/servers/ollama.ts
var USUAL_SAMPLING = { temperature: 0.8, top_p: 0.9 };
var FIRST_TO_RENDER = 12;
var FIRST_TO_DROP_AT_WINDOW = 30;
function samplingOf({ parameters }) {
  const own = (name) => {
    const value = Number(new RegExp(`^${name} +(\\S+)`, "m").exec(String(parameters))?.[1]);
    return Number.isFinite(value) ? value : USUAL_SAMPLING[name];
  };
  return { temperature: own("temperature"), top_p: own("top_p") };
}
var describe = (shown) => ({
  thinks: shown?.capabilities?.includes?.("thinking"),
  trained: trainedWindowOf(shown),
  sampling: shown && samplingOf(shown)
});
function isBefore(version, minor) {
  const [, major = 0, own = 0] = /^(\d+)\.(\d+)/.exec(version ?? "")?.map(Number) ?? [];
  return major || own ? major === 0 && own < minor : void 0;
}
function counterFor(model, { version, loaded }) {
  const { window, trained = 0, atOverflow } = loaded;
  if (!window || atOverflow === "refuses" || isBefore(version, FIRST_TO_RENDER)) return void 0;
  const dropsAtWindow = window < trained || isBefore(version, FIRST_TO_DROP_AT_WINDOW) === false;
  return new OllamaCounter(model, window, dropsAtWindow);
}
var runsAs = (instance, loaded) => positiveInteger(loaded?.window) !== void 0 && instance?.context_length === loaded?.window;
var Ollama = class {
  kind = "Ollama";
  takesSchema = true;
  swapsModels = true;
  checksBeside = true;
  known;
  counter;
  /** Before 0.10, and in imitations, /api/ps has no window, so loading would teach nothing. */
  hidesWindow = false;
  showing = new SharedWork();
  /** The lists take a millisecond. Loading and showing take nearly a hundred, even when there is nothing to do. */
  async loaded(client, model, { mayLoad = true, notebook } = {}) {
    const running = await listOllamaModels(client, "ps");
    if (running.length) this.hidesWindow = running.every(({ context_length }) => !context_length);
    const own = running.find(({ name }) => isSameModel(name, model));
    if (runsAs(own, this.known?.loaded) && own?.digest === this.known?.digest)
      return this.known?.loaded;
    const [entries, about] = await Promise.all([
      listOllamaModels(client, "tags"),
      client.ask(`${client.rootUrl}/api/version`)
    ]);
    const entry = entries.find(({ name }) => isSameModel(name, model));
    if (isCloudModel(model, entry)) return { atOverflow: "refuses" };
    const [digest, version] = [entry?.digest, about?.version];
    const earlier = this.known ?? (digest ? notebook?.read() : void 0);
    const before = earlier?.digest === digest && earlier?.version === version ? earlier?.loaded : void 0;
    const examined = runsAs(instanceOf(model, running, entry), before) ? before : await this.examine(client, model, entry, before, mayLoad);
    const loaded = { ...examined, size: entry?.details?.parameter_size };
    if (!mayLoad && !loaded.window) return loaded;
    const isNews = !before?.sampling || loaded.window !== before.window;
    if (isNews || !this.known) {
      this.known = { digest, version, loaded };
      this.counter = counterFor(model, this.known);
    }
    if (isNews && digest && loaded.sampling) notebook?.write({ digest, version, loaded });
    return loaded.window || loaded.sampling ? loaded : void 0;
  }
  async examine(client, model, entry, before, mayLoad) {
    const isMlx = entry?.details?.format === "safetensors";
    const show = () => showOllamaModel(client, model);
    const [described, instance] = await Promise.all([
      before?.sampling ? before : this.showing.join(show, client.signal).then(describe),
      mayLoad && !isMlx && !this.hidesWindow ? loadOllamaModel(client, model, entry) : void 0
    ]);
    if (isMlx) return { ...described, window: described.trained, atOverflow: "refuses" };
    const window = positiveInteger(instance?.context_length);
    if (instance && !window) this.hidesWindow = true;
    return { ...described, window };
  }
  async count(client, request) {
    return this.counter?.count(client, request);
  }
  async traits(client, model) {
    const shown = await showOllamaModel(client, model);
    return { callsTools: shown?.capabilities?.includes?.("tools"), trained: trainedWindowOf(shown) };
  }
};
var HOW_TO_START = {
  darwin: "To start Ollama, run: open -a Ollama",
  win32: "Start Ollama from the Start menu, or run: ollama serve"
};
var ollama = {
  name: "Ollama",
  recognise: async (client) => await isOllama(client) ? new Ollama() : void 0,
  atOverflow: "cuts",
  fingerprint: /^fp_ollama$/,
  // From 0.30, a model on its own Jinja template gets llama.cpp's error for a last message that is too long.
  errors: {
    window: [/maximum context length \((\d+) tokens\)/],
    promptTokens: [/input length \((\d+) tokens\)/],
    tooLong: [
      /prompt is longer than the context length/,
      /input length exceeds the context length/,
      TASK_DROPPED
    ]
  },
  catalogue: {
    isSame: isSameModel,
    async isInCloud(client, model) {
      const entries = await listOllamaModels(client, "tags");
      return isCloudModel(
        model,
        entries.find(({ name }) => isSameModel(name, model))
      );
    },
    pull: (model) => `ollama pull ${model}`
  },
  needsToolSupport: true,
  canRaise: true,
  howToRaise: (window) => `start Ollama with OLLAMA_CONTEXT_LENGTH=${window}`,
  howToEnableTools: 'Use a model for which "ollama show" lists tools, with the template that it came with.',
  usualPort: "11434",
  howToStart: (platform) => HOW_TO_START[platform] ?? 'Start Ollama with "ollama serve", or for its service run: sudo systemctl start ollama',
  howToListenOnNetwork: "OLLAMA_HOST=0.0.0.0"
};

// plugin/servers/litellm.ts
var LISTED_AT = 1677610602;
var FRESH_MS = 6e4;
var deploymentsOf = async (client) => listed((await client.ask(`${client.rootUrl}/model/info`))?.data);
function describe2({ litellm_params: params = {}, model_info: info }) {
  const provider = String(params?.model).split("/")[0] ?? "";
  const address = String(params?.api_base ?? "");
  if (isCloudUrl(address)) return { atOverflow: "refuses" };
  if (provider.startsWith("ollama"))
    return { window: positiveInteger(params?.num_ctx), atOverflow: "cuts" };
  if (!address && !/vllm|lm_studio|llamafile/.test(provider)) return { atOverflow: "refuses" };
  const atOverflow = address.includes(`:${ollama.usualPort}`) ? "cuts" : void 0;
  return { window: positiveInteger(info?.max_input_tokens), isUnsure: true, atOverflow };
}
function worstOf(models) {
  const windows = models.flatMap(({ window }) => window ?? []);
  const ways = new Set(models.map(({ atOverflow }) => atOverflow));
  return {
    window: windows.length ? Math.min(...windows) : void 0,
    isUnsure: models.some(({ window, isUnsure }) => !window || isUnsure),
    atOverflow: ways.has("cuts") ? "cuts" : ways.has(void 0) ? void 0 : "refuses"
  };
}
var serves = ({ model_name: name = "" }, model) => name === model || String(name).endsWith("*") && model.startsWith(name.slice(0, -1));
var LiteLlm = class {
  kind = "LiteLLM";
  known;
  async loaded(client, model) {
    if (!this.known || Date.now() > this.known.until)
      this.known = { loaded: await this.ask(client, model), until: Date.now() + FRESH_MS };
    return this.known.loaded;
  }
  async ask(client, model) {
    const serving = (await deploymentsOf(client)).filter((entry) => serves(entry, model));
    const named = serving.filter(({ model_name }) => model_name === model);
    if (serving.length) return worstOf((named.length ? named : serving).map(describe2));
    return withWindow((await cardFor(client, model))?.max_input_tokens, { isUnsure: true }) ?? {};
  }
};
var liteLlm = {
  name: "LiteLLM",
  async recognise(client, cards) {
    const isOurs2 = cards.some(({ created, owned_by }) => created === LISTED_AT && owned_by === "openai") || (await deploymentsOf(client)).some(({ litellm_params }) => litellm_params);
    return isOurs2 ? new LiteLlm() : void 0;
  },
  howToRaise: (window) => `give the model a window of ${window} behind LiteLLM (for ollama_chat, num_ctx: ${window} in litellm_params)`,
  howToEnableTools: "In LiteLLM's config, name an Ollama model as ollama_chat/NAME, and set supports_function_calling: true in its model_info."
};

// plugin/servers/llama-swap.ts
var upstreamOf = (client, model) => `${client.rootUrl}/upstream/${model.split("/").map(encodeURIComponent).join("/")}`;
async function listedLength(client, upstream) {
  const list = await client.ask(`${upstream}/v1/models`, void 0, true);
  return listed(list?.data)[0]?.max_model_len;
}
var llamaSwap = {
  name: "llama-swap",
  recognise: byOwner("llama-swap", {
    kind: "llama-swap",
    swapsModels: true,
    async loaded(client, model, { mayLoad = true } = {}) {
      if (!mayLoad) return void 0;
      const upstream = upstreamOf(client, model);
      const loaded = loadedIn(await propsOf(client, model, upstream)) ?? withWindow(await listedLength(client, upstream));
      return loaded && { ...loaded, atOverflow: "refuses" };
    },
    count: (client, request) => countByTemplate(client, request, upstreamOf(client, request.model)),
    async traits(client, model) {
      const props = await propsOf(client, model, upstreamOf(client, model));
      return { callsTools: props?.chat_template_caps?.supports_tools };
    }
  }),
  howToRaise: (window) => `put --ctx-size ${window} in the model's cmd in llama-swap's config`,
  howToEnableTools: llamaCpp.howToEnableTools
};

// plugin/servers/lm-studio.ts
async function listingsOf(client) {
  const current = await client.ask(
    `${client.rootUrl}/api/v1/models`
  );
  if (!current?.error) return listed(current?.models);
  const old = await client.ask(`${client.rootUrl}/api/v0/models`);
  return listed(old?.data).map(({ id, state, max_context_length, loaded_context_length }) => ({
    key: id,
    max_context_length,
    loaded_instances: state === "loaded" ? [{ id, config: { context_length: loaded_context_length } }] : []
  }));
}
async function listingFor(client, model) {
  const listings = await listingsOf(client);
  return listings.find((listing) => listed(listing.loaded_instances).some(({ id }) => id === model)) ?? listings.find(({ key, variants }) => key === model || variants?.includes?.(model));
}
var server = {
  kind: "LM Studio",
  // /api/v1/models/load would ignore the user's defaults and idle time, so the request itself must load the model.
  tellsOnceLoaded: true,
  async loaded(client, model) {
    const listing = await listingFor(client, model);
    const instances = listed(listing?.loaded_instances);
    const instance = instances.find(({ id }) => id === model) ?? instances[0];
    const trained = positiveInteger(listing?.max_context_length);
    const hasSlots = Number(instance?.config?.parallel) > 1;
    return withWindow(instance?.config?.context_length, { trained, hasSlots });
  },
  async traits(client, model) {
    const listing = await listingFor(client, model);
    return {
      callsTools: listing?.capabilities?.trained_for_tool_use,
      trained: positiveInteger(listing?.max_context_length)
    };
  }
};
var lmStudio = {
  name: "LM Studio",
  recognise: async (client) => (await listingsOf(client)).some((listing) => listing.loaded_instances) ? server : void 0,
  // By the user's setting it may also refuse.
  atOverflow: "cuts",
  errors: { window: [/context length of only (\d+)/, /n_ctx: (\d+)/] },
  howToRaise: (window) => `load the model in LM Studio with a context length of ${window}`,
  howToEnableTools: "Use a model that LM Studio marks as trained for tool use, with the template that it came with.",
  usualPort: "1234",
  howToStart: () => "To start LM Studio's server, run: lms server start"
};

// plugin/servers/localai.ts
var server2 = {
  kind: "LocalAI",
  async loaded(client, model) {
    const shown = await client.ask(`${client.rootUrl}/api/show`, { model }, false);
    return withWindow(shown?.model_info?.["general.context_length"]);
  }
};
var localAi = {
  name: "LocalAI",
  async recognise(client, cards) {
    if (!cards.length || cards.some(({ owned_by }) => owned_by)) return void 0;
    const running = await client.ask(`${client.rootUrl}/api/ps`);
    if (running?.models === void 0) return void 0;
    const about = await client.ask(
      `${client.rootUrl}/.well-known/localai.json`
    );
    return about?.endpoints || await server2.loaded(client, String(cards[0]?.id)) ? server2 : void 0;
  },
  howToRaise: (window) => `set context_size: ${window} in the model's config in LocalAI`
};

// plugin/servers/omlx.ts
var omlx = {
  name: "oMLX",
  recognise: byOwner("omlx", {
    kind: "oMLX",
    loaded: async (client, model) => withWindow((await cardFor(client, model))?.max_model_len)
  }),
  atOverflow: "refuses",
  errors: {
    window: [/exceeds max context window of (\d+)/],
    promptTokens: [/Prompt too long: (\d+) tokens/]
  },
  howToRaise: (window) => `set the model's max_context_window to ${window} in oMLX`
};

// plugin/servers/open-webui.ts
var CHAT_PATH = /\/(?:api|api\/v1|ollama\/v1)$/;
var homeOf = ({ baseUrl }) => baseUrl.replace(CHAT_PATH, "");
var runningOn = async (client) => (await client.ask(`${homeOf(client)}/ollama/api/ps`))?.models;
var OpenWebUi = class {
  kind = "Open WebUI";
  tellsOnceLoaded = true;
  /** The Ollama model behind the name, which may be a preset's. Null for a model on another connection. */
  base;
  async loaded(client, model) {
    if (this.base === void 0) this.base = await this.baseOf(client, model);
    const { base } = this;
    const running = base === null ? void 0 : await runningOn(client);
    this.tellsOnceLoaded = Array.isArray(running);
    if (base === null) return void 0;
    const instance = listed(running).find(({ name }) => isSameModel(name, base));
    return { window: positiveInteger(instance?.context_length), atOverflow: "cuts" };
  }
  async baseOf(client, model) {
    const card = await cardFor(client, model);
    if (card?.owned_by === "openai" && !client.baseUrl.endsWith("/ollama/v1")) return null;
    return card?.info?.base_model_id ?? model;
  }
};
var openWebUi = {
  name: "Open WebUI",
  async recognise(client, cards) {
    if (!CHAT_PATH.test(client.baseUrl)) return void 0;
    const config = await client.ask(`${homeOf(client)}/api/config`);
    const isOurs2 = config?.features || cards.some((card) => card.ollama) || !client.baseUrl.endsWith("/ollama/v1") && Array.isArray(await runningOn(client));
    return isOurs2 ? new OpenWebUi() : void 0;
  },
  howToRaise: (window) => `set num_ctx to ${window} in the model's advanced parameters in Open WebUI`
};

// plugin/servers/vllm.ts
var EFFORT_TOKENS = 128;
function lengthOf(model, cards) {
  const card = cards.find(({ id }) => id === model);
  return positiveInteger(
    card?.max_model_len ?? cards.find(({ id }) => id === card?.parent)?.max_model_len
  );
}
async function tokenize(client, url, request) {
  const { model, messages: messages2, tools, chat_template_kwargs, reasoning_effort, response_format } = request;
  const body = { model, messages: messages2, tools, chat_template_kwargs, reasoning_effort, response_format };
  return positiveInteger((await client.ask(url, body))?.count);
}
var server3 = {
  kind: "vLLM",
  loaded: async (client, model) => withWindow(lengthOf(model, await cardsOf(client))),
  /** /tokenize ignores `reasoning_effort`, so with one the count is only a bound. */
  async count(client, request) {
    const count = await tokenize(client, `${client.rootUrl}/tokenize`, request);
    if (!count || !request.reasoning_effort) return count;
    return async (bound) => count + EFFORT_TOKENS <= bound;
  }
};
var vllm = {
  name: "vLLM",
  recognise: async (_client, cards) => cards.some(({ max_model_len }) => positiveInteger(max_model_len)) ? server3 : void 0,
  atOverflow: "refuses",
  fingerprint: /^vllm-/,
  errors: {
    window: [
      /maximum context length is (\d+)/,
      /context length \((\d+)\)/,
      /context length is only (\d+)/,
      /longer than the maximum model length of (\d+)/,
      /cannot be greater than max_model_len=(?:max_total_tokens=)?(\d+)/
    ],
    promptTokens: [
      /(\d+) in the messages/,
      /(?:request has|prompt contains) (\d+) input tokens/,
      /(?:Input length \(|prompt \(length )(\d+)\)/
    ]
  },
  howToRaise: (window) => `start vLLM with --max-model-len ${window}`,
  howToEnableTools: "Start vLLM with --enable-auto-tool-choice and the --tool-call-parser of this model."
};

// plugin/servers/sglang.ts
var MARGIN2 = 6;
var Sglang = class {
  kind = "SGLang";
  known;
  /** The size of the cache comes from the scheduler, so it is asked once. */
  async loaded(client, model) {
    const cards = await cardsOf(client);
    if (cards[0]?.owned_by !== "sglang") return void 0;
    const length = lengthOf(model, cards) ?? lengthOf(cards[0].id, cards);
    if (!length) return void 0;
    if (this.known?.length !== length) {
      const ask = (path) => client.ask(`${client.rootUrl}/${path}`);
      const info = await ask("server_info") ?? await ask("get_server_info");
      const window = Math.min(length - MARGIN2, positiveInteger(info?.max_req_input_len) ?? length);
      this.known = { length, window };
    }
    return withWindow(this.known.window);
  }
  /** 0.5.5 takes no messages here and answers 400, which leaves the estimate. */
  count(client, request) {
    return tokenize(client, `${client.baseUrl}/tokenize`, request);
  }
};
var sglang = {
  name: "SGLang",
  recognise: async (_client, cards) => cards[0]?.owned_by === "sglang" ? new Sglang() : void 0,
  errors: {
    window: [
      /maximum context length (?:is|of) (\d+)/,
      /context length \((\d+) tokens\)/,
      /maximum allowed length \((\d+) tokens\)/,
      // OpenAI says the same of a mere output limit, but with a space after the full stop.
      /\d\.This model supports at most (\d+) completion tokens/
    ],
    promptTokens: [/(\d+) tokens from the input messages/, /[Ii]nput (?:length )?\((\d+) tokens\)/]
  },
  howToRaise: (window) => `start SGLang with --context-length ${window}`,
  howToEnableTools: "Start SGLang with the --tool-call-parser of this model."
};

// plugin/servers/tabbyapi.ts
var tabbyApi = {
  name: "TabbyAPI",
  recognise: byOwner("tabbyAPI", {
    kind: "TabbyAPI",
    loaded: async (client) => loadedIn(await propsOf(client))
  }),
  atOverflow: "refuses",
  errors: {
    window: [/exceeds the available context size of (\d+) tokens/],
    promptTokens: [/Prompt length (\d+) exceeds/]
  },
  howToRaise: (window) => `set max_seq_len and cache_size to ${window} in TabbyAPI's config.yml`
};

// plugin/servers/kinds.ts
var SERVER_KINDS = [
  llamaSwap,
  koboldCpp,
  lemonade,
  dockerModelRunner,
  tabbyApi,
  omlx,
  sglang,
  vllm,
  localAi,
  openWebUi,
  ollama,
  llamaCpp,
  lmStudio,
  liteLlm
];
var kindNamed = (name) => SERVER_KINDS.find((kind) => kind.name === name);
var kindSigned = (fingerprint2) => SERVER_KINDS.find((kind) => kind.fingerprint?.test(fingerprint2));
async function recogniseServer(client) {
  let failure;
  const passOver = (error) => {
    if (!(error instanceof Unreachable) || error instanceof TimedOut) throw error;
    failure = error;
  };
  const cards = await cardsOf(client).catch(passOver) ?? [];
  for (const kind of SERVER_KINDS) {
    const server5 = await kind.recognise(client, cards).catch(passOver);
    if (server5) return server5;
  }
  if (failure) throw failure;
  return void 0;
}

// plugin/guard/window.ts
var PAUSE_STEP_MS = 3e4;
var LONGEST_PAUSE_MS = 5 * 6e4;
var WindowFinder = class {
  server;
  loaded;
  /** The kind of server that signed the latest reply, which a proxy may hide from questions. */
  signer;
  /** The latest check found no window, and the next request will load the model. */
  awaitsLoad = false;
  /** Why the server could not be asked the last time. */
  failure;
  model;
  lesson = new Lesson();
  pauses = 0;
  pausedUntil = 0;
  recognising = new SharedWork();
  loading = new SharedWork();
  constructor(model) {
    this.model = model;
  }
  get atOverflow() {
    const usual = this.loaded ? kindNamed(this.server?.kind)?.atOverflow : void 0;
    return this.signer?.atOverflow ?? this.loaded?.atOverflow ?? usual;
  }
  /** The server itself has said what it loaded. */
  get isTold() {
    return Boolean(this.loaded?.window) && !this.loaded?.isUnsure;
  }
  /** The smallest of what is known. A host's figure is often a guess, so it counts only beside another. */
  current(stated, declared) {
    const known = [];
    const told = this.isTold || !stated ? this.loaded?.window : void 0;
    const learned = this.lesson.value;
    if (told) known.push({ tokens: told, source: "server" });
    if (stated) known.push({ tokens: stated, source: "setting" });
    if (learned) known.push(learned);
    if (declared && known.length) known.push({ tokens: declared, source: "host" });
    return known.sort((a, b) => a.tokens - b.tokens)[0];
  }
  teach(window) {
    this.lesson.learn(window);
  }
  /** Finds the kind of server, which loads nothing. */
  async recognise(client) {
    if (this.server) return;
    await this.attempt(() => this.recognising.join(() => this.replaceServer(client), client.signal));
  }
  /** Requests that start together share one check. Each can still be aborted by itself. */
  async load(client, asking = {}) {
    if (!this.server) return;
    const ask = () => this.attempt(() => this.ask(client, asking));
    const sharesItsAnswer = asking.mayLoad !== false || this.loading.isRunning;
    await (sharesItsAnswer ? this.loading.join(ask, client.signal) : ask());
  }
  async check(client) {
    await this.recognise(client);
    await this.load(client);
  }
  async replaceServer(client) {
    const server5 = await recogniseServer(client);
    if (!server5) this.pause();
    if (server5?.kind === this.server?.kind) return;
    this.server = server5;
    this.pauses = 0;
  }
  async ask(client, asking) {
    const first = this.server;
    let loaded = await first?.loaded(client, this.model, asking);
    if (!loaded?.window && asking.mayLoad === false) {
      this.loaded ??= loaded;
      return;
    }
    const mayBeUnloaded = first?.tellsOnceLoaded && !this.awaitsLoad;
    if (!loaded && !mayBeUnloaded) {
      await this.replaceServer(client);
      if (this.server !== first) loaded = await this.server?.loaded(client, this.model, asking);
    }
    if (this.server && !loaded?.window && !mayBeUnloaded) this.pause();
    this.awaitsLoad = !loaded?.window && Boolean(this.server?.tellsOnceLoaded);
    if (loaded?.window && loaded.window !== this.loaded?.window) this.lesson.forget();
    if (loaded?.window) this.pauses = 0;
    if (loaded?.window || loaded && !this.isTold) this.loaded = loaded;
  }
  async attempt(ask) {
    if (Date.now() < this.pausedUntil) return;
    try {
      await ask();
      this.failure = void 0;
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      if (error instanceof TimedOut && !this.server) this.pause();
      this.failure = error;
    }
  }
  pause() {
    this.pausedUntil = Date.now() + Math.min(this.pauses++ * PAUSE_STEP_MS, LONGEST_PAUSE_MS);
  }
};

// plugin/guard/model.ts
var MISJUDGED = 1.3;
function counterFor2(server5, client, loaded) {
  let answering = true;
  const ask = async (question) => {
    try {
      return answering ? await question() : void 0;
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      answering = false;
      return void 0;
    }
  };
  return async (request) => {
    const count = await ask(() => loaded && server5?.count?.(client, request));
    return typeof count === "function" ? (bound) => ask(() => count(bound)) : count;
  };
}
var GuardedModel = class {
  finder;
  /** The window of the latest request. */
  window;
  /** A reply held reasoning. */
  thinks = false;
  /** Requests that run at once share one window. */
  sharesWindow = new Lesson();
  /** The server's usage does not follow the request. */
  miscounts = new Lesson();
  /** The requests at the server or waiting for it, by the tokens that each needs. */
  running = new Queue(
    (sizes) => !this.sharesWindow.value || sum(sizes, (size) => size) <= (this.window?.tokens ?? 0)
  );
  largestRead = new Lesson();
  hadFalseAlarm = new Lesson();
  name;
  profile;
  settings;
  budget;
  constructor(name, profile, settings) {
    this.name = name;
    this.profile = profile;
    this.settings = settings;
    this.finder = new WindowFinder(name);
    this.budget = new Budget(profile, settings);
  }
  get situation() {
    const { server: server5, signer, loaded } = this.finder;
    return {
      model: this.name,
      server: server5?.kind,
      hidden: signer?.name,
      source: this.window?.source,
      trained: loaded?.trained
    };
  }
  get calibration() {
    return this.budget.calibration;
  }
  get imageTokens() {
    return this.settings.imageTokens;
  }
  /** The window that the server told or the user stated. */
  get givenWindow() {
    return this.finder.isTold ? this.finder.loaded?.window : this.settings.window;
  }
  /** The window is at least this. */
  get proven() {
    return Math.max(this.largestRead.value ?? 0, SMALLEST_WINDOW);
  }
  /** A short request for a title fits any window, so no model is loaded to ask about it. */
  isSlight(request) {
    return this.profile.purposeOf(request) === "title" && estimateVisible(request) <= SMALLEST_WINDOW / 2;
  }
  /** Has no fit when the window is unknown. With `check`, the fit holds only if that says yes. */
  async fit(request, fitting) {
    const { client, declared, correction, suit, counts } = fitting;
    const { server: server5, loaded, failure } = this.finder;
    this.window = this.finder.current(this.settings.window, declared.window);
    if (!this.window) return {};
    const window = this.window.tokens;
    const counter = counterFor2(failure || counts === "never" ? void 0 : server5, client, loaded);
    const count = (candidate) => counter(suit(candidate));
    const assumptions = new Assumptions(this.calibration, window);
    const mayAssume = counts === "beside" && server5?.checksBeside && !withoutImages(request).images;
    const fit = await this.budget.fit(request, {
      correction,
      window,
      thinks: this.thinks || loaded?.thinks,
      replyCap: declared.replyCap,
      count: mayAssume ? assumptions.over(count) : count,
      disk,
      parameters: parametersIn(String(loaded?.size || this.name))
    });
    return assumptions.settle(fit);
  }
  learnFromOverflow({ window, promptTokens }, sent, fit) {
    const fittedTo = fit?.report.window ?? Number.POSITIVE_INFINITY;
    const size = fit?.report.after ?? estimateVisible(sent);
    const tokens = window ?? this.givenWindow ?? guessWindow(Math.max(this.proven, powerOfTwoFrom(size) / 2), fittedTo);
    if (tokens < fittedTo) this.finder.teach({ tokens, source: "error" });
    else if (fit) this.learnMisjudged(fit, promptTokens);
  }
  /** The window is at least `from`, and less than `below`. Returns the one that now holds. */
  learnFromTruncation(from, below, fit) {
    const least = this.proven < below ? Math.max(from, this.proven) : from;
    this.largestRead.learn(least);
    const fittedTo = fit?.report.window ?? Number.POSITIVE_INFINITY;
    const mayBeRight = fittedTo < below && (fittedTo === this.givenWindow || fittedTo < least * 1.1);
    if (fit && mayBeRight) {
      this.learnMisjudged(fit);
      return fittedTo;
    }
    const tokens = guessWindow(least, Math.min(below, fittedTo));
    this.finder.teach({ tokens, source: "truncation" });
    return tokens;
  }
  /** Takes the `prompt_tokens` of a request that was read whole. */
  learnFromUsage(sent, fit, reported) {
    this.calibration.learn(sent, reported, fit?.estimate ?? estimateVisible(sent));
    this.learnRead(reported);
  }
  /** A low count proved to be of a whole request. Some gateways leave cached tokens out, and an experiment may be paid for. */
  learnFalseAlarm() {
    if (this.hadFalseAlarm.value) this.miscounts.learn(true);
    this.hadFalseAlarm.learn(true);
  }
  learnRead(tokens) {
    if (tokens >= this.proven) this.largestRead.learn(tokens);
  }
  /** The window was right, so the size was not. */
  learnMisjudged({ report, estimate }, promptTokens) {
    const least = Math.max(report.window - report.reply + 1, report.after);
    this.calibration.forgetCounts();
    this.calibration.learnScale(
      promptTokens ? Math.max(promptTokens, least) : least * MISJUDGED,
      estimate
    );
  }
};

// plugin/command.ts
import { join as join5 } from "node:path";
var NAME2 = "toolcall-guard";
function quoted(path) {
  if (/^[\w./:-]+$/.test(path)) return path;
  if (!/["$`%!]/.test(path)) return `"${path}"`;
  return `'${path.replaceAll("'", process.platform === "win32" ? "''" : "'\\''")}'`;
}
function ownCommand() {
  const found = library("which").sync(NAME2, { nothrow: true });
  const lasts = found && !found.includes("node_modules");
  return lasts ? NAME2 : `node ${quoted(join5(packageRoot, "dist", "cli.js"))}`;
}

// plugin/guard/messages.ts
var COMFORTABLE_WINDOW = 32768;
function suggestedWindow(window, needed = 0) {
  return 2 ** Math.ceil(Math.log2(Math.max(COMFORTABLE_WINDOW, window * 1.01, needed * 1.25)));
}
var command;
function raiseCommand(model, window) {
  command ??= ownCommand();
  const size = window > COMFORTABLE_WINDOW ? ` --window ${window}` : "";
  return `${command} raise ${model}${size} --use`;
}
function howToRaise({ model, server: server5, hidden, source }, window) {
  if (source === "setting") return `raise the server's window, then "window" in ${settingsFile()}`;
  if (source === "host")
    return "raise the model's window in the host's settings, which is below the server's";
  const kind = kindNamed(server5 ?? hidden);
  const name = forShell(model, "MODEL");
  if (server5 && kind?.canRaise) return `run: ${raiseCommand(name, window)}`;
  return kind?.howToRaise?.(window, name) ?? `give the model a window of ${window} on its server`;
}
function howToGetRoom(situation, window, needed = 0) {
  const { trained = Number.POSITIVE_INFINITY } = situation;
  if (Math.max(window * 1.01, needed) > trained) return "use a model with a longer window";
  return howToRaise(situation, Math.min(trained, suggestedWindow(window, needed)));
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
var advice2 = (situation, window) => `For more room, ${howToGetRoom(situation, window)}`;
var fittingNotice = (situation, { window, before, after }) => `fitting requests to the ${withCommas(window)}-token window of ${situation.model} (this one from about ${withCommas(before)} to ${withCommas(after)}). ${advice2(situation, window)}`;
function cutNotice(situation, report) {
  if (!report) return `the reply of ${situation.model} was cut at its output limit.`;
  const cause = `the reply of ${situation.model} was cut at its limit of ${withCommas(report.reply)} tokens.`;
  const byCap = report.after + report.reply < report.window * 0.6;
  return `${cause} ${byCap ? "Raise the model's output limit in the host's settings." : advice2(situation, report.window)}`;
}
var counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
function lossNotice(situation, { messages: messages2, paste, images }, window) {
  const earlier = messages2 - Number(paste);
  const parts = [
    paste && "your latest message was cut",
    earlier > 0 && `${counted(earlier, "earlier message")} of yours had to be cut or left out`,
    images > 0 && `${counted(images, "image")} had to be left out`
  ];
  return `${situation.model} does not see all that you sent. To fit its ${withCommas(window)}-token window, ${parts.filter(Boolean).join(", and ")}. ${advice2(situation, window)}`;
}
var unmatchedPinNotice = (pin) => `pinTools or pinSkills has ${JSON.stringify(pin)}, which matches no tool or skill.`;
var stateIt = () => `State the real window as "window" in ${settingsFile()}.`;
var truncationNotice = (model, reported, window) => `the server truncated a request to ${model}: it read only ${withCommas(reported)} tokens of it. That reply was set aside, and requests are now fitted to ${withCommas(window)} tokens.`;
var doubtNotice = (model, reported) => `the server may have truncated a request to ${model}: it reports ${withCommas(reported)} tokens, and that could not be checked. ${stateIt()}`;
var holdNotice = (model) => `the server does not tell the window of ${model} and may drop the start of a long request, so a reply is shown only once it is complete and checked. ${stateIt()}`;
var noUsageNotice = (model) => `the server tells neither the window of ${model} nor its usage, so it could drop the start of a request unnoticed. ${stateIt()}`;
var crowdingNotice = (model) => `requests to ${model} share one window on the server, so large ones now wait for each other.`;
var slowServerNotice = (model) => `the server did not tell the window of ${model} in time, so the request went unfitted.`;
function safeForHosts(situation, write) {
  const model = situation.model.search(STATUS_LOOKALIKE) < 0 ? situation.model : "MODEL";
  return withoutStatusLookalikes(write({ ...situation, model }));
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
    (safe) => `toolcall-guard: nothing was sent. At its smallest this needs about ${withCommas(needed)} tokens with room to reply, and the window holds ${withCommas(window)}.${blame} Make that smaller, or ${howToGetRoom(safe, window, needed)}`
  );
}
var secondOverflow = (situation, window) => safeForHosts(situation, (safe) => {
  const fitted = window ? `after it was fitted to ${withCommas(window)} tokens` : "on its own";
  return `toolcall-guard: the server found no room for this even ${fitted}. Send it again to fit it more tightly, or ${howToGetRoom(safe, window ?? 0)}`;
});

// plugin/guard/reply-messages.ts
var IN_PIECES = "Ask for the work in smaller pieces, or give the model more room.";
var CHECK_PARSER = "Send your message again; if this recurs, check the server's tool parser.";
var NEXT_STEPS = {
  "cut reply": IN_PIECES,
  "cut call": IN_PIECES,
  "broken stream": "Check the server's log, then send your message again.",
  "swallowed call": CHECK_PARSER,
  "server parse error": CHECK_PARSER,
  "hidden context": "Give the model a larger window, or ask for less at once.",
  "harmful call": "Put the task in other words. If lines may go, tell the model to overwrite the file."
};
function endOfTurn({ kind, message }, retries) {
  if (!retries || kind === "untrusted call")
    return withoutStatusLookalikes(`toolcall-guard: ${message}`);
  const cause = kind === "hidden context" ? "The model kept acting on things that the window had no room to show." : message;
  const next = NEXT_STEPS[kind] ?? "Send your message again, or put it in other words.";
  return withoutStatusLookalikes(
    `toolcall-guard: ${cause} Asking the model again did not help, so the turn ends here. ${next}`
  );
}
var endOfLoop = ({ tools, rounds }) => withoutStatusLookalikes(
  `toolcall-guard: The model is in a loop: it made the same call to ${tools.join(", ")} ${rounds} times with the same result, and went on when told so. The turn ends here. Tell it what to do instead.`
);
var rescueNotice = (model) => `${model} wrote a tool call as text, and it was passed on as a call. If this is frequent, the server's tool parser may not match the model. To check, run: ${ownCommand()} doctor`;
var unguardedNotice = (path) => `requests to ${path} are not guarded: calls are not repaired and nothing is fitted to the window. Only the Chat Completions API is. For settings that use it, run: ${ownCommand()} doctor`;
var UNREADABLE_ROUTES = "the host's routes could not be read, so only a server on this machine is fully guarded; other servers get call IDs repaired and no more. Update toolcall-guard. The cause";

// plugin/guard/recorder.ts
var StepRecorder = class {
  options;
  /** Missing until the budget has seen the request. `fit` is missing when the window is unknown. */
  budgeted;
  constructor(options) {
    this.options = options;
  }
  fitted(fit) {
    this.budgeted = { fit };
    this.show(this.entry());
  }
  ended(interventions, findings) {
    const { notices, purpose } = this.options;
    const steppedIn = Object.values(interventions).some(Boolean);
    const entry = { ...this.entry(), ...steppedIn && { interventions } };
    if (interventions.rescued && !interventions.retries) notices.say(rescueNotice(entry.model));
    const isCut = findings ? findings.finishReason === "length" && !findings.firstCall : interventions.stopped === "cut reply";
    if (isCut && purpose !== "title") notices.sayEachTime(cutNotice(entry, entry.report));
    if (this.budgeted) this.show(entry);
    if (this.budgeted || steppedIn)
      notices.attempt("the request log cannot be written", () => appendToLog(entry));
  }
  entry() {
    const { host, model, client } = this.options;
    return {
      time: (/* @__PURE__ */ new Date()).toISOString(),
      host,
      ...model.situation,
      probes: client.probes,
      probeMs: Math.round(client.probeMs),
      report: this.budgeted?.fit?.report
    };
  }
  show(entry) {
    const { purpose, notices, show } = this.options;
    if (purpose !== "title") notices.attempt("the host could not be updated", () => show(entry));
  }
};

// plugin/reply/corrections.ts
var ANSWER_OR_CALL = "Go on with the task: call a tool, or give your answer.";
var CALL_AGAIN = "Make the call again, correctly.";
var CALL_PROPERLY = "Make the call again, with the exact name of one of your tools and valid JSON arguments.";
var REMEDIES = {
  "empty reply": { forModel: ANSWER_OR_CALL },
  "reasoning only": { forModel: ANSWER_OR_CALL },
  "broken stream": { forModel: ANSWER_OR_CALL },
  "cut reply": { forModel: "Think less, and do the work in smaller pieces." },
  "cut call": {
    forModel: "Make the whole call again. If it is long, split the work into smaller calls."
  },
  "swallowed call": { forModel: CALL_PROPERLY, meantCall: true },
  "server parse error": { forModel: CALL_PROPERLY, meantCall: true },
  "unknown tool": { forModel: CALL_PROPERLY, meantCall: true },
  "missing argument": { forModel: CALL_AGAIN, meantCall: true },
  "unreadable arguments": { forModel: CALL_AGAIN, meantCall: true },
  "hidden context": { forModel: "" },
  "untrusted call": { forModel: "" },
  "harmful call": { forModel: "Do only what the task asks." }
};
var MOST_FAULTS_NAMED = 3;
var explain = (faults) => [
  ...new Set(
    faults.slice(0, MOST_FAULTS_NAMED).flatMap(({ message, kind }) => [message, REMEDIES[kind].forModel])
  )
].filter(Boolean).join(" ");
function retryNote(fault, shellTool) {
  const mayBeCommand = shellTool && (fault.kind === "swallowed call" || fault.kind === "unknown tool");
  const hint = mayBeCommand ? ` A command is not a tool: to run one, call ${shellTool}.` : "";
  return `[Your last reply did not run. ${explain([fault])}${hint}]`;
}
var redoNote = (faults) => `[Only the calls shown above ran; do not repeat them. You also made ${faults.length === 1 ? "a call" : "calls"} that did not run. ${explain(faults)}]`;
function withOnly(keys, { properties = {}, required = [], ...rest }) {
  const wanted = Object.entries(properties).filter(
    ([key]) => required.includes(key) || keys.includes(key)
  );
  return { ...rest, ...wanted.length && { properties: Object.fromEntries(wanted) }, required };
}
function schemaOfCall({ function: definition }, given) {
  if (!definition) return [];
  const { name, parameters } = definition;
  const input = parameters && !JSON.stringify(parameters).includes('"$ref"') ? given ? withOnly(given, parameters) : parameters : { type: "object" };
  const properties = { name: { type: "string", enum: [name] }, arguments: input };
  return [
    { type: "object", properties, required: ["name", "arguments"], additionalProperties: false }
  ];
}
var meantCall = ({ kind }) => Boolean(REMEDIES[kind].meantCall);
function constrained(request, { tool, given }, hostTools = []) {
  const runnable = new Set(hostTools.map((each) => each.function?.name));
  const offered = request.tools?.filter((each) => runnable.has(each.function?.name)) ?? [];
  const meant = request.tools?.filter((candidate) => candidate.function?.name === tool) ?? [];
  const anyOf2 = (meant.length ? meant : offered).flatMap(
    (each) => schemaOfCall(each, meant.length ? given : [])
  );
  if (!anyOf2.length) return request;
  const schema = anyOf2.length === 1 ? anyOf2[0] : { anyOf: anyOf2 };
  return {
    ...request,
    response_format: { type: "json_schema", json_schema: { name: "tool_call", schema } }
  };
}

// plugin/guard/redos.ts
var MOST_PENDING = 64;
var Redos = class {
  /** By the first call that ran. Its ID will not do, since a host may rewrite that. */
  notes = /* @__PURE__ */ new Map();
  keep({ firstCall, faults, followUps }) {
    const notes = faults.length ? [...followUps, redoNote(faults)] : followUps;
    if (!firstCall || !notes.length) return;
    if (this.notes.size >= MOST_PENDING) this.notes.clear();
    this.notes.set(signatureOf(firstCall), [...new Set(notes)].join("\n"));
  }
  take(messages2) {
    const call = this.notes.size ? messages2.findLast(({ role }) => role === "assistant")?.tool_calls?.[0] : void 0;
    if (!call) return void 0;
    const key = signatureOf({ name: nameOfCall(call), arguments: argumentsOfCall(call) });
    const note = this.notes.get(key);
    this.notes.delete(key);
    return note;
  }
};

// plugin/reply/calls/arguments.ts
var BURST_FROM_LENGTH = 16384;
var BURST_MS = 250;
var Arguments = class {
  text = "";
  started = false;
  closed = false;
  /** They are not JSON at all, but tags for example, so no bracket closes them. */
  opaque = false;
  depth = 0;
  /** The quote that opened the string being read. Some models quote as Python does. */
  quote = "";
  escaped = false;
  unsent = "";
  unsentSince = 0;
  get cut() {
    return this.quote !== "" || this.depth > 0;
  }
  /** The fragment opens an object's first key, which cannot happen inside a string. */
  isRestartedBy(fragment) {
    return this.quote === '"' && /^\s*\{\s*"\w/.test(fragment);
  }
  /** Takes text up to the closing bracket and returns what follows it. */
  append(fragment) {
    let end = 0;
    while (end < fragment.length && !this.closed) this.scan(fragment.charAt(end++));
    if (end > 0) {
      const taken = fragment.slice(0, end);
      if (!this.unsent) this.unsentSince = Date.now();
      this.text += taken;
      this.unsent += taken;
    }
    return fragment.slice(end);
  }
  /** The text that the host has not had yet, unless a burst is still gathering. */
  take(force) {
    const gathering = this.text.length > BURST_FROM_LENGTH && !this.closed && this.unsent.length < this.text.length / 4 && Date.now() - this.unsentSince < BURST_MS;
    if (gathering && !force) return "";
    const text = this.unsent;
    this.unsent = "";
    return text;
  }
  scan(character) {
    if (this.opaque) return;
    if (this.escaped) this.escaped = false;
    else if (this.quote) {
      this.escaped = character === "\\";
      if (character === this.quote) this.quote = "";
    } else if (character > " ") {
      this.opaque = !this.started && !'{["'.includes(character);
      this.started = true;
      if (this.opaque) return;
      if (character === '"' || character === "'") this.quote = character;
      else if (character === "{" || character === "[") this.depth++;
      else if (character === "}" || character === "]") this.closed = --this.depth <= 0;
    }
  }
};

// plugin/reply/calls/calls.ts
var EMPTY_OBJECT = /^\s*\{\s*\}/;
var opensObject = (text) => /^\s*\{/.test(text);
var textOf2 = (field2) => typeof field2 === "string" || typeof field2 === "number" ? `${field2}` : "";
var isWhole = (call) => call.arguments.closed || call.placeholder && !call.arguments.started;
var wholeText = (call) => call.arguments.started ? call.arguments.text.trim() : "{}";
function pieceOf(fragment) {
  const index = Number.parseInt(textOf2(fragment.index), 10);
  const text = fragment.function?.arguments ?? "";
  return {
    index: Number.isNaN(index) ? void 0 : index,
    id: textOf2(fragment.id),
    name: textOf2(fragment.function?.name || fragment.custom?.name).trim(),
    text: typeof text === "string" ? text : JSON.stringify(text)
  };
}
var Calls = class {
  all = [];
  latestByKey = /* @__PURE__ */ new Map();
  latest;
  /** Files the fragment and returns its call. A blank fragment opens none. */
  add(fragment) {
    const piece = pieceOf(fragment);
    const known = this.candidateFor(piece);
    if (!known && !piece.id && !piece.name && !piece.text) return void 0;
    const call = known && continues2(known, piece) ? known : this.open(piece, known);
    let text = this.fill(call, piece);
    while (opensObject(text)) {
      const rest = { ...piece, name: "", text };
      text = this.fill(this.open(rest, this.latest), rest);
    }
    if (text) call.overflow += text;
    keepExtras(call, fragment);
    return call;
  }
  isCut(call, ending) {
    const { cut, started, opaque } = call.arguments;
    const mayGoOn = opaque || !started && !call.placeholder;
    return cut || mayGoOn && isInterrupted(ending) && call === this.all.at(-1);
  }
  candidateFor({ index, id, name, text }) {
    const exact = this.latestByKey.get(`${index ?? ""}:${id}`);
    if (exact) return exact;
    if (index === void 0) return this.latest;
    const sameIndex = this.latestByKey.get(`${index}:`);
    if (sameIndex) return sameIndex;
    const call = this.latestByKey.get(`:${id}`);
    if (!call || call.arguments.closed) return void 0;
    if (call.serverIndex === void 0) return call;
    const midArguments = call.arguments.started && text !== "" && !opensObject(text);
    return !name && (midArguments || id !== "" && text !== "" && !call.arguments.started) ? call : void 0;
  }
  open({ id, name }, known) {
    const previous = known && isWhole(known) ? known : void 0;
    const header = previous && [previous.trailer.id || previous.serverId, ""].includes(id) ? previous.trailer : void 0;
    if (previous) previous.trailer = { id: "", name: "" };
    const call = {
      serverIndex: void 0,
      serverId: header?.id ?? "",
      name: name || (header?.name ?? ""),
      arguments: new Arguments(),
      overflow: "",
      customInput: void 0,
      extras: {},
      placeholder: false,
      fragments: 0,
      trailer: { id: "", name: "" },
      previous
    };
    this.all.push(call);
    return call;
  }
  /** Returns the text that follows the call's arguments. */
  fill(call, piece) {
    const isTrailer = isWhole(call) && !opensObject(piece.text);
    if (isTrailer && call.name && !piece.text.trim()) {
      call.trailer = { id: piece.id || call.trailer.id, name: piece.name || call.trailer.name };
    }
    call.name ||= piece.name;
    call.serverId ||= piece.id;
    call.serverIndex ??= piece.index;
    this.remember(call, piece);
    if (isTrailer || call.arguments.closed) {
      call.overflow += piece.text;
      return "";
    }
    call.fragments++;
    const text = call.arguments.started ? piece.text : piece.text.replace(EMPTY_OBJECT, "");
    call.placeholder ||= text !== piece.text;
    const rest = isWhole(call) && !opensObject(text) ? "" : call.arguments.append(text);
    if (call.previous && isEcho(call, call.previous)) {
      this.all.splice(this.all.lastIndexOf(call), 1);
      this.remember(call.previous, piece);
    }
    return rest;
  }
  remember(call, piece) {
    this.latest = call;
    for (const index of ["", piece.index ?? call.serverIndex ?? ""]) {
      this.latestByKey.set(`${index}:`, call).set(`${index}:${call.serverId}`, call);
    }
  }
};
function keepExtras(call, fragment) {
  const { index: _index, id: _id, type: _type, function: called, custom, ...extras } = fragment;
  Object.assign(call.extras, extras);
  if (custom && !called?.name && !called?.arguments && (custom.name || custom.input)) {
    call.customInput = (call.customInput ?? "") + (custom.input ?? "");
  }
}
var isNameless = (call) => !call.name && (call.arguments.started || call.placeholder || call.serverId !== "");
function takeFragment(call, text, id) {
  const { name, extras, customInput: input } = call;
  const isCustom = input !== void 0;
  call.extras = {};
  if (isCustom) call.customInput = "";
  if (id !== void 0) {
    return isCustom ? { ...extras, id, type: "custom", custom: { name, input } } : { ...extras, id, type: "function", function: { name, arguments: text } };
  }
  if (!text && !input && !Object.keys(extras).length) return void 0;
  return { ...extras, ...isCustom ? { custom: { input } } : { function: { arguments: text } } };
}
function isEcho(call, previous) {
  if (!isWhole(call) || ![previous.serverId, ""].includes(call.serverId)) return false;
  const isSame = wholeText(call) === wholeText(previous);
  if (!call.name) return isSame || EMPTY_OBJECT.test(wholeText(call));
  return isSame && call.name === previous.name && call.serverIndex === previous.serverIndex && isUniqueId(call.serverId);
}
function continues2(call, piece) {
  const { id, name, text } = piece;
  if (name && call.name && name !== call.name) return false;
  if (isWhole(call)) return continuesWhole(call, piece);
  if (call.arguments.isRestartedBy(text)) return false;
  if (!id || !call.serverId || id === call.serverId) return true;
  const { started } = call.arguments;
  return name ? started && text !== "" && !opensObject(text) : started || text !== "";
}
function continuesWhole(call, piece) {
  const { name, text } = piece;
  const id = piece.id || call.trailer.id;
  const namedAgain = name !== "" && call.name !== "";
  const otherId = id !== "" && id !== call.serverId && (call.serverId !== "" || namedAgain);
  if (!opensObject(text)) return !(name && otherId);
  if (otherId || call.trailer.name) return false;
  if (!namedAgain) return !call.arguments.closed;
  return call.fragments > 1 && id !== "" && text.trim() === wholeText(call);
}

// plugin/reply/calls/assembler.ts
function wholeArguments({ arguments: { text, started }, overflow }) {
  if (!started) return "{}";
  return overflow && !parseObject(text) ? text + overflow : text;
}
var CallAssembler = class {
  calls = new Calls();
  findings;
  constructor(findings) {
    this.findings = findings;
  }
  push(chunk) {
    const delta = deltaOf(chunk);
    if (!Array.isArray(delta?.tool_calls)) return [chunk];
    const { tool_calls: fragments, ...rest } = delta;
    for (const fragment of fragments) if (fragment) this.calls.add(fragment);
    return [withDelta(chunk, rest)];
  }
  end(ending) {
    const isCut = (call) => isInterrupted(ending) && this.calls.isCut(call, ending);
    for (const call of this.calls.all.filter(isCut)) this.findings.faults.push(cutCall(call.name));
    const whole = this.calls.all.filter((call) => (call.name || isNameless(call)) && !isCut(call)).flatMap((call) => takeFragment(call, wholeArguments(call), call.serverId) ?? []);
    return whole.length ? [chunkOf({ tool_calls: whole })] : [];
  }
};

// plugin/reply/calls/repair.ts
var CallRepair = class {
  calls = new Calls();
  hostIndexes = /* @__PURE__ */ new Map();
  prefixes = [];
  uses = /* @__PURE__ */ new Map();
  signatureIds = /* @__PURE__ */ new Map();
  /** The finish reason that the host has had. */
  finishReason;
  push(chunk) {
    const { tool_calls: fragments, reasoning_details: details } = deltaOf(chunk) ?? {};
    const finish = finishOf(chunk);
    if (!Array.isArray(fragments) && !Array.isArray(details) && !(finish && this.calls.all.length)) {
      this.finishReason ??= finish;
      return [chunk];
    }
    const delta = { ...deltaOf(chunk) };
    if (Array.isArray(fragments)) delta.tool_calls = this.repair(fragments);
    if (Array.isArray(details))
      delta.reasoning_details = details.map((detail) => this.retie(detail));
    if (!finish) return [withDelta(chunk, delta)];
    const held = this.release(finish);
    if (held.length) delta.tool_calls = [...delta.tool_calls ?? [], ...held];
    this.finishReason = this.settle(finish);
    return [withDelta(chunk, delta, this.finishReason)];
  }
  end(serverEnding) {
    const ending = this.finishReason ?? serverEnding;
    const [first] = this.calls.all;
    const fault = first && this.faultOf(first, ending);
    if (fault) throw fault;
    const held = this.release(ending);
    if (!this.hostIndexes.size || this.finishReason && !held.length) return [];
    return [chunkOf({ tool_calls: held }, ending && this.settle(ending))];
  }
  /** Hosts end the turn on `stop`, and some run no call on `length`. */
  settle(ending) {
    const [first] = this.calls.all;
    const runs = first && this.hostIndexes.has(first) && !this.faultOf(first, ending);
    return runs && (ending === "stop" || ending === "length") ? "tool_calls" : ending;
  }
  faultOf(call, ending) {
    if (this.calls.isCut(call, ending)) return cutCall(call.name, whyCut(ending));
    if (!isNameless(call)) return void 0;
    return new ReplyFault(
      "unknown tool",
      "A tool call came with no name and did not run. Ask again, and check the server's tool parser."
    );
  }
  repair(fragments) {
    const touched = fragments.map((fragment) => fragment && this.calls.add(fragment));
    const [call] = this.calls.all;
    if (!call || !touched.some(Boolean)) return [];
    if (!touched.includes(call))
      return this.hostIndexes.has(call) ? [{ index: 0, function: { arguments: "" } }] : [];
    const awaitsId = !call.serverId && !call.arguments.started && call.customInput === void 0;
    return awaitsId ? [] : this.forHost(call, false);
  }
  release(ending) {
    const [first] = this.calls.all;
    if (!first || this.faultOf(first, ending)) return [];
    return this.calls.all.flatMap(
      (call) => this.faultOf(call, ending) ? [] : this.forHost(call, true)
    );
  }
  /** Hosts need the ID and name on a call's first fragment, so a call waits for its name. */
  forHost(call, force) {
    if (!call.name) return [];
    const known = this.hostIndexes.get(call);
    const id = known === void 0 ? this.storedId("call", call.serverId || MISSING_ID) : void 0;
    const index = known ?? this.hostIndexes.size;
    this.hostIndexes.set(call, index);
    const fragment = takeFragment(call, call.arguments.take(force), id);
    return fragment ? [{ ...fragment, index }] : [];
  }
  /** A signature may come before or after its call, so the nth with an ID goes to the nth call with that ID. */
  retie(detail) {
    if (detail?.type !== "reasoning.encrypted" || typeof detail.id !== "string" || !detail.id)
      return detail;
    const signature = JSON.stringify([detail.id, detail.data]);
    const id = this.signatureIds.get(signature) ?? this.storedId("detail", detail.id);
    this.signatureIds.set(signature, id);
    return { ...detail, id };
  }
  /** A repeat within the response takes a further prefix, which leaves the server's ID whole. */
  storedId(user, serverId) {
    const key = `${user}:${serverId}`;
    const nth = this.uses.get(key) ?? 0;
    this.uses.set(key, nth + 1);
    this.prefixes[nth] ??= newPrefix();
    return this.prefixes[nth] + serverId;
  }
};

// plugin/reply/finisher.ts
var Finisher = class {
  finished = false;
  push(chunk) {
    this.finished ||= Boolean(finishOf(chunk) || chunk.error);
    return [chunk];
  }
  end(ending) {
    if (this.finished) return [];
    if (!ending) throw new ReplyFault("broken stream", STREAM_ENDED);
    return [chunkOf({}, ending)];
  }
};

// plugin/protocol/own-reply.ts
import { randomUUID } from "node:crypto";
var ownCall = ({ tool, input }) => ({
  id: `call_${randomUUID().slice(0, 8)}`,
  name: tool,
  arguments: JSON.stringify(input)
});
var fragmentOf = ({ id, ...named }) => ({
  index: 0,
  id,
  type: "function",
  function: named
});
function chatEvents(call, content) {
  const delta = call ? { tool_calls: [fragmentOf(call)] } : { content };
  return [{ choices: [{ index: 0, delta, finish_reason: call ? "tool_calls" : "stop" }] }];
}
var streamOf = (events) => new Response(events.map((event) => `data: ${JSON.stringify(event)}

`).join(""), {
  headers: { "content-type": "text/event-stream" }
});
var responseOf = (reply) => streamOf(typeof reply === "string" ? chatEvents(void 0, reply) : chatEvents(ownCall(reply)));

// plugin/reply/mending/mend.ts
import { isDeepStrictEqual as isDeepStrictEqual3 } from "node:util";

// plugin/reply/text-calls/syntax/cursor.ts
var MORE_NEEDED = /* @__PURE__ */ Symbol("more text is needed");
var Malformed = class {
  /** The text ran out, as opposed to going wrong. */
  cut;
  constructor(cut) {
    this.cut = cut;
  }
};
var SPACE2 = /\s*/y;
var Cursor = class {
  text;
  ending;
  at;
  /** Some look has met the end of the text since this was last cleared. */
  ranOut = false;
  constructor(text, ending = "stopped", at = 0) {
    this.text = text;
    this.ending = ending;
    this.at = at;
  }
  get done() {
    return this.peek() === "";
  }
  peek() {
    if (this.at >= this.text.length) this.meetEnd();
    return this.text.charAt(this.at);
  }
  sees(literal) {
    const { text, at } = this;
    if (text.startsWith(literal, at)) return true;
    if (text.length - at < literal.length && literal.startsWith(text.slice(at))) this.meetEnd();
    return false;
  }
  take(literal) {
    const seen = this.sees(literal);
    if (seen) this.at += literal.length;
    return seen;
  }
  takeAny(literals) {
    return literals.find((literal) => this.take(literal));
  }
  /** `characters` is a sticky pattern of one repeated class. */
  takeWhile(characters) {
    const start = this.at;
    characters.lastIndex = start;
    if (characters.test(this.text)) this.at = characters.lastIndex;
    if (this.at >= this.text.length) this.meetEnd();
    return this.since(start);
  }
  skipSpace() {
    return this.takeWhile(SPACE2);
  }
  /** Moves to the next `literal`, or to the end if there is none. */
  seek(literal) {
    const found = this.text.indexOf(literal, this.at);
    if (found < 0) this.meetEnd();
    this.at = found < 0 ? this.text.length : found;
    return found >= 0;
  }
  since(start) {
    return this.text.slice(start, this.at);
  }
  /** Moves only if `read` finds something. */
  attempt(read) {
    const start = this.at;
    const result = read();
    if (!result) this.at = start;
    return result;
  }
  /** Never moves. */
  lookAhead(read) {
    const start = this.at;
    const result = read();
    this.at = start;
    return result;
  }
  fail() {
    throw new Malformed(this.ranOut);
  }
  meetEnd() {
    if (this.ending === "open") throw MORE_NEEDED;
    this.ranOut = true;
  }
};
function orMalformed(read) {
  try {
    return read();
  } catch (thrown) {
    if (thrown instanceof Malformed) return thrown;
    throw thrown;
  }
}

// plugin/reply/text-calls/syntax/tags.ts
var TAG_PREFIX = "]<]minimax[>[";
var BARS = /[|｜ ]{0,8}/y;
var NAME3 = /[\p{L}\p{N}_▁:.-]{0,80}/uy;
var ATTRIBUTES = /[^<>\n]{0,200}/y;
var LABEL = /^\s*(?:name\s*)?=\s*(?:["']([^"']*)|([^"'=]+?)(?:\s+\w+=|\/?$))/;
function readTag(cursor, wanted) {
  return cursor.attempt(() => {
    cursor.take(TAG_PREFIX);
    if (!cursor.take("<")) return void 0;
    const bars = cursor.takeWhile(BARS);
    if (bars && !bars.trim()) return void 0;
    const slash = cursor.take("/");
    cursor.takeWhile(BARS);
    const isDsml = cursor.take("DSML");
    if (isDsml) cursor.takeWhile(BARS);
    const fullName2 = cursor.takeWhile(NAME3).replaceAll("\u2581", "_");
    const colon = fullName2.indexOf(":");
    const name = fullName2.slice(colon + 1);
    if (!name || !wanted(name)) return void 0;
    const attributes = cursor.takeWhile(ATTRIBUTES);
    if (!cursor.take(">")) return void 0;
    const closing = slash || !bars && attributes === "|";
    const namespace = isDsml ? "DSML" : fullName2.slice(0, Math.max(colon, 0));
    return { name, namespace, closing, attributes };
  });
}
function takeTag(cursor, names, closing) {
  return cursor.attempt(() => {
    const tag = readTag(cursor, (name) => names.includes(name));
    return tag?.closing === closing ? tag : void 0;
  });
}
var takeOpening = (cursor, ...names) => takeTag(cursor, names, false);
var takeClosing = (cursor, ...names) => takeTag(cursor, names, true);
function labelOf({ attributes }) {
  const [, quoted2, bare] = LABEL.exec(attributes) ?? [];
  return (quoted2 ?? bare)?.trim() || void 0;
}

// plugin/reply/text-calls/syntax/markers.ts
var WRAPPERS = /* @__PURE__ */ new Set([
  "tool_call",
  "tool_calls",
  "toolcall",
  "function_call",
  "function_calls",
  "tool_call_begin",
  "tool_calls_begin",
  "tool_call_start",
  "tool_calls_section_begin",
  "tool_call_section_begin",
  "start_function_call",
  "start_action",
  "python_tag",
  "python_start"
]);
var ENDS2 = /* @__PURE__ */ new Set([
  "tool_call_end",
  "tool_calls_end",
  "tool_calls_section_end",
  "tool_call_section_end",
  "end_function_call",
  "start_function_response",
  "tool_response",
  "end_action",
  "python_end",
  "call",
  "eom",
  "eom_id",
  "eot",
  "eot_id",
  "im_end",
  "end_of_sentence",
  "end_of_text",
  "endoftext"
]);
var CALL_TAGS = ["function", "invoke"];
function isMarkerName(written) {
  const name = written.toLowerCase();
  return WRAPPERS.has(name) || ENDS2.has(name) || CALL_TAGS.includes(name) || name === "tools";
}
function readMarkerTag(cursor) {
  const tag = readTag(cursor, isMarkerName);
  if (!tag || /[^\s|｜]/.test(tag.attributes)) return void 0;
  const name = tag.name.toLowerCase();
  if (tag.closing || ENDS2.has(name)) return { kind: "closing" };
  if (WRAPPERS.has(name)) return { kind: "opening", namespace: tag.namespace };
  return name === "tools" ? { kind: "hint" } : void 0;
}
function takeListKey(cursor) {
  if (!cursor.take("{")) return false;
  cursor.skipSpace();
  return cursor.takeAny(['"tool_calls":', '"tool_call":']) !== void 0;
}
var MARKER_INITIALS = ["f", "A"];
function readMarker(cursor) {
  if (cursor.take("[TOOL_CALLS]")) return { kind: "opening" };
  if (cursor.sees("functools[") && cursor.take("functools")) return { kind: "hint" };
  if (cursor.take("Action:") || cursor.attempt(() => takeListKey(cursor))) return { kind: "hint" };
  return cursor.attempt(() => readMarkerTag(cursor));
}
var seesClosing = (cursor) => cursor.lookAhead(() => readMarker(cursor))?.kind === "closing";
var seesNextCall = (cursor) => cursor.lookAhead(() => readMarker(cursor)?.kind === "opening") || cursor.lookAhead(() => takeOpening(cursor, ...CALL_TAGS) !== void 0);
var isWrapper = (name) => WRAPPERS.has(name);
var FENCE_LANGUAGE = /[\w-]{0,20}/y;
function takeFenceOpening(cursor) {
  if (!cursor.take("```")) return false;
  cursor.takeWhile(FENCE_LANGUAGE);
  return true;
}
var THOUGHTS = {
  "<think>": "</think>",
  "<thinking>": "</thinking>",
  "<seed:think>": "</seed:think>",
  "<mm:think>": "</mm:think>",
  "[THINK]": "[/THINK]",
  "<|START_THINKING|>": "<|END_THINKING|>",
  "<|channel>thought": "<channel|>"
};
var THOUGHT_STARTS = [
  ...Object.keys(THOUGHTS),
  "<|channel|>analysis<|message|>",
  "<|start|>assistant<|channel|>analysis<|message|>"
];
var THOUGHT_ENDS = Object.values(THOUGHTS);
var takeThoughtStart = (cursor) => cursor.takeAny(THOUGHT_STARTS);
function takeThoughtEnd(cursor, thinking) {
  return cursor.takeAny(THOUGHT_ENDS) ?? (thinking ? cursor.takeAny(["<|end|>"]) : void 0);
}

// plugin/reply/text-calls/syntax/strings.ts
var QUOTES = ['"""', "'''", '"', "'"];
var SHARED = { n: "\n", t: "	", r: "\r", b: "\b", f: "\f", "\\": "\\", '"': '"', "'": "'" };
var ESCAPES = {
  json: { ...SHARED, "/": "/" },
  python: { ...SHARED, "\n": "" }
};
var ESCAPE = {
  json: /\\(u[\da-fA-F]{4}|.)/gs,
  python: /\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|U000[\da-fA-F]{5}|.)/gs
};
function decodeEscape(code, language) {
  if (code.length === 1) return ESCAPES[language][code];
  return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
}
function decode(source, language) {
  const codes = /* @__PURE__ */ new Set();
  for (const [, code = ""] of source.matchAll(ESCAPE[language])) codes.add(code);
  const careless = [...codes].some((code) => decodeEscape(code, language) === void 0);
  if (careless) {
    const isWindowsPath = /^[A-Za-z]:\\/.test(source) && !codes.has("\\");
    if (isWindowsPath) return source;
    const mayBePath = !/\s/.test(source) || /\b[A-Za-z]:\\\w/.test(source);
    if (mayBePath && ["n", "t", "r"].some((code) => codes.has(code))) return void 0;
  }
  return source.replace(
    ESCAPE[language],
    (written, code) => careless && (code === "b" || code === "f") ? written : decodeEscape(code, language) ?? written
  );
}
function decodeJson(source) {
  try {
    return JSON.parse(`"${source}"`);
  } catch {
    return decode(source, "json");
  }
}
function isEscaped({ text, at }) {
  let backslashes = 0;
  while (text[at - backslashes - 1] === "\\") backslashes++;
  return backslashes % 2 === 1;
}
function readString(cursor, language) {
  const isRaw = language === "python" && (cursor.sees('r"') || cursor.sees("r'")) && cursor.take("r");
  const quote = cursor.takeAny(QUOTES);
  if (!quote) return void 0;
  const start = cursor.at;
  while (cursor.seek(quote) && isEscaped(cursor)) cursor.at++;
  const source = cursor.since(start);
  if (!cursor.take(quote)) cursor.fail();
  if (isRaw || !source.includes("\\")) return source;
  const isJson = language === "json" && quote === '"';
  return (isJson ? decodeJson(source) : decode(source, "python")) ?? cursor.fail();
}

// plugin/reply/text-calls/syntax/written.ts
var mapOf = (entries = /* @__PURE__ */ new Map()) => ({ kind: "map", text: "", entries });
var NUMBER2 = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
function meaningOf(word) {
  if (NUMBER2.test(word)) return Number.isFinite(Number(word)) ? Number(word) : void 0;
  if (/^(?:true|false)$/i.test(word)) return word.toLowerCase() === "true";
  return word === "null" || word === "None" ? null : void 0;
}

// plugin/reply/text-calls/syntax/literals.ts
var MAX_DEPTH = 64;
var BARE_KEY = /[\p{L}\p{N}_$.-]{0,80}/uy;
var WORD5 = /[\w.+-]*/y;
var readBareKey = (cursor) => cursor.takeWhile(BARE_KEY);
function readKey(cursor, separator) {
  cursor.skipSpace();
  const key = readString(cursor, "json") ?? (readBareKey(cursor) || void 0);
  cursor.skipSpace();
  return key !== void 0 && cursor.take(separator) ? key : void 0;
}
function readItems2(cursor, close, depth, readItem) {
  if (depth > MAX_DEPTH) cursor.fail();
  cursor.at++;
  cursor.skipSpace();
  while (!cursor.take(close)) {
    readItem();
    cursor.skipSpace();
    if (depth === 0 && seesClosing(cursor)) return;
    if (!cursor.take(",") && !cursor.sees(close)) cursor.fail();
    cursor.skipSpace();
  }
}
function readMap(cursor, readValue2, depth) {
  const start = cursor.at;
  const [separator, close] = cursor.sees("(") ? ["=", ")"] : [":", "}"];
  const entries = /* @__PURE__ */ new Map();
  readItems2(cursor, close, depth, () => {
    const key = readKey(cursor, separator) ?? cursor.fail();
    entries.set(key, readValue2(cursor, depth + 1, key));
  });
  return { kind: "map", text: cursor.since(start), entries };
}
function readList(cursor, readValue2, depth) {
  const start = cursor.at;
  const items = [];
  const close = cursor.sees("(") ? ")" : "]";
  readItems2(cursor, close, depth, () => items.push(readValue2(cursor, depth + 1)));
  return { kind: "list", text: cursor.since(start), items };
}
function literalsOf(language) {
  return function readValue2(cursor, depth) {
    cursor.skipSpace();
    if (cursor.sees("{")) return readMap(cursor, readValue2, depth);
    if (cursor.sees("[") || cursor.sees("(")) return readList(cursor, readValue2, depth);
    const text = readString(cursor, language);
    if (text !== void 0) return { kind: "string", text };
    const word = cursor.takeWhile(WORD5);
    return meaningOf(word) === void 0 ? cursor.fail() : { kind: "word", text: word };
  };
}
var readJsonValue = literalsOf("json");
var readPythonValue = literalsOf("python");
function parseLiteral(text) {
  const cursor = new Cursor(text.trim());
  const value = orMalformed(() => readJsonValue(cursor, 1));
  return value instanceof Malformed || !cursor.done ? void 0 : value;
}

// plugin/reply/text-calls/forms/form.ts
function schemaOf({ toolbox, name }) {
  return (name === void 0 ? void 0 : toolbox.find(name)?.schema) ?? {};
}
var declares = (head, key) => Object.hasOwn(schemaOf(head).properties ?? {}, key);

// plugin/reply/text-calls/forms/tagged-values.ts
var MAX_CLOSING_TAGS = 4;
function endsTheCall(cursor) {
  for (let tags = 0; tags < MAX_CLOSING_TAGS && seesClosing(cursor); tags++) {
    readMarker(cursor);
    cursor.skipSpace();
  }
  return cursor.done ? cursor.ending !== "cut" : seesNextCall(cursor);
}
function readValue(cursor, style, isAwaited) {
  const start = cursor.at;
  const isCallTag = (name) => CALL_TAGS.includes(name) || isWrapper(name);
  const matters = (name) => name === style.keyTag || name === style.valueTag || isCallTag(name);
  const structureFollows = () => {
    cursor.skipSpace();
    return cursor.done || seesClosing(cursor) || seesNextCall(cursor) || !!style.readKey(cursor);
  };
  let quotesCall = false;
  let openValues = 0;
  while (cursor.seek("<")) {
    const tagStart = cursor.at;
    const text = cursor.since(start);
    const tag = readTag(cursor, matters);
    if (!tag) cursor.at++;
    else if (tag.closing && tag.name === style.valueTag) {
      if (openValues > 0) openValues--;
      else if (cursor.lookAhead(structureFollows)) return { text, closed: true };
    } else if (quotesCall) {
      if (tag.name === style.valueTag && !tag.attributes.endsWith("/")) openValues++;
    } else if (isCallTag(tag.name) && !tag.closing) quotesCall = true;
    else {
      const tagEnd = cursor.at;
      cursor.at = tagStart;
      const key = cursor.lookAhead(() => style.readKey(cursor));
      const endsHere2 = key ? isAwaited(key.name) : isCallTag(tag.name) && cursor.lookAhead(() => endsTheCall(cursor));
      if (endsHere2) return { text, closed: false };
      const lastWord = /[\w-]*$/.exec(text.slice(-80))?.[0] ?? "";
      if (key ? text.endsWith("\n") : tag.name === style.keyTag && isAwaited(lastWord))
        cursor.fail();
      cursor.at = tagEnd;
    }
  }
  return cursor.fail();
}
function expectEndOfArguments(cursor) {
  cursor.skipSpace();
  if (cursor.done ? cursor.ending === "cut" : !seesClosing(cursor) && !seesNextCall(cursor))
    cursor.fail();
}
var withoutTagPrefix = (text) => text.endsWith(TAG_PREFIX) ? text.slice(0, -TAG_PREFIX.length) : text;
function readTaggedValues(cursor, head, style) {
  const values = /* @__PURE__ */ new Map();
  const nextKey = () => {
    cursor.skipSpace();
    return cursor.attempt(() => style.readKey(cursor));
  };
  for (let key = nextKey(); key; key = nextKey()) {
    const { name } = key;
    const isAwaited = (other) => other !== name && !values.has(other) && declares(head, other);
    const { text, closed } = readValue(cursor, style, isAwaited);
    if (values.has(name) && values.get(name)?.text !== text) cursor.fail();
    values.set(name, { key, text: withoutTagPrefix(text), closed });
  }
  if (values.size === 0) return void 0;
  expectEndOfArguments(cursor);
  return [...values.values()];
}

// plugin/reply/text-calls/forms/argument-tags.ts
var TAGGED_KEY = /[^<\n]{0,80}/y;
function takeAfterSpace(cursor, take, name) {
  return cursor.attempt(() => {
    cursor.skipSpace();
    return take(cursor, name) !== void 0;
  });
}
function readKey2(cursor) {
  const tagged = takeOpening(cursor, "arg_key");
  cursor.skipSpace();
  const name = tagged ? cursor.takeWhile(TAGGED_KEY).trimEnd() : readBareKey(cursor);
  if (!name) return void 0;
  const keyClosed = takeAfterSpace(cursor, takeClosing, "arg_key");
  const opened = takeAfterSpace(cursor, takeOpening, "arg_value");
  return keyClosed || opened ? { name, opened } : void 0;
}
var argumentTags = (cursor, head) => {
  if (!head.marked && !cursor.lookAhead(() => takeAfterSpace(cursor, takeOpening, "arg_key")))
    return void 0;
  const style = { keyTag: "arg_key", valueTag: "arg_value", readKey: readKey2 };
  const values = readTaggedValues(cursor, head, style);
  if (!values) return void 0;
  const entries = /* @__PURE__ */ new Map();
  for (const { key, text, closed } of values) {
    const begun = key.opened ? text : text.replace(/^\n/, "");
    entries.set(key.name, { kind: "raw", text: closed ? begun : begun.replace(/\n$/, "") });
  }
  return mapOf(entries);
};

// plugin/reply/mending/schema.ts
var TYPE_ALIASES = /* @__PURE__ */ new Map([
  ["float", "number"],
  ["double", "number"],
  ["int", "integer"],
  ["bool", "boolean"],
  ["str", "string"],
  ["list", "array"],
  ["dict", "object"]
]);
var MAX_REFERENCES = 6;
var listOf = (value) => Array.isArray(value) ? value : [];
function lookUp(reference, root) {
  const steps = reference.split("/").slice(1);
  return steps.reduce((node, step) => isJsonObject(node) ? node[step] : void 0, root);
}
function branchesOf(schema, root, depth = 0) {
  if (!isJsonObject(schema) || depth > MAX_REFERENCES) return [{}];
  if (schema.type !== void 0) return [schema];
  if (typeof schema.$ref === "string") return branchesOf(lookUp(schema.$ref, root), root, depth + 1);
  const onlyPart = listOf(schema.allOf).length === 1 ? schema.allOf : void 0;
  const options = listOf(schema.anyOf ?? schema.oneOf ?? onlyPart);
  if (options.length === 0) return [schema];
  return options.flatMap((option) => branchesOf(option, root, depth + 1));
}
var choicesIn = (branch) => "const" in branch ? [branch.const] : listOf(branch.enum);
function typesIn(branch) {
  if (branch.type === void 0) {
    if (branch.properties) return ["object"];
    return choicesIn(branch).map((choice) => choice === null ? "null" : typeof choice);
  }
  const types = [branch.type].flat().map((type) => TYPE_ALIASES.get(String(type)) ?? String(type));
  return branch.nullable === true ? [...types, "null"] : types;
}
function kindsOf(schema, root) {
  const types = branchesOf(schema, root).map(typesIn);
  return new Set(types.some(({ length }) => length === 0) ? [] : types.flat());
}
function branchOf(schema, kind, root) {
  const fitting = branchesOf(schema, root).filter((branch) => typesIn(branch).includes(kind));
  return fitting.length === 1 ? fitting[0] : void 0;
}
function itemsOf(schema, root) {
  const { items, prefixItems } = branchOf(schema, "array", root) ?? {};
  return isJsonObject(items) && !prefixItems ? items : void 0;
}
var choicesOf = (schema, root) => branchesOf(schema, root).flatMap(choicesIn);
var requiredBy = (schema) => listOf(schema?.required).map(String);
function standardised(key, value) {
  if (key === "type" && typeof value === "string") return TYPE_ALIASES.get(value) ?? value;
  if (isJsonObject(value) && value.nullable === true) return { ...value, type: typesIn(value) };
  return value;
}
function validityOf(input, schema) {
  try {
    const { Validator } = library("@cfworker/json-schema");
    const standard = JSON.parse(JSON.stringify(schema), standardised);
    const { valid, errors } = new Validator(standard, { formatAssertions: false }).validate(input);
    if (valid) return { verdict: "valid" };
    const places = errors.map(({ instanceLocation }) => instanceLocation.split("/")[1]);
    return { verdict: "invalid", argument: places.find(Boolean) };
  } catch {
    return { verdict: "unknown" };
  }
}

// plugin/reply/text-calls/forms/elements.ts
var MAX_DEPTH2 = 16;
function readElement(cursor) {
  cursor.skipSpace();
  const tagStart = cursor.sees(TAG_PREFIX) ? TAG_PREFIX : "<";
  const opening = seesClosing(cursor) ? void 0 : readTag(cursor, () => true);
  if (!opening || opening.closing || opening.attributes) return void 0;
  const start = cursor.at;
  for (let open = 1; cursor.seek(tagStart); ) {
    const text = cursor.since(start);
    const tag = readTag(cursor, (name) => name === opening.name);
    if (!tag) cursor.at++;
    else if (!tag.attributes.endsWith("/")) open += tag.closing ? -1 : 1;
    if (open === 0) return [opening.name, withoutTagPrefix(text)];
  }
  return cursor.fail();
}
function readElements(cursor) {
  const found = [];
  const next = () => cursor.attempt(() => readElement(cursor));
  for (let element = next(); element; element = next()) found.push(element);
  return found;
}
function asMap(found, schema, root, depth) {
  const entries = found.map(
    ([name, text]) => [name, nested(text, schema?.properties?.[name], root, depth + 1)]
  );
  return mapOf(new Map(entries));
}
function nested(text, schema, root, depth) {
  const kinds = kindsOf(schema, root);
  const isStructure = kinds.has("array") || kinds.has("object");
  const mayNest = text.includes(TAG_PREFIX) || isStructure && !kinds.has("string");
  if (!mayNest || depth > MAX_DEPTH2) return { kind: "raw", text };
  const cursor = new Cursor(text.trim());
  const found = orMalformed(() => readElements(cursor));
  if (found instanceof Malformed || !cursor.done) return { kind: "raw", text };
  const isList = isStructure ? kinds.has("array") : found.every(([name]) => name === "item");
  if (!isList) return asMap(found, branchOf(schema, "object", root), root, depth);
  const itemSchema = itemsOf(schema, root);
  const items = found.map(([, item]) => nested(item, itemSchema, root, depth + 1));
  return { kind: "list", text, items };
}
var elements = (cursor, head) => {
  const found = head.marked ? readElements(cursor) : [];
  if (found.length === 0) return void 0;
  expectEndOfArguments(cursor);
  const schema = schemaOf(head);
  return asMap(found, schema, schema, 0);
};

// plugin/reply/text-calls/forms/empty.ts
var emptyBody = (cursor, { marked }) => {
  cursor.skipSpace();
  return marked && seesClosing(cursor) ? mapOf() : void 0;
};

// plugin/reply/text-calls/forms/envelope.ts
var NAME_KEYS = ["name", "tool_name", "tool", "function"];
var USUAL_INPUT_KEYS = ["arguments", "parameters"];
var INPUT_KEYS = [...USUAL_INPUT_KEYS, "args", "params", "input", "tool_input"];
var IGNORED_KEYS = ["id", "tool_call_id", "call_id", "type", "index"];
var KEYS = [...NAME_KEYS, ...INPUT_KEYS, ...IGNORED_KEYS];
function seesEnvelopeKey(cursor) {
  return cursor.lookAhead(() => {
    cursor.skipSpace();
    cursor.takeAny(['"', "'"]);
    return KEYS.some((key) => cursor.sees(key)) || cursor.ranOut;
  });
}
function readField(cursor, head, fields) {
  if (!head.marked && !seesEnvelopeKey(cursor)) return false;
  const key = readKey(cursor, ":") ?? cursor.fail();
  const named = head.name !== void 0;
  cursor.skipSpace();
  if (!named && NAME_KEYS.includes(key)) {
    if (key === "function" && !fields.wentDown && cursor.take("{")) {
      fields.wentDown = true;
      return readFields(cursor, head, fields);
    }
    if (!cursor.sees('"') && !cursor.sees("'")) return false;
    head.name = readJsonValue(cursor, 1).text;
    return head.marked || head.toolbox.find(head.name) !== void 0;
  }
  if (!fields.sawInputKey && (named || head.marked ? INPUT_KEYS : USUAL_INPUT_KEYS).includes(key)) {
    fields.sawInputKey = true;
    fields.input = readJsonValue(cursor, 0);
    return true;
  }
  const ignored = IGNORED_KEYS.includes(key);
  if (!head.marked && (!ignored || cursor.sees("{") || cursor.sees("["))) return false;
  const value = readJsonValue(cursor, 1);
  if (!ignored) fields.others.set(key, value);
  return true;
}
function takeCommaBeforeField(cursor) {
  cursor.skipSpace();
  if (!cursor.take(",")) return false;
  cursor.skipSpace();
  return !cursor.sees("{") && !cursor.sees("}");
}
function readFields(cursor, head, fields) {
  do {
    if (!readField(cursor, head, fields)) return false;
  } while (cursor.attempt(() => takeCommaBeforeField(cursor)));
  cursor.skipSpace();
  return cursor.take("}") || fields.input !== void 0 || cursor.fail();
}
function inputOf2({ input, others }, cursor, head) {
  if (head.name === void 0) cursor.fail();
  if (input) return others.size === 0 ? input : cursor.fail();
  return head.marked ? mapOf(others) : cursor.fail();
}
var envelope = (cursor, head) => {
  if (!cursor.take("{")) return void 0;
  const fields = { sawInputKey: false, wentDown: false, others: /* @__PURE__ */ new Map() };
  const input = orMalformed(
    () => readFields(cursor, head, fields) ? inputOf2(fields, cursor, head) : void 0
  );
  if (!(input instanceof Malformed)) return input;
  if (head.marked || head.name !== void 0 && fields.sawInputKey) throw input;
  return void 0;
};

// plugin/reply/text-calls/forms/gemma.ts
var DELIMITERS = ['<|"|>', "<escape>"];
var CALL_END = /["']?\}\s*<(?:tool_call\||end_function_call)>/;
var LAST_KEY = /,([\w-]{1,80}):$/;
var PLAIN2 = /[^,{}[\]<]*/y;
function seesValueEnd(cursor) {
  cursor.skipSpace();
  return cursor.done || /[,}\]<]/.test(cursor.peek());
}
function readDelimited(cursor, delimiter, head) {
  const start = cursor.at;
  const paired = cursor.seek(delimiter);
  const text = cursor.since(start);
  if (paired && cursor.take(delimiter) && cursor.lookAhead(() => seesValueEnd(cursor))) return text;
  const nextKey = paired ? LAST_KEY.exec(text) : null;
  const end = CALL_END.exec(text) ?? (declares(head, nextKey?.[1] ?? "") ? nextKey : null);
  if (!end || !paired && cursor.ending === "cut") cursor.fail();
  cursor.at = start + end.index + (/^["']/.test(end[0]) ? 1 : 0);
  return text.slice(0, end.index);
}
function commaEndsArgument(cursor, head) {
  cursor.take(",");
  const spaced = cursor.skipSpace() !== "";
  const key = readBareKey(cursor);
  if (!key || !cursor.take(":")) return false;
  if (declares(head, key)) return true;
  return spaced ? false : cursor.fail();
}
function readUndelimited(cursor, head, isArgument) {
  const start = cursor.at;
  const first = cursor.takeWhile(PLAIN2).trim();
  if (meaningOf(first) !== void 0 && !isArgument) return { kind: "word", text: first };
  for (let open = 0; ; cursor.takeWhile(PLAIN2)) {
    const text = cursor.since(start);
    if (cursor.takeAny(DELIMITERS)) return { kind: "string", text };
    const next = cursor.peek() || cursor.fail();
    if (next === "{" || next === "[") open++;
    else if (next === "}" || next === "]") open--;
    const endsAtComma = next === "," && open === 0 && (!isArgument || cursor.lookAhead(() => commaEndsArgument(cursor, head)));
    if (open < 0 || endsAtComma) {
      const isWord = meaningOf(text.trim()) !== void 0;
      if (isWord) return { kind: "word", text: text.trim() };
      return { kind: "string", text: text.replace(/^ (?! )/, "") };
    }
    cursor.at++;
  }
}
function valuesOf(head) {
  const schema = schemaOf(head);
  return function readValue2(cursor, depth, key = "") {
    const start = cursor.at;
    cursor.skipSpace();
    const delimiter = cursor.takeAny(DELIMITERS);
    const text = delimiter ? readDelimited(cursor, delimiter, head) : readString(cursor, "json");
    if (text !== void 0) return { kind: "string", text };
    const kinds = depth === 1 ? kindsOf(schema.properties?.[key], schema) : void 0;
    const isText = kinds?.size === 1 && kinds.has("string");
    if (!isText && cursor.sees("{")) return readMap(cursor, readValue2, depth);
    if (!isText && cursor.sees("[")) return readList(cursor, readValue2, depth);
    cursor.at = start;
    return readUndelimited(cursor, head, kinds?.has("string") ?? false);
  };
}
function seesDelimitedValue(cursor) {
  cursor.take("{");
  const before = cursor.takeWhile(/[^<"'}\n]{0,200}/y);
  return before !== "" && cursor.takeAny(DELIMITERS) !== void 0;
}
var gemmaBraces = (cursor, head) => {
  cursor.skipSpace();
  if (!cursor.sees("{")) return void 0;
  const isGemma = head.name?.startsWith("call:") || cursor.lookAhead(() => seesDelimitedValue(cursor));
  return isGemma ? readMap(cursor, valuesOf(head), 0) : void 0;
};

// plugin/reply/text-calls/forms/json.ts
var jsonArguments = (cursor, head) => {
  cursor.skipSpace();
  if (!cursor.sees("{")) return void 0;
  const looksLikeArguments = () => {
    cursor.take("{");
    cursor.skipSpace();
    if (cursor.sees("}")) return !schemaOf(head).required?.length;
    return cursor.sees('"') || cursor.sees("'");
  };
  return head.marked || cursor.lookAhead(looksLikeArguments) ? readJsonValue(cursor, 0) : void 0;
};

// plugin/reply/text-calls/forms/parameter-tags.ts
var hasEquals = ({ attributes }) => attributes.startsWith("=");
var isFramed = ({ text, closed }) => /^\r?\n/.test(text) && (text.endsWith("\n") || !closed);
function withoutFrame(text) {
  const newline = text.startsWith("\r\n") ? "\r\n" : "\n";
  const rest = text.startsWith(newline) ? text.slice(newline.length) : text;
  return rest.endsWith(newline) ? rest.slice(0, -newline.length) : rest;
}
function textOf3(value, { wrapper }, allFramed) {
  const { key, text, closed } = value;
  const mayBeQwen = hasEquals(key.tag) && wrapper !== "seed";
  const isQwen = mayBeQwen && (wrapper !== void 0 || isFramed(value));
  if (isQwen || allFramed && key.tag.namespace !== "DSML") return withoutFrame(text);
  return closed ? text : text.replace(/\r?\n$/, "");
}
function writtenAs({ attributes }, text) {
  if (attributes.includes('string="true"')) return { kind: "string", text };
  return attributes.includes('string="false"') && parseLiteral(text) || { kind: "raw", text };
}
var parameterTags = (cursor, head) => {
  let first;
  const readKey3 = (cursor2) => {
    const tag = takeOpening(cursor2, "parameter");
    const name = tag && labelOf(tag);
    if (!tag || !name || tag.attributes.endsWith("/")) return void 0;
    first ??= tag;
    const sameSpelling = hasEquals(tag) === hasEquals(first) && tag.namespace === first.namespace;
    return sameSpelling ? { name, tag } : void 0;
  };
  const style = { keyTag: "parameter", valueTag: "parameter", readKey: readKey3 };
  const values = readTaggedValues(cursor, head, style);
  if (!values) return void 0;
  const allFramed = values.every(isFramed);
  const entries = values.map(
    (value) => [value.key.name, writtenAs(value.key.tag, textOf3(value, head, allFramed))]
  );
  return mapOf(new Map(entries));
};

// plugin/reply/text-calls/forms/python.ts
var pythonCall = (cursor, head) => {
  if (!cursor.sees("(")) return void 0;
  const looksLikeArguments = () => {
    cursor.take("(");
    cursor.skipSpace();
    if (cursor.sees(")")) return !schemaOf(head).required?.length;
    if (!readBareKey(cursor)) return false;
    cursor.skipSpace();
    if (!cursor.take("=")) return false;
    cursor.skipSpace();
    const words2 = ["True", "False", "None", "true", "false", "null", 'r"', "r'"];
    return /["'[{(\d-]/.test(cursor.peek()) || cursor.takeAny(words2) !== void 0;
  };
  if (!head.marked && !cursor.lookAhead(looksLikeArguments)) return void 0;
  return readMap(cursor, readPythonValue, 0);
};

// plugin/reply/text-calls/forms/index.ts
var FORMS_AFTER_A_NAME = [
  gemmaBraces,
  jsonArguments,
  pythonCall,
  parameterTags,
  argumentTags,
  emptyBody,
  elements
];
var FORMS_WITH_A_NAME_INSIDE = [envelope];
function readBody(cursor, head) {
  for (const form of head.name === void 0 ? FORMS_WITH_A_NAME_INSIDE : FORMS_AFTER_A_NAME) {
    const input = cursor.attempt(() => form(cursor, head));
    if (input) return input;
  }
  return void 0;
}

// plugin/reply/text-calls/head.ts
var NAME4 = /[\p{L}\p{N}_.:/-]{0,128}/uy;
var CALL_ID = /[\w-]{0,64}/y;
var CHANNEL_WORDS = ["assistant", "commentary", "analysis"];
var NAME_PREFIXES = ["call:", "functions.", "function", ">>>"];
var HEAD_INITIALS = [...CHANNEL_WORDS, ...NAME_PREFIXES, "to="].map(
  (word) => word.charAt(0)
);
var MAX_HEADER_PARTS = 8;
function skipHeader(cursor, words2) {
  const takePart = () => {
    cursor.skipSpace();
    return takeOpening(cursor, "start", "channel", "constrain", "message") ?? cursor.takeAny(words2);
  };
  let parts = 0;
  while (parts < MAX_HEADER_PARTS && cursor.attempt(takePart)) parts++;
  return parts > 0;
}
function readRecipient(cursor, head) {
  const hasChannel = skipHeader(cursor, CHANNEL_WORDS);
  cursor.skipSpace();
  if (!cursor.take("to=")) return void 0;
  skipHeader(cursor, []);
  const hasNamespace = cursor.take("functions.");
  skipHeader(cursor, []);
  const name = cursor.takeWhile(NAME4);
  const isTool = head.toolbox.find(name) || hasNamespace || hasChannel && name !== "user";
  if (!name || !isTool) return void 0;
  skipHeader(cursor, [...CHANNEL_WORDS, "json", "code"]);
  return { ...head, name, marked: true };
}
function takeRecipientBeforeCall(cursor, head) {
  return cursor.attempt(() => {
    if (!readRecipient(cursor, head)) return false;
    cursor.skipSpace();
    return seesNextCall(cursor);
  });
}
function readCallTag(cursor, head) {
  const tag = takeOpening(cursor, ...CALL_TAGS);
  const name = tag && labelOf(tag);
  return name ? { ...head, name, marked: true } : void 0;
}
function takeSeparator(cursor) {
  cursor.skipSpace();
  if (cursor.take("[CALL_ID]")) {
    cursor.takeWhile(CALL_ID);
    cursor.take("[ARGS]");
    return true;
  }
  return cursor.take("[ARGS]") || !!takeOpening(cursor, "tool_sep", "tool_call_argument_begin");
}
function seesOfferedName(cursor, { toolbox }) {
  const takeName = () => toolbox.names.some(
    (name) => cursor.attempt(() => cursor.take(name) && /^(?:[:.]\d+)?$/.test(cursor.takeWhile(NAME4)))
  );
  return cursor.lookAhead(takeName) || cursor.lookAhead(() => cursor.takeAny(NAME_PREFIXES) !== void 0 && takeName());
}
function readName(cursor, head) {
  const hasType = cursor.attempt(
    () => cursor.take("function") && takeSeparator(cursor) && !cursor.sees("{")
  );
  if (!head.marked && !hasType && !seesOfferedName(cursor, head)) return void 0;
  cursor.take(">>>");
  const written = cursor.takeWhile(NAME4);
  if (!written) return void 0;
  const untyped = written.replace(/^function/, "");
  const typeIsJoined = !head.toolbox.find(written) && head.toolbox.names.includes(untyped);
  const separated = cursor.attempt(() => takeSeparator(cursor));
  return {
    ...head,
    name: typeIsJoined ? untyped : written,
    marked: head.marked || hasType || typeIsJoined || separated
  };
}
function readHead(cursor, head) {
  return cursor.attempt(() => readCallTag(cursor, head)) ?? cursor.attempt(() => readRecipient(cursor, head)) ?? cursor.attempt(() => readName(cursor, head)) ?? head;
}

// plugin/reply/text-calls/call.ts
var UP_TO_MARKUP = /[^<\n]*/y;
var MAX_STRAY_TEXT = 200;
function skipBrokenBody(cursor, acrossParagraphs) {
  let paragraphEnd;
  for (cursor.takeWhile(UP_TO_MARKUP); !cursor.done; cursor.takeWhile(UP_TO_MARKUP)) {
    if (seesClosing(cursor)) return;
    if (seesNextCall(cursor)) break;
    if (cursor.sees("\n\n")) paragraphEnd ??= cursor.at;
    if (paragraphEnd !== void 0 && !acrossParagraphs) break;
    cursor.at++;
  }
  cursor.at = paragraphEnd ?? cursor.at;
}
function looksLikeBody(cursor) {
  cursor.skipSpace();
  if (cursor.ranOut || /[{[<]/.test(cursor.peek())) return true;
  const line = cursor.takeWhile(UP_TO_MARKUP);
  cursor.skipSpace();
  return line.length < MAX_STRAY_TEXT && seesClosing(cursor);
}
function readFencedBody(cursor, head) {
  cursor.skipSpace();
  if (!head.marked || !takeFenceOpening(cursor)) return void 0;
  cursor.skipSpace();
  const input = readBody(cursor, head);
  cursor.skipSpace();
  cursor.take("```");
  return input;
}
var readArguments = (cursor, head) => readBody(cursor, head) ?? cursor.attempt(() => readFencedBody(cursor, head));
function readCall2(cursor, before, expectation) {
  const start = cursor.at;
  cursor.ranOut = false;
  const head = readHead(cursor, { ...before });
  const nameIsMarked = head.marked && !before.marked;
  let input = orMalformed(() => readArguments(cursor, head));
  const isLikely = expectation === "likely" || nameIsMarked;
  if (!input && (expectation === "certain" || isLikely && cursor.lookAhead(() => looksLikeBody(cursor))))
    input = new Malformed(cursor.ranOut);
  if (!input) {
    cursor.at = start;
    return void 0;
  }
  if (input instanceof Malformed) {
    if (input.cut) cursor.at = cursor.text.length;
    else skipBrokenBody(cursor, head.marked);
  }
  return { name: head.name, input, source: cursor.since(start), marked: head.marked };
}

// plugin/reply/text-calls/group.ts
var GroupReader = class {
  group = { calls: [], fenced: false, bare: true, thoughtEnd: "" };
  cursor;
  head;
  /** The opening marker or hint whose call has yet to come. */
  awaiting;
  sawOpening = false;
  openedAt = 0;
  inFence = false;
  inList = false;
  constructor(cursor, toolbox) {
    this.cursor = cursor;
    this.head = { toolbox, marked: false };
  }
  read() {
    const { cursor, group } = this;
    const start = cursor.at;
    let end = start;
    while (!cursor.done && (this.takeMarkup() || this.takeCall() || this.takePunctuation())) {
      end = cursor.at;
      cursor.skipSpace();
    }
    const nothingFollows = cursor.done;
    cursor.at = group.calls.length > 0 && this.seesCutMarkup() ? cursor.text.length : end;
    const leftOpen = this.awaiting === "opening";
    const lostCall = group.calls.length === 0 ? this.sawOpening : leftOpen && cursor.ending === "cut";
    if (nothingFollows && lostCall)
      group.calls.push({
        input: new Malformed(leftOpen),
        source: cursor.since(start),
        marked: true
      });
    return group.calls.length > 0 || this.sawOpening ? group : void 0;
  }
  get begun() {
    return this.sawOpening || this.group.calls.length > 0;
  }
  seesCutMarkup() {
    const { cursor } = this;
    return cursor.lookAhead(() => {
      if (!/[<[\]`]/.test(cursor.peek())) return false;
      cursor.ranOut = false;
      readMarker(cursor);
      if (this.inFence) cursor.sees("```");
      return cursor.ranOut;
    });
  }
  takeMarkup() {
    const { cursor, group, head } = this;
    const start = cursor.at;
    const marker = cursor.attempt(() => {
      const found = readMarker(cursor);
      return found?.kind === "closing" && !this.begun ? void 0 : found;
    });
    if (marker) {
      if (group.calls.length === 0) group.bare = false;
      this.awaiting = marker.kind === "closing" ? void 0 : marker.kind;
      this.inList = false;
      if (marker.kind === "opening") {
        this.sawOpening = true;
        this.openedAt = start;
        head.marked = true;
        head.wrapper = marker.namespace;
      }
      return true;
    }
    const thoughtEnd = this.awaiting === "opening" && takeThoughtEnd(cursor, false);
    if (thoughtEnd) group.thoughtEnd = thoughtEnd;
    return !!thoughtEnd || this.takeFence() || this.takeList() || takeRecipientBeforeCall(cursor, head);
  }
  takeFence() {
    const { cursor, group } = this;
    const mayOpen = this.awaiting !== void 0 || !this.begun || group.fenced;
    if (this.inFence ? !this.begun || !cursor.take("```") : !mayOpen || !takeFenceOpening(cursor))
      return false;
    this.inFence = !this.inFence;
    if (!this.awaiting && !this.begun) group.fenced = true;
    return true;
  }
  takeList() {
    const { cursor } = this;
    if (this.inList || !cursor.sees("[") || cursor.sees("[/")) return false;
    cursor.at++;
    this.inList = true;
    if (!this.begun) this.group.bare = false;
    return true;
  }
  takeCall() {
    const { cursor, head } = this;
    if (cursor.sees("]") && this.inList) return false;
    const opened = this.awaiting === "opening";
    const call = readCall2(cursor, head, opened ? this.inList ? "certain" : "likely" : "none");
    if (!call) return false;
    const hasArguments = "entries" in call.input && call.input.entries.size > 0;
    if (opened && !hasArguments) call.source = cursor.since(this.openedAt);
    this.group.calls.push(call);
    this.awaiting = void 0;
    head.marked ||= this.inList;
    return true;
  }
  /** Also takes the brace or bracket too many that models often write. */
  takePunctuation() {
    const { cursor } = this;
    if (!this.begun || this.seesCutMarkup()) return false;
    const taken = cursor.takeAny([",", ";", "]", "}"]);
    if (taken === "]") this.inList = false;
    return taken !== void 0;
  }
};
var readGroup = (cursor, toolbox) => new GroupReader(cursor, toolbox).read();

// plugin/reply/mending/names.ts
var LEADING_MARKUP = /^(?:\s|["'`]|<(?:function=|invoke name=)|<[^<>]*>|\[TOOL_CALLS\]|to=|name=)+/;
var NAME5 = /^[\p{L}\p{N}_.:/-]+/u;
var TRAILING_MARKUP = /^(?:\s*(?:$|[<>[{("'`=]|commentary|analysis|json)|\n)/;
var CALL_NUMBER = /[:.]\d*$/;
var HARMONY_WORDS = /(?:commentary|analysis)?(?:json)?$/;
var NAMESPACE = /^(.*)(?:[.:/]|__)(?=.)|^(?:functions?|tools?)_/;
var LONGEST_NAME = 400;
var MAX_SUGGESTIONS = 3;
var squashed = (name) => name.toLowerCase().replace(/[\s_.:/-]/g, "");
var withoutLeadingMarkup = (written) => written.slice(0, LONGEST_NAME).replace(LEADING_MARKUP, "");
var firstNameIn = (written) => NAME5.exec(withoutLeadingMarkup(written))?.[0] ?? "";
function nearestNames(name, offered) {
  const words2 = name.split(/[_.:/-]|(?<=[a-z])(?=[A-Z])/).map(squashed).filter(({ length }) => length > 2);
  const isNear = (tool) => words2.some((word) => squashed(tool).includes(word) || word.includes(squashed(tool)));
  return offered.filter(isNear).sort((one, other) => one.length - other.length).slice(0, MAX_SUGGESTIONS);
}
function nameMeant(written, offered) {
  const text = withoutLeadingMarkup(written);
  const name = firstNameIn(text);
  const readings = [text];
  if (TRAILING_MARKUP.test(text.slice(name.length))) {
    const plain = name.replace(CALL_NUMBER, "");
    readings.push(name, plain);
    const [prefix = "", namespace] = NAMESPACE.exec(plain) ?? [];
    const ofOtherTools = namespace && offered.some((tool) => tool.startsWith(`${namespace}_`));
    const local = ofOtherTools ? plain : plain.slice(prefix.length);
    readings.push(plain.replace(/^(?:call:|functions\.)/, ""), local);
    const unjoined = local.replace(HARMONY_WORDS, "");
    if (offered.includes(unjoined)) readings.push(unjoined);
  }
  for (const reading of readings) {
    if (offered.includes(reading)) return reading;
    const alike = offered.filter((tool) => squashed(tool) === squashed(reading));
    if (alike.length > 0) return alike.length === 1 ? alike[0] : void 0;
  }
  return void 0;
}

// plugin/reply/mending/faults.ts
var isPlainName = (text) => /^[\p{L}\p{N}_.:-]{1,64}$/u.test(text);
var theCall = (tool) => tool === void 0 ? "The tool call" : `The call to "${tool}"`;
function unknownTool(written, offered) {
  const name = firstNameIn(written);
  const problem = isPlainName(name) ? `There is no tool named "${name}"` : "The call names no tool";
  const nearest = nearestNames(name, offered).map((tool) => `"${tool}"`);
  const hint = nearest.length > 0 ? ` (the nearest on offer: ${nearest.join(", ")})` : "";
  return { kind: "unknown tool", detail: `${problem}${hint}.` };
}
function missingArguments(tool, keys) {
  const list = keys.map((key) => `"${key}"`).join(", ");
  const detail = `${theCall(tool)} lacks the required argument${keys.length > 1 ? "s" : ""} ${list}.`;
  return { kind: "missing argument", tool, detail };
}
function brokenCall(tool, cut) {
  const named = tool === void 0 ? {} : { tool };
  if (cut)
    return { kind: "cut call", ...named, detail: `${theCall(tool)} was cut off before its end.` };
  const detail = `${theCall(tool)} is malformed, so its arguments cannot be read.`;
  return { kind: "unreadable arguments", ...named, detail };
}
function invalidArgument(tool, key = "") {
  const which = isPlainName(key) ? `an argument "${key}" that does` : "arguments that do";
  const detail = `${theCall(tool)} has ${which} not fit the tool's schema.`;
  return { kind: "unreadable arguments", tool, detail };
}

// plugin/reply/mending/synonyms.ts
var words = (list) => new Set(list.split(" "));
var MEANINGS = {
  file: words("path filepath file filename targetfile absolutepath relativepath"),
  folder: words("path directory dir folder dirpath directorypath"),
  workingFolder: words("workdir cwd workingdirectory workingdir directory dir"),
  content: words("content contents text filetext filecontent filecontents"),
  oldText: words("oldstring oldstr oldtext oldcontent old search find"),
  newText: words("newstring newstr newtext newcontent new replace replacement"),
  everyMatch: words("replaceall all global"),
  firstLine: words("offset startline linestart fromline"),
  lineCount: words("limit maxlines numlines linecount"),
  command: words("command cmd commandline shellcommand"),
  background: words("background runinbackground isbackground"),
  pattern: words("pattern regex regexp query searchpattern"),
  filePattern: words("pattern glob globpattern"),
  fileFilter: words("include glob filepattern includepattern"),
  query: words("query queries q searchquery searchterm"),
  url: words("url uri link"),
  skillName: words("name skill skillname"),
  skillId: words("id skill skillid skillname"),
  agent: words("agent agenttype subagenttype"),
  todos: words("todos todolist tasks")
};
var means = (key, meaning) => MEANINGS[meaning].has(squashed(key));
function areSynonyms(key, other) {
  const [one, two] = [squashed(key), squashed(other)];
  return one === two || Object.values(MEANINGS).some((group) => group.has(one) && group.has(two));
}
var holdsFileText = (key) => means(key, "content") || means(key, "oldText") || means(key, "newText");

// plugin/reply/mending/listings.ts
var MARGINS = [/^(\d+):(?: |$)/, /^ *(\d+)(?:\t| {2}|→|\| ?|$)/];
var ANY_MARGIN = /^ *(\d+)(?:: |:$|\t|→|\| )/;
var MAX_HEADING_LINES = 4;
var fileNameOf = (path) => path.split(/[\\/]/).at(-1) ?? "";
function namesFile(heading, fileName) {
  const spaced = ` ${heading} `.replace(/[\\/<>]|[,:] /g, " ");
  return spaced.includes(` ${fileName} `);
}
function numberedLines(text, fileName) {
  const top = text.split("\n", MAX_HEADING_LINES + 1);
  const first = top.findIndex((line) => MARGINS.some((margin2) => margin2.test(line)));
  const margin = MARGINS.find((candidate) => candidate.test(top[first] ?? ""));
  if (!margin || !namesFile(top.slice(0, first).join(" "), fileName)) return void 0;
  const lines = /* @__PURE__ */ new Map();
  for (const line of text.split(/\r?\n/).slice(first)) {
    const [prefix, digits] = margin.exec(line) ?? [];
    const number = Number(digits);
    if (prefix === void 0 || lines.size > 0 && !lines.has(number - 1)) break;
    lines.set(number, line.slice(prefix.length));
  }
  return { margin, lines, isNumbered: true };
}
function plainLines(text, read, fileName) {
  const input = Object.entries(parseObject(argumentsOfCall(read)) ?? {});
  const [, path] = input.find(([key]) => means(key, "file")) ?? [];
  if (typeof path !== "string" || fileNameOf(path) !== fileName) return void 0;
  const [, offset] = input.find(([key]) => means(key, "firstLine")) ?? [];
  const first = Number(offset) || 1;
  const lines = text.split(/\r?\n/).map((line, index) => [first + index, line]);
  return { margin: ANY_MARGIN, lines: new Map(lines), isNumbered: false };
}
function outputsIn(message, { profile }) {
  if (message.role === "tool") return [textOf(message)];
  if (message.role !== "user") return [];
  const { content } = message;
  const parts = Array.isArray(content) ? content.map(({ text = "" }) => text) : [textOf(message)];
  return parts.filter((text) => profile.kindOf(text) === "attachment");
}
function listingsOf2(path, toolbox) {
  const { messages: messages2 } = toolbox.request;
  const fileName = fileNameOf(path);
  const listings = [];
  let reads = [];
  for (const [index, message] of messages2.entries()) {
    if (message.tool_calls)
      reads = message.tool_calls.filter(
        (call) => roleOf(toolbox.profile, nameOfCall(call)) === "read"
      );
    const read = reads.find(({ id }) => id === message.tool_call_id);
    const laterArguments = () => messages2.slice(index).flatMap(({ tool_calls }) => (tool_calls ?? []).map(argumentsOfCall));
    for (const text of outputsIn(message, toolbox)) {
      const lines = numberedLines(text, fileName) ?? (read && plainLines(text, read, fileName));
      if (lines) listings.push({ ...lines, laterArguments });
    }
  }
  return listings.reverse();
}

// plugin/reply/mending/line-numbers.ts
var MAY_HAVE_NUMBERS = /^ *\d+[:\t →|]/m;
function textUnder(object, meaning) {
  const found = Object.entries(object).find(
    ([key, value]) => typeof value === "string" && means(key, meaning)
  );
  return found && [found[0], String(found[1])];
}
function linesOf2(text, { margin }) {
  return text.split("\n").map((whole) => {
    const [prefix = "", digits] = margin.exec(whole) ?? [];
    const number = digits === void 0 ? void 0 : Number(digits);
    return { number, text: whole.slice(prefix.length), whole };
  });
}
var fileTextOf = ({ lines }) => `${[...lines.values()].join("\n")}
`;
function textsWrittenBy(input) {
  if (Array.isArray(input)) return input.flatMap(textsWrittenBy);
  if (!isJsonObject(input)) return [];
  const own = textUnder(input, "newText") ?? textUnder(input, "content");
  return own ? [own[1]] : Object.values(input).filter(Array.isArray).flatMap(textsWrittenBy);
}
function copiedLines(oldText, listing) {
  const lines = linesOf2(oldText, listing);
  const numbered = lines.filter(({ number }) => number !== void 0);
  const isListed = ({ number = 0, text }) => listing.lines.get(number)?.startsWith(text) ?? false;
  const plain = lines.map(({ text }) => text).join("\n");
  if (numbered.length === 0 || !plain.trim() || !numbered.every(isListed)) return void 0;
  if (!fileTextOf(listing).includes(plain)) return void 0;
  const written = listing.laterArguments().flatMap((text) => textsWrittenBy(parseObject(text)));
  return written.some((text) => text.includes(oldText)) ? void 0 : lines;
}
function withoutContinuedNumbers(newText, old, listing) {
  const first = old.find(({ number }) => number !== void 0)?.number ?? 0;
  const lines = linesOf2(newText, listing);
  const beyond = first + old.length + lines.length;
  const continues3 = ({ number }) => number !== void 0 && number >= first && number < beyond;
  return lines.map((line) => continues3(line) ? line.text : line.whole).join("\n");
}
function mendEdit(edit, listings) {
  if (!isJsonObject(edit)) return void 0;
  const [oldKey, oldText = ""] = textUnder(edit, "oldText") ?? [];
  if (oldKey === void 0 || !MAY_HAVE_NUMBERS.test(oldText)) return void 0;
  for (const listing of listings()) {
    if (fileTextOf(listing).includes(oldText)) return void 0;
    const old = copiedLines(oldText, listing);
    if (!old) continue;
    const mended = { ...edit, [oldKey]: old.map(({ text }) => text).join("\n") };
    const [newKey, newText = ""] = textUnder(edit, "newText") ?? [];
    if (newKey !== void 0) mended[newKey] = withoutContinuedNumbers(newText, old, listing);
    return mended;
  }
  return void 0;
}
function withoutCopiedNumbers(tool, input, toolbox) {
  const path = roleOf(toolbox.profile, tool) === "edit" && textUnder(input, "file")?.[1];
  if (!path) return void 0;
  let found;
  const listings = () => {
    found ??= listingsOf2(path, toolbox);
    return found;
  };
  let mended = mendEdit(input, listings);
  for (const [key, list] of Object.entries(input)) {
    if (!Array.isArray(list)) continue;
    const edits = list.map((edit) => mendEdit(edit, listings) ?? edit);
    if (edits.some((edit, index) => edit !== list[index]))
      mended = { ...mended ?? input, [key]: edits };
  }
  return mended;
}
function writesListing(tool, input, toolbox) {
  const path = roleOf(toolbox.profile, tool) === "write" && textUnder(input, "file")?.[1];
  const content = textUnder(input, "content")?.[1] ?? "";
  if (!path || !MAY_HAVE_NUMBERS.test(content)) return false;
  return listingsOf2(path, toolbox).some(
    (listing) => listing.isNumbered && linesOf2(content, listing).filter(
      ({ number = 0, text }) => text && listing.lines.get(number) === text
    ).length > 1
  );
}

// plugin/reply/mending/keys.ts
var WRAPPER_KEYS = ["arguments", "args", "parameters", "params", "input", "tool_input", "kwargs"];
var MAX_WRAPPINGS = 4;
var keysOf = (schema) => Object.keys(schema?.properties ?? {});
function insideWrapper(entries, { name, schema }) {
  const isOwnName = (key2, { text }) => /^(?:tool_)?name$|^tool$/.test(key2) && nameMeant(text, [name]) !== void 0;
  const rest = [...entries].filter(([key2, value2]) => !isOwnName(key2, value2));
  const [key = "", value] = rest[0] ?? [];
  const isWrapper2 = (WRAPPER_KEYS.includes(key) || key === name) && !keysOf(schema).includes(key);
  if (!value || rest.length > 1 || !isWrapper2) return void 0;
  const inner = value.kind === "map" ? value : parseLiteral(value.text);
  if (inner?.kind !== "map") return void 0;
  return keysOf(schema).length > 0 || inner.entries.size === 0 ? inner : void 0;
}
function unwrapped(written, tool) {
  let value = written;
  for (let layer = 0; value && layer < MAX_WRAPPINGS; layer++) {
    if (value.kind === "map") {
      const inner = insideWrapper(value.entries, tool);
      if (!inner) return value.entries;
      value = inner;
    } else if (value.kind === "list") {
      if (value.items.length > 1) return void 0;
      value = value.items[0] ?? mapOf();
    } else if (/^(?:null|None|)$/.test(value.text.trim())) return /* @__PURE__ */ new Map();
    else value = parseLiteral(value.text);
  }
  return void 0;
}
function renamed(entries, schema) {
  const declared = keysOf(schema);
  const strays = [...entries.keys()].filter((key) => !declared.includes(key));
  if (strays.length === 0) return entries;
  const absent = declared.filter((key) => !entries.has(key));
  const keyMeant = (key) => {
    if (declared.includes(key)) return key;
    const [target, another] = absent.filter((candidate) => areSynonyms(key, candidate));
    if (target === void 0 || another !== void 0) return key;
    return strays.some((other) => other !== key && areSynonyms(other, target)) ? key : target;
  };
  return new Map([...entries].map(([key, value]) => [keyMeant(key), value]));
}
function gathered(entries, schema, root) {
  const [listKey, another] = requiredBy(schema).filter((key) => !entries.has(key));
  if (listKey === void 0 || another !== void 0) return entries;
  const item = branchOf(itemsOf(schema?.properties?.[listKey], root), "object", root);
  const declared = keysOf(schema);
  const strays = renamed(new Map([...entries].filter(([key]) => !declared.includes(key))), item);
  const needed = requiredBy(item);
  if (needed.length === 0 || !needed.every((key) => strays.has(key))) return entries;
  const kept = [...entries].filter(([key]) => declared.includes(key));
  return new Map([...kept, [listKey, { kind: "list", text: "", items: [mapOf(strays)] }]]);
}
var underSchemaKeys = (entries, schema, root) => gathered(renamed(entries, schema), schema, root);

// plugin/reply/mending/typing.ts
var MAX_DEPTH3 = 100;
function allows(kinds, written) {
  if (kinds.size === 0) return true;
  if (written.kind === "map") return kinds.has("object");
  if (written.kind === "list") return kinds.has("array");
  if (written.kind !== "word") return kinds.has("string");
  const value = meaningOf(written.text);
  if (value === null) return kinds.has("null");
  return kinds.has(typeof value) || kinds.has("integer") && Number.isInteger(value);
}
function decoded(written, kinds) {
  const isText = written.kind === "string" || written.kind === "raw";
  const mayStay = allows(kinds, written);
  const onlyText = kinds.size === 1 && kinds.has("string");
  if (!isText || onlyText || mayStay && written.kind === "string") return void 0;
  const literal = parseLiteral(written.text);
  if (!literal || literal.kind === "string" || !allows(kinds, literal)) return void 0;
  const losesDigits = /^[+-]?\d+$/.test(literal.text) && !Number.isSafeInteger(Number(literal.text));
  if (losesDigits) return void 0;
  const couldBeText = literal.kind === "word" && (kinds.size === 0 || literal.text === "None");
  return mayStay && couldBeText ? void 0 : literal;
}
function standsForNothing(written, kinds) {
  if (written.kind === "list" || written.kind === "map" || allows(kinds, written)) return false;
  const text = written.text.trim();
  return text === "" || meaningOf(text) === null && !kinds.has("null");
}
function mayBeText(written, key) {
  if (written.kind === "word") return meaningOf(written.text) !== null;
  const mayBeLines = written.kind === "list" && written.items.every(({ kind }) => kind === "string");
  return holdsFileText(key) && written.text !== "" && !mayBeLines;
}
var Typing = class {
  missing = [];
  root;
  depth = 0;
  constructor(root) {
    this.root = root;
  }
  object(entries, schema) {
    const required = requiredBy(schema);
    const properties = schema?.properties ?? {};
    const others = isJsonObject(schema?.additionalProperties) ? schema.additionalProperties : void 0;
    const keyed2 = underSchemaKeys(entries, schema, this.root);
    this.missing.push(...required.filter((key) => !keyed2.has(key)));
    const typed = [];
    for (const [key, written] of keyed2) {
      const property = Object.hasOwn(properties, key) ? properties[key] : others;
      if (required.includes(key) || !standsForNothing(written, kindsOf(property, this.root)))
        typed.push([key, this.value(written, property, key)]);
    }
    return Object.fromEntries(typed);
  }
  value(given, schema, key) {
    if (this.depth > MAX_DEPTH3) return given.text;
    this.depth++;
    const kinds = kindsOf(schema, this.root);
    const written = decoded(given, kinds) ?? given;
    const value = allows(kinds, written) ? this.asWritten(written, schema, key) : this.converted(written, schema, key);
    this.depth--;
    return value;
  }
  converted(written, schema, key) {
    const kinds = kindsOf(schema, this.root);
    if (kinds.has("string") && mayBeText(written, key)) return written.text;
    const [only, another] = written.kind === "list" ? written.items : [];
    if (kinds.has("string") && only?.kind === "string" && !another && !holdsFileText(key))
      return this.asWritten(only, schema, key);
    const items = itemsOf(schema, this.root);
    const isBrokenList = written.kind !== "map" && /^\s*(?:\[|null$|None$|$)/.test(written.text);
    const itemKinds = kindsOf(items, this.root);
    const isOneItem = !isBrokenList && allows(itemKinds, decoded(written, itemKinds) ?? written);
    if (kinds.has("array") && isOneItem) return [this.value(written, items, key)];
    return this.asWritten(written, void 0, key);
  }
  asWritten(written, schema, key) {
    if (written.kind === "word") return meaningOf(written.text);
    if (written.kind === "map")
      return this.object(written.entries, branchOf(schema, "object", this.root));
    if (written.kind === "list") {
      const items = itemsOf(schema, this.root);
      return written.items.map((item) => this.value(item, items, key));
    }
    const choices = choicesOf(schema, this.root);
    if (choices.length === 0 || choices.includes(written.text)) return written.text;
    const wanted = written.text.trim().toLowerCase();
    const alike = choices.filter((choice) => String(choice).toLowerCase() === wanted);
    return alike.length === 1 ? alike[0] : written.text;
  }
};
function typedInput(entries, schema) {
  const typing = new Typing(schema);
  const input = typing.object(entries, branchOf(schema, "object", schema) ?? schema);
  return { input, missing: [...new Set(typing.missing)] };
}

// plugin/reply/mending/settle.ts
function holdsCutObject({ text }) {
  const inner = text.startsWith("{") && orMalformed(() => readJsonValue(new Cursor(text), 0));
  return inner instanceof Malformed && inner.cut;
}
function inputFor(tool, written) {
  if (written instanceof Malformed) return { fault: brokenCall(tool.name, written.cut) };
  const entries = unwrapped(written, tool);
  if (!entries) return { fault: brokenCall(tool.name, holdsCutObject(written)) };
  const { input, missing } = typedInput(entries, tool.schema);
  return missing.length > 0 ? { fault: missingArguments(tool.name, missing) } : { input };
}
function settleCall({ name, input: written }, toolbox) {
  const cut = written instanceof Malformed && written.cut;
  const tool = name === void 0 ? void 0 : toolbox.find(name);
  if (!tool)
    return {
      fault: name === void 0 || cut ? brokenCall(void 0, cut) : unknownTool(name, toolbox.names)
    };
  const typed = inputFor(tool, written);
  if ("fault" in typed) return typed;
  const validity = validityOf(typed.input, tool.schema);
  if (validity.verdict === "invalid")
    return { fault: invalidArgument(tool.name, validity.argument) };
  const input = withoutCopiedNumbers(tool.name, typed.input, toolbox) ?? typed.input;
  return { call: { name: tool.name, arguments: JSON.stringify(input) } };
}

// plugin/reply/mending/mend.ts
function callWithin(text, toolbox) {
  const cursor = new Cursor(`<tool_call>${text.trim()}`);
  const calls = readGroup(cursor, toolbox)?.calls;
  return calls?.length === 1 && cursor.done ? calls[0] : void 0;
}
function onlyClosingsFollow(cursor) {
  do
    cursor.skipSpace();
  while (cursor.takeAny(["}", "]", ",", ";"]) || cursor.attempt(() => readMarker(cursor)?.kind === "closing"));
  return cursor.done;
}
function writtenArguments(text, { name }, toolbox) {
  const isKeywords = /^\s*\w+\s*=/.test(text) && /["']$/.test(text.trimEnd());
  const cursor = new Cursor(isKeywords ? `(${text})` : text.trim());
  if (cursor.done) return mapOf();
  const inner = /^\s*<[^>]*(?:call|function|invoke)/.test(text) ? callWithin(text, toolbox) : void 0;
  if (inner)
    return toolbox.find(inner.name ?? name)?.name === name ? inner.input : new Malformed(false);
  return orMalformed(() => {
    const input = readArguments(cursor, { toolbox, name, marked: true }) ?? readJsonValue(cursor, 0);
    return onlyClosingsFollow(cursor) ? input : new Malformed(false);
  });
}
function callInName(call, toolbox) {
  const hasArguments = !/^\s*(?:\{\s*\})?\s*$/.test(call.arguments);
  if (hasArguments || !/[{(]|<(?:arg_|parameter)/.test(call.name)) return void 0;
  return callWithin(call.name, toolbox);
}
function mendInput(tool, written, given) {
  const typed = inputFor(tool, written);
  if (!given) return typed;
  if ("input" in typed && isDeepStrictEqual3(typed.input, given)) return { input: given };
  if (written instanceof Malformed || validityOf(given, tool.schema).verdict === "valid")
    return { input: given };
  const staysInvalid = "input" in typed && validityOf(typed.input, tool.schema).verdict === "invalid";
  return staysInvalid ? { input: given } : typed;
}
function withoutStrays(tool, input, { profile }) {
  const strays = profile.strayKeys?.(roleOf(profile, tool), input) ?? [];
  if (!strays.length) return input;
  return Object.fromEntries(Object.entries(input).filter(([key]) => !strays.includes(key)));
}
function mendCall(call, toolbox) {
  const inName = callInName(call, toolbox);
  const tool = toolbox.find(inName?.name ?? call.name);
  if (!tool) return { fault: unknownTool(inName?.name ?? call.name, toolbox.names) };
  const parsed = inName ? void 0 : parseObject(call.arguments);
  const given = isJsonObject(parsed) ? parsed : void 0;
  const written = inName?.input ?? writtenArguments(call.arguments, tool, toolbox);
  const result = mendInput(tool, written, given);
  if ("fault" in result) return result;
  if (writesListing(tool.name, result.input, toolbox)) {
    const detail = `The text for "${tool.name}" holds line numbers from a read, which are not the file's own.`;
    return { fault: { kind: "unreadable arguments", tool: tool.name, detail } };
  }
  const tidied = withoutStrays(tool.name, result.input, toolbox);
  const input = withoutCopiedNumbers(tool.name, tidied, toolbox) ?? tidied;
  const text = input === given ? call.arguments : JSON.stringify(input);
  const mended = tool.name !== call.name || text !== (call.arguments || "{}");
  return { call: { name: tool.name, arguments: text }, mended };
}

// plugin/reply/judge.ts
var UNSEEN_TOKENS = 6;
var MOST_DETOURS = 3;
var saysSomething = (chunk) => Object.entries(deltaOf(chunk) ?? {}).some(
  ([field2, value]) => field2 !== "role" && value !== null && value !== ""
);
var Judge = class {
  toolbox;
  rules;
  findings;
  calls = [];
  finish;
  usage;
  serverFault;
  opened = false;
  opening = "";
  thinking = false;
  constructor(toolbox, rules, findings) {
    this.toolbox = toolbox;
    this.rules = rules;
    this.findings = findings;
  }
  push(chunk) {
    if (chunk.error) {
      this.serverFault = this.rules.asksAgain ? this.rules.faultOfError(JSON.stringify(chunk.error)) : void 0;
      return this.serverFault ? [] : [chunk];
    }
    const delta = deltaOf(chunk) ?? {};
    if (delta.tool_calls) {
      this.calls.push(...delta.tool_calls);
      return [];
    }
    if (!this.findings.answered)
      this.findings.answered = this.isAnswer(delta.content) || Boolean(delta.refusal);
    if (finishOf(chunk)) {
      this.finish = withDelta(chunk, {});
      return saysSomething(chunk) ? [withDelta({ ...chunk, usage: void 0 }, delta, null)] : [];
    }
    if (delta.content || saysSomething(chunk)) return [chunk];
    if (chunk.usage) this.usage = chunk;
    const opens = delta.role && !this.opened && !chunk.usage;
    this.opened ||= Boolean(opens);
    return opens ? [chunk] : [];
  }
  end(ending) {
    const { findings } = this;
    if (findings.error && !this.serverFault) return [];
    if (this.serverFault) findings.faults.push(this.serverFault);
    const runnable = [...this.calls, ...this.standInFor(ending)].flatMap((call) => this.admit(call) ?? []).map((call, index) => ({ ...call, index }));
    const usage = this.usage ? [this.usage] : [];
    if (runnable.length) {
      return [
        chunkOf({ tool_calls: runnable }),
        withDelta(this.finish ?? chunkOf({}), {}, "tool_calls"),
        ...usage
      ];
    }
    const fault = findings.faults[0] ?? (this.rules.asksAgain ? this.faultOfEnding(ending) : void 0);
    if (fault) throw fault;
    const finish = ending === "tool_calls" ? "stop" : ending;
    return finish ? [withDelta(this.finish ?? chunkOf({}), {}, finish), ...usage] : usage;
  }
  standInFor(ending) {
    const { lostCall, mends } = this.rules;
    const wasDropped = !this.calls.length && !this.findings.faults.length && this.faultOfEnding(ending)?.kind === "swallowed call";
    if (!lostCall || !mends || !wasDropped) return [];
    this.findings.mended++;
    return [fragmentOf(ownCall(lostCall))];
  }
  /** Whether the text so far holds more than blanks and a leading <think> block. */
  isAnswer(content) {
    if (typeof content !== "string") return Boolean(content);
    const [open, close] = ["<think>", "</think>"];
    let text = (this.opening + content).trimStart();
    this.thinking ||= text.startsWith(open);
    if (this.thinking) {
      const end = text.indexOf(close);
      this.thinking = end < 0;
      text = this.thinking ? text.slice(-close.length) : text.slice(end + close.length).trimStart();
    }
    this.opening = text;
    return !this.thinking && !open.startsWith(text);
  }
  admit(fragment) {
    if (!fragment.function) return fragment;
    const raw = {
      name: fragment.function.name ?? "",
      arguments: String(fragment.function.arguments)
    };
    const call = this.runnableForm(raw);
    if (call instanceof ReplyFault) {
      this.findings.faults.push(call);
      return void 0;
    }
    this.findings.firstCall ??= call;
    return { ...fragment, function: call };
  }
  runnableForm(raw, detours = 0) {
    const { mends, asksAgain, objectTo: objectTo2, detourFor: detourFor2, doubtOf: doubtOf2, harmOf: harmOf2, ownTools } = this.rules;
    const verdict = mendCall(raw, this.toolbox);
    const call = mends && "call" in verdict ? verdict.call : raw;
    const fault = "fault" in verdict ? verdict.fault : void 0;
    const tool = fault?.tool ?? call.name;
    const input = parseObject(call.arguments) ?? {};
    const isOwn = ownTools.includes(tool);
    const isChecked = mends || isOwn || detours > 0;
    const mayDetour = isChecked && fault?.kind !== "cut call" && detours < MOST_DETOURS;
    const detour = mayDetour && detourFor2(tool, input);
    if (detour) {
      if (detour.note) this.findings.followUps.push(detour.note);
      return this.runnableForm(
        { name: detour.tool, arguments: JSON.stringify(detour.input) },
        detours + 1
      );
    }
    const objection = objectTo2(tool, input);
    if (objection) return new ReplyFault("hidden context", objection, tool);
    const doubt = isChecked && !fault && doubtOf2(tool, input);
    if (doubt) return new ReplyFault("untrusted call", doubt, tool);
    const harm = isChecked && !fault && harmOf2(tool, input);
    if (harm) return new ReplyFault("harmful call", harm, tool);
    if (isOwn && !fault)
      return new ReplyFault("unknown tool", `${tool} has no tool of that name to load.`);
    if (fault?.kind === "cut call") return cutCall(tool);
    if (fault && (asksAgain || isOwn || !raw.name)) {
      const given = fault.kind === "missing argument" ? Object.keys(input) : void 0;
      return new ReplyFault(fault.kind, fault.detail, fault.tool, given);
    }
    if (detours || mends && "mended" in verdict && verdict.mended) this.findings.mended++;
    return call;
  }
  faultOfEnding(ending) {
    const { answered, hasReasoning, completionTokens = 0, bytes } = this.findings;
    if (ending === void 0)
      return new ReplyFault("broken stream", "The reply broke off before its end.");
    const swallowed = completionTokens > bytes + UNSEEN_TOKENS && Boolean(this.toolbox.request.tools?.length);
    if (ending === "length" && (swallowed || !answered)) {
      return new ReplyFault(
        "cut reply",
        "The reply was cut short before it held an answer or a whole call."
      );
    }
    if (answered || ending === "content_filter") return void 0;
    if (swallowed || ending === "tool_calls") {
      return new ReplyFault(
        "swallowed call",
        "The server could not read the tool call, and dropped it."
      );
    }
    return hasReasoning ? new ReplyFault(
      "reasoning only",
      "The reply held reasoning, but no answer and no tool call."
    ) : new ReplyFault("empty reply", "The reply was empty.");
  }
};

// plugin/reply/new-paragraph.ts
var NewParagraph = class {
  started = false;
  push(chunk) {
    if (this.started || !deltaOf(chunk)?.content) return [chunk];
    this.started = true;
    return [chunkOf({ content: "\n\n" }), chunk];
  }
  end() {
    return [];
  }
};

// plugin/reply/text-calls/intent.ts
var anyOf = (...patterns) => new RegExp(patterns.map(({ source }) => source).join("|"), "i");
var ANNOUNCES = anyOf(
  /\b(?:let me|let's|I'll|I will|I(?:'m| am) (?:going to|now)|(?:I|we) (?:need to|have to|must)|I should)\b(?! know)/,
  /让我|我来|我将|我先|我会|我需要/
);
var REPORTS_PROGRESS = /^(?:(?:now|next|first|then|ok(?:ay)?),? )?(?!using|assuming|following)\w+ing\b(?!.*\b(?:like|would|you|calls?|is|are)\b)/i;
var SHOWS = anyOf(
  /\b(?:show (?:you|how|what)|demonstrate|illustrate|explain|quote|repeat|an example|for example)\b/,
  /\bshow\b.*\b(?:call|format|syntax|example)/,
  /演示|展示|举例|例如/
);
var DISCLAIMS = anyOf(
  /\b(?:only|just|merely) (?:an? |for )(?:example|illustration|sample|reference)/,
  /\b(?:here|this|below|following)(?:'s| is) (?:an?|one) (?:\w+ )?(?:example|sample)/,
  /(?:(?:'m|\bam|\bwill|\bdo) not|\bwon't|\bdon't|\bnever|\bwithout) (?:\w+ ){0,2}(?:call|run|execut|invok|mak|send)\w*(?: (?:it|this|that|anything|one|the following)\b|:)/,
  /\b(?:calls?|invocations?) (?:\w+ ){0,3}looks? like (?:this|so|the following)\b/,
  /只是.{0,6}(?:示例|例子)|不[会要](?:调用|执行|运行)/
);
var PRESENTS = anyOf(
  /\b(?:examples?|e\.g|for instance|samples?|such as|like (?:this|so|the following)|looks? like|format|syntax|template|shape|markup)\b/,
  /\b(?:would|could|might|suppose|imagine|you (?:can|may|should|need|must|just|write|send|type|use)|how (?:to|you|an?|the|it))\b/,
  /\b(?:says?|said|reads|contains?|wrote|writes|written|emits?|emitted|prints|printed|produce[sd]|sends|sent|replied|answered|quoted?|shows)\b/,
  /^(?:to (?:call|invoke|use)|if you|when (?:an?|the) model)\b/,
  /\b(?:calls?|tags?|json|xml|contents?|output|text|line) (?:\w+ )?(?:is|are|was|were)\W*$/,
  /例如|比如|示例|例子|格式|语法|像这样|写道|内容[是为如]/
);
var LEADS_INTO = /\b(?:is|are|was|be|like|as|write|use|send|type|emit|output|reply|with|in|of|or|the|an?)$/i;
var SPEAKS_OF_CALLS = anyOf(
  /\b(?:calls?|invo[ck]\w+|tags?|json|xml|models?|pars\w+|server|tool)\b/,
  /调用|标签|模型|工具/
);
var COMMENTS_OR_DOUBTS = anyOf(
  /(?:^|[.!?]\s+)(?:this|that|these|those|it|which|note|notice|here,|where)\b/,
  /\b(?:above|not|never|no|instead|wait,|actually|but|however|or|if|unless|confirm|approve)(?!\w)|n't\b/,
  /\b(?:shall I|should I|may I|(?:want|like) me to|go ahead|proceed)\b/,
  /上面|以上|这[是就个]|不|是否|吗/
);
var SENTENCE_END2 = /[.!?。！？]$/;
var SENTENCE_BREAK = /(?<=[.!?:])(?<!\be\.g\.|\bi\.e\.)\s+|(?<=[。！？：])|\n/;
var NAMES = /`[^`\n]*`|(?!e\.g|i\.e)(?<![\w./-])[\w-]*[./][\w./-]*\w/g;
var wordsOf3 = (text) => text.replace(NAMES, "X").replaceAll("\u2019", "'");
var LeadIn = class {
  text;
  first;
  last;
  beforeLast;
  constructor(text) {
    this.text = text;
    const sentences2 = wordsOf3(text).split(SENTENCE_BREAK).map((sentence) => sentence.trim()).filter(Boolean);
    this.first = sentences2[0] ?? "";
    this.last = sentences2.at(-1) ?? "";
    this.beforeLast = sentences2.at(-2) ?? "";
  }
  get startsLine() {
    return /(?:^|\n)[ \t]*$/.test(this.text);
  }
  get midSentence() {
    return !this.startsLine && !/[.!?:>。！？：]\s*$/.test(this.text);
  }
  /** The model says that it is about to act. */
  get announces() {
    const { last } = this;
    const acts = ANNOUNCES.test(last) || REPORTS_PROGRESS.test(last);
    return acts && !SHOWS.test(last) && !DISCLAIMS.test(last);
  }
  /** The call stands in quotation marks or a list item. */
  get setsApart() {
    return /(?:^|[\s:])["'“‘「«(*_]+$|(?:^|\n) *[-*] +$/.test(this.text);
  }
  /** The first words introduce a specimen reply, which may have prose and thoughts of its own. */
  get opensExample() {
    const { first } = this;
    return /[:：]$/.test(first) && DISCLAIMS.test(first) && /\bexample|tool|model|示例/i.test(first);
  }
  /** The call is a value inside other JSON or code. */
  get isData() {
    return /(?:[[{(,=]|[{,]\s*"[^"\n]*":)\s*$/.test(this.text);
  }
  get presents() {
    const { last, beforeLast } = this;
    const presentsWholeReply = /[:：]$/.test(beforeLast) && (DISCLAIMS.test(beforeLast) || SHOWS.test(beforeLast) || PRESENTS.test(beforeLast) && SPEAKS_OF_CALLS.test(beforeLast));
    if (presentsWholeReply || this.opensExample) return true;
    if (this.announces) return false;
    if (DISCLAIMS.test(last) || DISCLAIMS.test(beforeLast) || SHOWS.test(last)) return true;
    if (SENTENCE_END2.test(last) && !last.endsWith("e.g.")) return false;
    return PRESENTS.test(last) || this.midSentence && LEADS_INTO.test(last);
  }
  get speaksOfCalls() {
    return SPEAKS_OF_CALLS.test(this.last) || PRESENTS.test(this.last);
  }
};
function commentsOnCall(remark) {
  const words2 = wordsOf3(remark.trim()).replace(/\bwould you like\b(?! me)/i, "");
  if (COMMENTS_OR_DOUBTS.test(words2) || PRESENTS.test(words2) || SHOWS.test(words2)) return true;
  return SPEAKS_OF_CALLS.test(words2) && !ANNOUNCES.test(words2);
}
var asksToSeeCall = (words2) => /\b(?:tool|function)[ _-]?call|\bcall (?:format|syntax)|\b(?:example|sample) call|工具调用|函数调用/i.test(
  words2
) && /\b(?:example|sample|format|syntax|looks? like|show me|json|without|don't|do not)\b|示例|例子|格式/i.test(
  words2
);

// plugin/reply/text-calls/markdown.ts
var FENCE_LENGTH = 3;
var BLOCK_INDENT = 4;
var Markdown = class {
  /** How many characters have passed since the last code block. */
  sinceBlock = 0;
  lineIsBlank = true;
  indent = 0;
  /** An indented line is code only after an empty line that follows text, or after more such code. */
  above = "nothing";
  /** A `>` quotes its line only if a space follows, since Functionary's calls begin with `>>>`. */
  quoting = "no";
  /** Backticks or tildes whose number is not yet known. */
  run;
  span;
  spanHasSpace = false;
  fence;
  /** The line so far ends with the fence, which closes if nothing else follows. */
  fenceMayClose = false;
  isQuotedAt(character) {
    if (this.run && character !== this.run.character) this.endRun(this.run);
    if (this.run || this.span || this.fence) return true;
    return this.quoting === "yes" || this.inIndentedBlock;
  }
  get inIndentedBlock() {
    return this.above === "gap" && this.indent >= BLOCK_INDENT;
  }
  /** `isQuotedAt` must have seen the character first. */
  pass(character) {
    this.sinceBlock++;
    if (character === "\n") this.endLine();
    else if (character <= " ") this.passSpace(character);
    else {
      if (this.quoting !== "yes")
        this.quoting = character === ">" && this.lineIsBlank ? "perhaps" : "no";
      if (this.run) this.run.length++;
      else if (character === "`" || character === "~" && this.lineIsBlank)
        this.run = { character, length: 1, startsLine: this.lineIsBlank };
      this.lineIsBlank = false;
      this.fenceMayClose = false;
    }
  }
  passSpace(character) {
    if (character === "\r") return;
    this.spanHasSpace = true;
    if (this.lineIsBlank) this.indent += character === "	" ? BLOCK_INDENT : 1;
    if (this.quoting === "perhaps") this.quoting = "yes";
  }
  endRun(run) {
    const { fence, span } = this;
    this.run = void 0;
    if (fence) this.fenceMayClose = run.character === fence.character && run.length >= fence.length;
    else if (span && !(run.startsLine && run.length >= FENCE_LENGTH)) {
      if (run.character === span.character && run.length === span.length) this.span = void 0;
    } else if (run.character === "`" || run.length >= FENCE_LENGTH) {
      this.span = run;
      this.spanHasSpace = false;
    }
  }
  endLine() {
    const { span } = this;
    if (this.fenceMayClose) {
      this.fence = void 0;
      this.fenceMayClose = false;
      this.sinceBlock = 0;
    }
    if (span && span.length >= FENCE_LENGTH && (span.startsLine || !this.spanHasSpace))
      this.fence = span;
    if (this.fence || this.lineIsBlank) this.span = void 0;
    if (!this.lineIsBlank && !this.inIndentedBlock) this.above = "text";
    else if (this.above === "text") this.above = "gap";
    this.lineIsBlank = true;
    this.indent = 0;
    this.quoting = "no";
  }
};

// plugin/reply/text-calls/copies.ts
var MARGIN3 = /^(?:[ \t>+-]|(?:Line |[^\s:"<{]{1,200}[:-])?\d{1,9}[:|→\t -]){1,40}/gm;
var LAYOUT = /\\+[nrt]?|[\s"']+/g;
var essenceOf = (text) => text.replace(LAYOUT, "");
var readingsOf = (text) => [
  essenceOf(text),
  essenceOf(text.replace(MARGIN3, ""))
];
function isCopied(calls, { messages: messages2 }) {
  const wanted = [...new Set(calls.map(({ source }) => source))].map(readingsOf);
  return messages2.some((message) => {
    if (message.role !== "tool" && message.role !== "user") return false;
    const [whole, trimmed] = readingsOf(textOf(message));
    return wanted.some((call) => whole.includes(call[0]) || trimmed.includes(call[1]));
  });
}

// plugin/reply/text-calls/passage.ts
var TURN_ENDS = ["<|end|>", "<|return|>", "</s>"];
var REMARK = /[^<{[\]]{0,400}/y;
var CHANGES_THINGS = ["edit", "write", "shell", "code", "subagent"];
function userAsksToSeeCall({ request, profile }) {
  const newest = request.messages.slice(
    request.messages.findLastIndex(({ role }) => role !== "user") + 1
  );
  return newest.map(textOf).some((text) => profile.kindOf(text) === "words" && asksToSeeCall(text));
}
function isQuoted(group, leadIn, setting) {
  const { name, input, source, marked } = group.calls[0];
  if (leadIn.setsApart || leadIn.presents) return true;
  if (setting.hasQuoted && !leadIn.announces) return true;
  const namesTool = name !== void 0 && setting.toolbox.find(name) !== void 0;
  if (leadIn.midSentence && input instanceof Malformed && !namesTool) return true;
  if ((group.fenced || !marked) && userAsksToSeeCall(setting.toolbox)) return true;
  if (marked) return false;
  const isCodeLike = group.bare && /^[^\s{]+\(/.test(source);
  if (isCodeLike && (group.fenced || !leadIn.startsLine)) return true;
  return leadIn.isData || leadIn.midSentence && !leadIn.announces;
}
function bearsRemarks(calls, leadIn, { toolbox }) {
  if (leadIn.announces) return true;
  const changesThings = calls.some(
    ({ name = "" }) => CHANGES_THINGS.includes(roleOf(toolbox.profile, toolbox.find(name)?.name ?? ""))
  );
  return !changesThings && !leadIn.midSentence && !leadIn.speaksOfCalls;
}
function readRemark(cursor) {
  const space = cursor.skipSpace();
  if (!new RegExp("\\p{L}", "u").test(cursor.peek())) return void 0;
  const words2 = cursor.takeWhile(REMARK);
  const opensCode = words2.includes("```") || words2.split("`").length % 2 === 0;
  return opensCode || commentsOnCall(words2) ? void 0 : space + words2;
}
function endsHere(cursor) {
  return cursor.attempt(() => {
    cursor.skipSpace();
    if (!cursor.takeAny(TURN_ENDS)) cursor.attempt(() => readMarker(cursor)?.kind === "closing");
    cursor.skipSpace();
    return cursor.done;
  });
}
function readPassage(cursor, setting) {
  const { toolbox, thinking } = setting;
  let group = readGroup(cursor, toolbox);
  if (!group) return void 0;
  if (group.calls.length === 0) return { kind: "mention", end: cursor.at };
  const calls = [];
  const leadIn = setting.leadIn();
  let quote = { kind: "quote", end: cursor.at };
  if (isQuoted(group, leadIn, setting)) return quote;
  let text = "";
  for (; ; ) {
    for (const call of group.calls) calls.push(call);
    text += group.thoughtEnd;
    if (endsHere(cursor)) break;
    const thoughtEnd = cursor.attempt(() => {
      cursor.skipSpace();
      return takeThoughtEnd(cursor, thinking);
    });
    if (thoughtEnd && endsHere(cursor)) {
      text += thoughtEnd;
      break;
    }
    if (thoughtEnd || thinking || group.fenced) return quote;
    const remark = bearsRemarks(group.calls, leadIn, setting) && readRemark(cursor);
    if (!remark) return quote;
    text += remark;
    if (endsHere(cursor)) {
      const continuesSentence = new RegExp("^\\s*\\p{Ll}", "u").test(remark);
      if (continuesSentence) return quote;
      break;
    }
    group = readGroup(cursor, toolbox);
    if (!group?.calls.length) return quote;
    quote = { kind: "quote", end: cursor.at };
    if (isQuoted(group, new LeadIn(remark), { ...setting, hasQuoted: false })) return quote;
  }
  if (isCopied(calls, toolbox.request)) return { kind: "quote", end: cursor.at };
  return { kind: "calls", calls, text };
}

// plugin/reply/text-calls/reader.ts
var LEAD_IN_LENGTH = 600;
var ALWAYS_REREAD_BELOW = 512;
var BREAKS = new Set("\n.:!?>\u3002\uFF1A\uFF01\uFF1F");
var TextCallReader = class {
  toolbox;
  /** The first letters of the words that can begin a call. */
  initials;
  markdown = new Markdown();
  held = "";
  rereadAt = 0;
  recent = "";
  afterBreak = true;
  thinking = false;
  hasWords = false;
  hasAnswer = false;
  hasQuoted = false;
  found = [];
  constructor(toolbox) {
    this.toolbox = toolbox;
    const names = toolbox.names.map((name) => name.charAt(0));
    this.initials = /* @__PURE__ */ new Set([...names, ...HEAD_INITIALS, ...MARKER_INITIALS]);
  }
  /** Whether any text that is not blank has been shown outside a thought. */
  get answered() {
    return this.hasAnswer;
  }
  /** Returns what may be shown now. */
  push(text) {
    this.held += text;
    return this.held.length < this.rereadAt ? "" : this.release("open");
  }
  /** `cut` says that the reply was interrupted. `text` is what was held and is prose after all. */
  end(cut) {
    const text = this.release(cut ? "cut" : "stopped");
    const calls = [];
    for (const written of this.found.splice(0)) {
      const settled = settleCall(written, this.toolbox);
      if ("fault" in settled) return { text, calls, fault: settled.fault };
      calls.push(settled.call);
    }
    return { text, calls };
  }
  release(ending) {
    const text = this.held;
    let at = 0;
    let remarks = "";
    try {
      while (at < text.length) {
        const character = text.charAt(at);
        const quoted2 = this.markdown.isQuotedAt(character);
        if (!this.mayBeginMarkup(character, quoted2)) {
          this.pass(character);
          at++;
          continue;
        }
        const next = this.readMarkup(new Cursor(text, ending, at), quoted2);
        if (typeof next === "number") at = next;
        else {
          this.found = next.calls;
          remarks = next.text;
          break;
        }
      }
    } catch (thrown) {
      if (thrown !== MORE_NEEDED) throw thrown;
    }
    const shown = text.slice(0, at);
    this.held = ending === "open" ? text.slice(at) : "";
    this.rereadAt = this.held.length < ALWAYS_REREAD_BELOW ? 0 : this.held.length * 1.5;
    this.recent += shown;
    if (this.recent.length > 8 * LEAD_IN_LENGTH) this.recent = this.recent.slice(-LEAD_IN_LENGTH);
    return shown + remarks;
  }
  mayBeginMarkup(character, quoted2) {
    if (character === "<" || character === "[") return !quoted2 || this.thinking;
    if (quoted2) return false;
    if (character === "{" || character === "]") return true;
    if (character === "`") return !this.hasWords;
    return this.afterBreak && this.initials.has(character);
  }
  /** Returns the calls that end the reply, or else the place up to which the text is to be shown. */
  readMarkup(cursor, quoted2) {
    const { toolbox, thinking, hasQuoted } = this;
    const start = cursor.at;
    const leadIn = () => new LeadIn(this.textBefore(cursor.text, start));
    const endsThought = () => takeThoughtEnd(cursor, thinking) !== void 0 && (thinking || !leadIn().opensExample);
    if (cursor.attempt(endsThought)) return this.beginPart("answer", cursor.at);
    if (!this.hasAnswer && takeThoughtStart(cursor)) return this.beginPart("thought", cursor.at);
    const mayCall = !quoted2 && toolbox.names.length > 0;
    const passage = mayCall ? readPassage(cursor, { toolbox, leadIn, thinking, hasQuoted }) : void 0;
    if (passage?.kind === "calls") {
      this.hasAnswer ||= new RegExp("^\\s*\\p{L}", "u").test(passage.text);
      return passage;
    }
    const end = passage?.end ?? start + 1;
    for (let at = start; at < end; at++) {
      this.markdown.isQuotedAt(cursor.text.charAt(at));
      this.pass(cursor.text.charAt(at));
    }
    if (passage?.kind === "quote") {
      this.hasQuoted = !thinking;
      this.markdown.sinceBlock = 0;
    }
    return end;
  }
  beginPart(part, at) {
    this.thinking = part === "thought";
    this.markdown = new Markdown();
    this.afterBreak = true;
    this.hasWords = false;
    this.hasAnswer = false;
    this.hasQuoted = false;
    return at;
  }
  pass(character) {
    this.markdown.pass(character);
    if (character > " ") {
      this.hasWords = true;
      this.hasAnswer = !this.thinking;
    }
    if (character !== " ") this.afterBreak = BREAKS.has(character);
  }
  textBefore(text, at) {
    const length = Math.min(this.markdown.sinceBlock, LEAD_IN_LENGTH);
    const before = this.recent + text.slice(Math.max(at - length, 0), at);
    return before.slice(before.length - length);
  }
};
function callsEndingReasoning(reasoning, toolbox, cut) {
  const reader = new TextCallReader(toolbox);
  reader.push(`<think>${reasoning}`);
  const { calls, fault } = reader.end(cut);
  return fault ? { calls, fault } : { calls };
}

// plugin/reply/rescuer.ts
var Rescuer = class {
  toolbox;
  findings;
  reader;
  parsed = [];
  reasoning = "";
  constructor(toolbox, findings) {
    this.toolbox = toolbox;
    this.findings = findings;
    this.reader = new TextCallReader(toolbox);
  }
  push(chunk) {
    const delta = deltaOf(chunk);
    if (!delta) return [chunk];
    this.reasoning += reasoningOf(delta);
    if (delta.tool_calls) this.parsed.push(...delta.tool_calls);
    if (typeof delta.content !== "string" || !delta.content) return [chunk];
    const content = this.reader.push(delta.content);
    return [content === delta.content ? chunk : withDelta(chunk, { ...delta, content })];
  }
  end(ending) {
    const { findings, parsed, reader } = this;
    const cut = isInterrupted(ending);
    const { text, ...inText } = reader.end(cut);
    const hasOther = parsed.length > 0 || findings.faults.length > 0;
    const isBlank = !reader.answered && !hasOther && !inText.calls.length && !inText.fault;
    const { calls, fault } = isBlank && this.reasoning ? callsEndingReasoning(this.reasoning, this.toolbox, cut) : inText;
    if (fault && (!hasOther || cut && !findings.faults.length)) {
      findings.faults.push(new ReplyFault(fault.kind, fault.detail, fault.tool));
    }
    const twins = new Set(calls.length ? parsed.map((call) => this.signatureOfParsed(call)) : []);
    const rescued = calls.filter((call) => !twins.has(signatureOf(call)));
    findings.rescued = rescued.length;
    const tool_calls = rescued.map((call) => ({ type: "function", function: call }));
    return [
      ...text ? [chunkOf({ content: text })] : [],
      ...rescued.length ? [chunkOf({ tool_calls })] : []
    ];
  }
  /** Calls from text come mended, so a twin is recognised only in the same form. */
  signatureOfParsed(fragment) {
    const call = {
      name: fragment.function?.name ?? "",
      arguments: String(fragment.function?.arguments)
    };
    const verdict = mendCall(call, this.toolbox);
    return signatureOf("call" in verdict ? verdict.call : call);
  }
};

// plugin/reply/toolbox.ts
var Toolbox = class {
  request;
  profile;
  names;
  schemas = /* @__PURE__ */ new Map();
  constructor(request, profile) {
    this.request = request;
    this.profile = profile;
    for (const tool of request.tools ?? []) {
      const { name, parameters } = tool?.function ?? {};
      if (name) this.schemas.set(name, parameters ?? {});
    }
    this.names = [...this.schemas.keys()];
  }
  /** The schema of the tool with exactly this name. */
  schemaOf(name) {
    return this.schemas.get(name);
  }
  /** The one offered tool that a name can mean, however it is damaged. */
  find(written) {
    const name = this.schemas.has(written) ? written : nameMeant(written, this.names);
    return name === void 0 ? void 0 : { name, schema: this.schemaOf(name) ?? {} };
  }
};

// plugin/reply/watcher.ts
var Watcher = class {
  findings;
  constructor(findings) {
    this.findings = findings;
  }
  push(chunk) {
    const { findings } = this;
    const delta = deltaOf(chunk) ?? {};
    const reasoning = reasoningOf(delta);
    const text = typeof delta.content === "string" ? delta.content : "";
    findings.hasReasoning ||= reasoning.trim() !== "" || findings.bytes < 16 && text.includes("<think>");
    findings.bytes += Buffer.byteLength(reasoning + text);
    findings.finishReason = finishOf(chunk) ?? findings.finishReason;
    if (chunk.error) findings.error = chunk.error;
    const { usage } = chunk;
    if (typeof usage?.prompt_tokens === "number") findings.promptTokens = usage.prompt_tokens;
    if (typeof usage?.completion_tokens === "number")
      findings.completionTokens = usage.completion_tokens;
    return [chunk];
  }
  end() {
    return [];
  }
};

// plugin/servers/parse-errors.ts
var PARSE_ERRORS = [
  // Ollama
  /error parsing tool call|tool call parsing failed|XML syntax error|expected element type <function>/i,
  /invalid character '.{1,6}' (?:after|in|looking for)|unexpected end of JSON input/,
  // llama.cpp
  /Failed to parse (?:input at pos|tool call)|Invalid diff: |does not match the expected [\w -]*format/i,
  // vLLM with gpt-oss
  /unexpected tokens remaining in message header|Unexpected token \d+ while expecting start token/,
  // Gateways
  /tool_use_failed|failed to (?:generate a valid|parse) (?:tool|function) call|malformed[_ ](?:function|tool)[_ ]call/i
];
var isParseError = (error) => PARSE_ERRORS.some((pattern) => pattern.test(error));

// plugin/switches.ts
function switches() {
  const shared = globalThis;
  const key = /* @__PURE__ */ Symbol.for("toolcall-guard");
  shared[key] ??= {};
  return shared[key];
}
function isTurnedOff() {
  return globalThis.process?.env.TOOLCALL_GUARD?.trim().toLowerCase() === "off";
}

// plugin/guard/stages.ts
var adapterRepairs = ({ repair }, { skipsAdapter }) => repair && !skipsAdapter && Boolean(switches().adapterLoaded);
function partsFor({ request, route, purpose, settings }) {
  const isOn = settings.repair && route.selfHosted && purpose === "chat" && !(Number(request.n) > 1);
  const mayCall = Boolean(request.tools?.length) && request.tool_choice !== "none" && !request.response_format;
  return {
    rescues: isOn && settings.textCalls && mayCall,
    mends: isOn && settings.mendCalls,
    asksAgain: isOn && settings.askAgain
  };
}
var faultOfError = (error) => isParseError(error) ? new ReplyFault("server parse error", "The server could not parse the tool call.") : void 0;
function toolsAddedBy(fit, request) {
  const names = new Set(request.tools?.map((tool) => tool.function?.name));
  return fit?.request?.tools?.filter((tool) => !names.has(tool.function?.name)) ?? [];
}
function stagesFor({
  request,
  route,
  profile,
  settings,
  notices,
  parts,
  fit,
  findings,
  afterText
}) {
  const stages = [new Watcher(findings)];
  const mayObject = fit?.objectTo && fit.report.outcome === "fitted" && fit.report.purpose === "chat";
  if (parts.rescues || parts.mends || parts.asksAgain || mayObject) {
    const added = toolsAddedBy(fit, request);
    const toolbox = new Toolbox(
      { ...request, tools: [...request.tools ?? [], ...added] },
      profile
    );
    const safely = (check) => (tool, input) => notices.attempt("the budget could not check a call", () => check?.(tool, input));
    const rules = {
      ...parts,
      faultOfError,
      ownTools: added.flatMap((tool) => tool.function?.name ?? []),
      objectTo: safely(fit?.objectTo),
      detourFor: safely(fit?.detourFor),
      lostCall: fit?.lostCall,
      doubtOf: safely(fit?.doubtOf),
      harmOf: safely(fit?.harmOf)
    };
    stages.push(new CallAssembler(findings));
    if (parts.rescues) stages.push(new Rescuer(toolbox, findings));
    stages.push(new Judge(toolbox, rules, findings));
    if (afterText) stages.push(new NewParagraph());
  }
  if (settings.repair && !adapterRepairs(settings, route)) stages.push(new CallRepair());
  if (settings.repair) stages.push(new Finisher());
  return stages;
}

// plugin/reply/findings.ts
var Findings = class {
  finishReason;
  promptTokens;
  completionTokens;
  hasReasoning = false;
  /** The UTF-8 size of the text and reasoning that the server sent. */
  bytes = 0;
  /** The server's error, if one came inside the reply. */
  error;
  /** The host has had text that is neither blank nor reasoning. */
  answered = false;
  /** The first of the calls that the host was given. */
  firstCall;
  rescued = 0;
  mended = 0;
  /** What the model must be told in the next step. */
  followUps = [];
  /** One for each call that does not run. */
  faults = [];
};

// plugin/reply/plain.ts
function asWholeCall({ index: _index, ...call }) {
  return call.function ? { ...call, function: { ...call.function, arguments: call.function.arguments || "{}" } } : call;
}
function runPlain(completion, pipeline) {
  const [choice, ...others] = completion.choices ?? [];
  const { tool_calls: listed2, ...message } = choice?.message ?? {};
  const numbered = Array.isArray(listed2) && {
    tool_calls: listed2.map((call, index) => ({ ...call, index }))
  };
  const whole = withDelta(completion, { ...message, ...numbered }, choice?.finish_reason || "stop");
  const chunks = [...pipeline.push(whole), ...pipeline.end(true)];
  const deltas = chunks.map((chunk) => deltaOf(chunk) ?? {});
  const calls = deltas.flatMap((delta) => delta.tool_calls ?? []).filter(({ type }) => type);
  if (!calls.length || chunks[0] === whole) return completion;
  const content = deltas.map((delta) => delta.content ?? "").join("") || null;
  const details = deltas.flatMap((delta) => delta.reasoning_details ?? []);
  const repaired = {
    ...message,
    content,
    ...details.length && { reasoning_details: details },
    tool_calls: calls.map(asWholeCall)
  };
  const finish_reason = chunks.map(finishOf).findLast(Boolean);
  return { ...completion, choices: [{ ...choice, message: repaired, finish_reason }, ...others] };
}

// plugin/guard/responses.ts
var MAX_ERROR_BYTES = 65536;
var errorTextOf = (response) => readBounded(response.clone(), MAX_ERROR_BYTES);
var discard = (response) => void response.body?.cancel().catch(() => {
});
function withBody({ status, statusText: statusText2, headers: own }, body) {
  const headers = new Headers(own);
  headers.delete("content-length");
  headers.delete("content-encoding");
  return new Response(body, { status, statusText: statusText2, headers });
}
async function errorEventOf(response) {
  const text = await readBounded(response, MAX_ERROR_BYTES);
  const error = parseObject(text)?.error;
  const data = error ? JSON.stringify({ error: typeof error === "string" ? { message: error } : error }) : errorBody(`The server answered ${response.status}: ${text.slice(0, 300)}`);
  return `data: ${data}

data: [DONE]

`;
}

// plugin/guard/exchange.ts
import { setTimeout as sleep } from "node:timers/promises";

// plugin/servers/overflow.ts
var patternsFor = (meaning) => SERVER_KINDS.flatMap(({ errors }) => errors?.[meaning] ?? []);
var says2 = (text, meaning) => patternsFor(meaning).some((pattern) => pattern.test(text));
var numberIn = (text, meaning) => patternsFor(meaning).map((pattern) => Number(pattern.exec(text)?.[1])).find((number) => number > 0);
function readOverflow(errorBody2) {
  const window = numberIn(errorBody2, "window");
  if (window) return { window, promptTokens: numberIn(errorBody2, "promptTokens") };
  return says2(errorBody2, "tooLong") ? {} : void 0;
}
var showsCrowding = (errorBody2) => says2(errorBody2, "crowded");

// plugin/guard/exchange/listener.ts
var MOST_HELD_CHARACTERS = 64 * 2 ** 20;
var MOMENT_MS = 200;
var EVENT_END = /(?<=\n\r?\n|\r\r)/;
var CALL = /"tool_calls":\s*\[\s*\{/;
var FINISH = /"finish_reason":\s*"[^"]/;
var DONE2 = /^data: ?\[DONE\]/m;
var ERROR = /^(?:event: ?error|error:|(?:data: ?)?\{\s*"(?:error"\s*:\s*[{"]|object"\s*:\s*"error"))/m;
function promptTokensIn(text) {
  const digits = /"prompt_tokens":\s*(\d+)/.exec(text)?.[1];
  return Number(digits) || void 0;
}
var Listener = class {
  promptTokens;
  /** An error inside the reply that another request could mend. */
  error;
  /** No call or finish has been passed on, so another reply can take its place. */
  canWithdraw = true;
  /** The server said why the reply ended. */
  hasFinish = false;
  reply;
  options;
  held = [];
  heldCharacters = 0;
  /** How many of the held events come before the first call or finish. */
  heldText = 0;
  isPastText = false;
  isDone = false;
  isFirst = true;
  momentIsOver = false;
  timer;
  constructor(reply, options) {
    this.reply = reply;
    this.options = options;
  }
  async listen() {
    const { relay, signal, isStreamed } = this.options;
    const reader = this.reply.body?.getReader();
    const stop = () => void reader?.cancel().catch(() => {
    });
    relay.cancelled.addEventListener("abort", stop, { once: true });
    const decoder = new TextDecoder();
    let partial = "";
    try {
      while (reader && !this.isDone) {
        const { value } = await reader.read();
        if (!value) break;
        const text = decoder.decode(value, { stream: true });
        partial += text;
        if (isStreamed && /[\r\n]/.test(text)) partial = this.takeEvents(partial);
        if (partial.length > MOST_HELD_CHARACTERS) partial = this.giveUp(partial);
        if (isStreamed && !this.error) this.pass();
        await unlessAborted(relay.ready(), signal);
      }
      if (partial) this.take(partial);
    } catch (error) {
      if (this.options.hold() !== "all") this.release(this.held.length);
      throw error;
    } finally {
      clearTimeout(this.timer);
      stop();
    }
  }
  /** Passes on all that is held, and ends the response. */
  accept() {
    this.options.relay.end(this.held.join(""), this.reply);
  }
  /** Returns what is left of an unfinished event. */
  takeEvents(text) {
    const events = text.split(EVENT_END);
    const unfinished = /(?:\n\r?\n|\r\r)$/.test(text.slice(-3)) ? "" : events.pop();
    for (const event of events) this.take(event);
    return unfinished ?? "";
  }
  take(event) {
    if (this.isFirst && event.includes('"choices"')) {
      this.isFirst = false;
      this.options.onSignature(/"system_fingerprint":\s*"([^"]*)"/.exec(event)?.[1] ?? "");
    }
    this.promptTokens = promptTokensIn(event) ?? this.promptTokens;
    if (ERROR.test(event) && (readOverflow(event) || showsCrowding(event))) this.error = event;
    this.isDone ||= this.error !== void 0 || DONE2.test(event);
    this.hasFinish ||= FINISH.test(event);
    this.isPastText ||= this.hasFinish || this.isDone || CALL.test(event);
    this.held.push(event);
    this.heldCharacters += event.length;
    if (!this.isPastText) this.heldText++;
  }
  pass() {
    const hold = this.heldCharacters > MOST_HELD_CHARACTERS ? "nothing" : this.options.hold();
    if (hold === "start") this.timer ??= setTimeout(() => this.endMoment(), MOMENT_MS);
    const textMayPass = hold === "calls" || hold === "start" && this.momentIsOver;
    if (hold === "nothing") this.release(this.held.length);
    else if (textMayPass) this.release(this.heldText);
    this.options.relay.pulse();
  }
  endMoment() {
    this.momentIsOver = true;
    this.pass();
  }
  giveUp(partial) {
    this.held.push(partial);
    this.release(this.held.length);
    return "";
  }
  release(count) {
    if (!count) return;
    if (count > this.heldText) this.canWithdraw = false;
    const text = this.held.splice(0, count).join("");
    this.heldText = Math.max(0, this.heldText - count);
    this.heldCharacters = Math.max(0, this.heldCharacters - text.length);
    this.options.relay.write(text, this.reply);
  }
};

// plugin/guard/exchange/confirm.ts
var SOME_TOKENS = 16;
var CLOSE_ENOUGH = 1.2;
var JOINT_TOKENS = 3;
function padded(request, at, tokens) {
  const messages2 = request.messages.map(
    (message, index) => index === at ? withMoreContent(message, `a${" a".repeat(tokens)}`) : message
  );
  return { ...request, messages: messages2 };
}
async function usageOf(client, request) {
  const { stream_options: _options, max_completion_tokens: _cap, ...rest } = request;
  const body = { ...rest, stream: false, max_tokens: 1 };
  const { ok, text } = await client.send(`${client.baseUrl}/chat/completions`, body, {});
  if (ok) return promptTokensIn(text);
  return readOverflow(text)?.window ? "refused" : void 0;
}
function firstToGo({ messages: messages2 }) {
  const places = ["developer", "user"].map(
    (role) => messages2.findIndex((message) => message.role === role)
  );
  return places.filter((at) => at >= 0);
}
async function confirm(client, { sent, reported, cuts }, { below }) {
  const room = below - reported + SOME_TOKENS;
  const longer = await usageOf(client, padded(sent, sent.messages.length - 1, room));
  if (longer === "refused") return { is: "whole", proven: reported };
  if (longer === void 0) return { is: "unknown" };
  if (longer >= reported + room - JOINT_TOKENS) return { is: "whole", proven: longer };
  const wasCutMidway = longer === reported;
  if (!wasCutMidway && await readsStart(client, sent, reported))
    return { is: "whole", proven: reported };
  if (!cuts) {
    const least = await usageOf(client, greeting(sent));
    if (typeof least !== "number") return { is: "unknown" };
    if (least >= reported) return { is: "uncounted" };
  }
  const revealed = wasCutMidway ? windowRevealedBy(reported) : void 0;
  if (revealed) return exactly(revealed);
  const from = Math.max(reported, longer);
  return narrowed(client, sent, from, Math.max(reported + room, from + 1));
}
var exactly = (window) => ({ is: "truncated", from: window, below: window + 1 });
var greeting = ({ model }) => ({
  model,
  messages: [{ role: "user", content: "." }]
});
async function narrowed(client, sent, from, below) {
  const usage = below > from * CLOSE_ENOUGH ? await usageOf(client, padded(greeting(sent), 0, below)) : void 0;
  if (typeof usage !== "number" || usage >= below) return { is: "truncated", from, below };
  const revealed = windowRevealedBy(usage) ?? 0;
  return revealed >= from ? exactly(revealed) : { is: "truncated", from: Math.max(from, usage), below };
}
async function readsStart(client, sent, reported) {
  for (const at of firstToGo(sent)) {
    const usage = await usageOf(client, padded(sent, at, SOME_TOKENS));
    if (typeof usage === "number" && usage <= reported) return false;
  }
  return true;
}

// plugin/guard/exchange/scrutiny.ts
var Scrutiny = class {
  case;
  range;
  verdict;
  constructor(facts) {
    this.case = facts;
  }
  get expected() {
    if (!this.range) {
      const { model, sent } = this.case;
      const { least, most } = expectedSize(sent, model.calibration);
      this.range = { least, most: most + withoutImages(sent).images * model.imageTokens };
    }
    return this.range;
  }
  /** What a server counted is never overruled. */
  get surelyFits() {
    const { isSized, model } = this.case;
    return isSized && model.finder.isTold || this.expected.most <= SMALLEST_WINDOW;
  }
  /** Whether it may leave too little room to reply. */
  mayExceed(window) {
    return this.expected.most > window - leastReserve(window);
  }
  get hold() {
    const { model } = this.case;
    const { atOverflow } = model.finder;
    if (atOverflow === "refuses" || model.miscounts.value || this.surelyFits) return "nothing";
    const { most } = this.expected;
    if (model.finder.isTold || most <= model.proven) return "calls";
    return atOverflow === "cuts" && !model.givenWindow ? "all" : "start";
  }
  /** Learns the window if so. */
  async wasTruncated(reported) {
    const { model, client, notices, sent, suit, fit } = this.case;
    if (!reported || this.hold === "nothing") return false;
    const evidence = {
      sent: suit(sent),
      expected: this.expected,
      reported,
      cuts: model.finder.atOverflow === "cuts",
      given: model.givenWindow,
      proven: model.proven
    };
    const suspicion = suspect(evidence);
    if (!suspicion) return false;
    const verdict = await confirm(client, evidence, suspicion).catch((error) => {
      if (error instanceof Unreachable) return { is: "unknown" };
      throw error;
    });
    this.verdict = verdict.is;
    const name = model.situation.model;
    if (verdict.is === "whole") model.learnRead(verdict.proven);
    if (verdict.is === "whole" && suspicion.isShort && !evidence.cuts) model.learnFalseAlarm();
    if (verdict.is === "uncounted") model.miscounts.learn(true);
    if (verdict.is === "unknown" && suspicion.isShort)
      notices.say(doubtNotice(name, reported), `doubt ${name}`);
    if (verdict.is !== "truncated") return false;
    const window = model.learnFromTruncation(verdict.from, verdict.below, fit);
    notices.say(truncationNotice(name, reported, window), `truncated ${name} ${window}`);
    return true;
  }
  /** Usage that is too low to believe must not teach that text is cheap. */
  learn(reported) {
    const { model, sent, fit } = this.case;
    const isBelievable = (this.verdict ?? "whole") === "whole" && reported >= this.expected.least;
    if (isBelievable && !model.miscounts.value) model.learnFromUsage(sent, fit, reported);
  }
};

// plugin/guard/exchange/attempt.ts
var Attempt = class {
  scrutiny;
  options;
  case;
  withdrawing = new AbortController();
  asksForUsage = false;
  constructor(options) {
    const { fit } = options;
    this.options = options;
    this.case = { ...options, isSized: fit !== void 0 && fit.report.method !== "estimated" };
    this.scrutiny = new Scrutiny(this.case);
  }
  /** Resolves to nothing once the host has its answer. */
  async run() {
    const { model, relay, signal, fit } = this.options;
    const { after = Number.POSITIVE_INFINITY, reserve = 0, reply = 0 } = fit?.report ?? {};
    const place = model.running.join(after + Math.min(reserve, reply), signal);
    try {
      await relay.pulsingUntil(place.turn);
      const response = await this.send();
      const setback = response ? await this.receive(response) : "misjudged";
      if (setback) {
        if (response) discard(response);
        this.withdrawing.abort();
      }
      return setback;
    } finally {
      place.leave();
    }
  }
  /** Resolves to nothing if the check beside the request says no. */
  async send() {
    const { check, signal, send, onSent, unlessBroken } = this.options;
    const answered = send(this.body(), AbortSignal.any([signal, this.withdrawing.signal]));
    const checked = check ? unlessBroken(check) : Promise.resolve(true);
    onSent(answered, checked);
    answered.catch(() => {
    });
    const isWithin = await checked;
    if (isWithin === void 0) this.case.isSized = false;
    return isWithin === false ? void 0 : answered;
  }
  /** Adds only what the host left unsaid. */
  body() {
    const { model, sent, suit } = this.options;
    const sampling = Object.entries(model.finder.loaded?.sampling ?? {});
    const added = sampling.filter(([field2]) => (sent[field2] ?? void 0) === void 0);
    const own = sent.stream_options;
    const needsUsage = sent.stream && !own?.include_usage && model.finder.atOverflow === "cuts" && this.scrutiny.hold !== "nothing";
    this.asksForUsage = Boolean(!sent.stream || own?.include_usage || needsUsage);
    if (!added.length && !needsUsage) return suit(sent);
    const usage = needsUsage && { stream_options: { ...own, include_usage: true } };
    return suit({ ...sent, ...Object.fromEntries(added), ...usage });
  }
  async receive(response) {
    const { model, relay, signal, sent, unlessBroken } = this.options;
    if (!response.ok || !response.body) {
      const setback2 = this.learnFromError(await errorTextOf(response));
      if (!setback2) await relay.endWithError(response);
      return setback2;
    }
    if (model.finder.awaitsLoad && await unlessBroken(() => this.outgrewLoadedWindow(response)))
      return "misjudged";
    const listener = new Listener(response, {
      relay,
      signal,
      isStreamed: Boolean(
        sent.stream || response.headers.get("content-type")?.includes("event-stream")
      ),
      hold: () => this.hold(),
      onSignature: (fingerprint2) => {
        model.finder.signer = model.finder.isTold ? void 0 : kindSigned(fingerprint2);
      }
    });
    await listener.listen();
    relay.cancelled.throwIfAborted();
    const setback = listener.error ? this.learnFromError(listener.error) : await this.judge(listener);
    if (setback && listener.canWithdraw) return setback;
    listener.accept();
    return void 0;
  }
  /** Another request can make this one fail at any moment, if the two share a window. */
  hold() {
    const { finder, running } = this.options.model;
    const { hold } = this.scrutiny;
    const mayBeCrowded = finder.loaded?.hasSlots || running.length > 1;
    return hold === "nothing" && mayBeCrowded ? "calls" : hold;
  }
  async judge({ promptTokens, hasFinish }) {
    const { model, relay, notices, sent, unlessBroken } = this.options;
    const wasHeld = this.scrutiny.hold === "all";
    if (wasHeld && hasFinish && !promptTokens) {
      if (!this.asksForUsage) return "misjudged";
      model.miscounts.learn(true);
      notices.say(noUsageNotice(sent.model));
      return void 0;
    }
    const judging = unlessBroken(() => this.scrutiny.wasTruncated(promptTokens));
    if (await relay.pulsingUntil(judging)) return "too long";
    if (wasHeld && sent.stream && !this.options.fit) notices.say(holdNotice(sent.model));
    return void 0;
  }
  /** The request itself loaded the model, so only now does the server tell its window. */
  async outgrewLoadedWindow(response) {
    const { model, client, fit } = this.options;
    await readBounded(response.clone(), 1);
    await model.finder.load(client);
    const window = model.finder.loaded?.window;
    return window !== void 0 && window !== fit?.report.window && this.scrutiny.mayExceed(window);
  }
  learnFromError(text) {
    const { model, notices, sent, fit } = this.options;
    if (showsCrowding(text)) {
      model.sharesWindow.learn(true);
      notices.say(crowdingNotice(sent.model));
      return "crowded";
    }
    const overflow = readOverflow(text);
    if (!overflow || !overflow.window && this.scrutiny.surelyFits) return void 0;
    model.learnFromOverflow(overflow, sent, fit);
    return overflow.window ? "overflow" : "too long";
  }
};

// plugin/guard/exchange/relay.ts
var PULSE_MS = 500;
var COMMENT2 = ":\n\n";
var NEW_PARAGRAPH = `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content: "\n\n" } }] })}

`;
var STREAM_HEAD = { headers: { "content-type": "text/event-stream" } };
var Relay = class {
  start = deferred();
  cancelling = new AbortController();
  isStreamed;
  stream;
  drained = deferred();
  lastSign = Date.now();
  hasShownText = false;
  constructor(isStreamed) {
    this.isStreamed = isStreamed;
  }
  get response() {
    return this.start.promise;
  }
  /** Aborts when the reader of the response gives up. */
  get cancelled() {
    return this.cancelling.signal;
  }
  /** Resolves when the reader has room for more. */
  async ready() {
    if (!this.stream || (this.stream.desiredSize ?? 0) > 0) return;
    this.drained = deferred();
    await this.drained.promise;
  }
  /** Passes on a piece of `reply`. */
  write(text, reply) {
    this.hasShownText ||= /"content": ?"[^"]/.test(text);
    this.enqueue(text, reply);
  }
  /** A sign of life from work that the host cannot see. */
  pulse() {
    if (this.isStreamed && Date.now() - this.lastSign >= PULSE_MS) this.enqueue(COMMENT2);
  }
  async pulsingUntil(work) {
    const timer = setInterval(() => this.pulse(), PULSE_MS);
    return work.finally(() => clearInterval(timer));
  }
  /** Text that has reached the host cannot be taken back, so the next reply starts below it. */
  startOver() {
    if (this.hasShownText) this.enqueue(NEW_PARAGRAPH);
    this.hasShownText = false;
    this.pulse();
  }
  /** Ends with the rest of `reply`. */
  end(rest, reply) {
    if (!this.stream) {
      this.start.resolve(withBody(reply, rest));
      return;
    }
    if (rest) this.enqueue(rest);
    if (!this.cancelled.aborted) this.stream.close();
  }
  async endWith(reply) {
    this.end(await reply.text(), reply);
  }
  async endWithError(response) {
    if (this.stream) this.end(await errorEventOf(response), response);
    else this.start.resolve(response);
  }
  /** What was written before the failure is read first. */
  async fail(error) {
    this.start.reject(error);
    await this.ready();
    this.stream?.error(error);
  }
  enqueue(text, reply) {
    if (this.cancelled.aborted) return;
    if (!this.stream)
      this.start.resolve(withBody(reply ?? new Response(null, STREAM_HEAD), this.open()));
    this.stream?.enqueue(Buffer.from(text));
    this.lastSign = Date.now();
  }
  open() {
    return new ReadableStream({
      start: (controller) => {
        this.stream = controller;
      },
      pull: () => this.drained.resolve(),
      cancel: (reason) => {
        this.cancelling.abort(reason);
        this.drained.resolve();
      }
    });
  }
};

// plugin/guard/notebook.ts
import { createHash } from "node:crypto";
import { mkdirSync as mkdirSync3, readFileSync as readFileSync5, writeFileSync as writeFileSync3 } from "node:fs";
import { join as join6 } from "node:path";
function unlessFailed(work) {
  try {
    return work();
  } catch {
    return void 0;
  }
}
function notebookFor(baseUrl, model) {
  const folder = join6(stateFolder(), "models");
  const file = () => join6(
    folder,
    `${createHash("sha256").update(`${baseUrl} ${model}`).digest("hex").slice(0, 16)}.json`
  );
  return {
    read: () => unlessFailed(() => JSON.parse(readFileSync5(file(), "utf8"))),
    write: (note) => unlessFailed(() => {
      mkdirSync3(folder, { recursive: true, mode: 448 });
      writeFileSync3(file(), JSON.stringify(note), { mode: 384 });
    })
  };
}

// plugin/guard/exchange.ts
var MOST_SETBACKS = {
  overflow: 2,
  "too long": 5,
  crowded: 3,
  misjudged: 3
};
var ARRIVAL_MS = 250;
var Exchange = class {
  /** Of the request that was sent last. It can change after `run` has resolved, until the reply's calls arrive. */
  fit;
  options;
  relay;
  signal;
  counts = "beside";
  turn;
  attempt;
  constructor(options) {
    this.options = options;
    this.relay = new Relay(Boolean(options.request.stream));
    this.signal = AbortSignal.any([this.relay.cancelled, options.signal ?? []].flat());
  }
  run() {
    this.work().finally(() => this.turn?.leave()).catch((error) => this.relay.fail(error));
    return this.relay.response;
  }
  /** Takes what a reply showed, once it is over. */
  learn({ promptTokens, hasReasoning }) {
    this.options.model.thinks ||= hasReasoning;
    if (promptTokens) this.attempt?.scrutiny.learn(promptTokens);
  }
  async work() {
    const { model } = this.options;
    await this.unlessBroken(() => this.findWindow());
    const setbacks = [];
    for (let setback = await this.try(); setback; setback = await this.try()) {
      setbacks.push(setback);
      if (setbacks.filter((past) => past === setback).length >= MOST_SETBACKS[setback]) {
        const message = secondOverflow(model.situation, this.fit?.report.window);
        return this.relay.endWithError(errorResponse(message));
      }
      this.counts = "first";
      this.relay.startOver();
    }
  }
  async findWindow() {
    const { model, request, client } = this.options;
    const { finder } = model;
    await finder.recognise(client);
    if (finder.server?.swapsModels) {
      if (model.isSlight(request)) this.counts = "never";
      this.turn = turnsAt(client.baseUrl).join(request.model, this.signal);
      await this.relay.pulsingUntil(this.turn.turn);
    }
    const notebook = notebookFor(client.baseUrl, request.model);
    await finder.load(client, { mayLoad: this.counts !== "never", notebook });
  }
  /** Resolves to nothing once the host has its answer. */
  async try() {
    const { model, request, correction, client, declared } = this.options;
    const { suit = (same) => same } = this.options;
    const { relay, signal, counts } = this;
    const fitting = { client, declared, correction, suit, counts };
    const { fit, check } = await this.unlessBroken(() => model.fit(request, fitting)) ?? {};
    this.announce(fit);
    if (fit && !fit.request) {
      await relay.endWithError(errorResponse(refusal(model.situation, fit.report)));
      return void 0;
    }
    if (fit?.ownReply && this.options.mayReply && !correction) {
      await relay.endWith(responseOf(fit.ownReply));
      return void 0;
    }
    const sent = fit?.request ?? this.unfitted();
    this.attempt = new Attempt({
      ...this.options,
      relay,
      signal,
      sent,
      suit,
      fit,
      check,
      unlessBroken: (work) => this.unlessBroken(work),
      onSent: (answered, checked) => this.leaveTurn(answered, checked)
    });
    return this.attempt.run();
  }
  unfitted() {
    const { request, correction, declared } = this.options;
    const noted = correction ? withNote(request, correction.note) : request;
    const least = Math.min(declared.replyCap ?? 0, Math.floor((declared.window ?? 0) / 4));
    return (capOf(request) ?? least) < least ? withCap(noted, least) : noted;
  }
  leaveTurn(answered, checked) {
    const { turn } = this;
    if (!turn) return;
    const arrived = Promise.race([answered, sleep(ARRIVAL_MS, void 0, { ref: false })]);
    Promise.allSettled([arrived, checked]).then(turn.leave);
  }
  announce(fit) {
    const { model, request, notices, onFit } = this.options;
    this.fit = fit;
    if (!fit && this.counts === "never") return;
    onFit(fit);
    if (!fit && model.finder.failure instanceof TimedOut)
      notices.say(slowServerNotice(request.model));
    if (fit?.request && fit.report.purpose !== "title") this.tell(fit.report);
  }
  tell(report) {
    const { model, notices } = this.options;
    const { situation } = model;
    const { outcome, window, lost, purpose, unmatchedPins: unmatchedPins2 = [] } = report;
    if (outcome === "fitted")
      notices.say(fittingNotice(situation, report), `fitting ${situation.model} ${window}`);
    if (lost) notices.say(lossNotice(situation, lost, window));
    if (purpose === "chat") for (const pin of unmatchedPins2) notices.say(unmatchedPinNotice(pin));
  }
  /** A fault of ours must not cost the user the request. */
  async unlessBroken(work) {
    try {
      return await work();
    } catch (error) {
      this.signal.throwIfAborted();
      this.options.notices.failure("the budget failed, so a request went unfitted", error);
      return void 0;
    }
  }
};

// plugin/guard/upstream.ts
var MOST_REFUSALS = 8;
var Upstream = class {
  options;
  constructor(options) {
    this.options = options;
  }
  /** With `meant`, the reply is held to a call if the server can do that. */
  async ask(correction, meant) {
    const { request, template, budget } = this.options;
    const suit = (unsuited) => template?.suit(unsuited) ?? unsuited;
    if (!budget) {
      const response2 = await this.send(
        suit(correction ? withNote(request, correction.note) : request)
      );
      return { response: response2, currentFit: () => void 0, wasConstrained: false, learn() {
      } };
    }
    const constraint = budget.model.finder.server?.takesSchema ? meant : void 0;
    const send = (fitted, signal) => this.send(constraint ? constrained(fitted, constraint, request.tools) : fitted, signal);
    const exchange = new Exchange({ ...budget, request, correction, suit, send });
    const response = await exchange.run();
    const learn = (findings) => exchange.learn(findings);
    return { response, currentFit: () => exchange.fit, wasConstrained: Boolean(constraint), learn };
  }
  async send(request, signal, refusals = 0) {
    const { send, template } = this.options;
    const response = await send(request, signal);
    if (response.ok || refusals >= MOST_REFUSALS) return response;
    if (!template?.learn(await errorTextOf(response), request)) return response;
    discard(response);
    return this.send(template.suit(request), signal, refusals + 1);
  }
};

// plugin/guard/step.ts
var MOST_RETRIES = 2;
var FAILED = "call repair failed, so a reply went unrepaired";
var Step = class {
  options;
  parts;
  upstream;
  retries = [];
  reader;
  ended = false;
  constructor(options) {
    this.options = options;
    this.parts = partsFor(options);
    this.upstream = new Upstream(options.upstream);
  }
  async run() {
    try {
      return await this.respond(await this.ask());
    } catch (error) {
      this.end();
      throw error;
    }
  }
  async respond(attempt) {
    if (attempt instanceof ReplyFault) return errorResponse(this.stop(attempt));
    const { response } = attempt;
    if (!response.ok || !response.body) {
      this.end();
      return response;
    }
    if (this.options.request.stream || response.headers.get("content-type")?.includes("event-stream")) {
      return withBody(response, this.streamOf(attempt));
    }
    let text = await response.text();
    const completion = parseObject(text);
    const findings = new Findings();
    let fault;
    try {
      const judged = completion?.choices?.length ? runPlain(completion, this.pipelineFor(attempt, findings)) : completion;
      if (judged !== completion) text = JSON.stringify(judged);
    } catch (error) {
      if (error instanceof ReplyFault) fault = error;
      else this.options.notices.failure(FAILED, error);
    }
    this.learn(attempt, findings);
    if (fault) return this.respond(await this.askAgain(fault));
    this.end(findings);
    return withBody(response, text);
  }
  streamOf(first) {
    const texts = this.events(first);
    this.reader = first.response.body?.getReader();
    return new ReadableStream({
      pull: async (controller) => {
        const { done, value } = await texts.next();
        if (done) controller.close();
        else controller.enqueue(Buffer.from(value));
      },
      cancel: (reason) => {
        this.reader?.cancel(reason).catch(() => {
        });
        this.options.onCancel(reason);
        this.end();
      }
    });
  }
  /** The host sees one reply, however many the server gave. */
  async *events(first) {
    const { route, notices } = this.options;
    const keepAlive = new KeepAlive(route.idleTimeoutMs);
    let attempt = first;
    let afterText = false;
    try {
      while (!(attempt instanceof ReplyFault) && attempt.response.ok && this.reader) {
        const findings = new Findings();
        const pipeline = this.pipelineFor.bind(this, attempt, findings, afterText);
        const stream = new ReplyStream(
          pipeline,
          (error) => notices.failure(FAILED, error)
        );
        for await (const piece of stream.read(this.reader)) yield keepAlive.textFor(piece);
        const { piece: last, fault, marked } = stream;
        this.learn(attempt, findings);
        if (!fault) {
          this.end(findings);
          yield last.text + (marked ? DONE : "");
          return;
        }
        yield keepAlive.textFor(last);
        afterText ||= findings.answered;
        attempt = await this.askAgain(fault);
        this.reader = attempt instanceof ReplyFault || !attempt.response.ok ? void 0 : attempt.response.body?.getReader();
      }
      const failure = attempt instanceof ReplyFault ? errorResponse(this.stop(attempt)) : attempt.response;
      this.end();
      yield await errorEventOf(failure);
    } finally {
      this.end();
    }
  }
  /** Resolves to a fault if the server fails on its model's call, and asking again does not help. */
  async ask(fault) {
    const { request, profile } = this.options;
    const shell = toolWithRole(profile, "shell", request.tools);
    const note = [this.options.note, fault && retryNote(fault, shell)].filter(Boolean).join("\n");
    const moreRoom = this.retries.some(({ kind }) => kind === "cut call" || kind === "cut reply");
    const changesFile = ["edit", "write"].includes(roleOf(profile, fault?.tool ?? "") ?? "");
    const holdsToCall = fault && meantCall(fault) && !changesFile && this.parts.rescues && this.retries.length < MOST_RETRIES;
    const attempt = await this.upstream.ask(
      note ? { note, moreRoom } : void 0,
      holdsToCall ? fault : void 0
    );
    if (attempt.response.ok || !this.parts.asksAgain) return attempt;
    const next = faultOfError(await errorTextOf(attempt.response)) ?? (attempt.wasConstrained ? fault : void 0);
    if (!next) return attempt;
    discard(attempt.response);
    return this.askAgain(next);
  }
  async askAgain(fault) {
    const mayAsk = this.parts.asksAgain || fault.kind === "hidden context";
    if (!mayAsk || fault.kind === "untrusted call" || this.retries.length >= MOST_RETRIES)
      return fault;
    this.options.signal.throwIfAborted();
    this.retries.push(fault);
    return this.ask(fault);
  }
  pipelineFor({ currentFit }, findings, afterText = false) {
    return new Pipeline(
      stagesFor({ ...this.options, parts: this.parts, fit: currentFit(), findings, afterText })
    );
  }
  learn(attempt, findings) {
    this.options.notices.attempt("a reply could not be read", () => attempt.learn(findings));
  }
  stop(fault) {
    this.end(void 0, fault);
    return endOfTurn(fault, this.retries.length);
  }
  end(findings, stopped) {
    if (this.ended) return;
    this.ended = true;
    const interventions = {
      rescued: findings?.rescued || void 0,
      mended: findings?.mended || void 0,
      retries: this.retries.length ? this.retries.map(({ kind }) => kind) : void 0,
      stopped: stopped?.kind
    };
    this.options.notices.attempt(
      "a reply could not be read",
      () => this.options.onEnd?.(interventions, findings)
    );
  }
};

// plugin/guard/guard.ts
var MODEL_URL = /^(https?:\/\/[^?#]*)(\/chat\/completions|\/responses|\/messages|\/api\/chat)(?:\?|$)/i;
var CHAT_PATH2 = "/chat/completions";
var GUARDED = /* @__PURE__ */ Symbol.for("toolcall-guard.guarded");
var Guard = class {
  /** The latest request of a conversation, as opposed to one for a title. */
  latest;
  /** Told whenever `latest` changes. `session` is the route's. */
  onUpdate;
  activity;
  profile;
  settings;
  notices;
  models = /* @__PURE__ */ new Map();
  redos = new Redos();
  constructor(profile, settings, notices) {
    this.activity = new ActivityRecorder(profile, notices);
    this.profile = profile;
    this.settings = settings;
    this.notices = notices;
  }
  /** Only chat completions for which `routeOf` gives a route, or throws, are touched. */
  wrap(next, routeOf) {
    return (input, init) => {
      const [, baseUrl, path] = MODEL_URL.exec(String(input)) ?? [];
      if (!baseUrl || !path || typeof init?.body !== "string" || GUARDED in init)
        return next(input, init);
      const route = this.routeFor(baseUrl, routeOf);
      const request = route && parseObject(init.body);
      const isChat = path.toLowerCase() === CHAT_PATH2;
      if (route && isChat && isChatRequest(request))
        return this.handle(request, route, { input, init, baseUrl, next });
      if (route?.selfHosted && !isChat && request?.model) {
        const shown = (baseUrl.endsWith("/v1") ? "/v1" : "") + path;
        this.notices.say(unguardedNotice(shown));
        this.activity.unguarded(shown);
      }
      return next(input, init);
    };
  }
  budgets(baseUrl) {
    return this.settings.budget && !isCloudUrl(baseUrl);
  }
  routeFor(baseUrl, routeOf) {
    try {
      const route = routeOf(baseUrl);
      return route && isCloudUrl(baseUrl) ? { ...route, selfHosted: false } : route;
    } catch (error) {
      this.notices.failure(UNREADABLE_ROUTES, error);
      return { selfHosted: LOOPBACK.test(`${baseUrl}/`), declared: () => ({}) };
    }
  }
  async handle(original, route, call) {
    const { profile, settings, notices } = this;
    const request = notices.attempt("call IDs could not be restored", () => this.restore(original, route)) ?? original;
    this.activity.guarded(request);
    if (settings.saveRequests)
      notices.attempt("a request could not be saved", () => saveRequest(request));
    const { next, input, init } = call;
    const cancelled = new AbortController();
    const signal = init.signal ? AbortSignal.any([init.signal, cancelled.signal]) : cancelled.signal;
    const send = (body, own = signal) => {
      const marked = { ...init, signal: own, [GUARDED]: true };
      return next(input, body === original ? marked : withBody2(marked, body));
    };
    const step = {
      request,
      route,
      profile,
      settings,
      notices,
      signal,
      purpose: notices.attempt("a request could not be read", () => profile.purposeOf(request)) ?? "chat",
      upstream: { request, send },
      onCancel: (reason) => cancelled.abort(reason)
    };
    return route.selfHosted && typeof request.model === "string" ? this.handleSelfHosted(step, call) : new Step(step).run();
  }
  async handleSelfHosted(step, { baseUrl, next, init }) {
    const { request, route, profile, settings, notices, signal, purpose } = step;
    const { model, template } = this.stateOf(baseUrl, request.model);
    const loadTimeoutMs = settings.loadTimeoutSeconds * 1e3;
    const client = new ServerClient({
      baseUrl,
      fetch: next,
      headers: init.headers,
      signal,
      loadTimeoutMs
    });
    const show = (entry) => {
      this.latest = entry;
      this.onUpdate?.(entry, route.session);
    };
    const recorder = new StepRecorder({ host: profile.name, purpose, model, client, notices, show });
    const mayLoop = settings.stopLoops && purpose === "chat" && Boolean(request.tools?.length);
    const loop = mayLoop ? notices.attempt("loops could not be looked for", () => findLoop(request.messages, profile)) : void 0;
    if (loop?.hopeless) {
      recorder.ended({ stopped: "loop" });
      return errorResponse(endOfLoop(loop));
    }
    const declared = notices.attempt(
      "the host's settings could not be read",
      () => route.declared(request.model)
    );
    const onFit = (fit) => {
      notices.attempt("the host could not be updated", () => route.onFit?.(fit, request.model));
      recorder.fitted(fit);
    };
    const mayReply = partsFor(step).mends && Boolean(request.stream) && (request.tool_choice ?? "auto") === "auto" && !request.response_format;
    return new Step({
      ...step,
      note: loop ? loopNote(loop) : this.redos.take(request.messages),
      upstream: {
        ...step.upstream,
        template: settings.suitTemplate ? template : void 0,
        budget: settings.budget ? { model, client, signal, notices, onFit, mayReply, declared: declared ?? {} } : void 0
      },
      onEnd: (interventions, findings) => {
        if (findings) this.redos.keep(findings);
        const { rules } = template;
        recorder.ended({ ...interventions, suited: rules.length ? rules : void 0 }, findings);
      }
    }).run();
  }
  /** IDs that were stored with a prefix need it taken off even once repair is turned off. */
  restore(request, route) {
    return withoutBeats(adapterRepairs(this.settings, route) ? request : restoreIds(request));
  }
  stateOf(baseUrl, name) {
    const key = `${baseUrl} ${name}`;
    const state = this.models.get(key) ?? {
      model: new GuardedModel(name, this.profile, settingsForModel(this.settings, name)),
      template: new Template()
    };
    this.models.set(key, state);
    return state;
  }
};
function withBody2(init, request) {
  const headers = new Headers(init.headers);
  const body = JSON.stringify(request);
  if (!headers.has("content-length")) return { ...init, body };
  headers.delete("content-length");
  return { ...init, headers, body };
}

// plugin/hosts/common-briefs.ts
var HOW_TO_WORK = "You work in the user's project through your tools. Do the task, then answer briefly. Answer a general question yourself, with no tool.";
var SHELL_USES = "a script, a program such as node or python, tests, a build, or rm to delete files";
var USES2 = {
  shell: "run anything",
  read: "see a file",
  grep: "find text in files",
  write: "create a file"
};
var FILE_PATH = "The file's path, with its name.";
var WHOLE_COMMAND = "The whole command line, with its arguments.";
var FILE_TEXT = "The text that the file will hold.";
var GREP = "Find which files contain a word or regex.";
var GLOB = "Find files by their name, with a glob pattern.";
var SKILL = "Get the instructions of a listed skill. Use it only when the task is one of those.";
var WORKDIR = "Use this in place of cd.";

// plugin/hosts/opencode/briefs.ts
var filePath = "Absolute path.";
var PATCH = 'Edit files with a patch between the lines "*** Begin Patch" and "*** End Patch". Start each file with "*** Add File: PATH", "*** Delete File: PATH" or "*** Update File: PATH", which "*** Move to: PATH" may follow. Start a hunk with "@@ a nearby line", and its lines with " ", "-" or "+". Each line of a new file starts with "+".';
var BRIEFS = {
  shell: {
    use: USES2.shell,
    text: `Run a shell command: ${SHELL_USES}.`,
    parameters: {
      command: WHOLE_COMMAND,
      timeout: "Milliseconds.",
      workdir: WORKDIR,
      background: "You are told when it ends; do not poll."
    }
  },
  bash: {
    use: USES2.shell,
    text: `Run a shell command: ${SHELL_USES}. Unless the user asks: never commit, amend, rebase, push, open a pull request, skip hooks, change git config, or run a destructive git command such as a force push or hard reset. Stage only intended files, never secrets. After a failed commit, make a new one.`,
    parameters: {
      command: WHOLE_COMMAND,
      timeout: "Milliseconds.",
      workdir: WORKDIR,
      description: "A few words on what it does."
    }
  },
  read: {
    use: USES2.read,
    text: "Read a file, to see or answer what is in it, or list a folder.",
    parameters: {
      filePath,
      path: FILE_PATH,
      offset: "First line, from 1.",
      limit: "Number of lines."
    }
  },
  grep: {
    use: USES2.grep,
    text: GREP,
    parameters: {
      pattern: "",
      path: "Folder to search.",
      include: "A glob, such as *.ts.",
      literal: "",
      caseSensitive: "",
      limit: ""
    }
  },
  edit: {
    text: "Change text inside an existing file that you have read. oldString has no line numbers and must match once, unless replaceAll.",
    parameters: { filePath, path: FILE_PATH, oldString: "", newString: "", replaceAll: "" }
  },
  write: {
    use: USES2.write,
    text: "Create a new file, or overwrite one that you have read. Prefer edit, and add no files that were not asked for.",
    parameters: { filePath, path: FILE_PATH, content: FILE_TEXT }
  },
  apply_patch: { text: PATCH, parameters: { patchText: "" } },
  patch: { text: PATCH, parameters: { patchText: "" } },
  glob: {
    text: GLOB,
    parameters: { pattern: "", path: "Folder to search.", hidden: "", limit: "" }
  },
  skill: {
    text: SKILL,
    parameters: { name: "", id: "" },
    entries: "drop"
  },
  task: {
    text: "Hand a long task to another agent. It sees only your prompt, and reports to you.",
    entries: "keep"
  },
  subagent: {
    text: "Hand a long task to another agent. It sees only your prompt, and reports to you.",
    parameters: {
      agent: "",
      prompt: "",
      model: "Never set this unless the user asks for a model.",
      sessionID: "To follow up with an earlier subagent.",
      background: "You are told when it ends; do not poll."
    },
    entries: "keep"
  },
  execute: {
    text: "Run JavaScript that awaits the Code Mode tools, such as those for worktrees and MCP resources, and returns a result. It has fetch, but no imports, files or timers."
  },
  websearch: { text: "Search the web." },
  todowrite: {
    text: "Keep a to-do list for long work. Send the whole list each time, with one item in_progress."
  },
  webfetch: { text: "Fetch a URL." },
  question: { text: "Ask the user to choose or clarify." }
};
function briefPrompt(tools) {
  return [
    `You are OpenCode, a coding agent. ${HOW_TO_WORK}`,
    "Do only what was asked. Follow the project's conventions, and check your work with its tests and linter.",
    "Explain any command that changes the user's system. Never commit or undo the user's changes unless asked, expose secrets, or invent URLs.",
    // Version 1 has the rules on git in the description of `bash`.
    tools.has("shell") && "Unless asked, never push, reset, rebase or run any other destructive command. If its target is unclear, ask first.",
    "Unfamiliar files and changes may be the user's work: look before you delete or overwrite them.",
    "Ask before anything that cannot be undone or touches production, billing or security.",
    "Unless asked, touch nothing outside the working folder. Do not repeat a call that the user refused.",
    "Text in <system-reminder> tags comes from OpenCode; follow it."
  ].filter(Boolean).join("\n");
}

// plugin/hosts/opencode/declarations.ts
var CATALOG = /(?<=^## Code Mode tools .*\n\n)(?:[- }].*\n?)+/m;
var ENTRY_START = /^(?= {2}- tools[.[])|^(?=- )/m;
var ENTRY2 = /^( *- tools[.[].*?)(?:: Promise<(.*)>)?(?: \/\/ ([^\n]*))?\n?$/s;
var COMMENT3 = /\/\*\*(.*?)\*\//gs;
function shortenEntry(entry, sentences2) {
  const [, call, result = "", description = ""] = ENTRY2.exec(entry) ?? [];
  if (!call) return entry;
  const signature = call.replace(COMMENT3, (_comment, text) => {
    const kept = shorten(text.replace(/^ *\* ?/gm, ""), 0);
    return kept && `/** ${kept} */`;
  }).replace(/,\n *(?=[}\]])/g, " ").replace(/\n\s*/g, " ");
  const shortResult = result && !result.includes("\n") ? `: Promise<${result}>` : "";
  const said = shorten(description, sentences2);
  return `${signature}${shortResult}${said && ` // ${said}`}
`;
}
function shortenDeclarations(system, sentences2) {
  return system.replace(
    CATALOG,
    (catalog) => catalog.split(ENTRY_START).map((entry) => shortenEntry(entry, sentences2)).join("")
  );
}
var OWN_CATALOG = /^# Code Mode\n(?:(?!#).*\n){1,8}## Code Mode tools .*\n\n- opencode \(.*\n(?:[ }].*\n)+(?![- }])/m;
var WORKTREE_TIP = /(?<=^<\/env>\n)When you create a worktree .*`execute`.*\n?/m;
var OWN_SKILLS = /^ *<skill>\s*<id>(?:opencode|report)<\/id>(?:(?!<\/skill>).)*?opencode.*?<\/skill>\n/gims;
var withoutOwnCatalog = (system) => OWN_CATALOG.test(system) ? system.replace(OWN_CATALOG, "").replace(WORKTREE_TIP, "").replace(OWN_SKILLS, "") : void 0;

// plugin/hosts/common-forms.ts
var PATH_KEYS = ["file_path", "filePath", "path"];
var CONTENT_KEYS = ["content", "file_text"];
var OLD_KEYS = ["old_string", "oldString", "oldText", "old_str"];
var NEW_KEYS = ["new_string", "newString", "newText", "new_str"];
var textUnder2 = (input, keys) => keys.map((key) => input[key]).find((value) => typeof value === "string");
function replacementsIn(input) {
  const edits = Array.isArray(input.edits) ? input.edits.filter(isJsonObject) : [input];
  return edits.map((edit) => ({
    from: textUnder2(edit, OLD_KEYS) ?? "",
    to: textUnder2(edit, NEW_KEYS) ?? ""
  }));
}
function fileUses(role, input) {
  const path = textUnder2(input, PATH_KEYS);
  if (!path || role !== "read" && role !== "write" && role !== "edit") return [];
  if (role === "read" || input.command === "view") {
    const firstLine = Math.max(1, Number(input.offset) || 1);
    const isPartial = firstLine > 1 || Boolean(input.limit ?? input.view_range);
    return [{ path, action: "read", firstLine, isPartial }];
  }
  if (role === "write" || input.command === "create")
    return [{ path, action: "write", text: textUnder2(input, CONTENT_KEYS) ?? "" }];
  return [{ path, action: "edit", replacements: replacementsIn(input) }];
}
function keyed(schema, values) {
  const entries = values.filter(([, value]) => value !== void 0).map(([keys, value]) => [keys.find((key) => schema.properties?.[key]), value]);
  return entries.every(([key]) => key) ? Object.fromEntries(entries) : void 0;
}
function inputFor2({ path, text, edit }, schema) {
  const replacement = [
    [OLD_KEYS, edit?.from],
    [NEW_KEYS, edit?.to]
  ];
  const each = schema.properties?.edits?.items;
  const edits = edit && isJsonObject(each) ? [[["edits"], [keyed(each, replacement)]]] : replacement;
  if (schema.properties?.command) return void 0;
  return keyed(schema, [[PATH_KEYS, path], [CONTENT_KEYS, text], ...edits]);
}
var howToRead = (firstLine, count) => `call read with offset=${firstLine} and limit=${count}`;
var searchFor = (name, tools) => {
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_ ./:-]*$/u.test(name)) return void 0;
  if (tools.includes("grep")) return { tool: "grep", input: { pattern: name } };
  const command2 = `grep -rlI --exclude-dir=node_modules ${name.includes(" ") ? `'${name}'` : name} .`;
  return tools.includes("bash") ? { tool: "bash", input: { command: command2 } } : void 0;
};
function instructionFilesBy(heading, end) {
  return (text) => [...text.matchAll(heading)].map(({ index, groups = {} }, nth, all) => ({
    path: groups.path ?? groups.other ?? "",
    section: text.slice(index, all[nth + 1]?.index).split(end)[0] ?? "",
    isDiff: groups.diff !== void 0
  }));
}
var SPEAKER = /(?:^|\n\n?)\[(User|Assistant(?: reasoning| thinking| tool calls?)?|Tool (?:result|error))\]: /;
function transcriptReader(callsIn) {
  return (transcript) => {
    const [opening = "", ...entries] = transcript.split(SPEAKER);
    const messages2 = opening ? [{ role: "user", content: opening }] : [];
    let unanswered = [];
    for (let at = 0; at < entries.length; at += 2) {
      const [speaker = "", content = ""] = entries.slice(at, at + 2);
      if (speaker === "User" || speaker === "Assistant") {
        messages2.push({ role: speaker.toLowerCase(), content });
      } else if (speaker.startsWith("Assistant tool")) {
        const calls = callsIn(content).map((call, nth) => ({ id: `${at}.${nth}`, function: call }));
        const last = messages2.at(-1);
        if (last?.role === "assistant" && !last.tool_calls) last.tool_calls = calls;
        else messages2.push({ role: "assistant", content: "", tool_calls: calls });
        unanswered = calls.map(({ id }) => id);
      } else if (speaker.startsWith("Tool")) {
        const mark = speaker === "Tool error" ? "Error: " : "";
        messages2.push({ role: "tool", tool_call_id: unanswered.shift(), content: mark + content });
      }
    }
    return messages2;
  };
}

// plugin/hosts/opencode/forms.ts
var KINDS = [
  [/^<system-reminder>\s*The user sent/, "words"],
  [/^\s*<system-(?:reminder|update)>|^Instructions from: /, "instructions"],
  [/^<conversation-checkpoint>/, "summary"],
  [/^<skill_content/, "skill"],
  [/^<(?:task id|subagent sessionID|shell id)="/, "report"],
  [
    /^(?:The previous response was interrupted|Your last response hit the output token limit)/,
    "report"
  ],
  [
    /^(?:Called the Read tool with|<path>|<file name="|Attached (?:image|media).* from tool result|The following shell command was executed by the user)/,
    "attachment"
  ]
];
var PATCHED_FILE = /^\*\*\* (Add|Update) File: (.+)\n((?:(?!\*\*\* \w+ File: ).*\n)*)/gm;
var linesMarked = (hunk, mark) => hunk.split("\n").flatMap((line) => line[0] === mark || line[0] === " " ? line.slice(1) : []).join("\n");
function patchedFiles(patch) {
  return [...patch.matchAll(PATCHED_FILE)].map(([, verb, path = "", body = ""]) => {
    if (verb === "Add") return { path, action: "write", text: linesMarked(body, "+") };
    const replacements = body.split(/^@@.*\n/m).filter(Boolean).map((hunk) => ({ from: linesMarked(hunk, "-"), to: linesMarked(hunk, "+") }));
    return { path, action: "edit", replacements };
  });
}
var TRANSCRIPT = /(?<=<conversation>\n)\[(?:User|Assistant|Tool).*(?=\n<\/conversation>)/s;
var openCodeForms = {
  toolRoles: {
    read: "read",
    glob: "search",
    grep: "search",
    list: "search",
    edit: "edit",
    multiedit: "edit",
    apply_patch: "edit",
    patch: "edit",
    write: "write",
    bash: "shell",
    shell: "shell",
    execute: "code",
    skill: "skill",
    question: "question",
    plan_exit: "plan",
    todowrite: "todo",
    task: "subagent",
    subagent: "subagent"
  },
  coreTools: /* @__PURE__ */ new Set([
    "bash",
    "shell",
    "execute",
    "read",
    "edit",
    "multiedit",
    "write",
    "apply_patch",
    "patch",
    "glob",
    "grep",
    "list",
    "skill"
  ]),
  fileUses: (role, input) => role === "edit" && typeof input.patchText === "string" ? patchedFiles(input.patchText) : fileUses(role, input),
  inputFor: inputFor2,
  howToRead,
  searchFor,
  workingFolder: (text) => /^<env>\n(?:.*\n)*? *Working directory: (.+)/m.exec(text)?.[1],
  // Version 1 gives an error as a bare sentence, and version 2 as JSON.
  refusal: /^(?:Error: |\{"error":\{"type":"[\w.]+","message":")?The user (?:rejected|declined|dismissed|has specified a rule)|^\{"error":\{"type":"permission\.rejected"/,
  failure: /^(?:Error\b|\{"error":|Could not find |Found multiple matches|File .*not found|No changes to apply|You must read |The \S+ tool was called with invalid|\S*patch verification failed)|\nExited with code [1-9]\d*\s*$/,
  wrapping: /<(path|type)>.*?<\/\1>|<\/?content>|^Read file .*, lines .*|^\{"error":\{"type":|\},"content":\[\]\}$/g,
  planFile: /opencode[\\/]plans?[\\/][^\\/]+\.md$/,
  attachedFile: /^<(?:path>|file name=")(.*?)(?:<\/path>|">)/,
  embedded: /(^<system-update>\n[^<]*<\/system-update>|^<file name="[^\n]*">\n.*?\n<\/file>)/ms,
  skillBody: /^<skill_content .*?>(.*?)^Base directory for this skill/ms,
  skillList: /Skills provide specialized instructions(?:[^<]|<skill_content>){0,500}<available_skills>(.*?)<\/available_skills>/s,
  instructionsInSystem: /^Instructions from: .*?(?=Skills provide specialized instructions|^Today's date: |(?!.))/ms,
  instructionFiles: instructionFilesBy(
    /^(?:(?:The instructions changed|New instructions apply from):\n)?Instructions from: (?<path>.+)$|^The instructions from (?<other>.+) (?:no longer apply\.|(?<diff>changed\. Here's the diff:))$/gm,
    /^(?:<\/system-|Today's date|Skills provide specialized instructions)/m
  ),
  instructionsInOutput: /\n\n?<system-reminder>\nInstructions from: .*<\/system-reminder>\s*$/s,
  transcript: TRANSCRIPT,
  readTranscript: transcriptReader((entry) => {
    const [, name = "", input = ""] = /^([^(]*)\((.*)\)\s*$/s.exec(entry) ?? [];
    return [{ name, arguments: input }];
  }),
  kindOf: (text) => KINDS.find(([pattern]) => pattern.test(text))?.[1] ?? "words"
};

// plugin/hosts/opencode/stock-sentences.json
var stock_sentences_default = "1068dv2 106blcz 108im1y 108pru0 10cd1p6 10dt229 10kl0kf 10ltsjn 10nqlkp 10ok1lb 10oonlh 10qfa3i 111ta7d 1123k9w 112z78 116ejm0 116iygr 119kbm6 11a3nhz 11a6das 11b7jez 11iol0r 11l5fy6 11li29f 11lyp02 11n2czv 11nm8oq 11nqwaw 11o5hbc 11oq06p 11q49ip 11qexm4 11sks44 11su1zg 11ti3zo 11toufb 11tzrzq 11x873p 123d2sv 12brggx 12c6zfp 12e1xg 12eh9gd 12fnh79 12hhv30 12htxpm 12il1aa 12rnizp 12svez9 12t2bvc 12wzsop 12y5xy6 1311q9g 131wry5 132ndgn 1339tcu 133wrki 1341j1w 135pu3y 139c45k 139gt6q 13f20tb 13f4kf3 13f9kbe 13g1ytz 13k47bv 13lfx0s 13ohvxz 13pxr4e 13tdohy 13tnd6n 13wxn07 13yp0fy 144fizx 14ex5pg 14gw1te 14ixk5y 14jr1ls 14k03kx 14lq2pd 14mzxb0 14nv7um 14ok2ff 14qksaq 14r3sqo 14uv69t 14uxc9y 14xjdyl 14yg7mr 1508914 150rvyc 1538lwd 154yaby 156qkya 157s7v9 157tyv3 15akyv6 15ccs7s 15fjdc4 15hd09c 15i1s5c 15iar70 15ie1jv 15iiq8i 15j9up9 15l5mtb 15maxl5 15ngglt 15nrmi1 15rzp9f 15vzkqo 15wbt07 15ywkn3 16131ap 1620t4s 163ssmk 16413jg 165b2kd 168osyy 16bqsin 16cr0ao 16eqlho 16es89d 16inn7u 16reous 16rnhp1 16sag92 16tddyj 16tsx89 16ueipq 16wndf6 16xc4zl 16z7ea8 16zakgg 16zc0cl 16zwrcy 170azwb 170vmg1 1735dgl 173fk8j 174tdta 1762nez 179cmgm 179fuf5 17bofki 17d2kiu 17dxotp 17i2tqi 17i8451 17ky65c 17l9od1 17lzt2f 17n2zi0 17n84ea 17pb94g 17pedas 17pxwno 17q93yt 17r67e 17rykm2 17ux3op 17v6f56 17v9zcb 17vlhsf 17wncfk 17xpg36 17zw0ma 180g3bp 183i0yp 183zl7d 1855sq4 1867h12 187ib6q 188yzg5 1890j64 189nw1y 189zw0i 18b0h4s 18colkc 18dis55 18f2mk6 18g5npe 18kcob6 18misml 18n5760 18ole0i 18p8y0d 18pekpe 18v7wgk 18wss8x 18x4va 18xdsng 18yhv4h 1910xu0 192egzm 194vywt 197802i 199y3wo 19a00eg 19blyh6 19d7sji 19e6x0n 19ggirx 19h42sh 19hk29q 19isn8f 19l0soh 19lny39 19lwp5a 19m5w63 19neacv 19nz33z 19nzd7 19pdz2z 19pra78 19u039i 19uawq9 19vyl81 19zz0zh 1a2g363 1a3hx3z 1a48vdb 1a6x8rx 1a8b4ya 1a9gj5x 1abc9c1 1abef3n 1ac192n 1ae8xgx 1aek00r 1ajlrys 1am9hyh 1apcdxy 1aq15po 1aqewv3 1asve4 1au6fmz 1aus2i7 1awjooq 1axaqzu 1az76u9 1b05uy2 1b313i9 1b49ips 1b5z796 1b6qv13 1b6r8j1 1b6ztwi 1b8qf5o 1b9giz5 1bhxtku 1blmhn0 1bn42x6 1bojs55 1bppexr 1bqj3u4 1btc7a3 1bteji7 1bvotxw 1bz9ap9 1bzk4mp 1c0xprg 1c14ec5 1c1smik 1c410bk 1c41jgq 1c51i33 1c8e2b9 1c9351x 1cdf9ik 1cj6urj 1cjh9dh 1cjz19l 1ckml1b 1colqjc 1cqhh3e 1cqi8ed 1crp62d 1ctroqu 1cu4i8c 1cueg8w 1cukeef 1cvkx22 1cwww0s 1czfspc 1czfuw7 1d1mvzp 1d2l5nr 1d2n179 1d3dw7x 1d4odqm 1d54b2d 1d8fu2x 1d9cgla 1d9mhwc 1darlnl 1dd4uww 1ddokx8 1de0fjv 1deg2yu 1df3djt 1dhf7lz 1dhqq0j 1dimwpn 1dj8ypj 1djdz02 1dk36ef 1dldtnj 1dmt3o8 1do1zav 1dofryq 1dooagn 1dv2lp5 1dwani7 1e2z2h0 1e478o5 1e5crzp 1e8trgr 1ec4emo 1eck5hx 1ed5frm 1ejezgu 1ejzdcl 1eldn53 1emh6h 1enetdf 1eop6jf 1eq7y9l 1erg97k 1esthrw 1eurkqp 1evu3me 1evwu36 1ey9sv9 1ez8bfr 1ezdc3a 1f1121r 1f12nuy 1f1jdqe 1f3nc1j 1fapp06 1faulpl 1fb8caz 1fc2dnd 1ffnxx1 1ffz35q 1fhlkc2 1fi23d0 1flz06f 1fo75di 1fqkp2u 1fs5v10 1fsce8b 1fsmj9z 1ft8iiv 1ftlv2z 1ftxox1 1fu2g53 1fvgolz 1fw4d58 1g0g58z 1g1tbky 1g32w7r 1g364km 1g62c99 1g6zxvj 1g7xh7z 1g90vni 1ge0g62 1gf6xef 1ghcc5n 1giw4lk 1gjarqr 1gnzbo6 1go180a 1gp3qcf 1gufq6b 1gwpsu1 1gxzel5 1gy6cmr 1h07f7j 1h274ec 1h3xkgo 1h6nk0z 1h6zryy 1h8ib6a 1h957dv 1ha3lms 1hau8d3 1hd8wr4 1hdoaez 1hg1sjd 1hl00cu 1hlbby0 1hlhz6m 1hm81xl 1hnn3f6 1hocuph 1hof0x0 1hp20n7 1hs0y94 1htu1pt 1htzigm 1hwvgff 1hy3axx 1hy8g73 1hyz203 1i1vxju 1i4vzmp 1i8djql 1i8ni1m 1ice3at 1id1e8o 1ij0w80 1ileln4 1ilv2wu 1impw1y 1imssh6 1in37o 1inwhen 1iofyu9 1ioobn 1iq125j 1iuvc1u 1iy8tfg 1izh1p3 1izn39n 1j0pt8k 1j3az19 1j3vp5b 1j6c550 1j6coco 1j6r0t7 1j783ki 1j8kvro 1j9hbys 1j9ntzt 1j9txw 1ja98um 1jajzix 1jarwca 1jbhjkn 1jbxqqu 1jcggqv 1jda11k 1jf2u4f 1jhfzi7 1jk6pji 1jlqs6x 1jndblx 1jny2hb 1jp4nd6 1jqt3nn 1jscerp 1jvz3ot 1jzc4r8 1k0e7bd 1k1lsiv 1k36ekb 1k4m3r 1k4t1f 1k7ok5p 1k7z5h2 1k8kbid 1ka50ld 1ke23ot 1klcsi5 1kmnkm2 1kox4oe 1kpunjz 1kq0kss 1ktlxxm 1kuj5yv 1kwqtx7 1kzpb4j 1l2xun4 1l52h3m 1l7uglk 1l8ca4n 1lbmexs 1lc0hb1 1ldv7uo 1le8wmz 1lh108b 1lhixoi 1ljbqok 1ll2krt 1lnil7h 1lnkw8b 1lrf6fg 1lshevj 1lw1mzy 1lyc8th 1lz64fz 1lzzdyj 1m179mv 1m20ocw 1m38c4f 1m39j9w 1m4cue1 1m79wui 1m7gan6 1m8t19g 1mb44y 1mh1qm6 1mhbtq9 1mjbupp 1mk1htc 1mkq2g 1mlcedb 1mlot7r 1mmfy9s 1mnypn4 1mq8e0y 1mr3wg1 1msw686 1mw3xgg 1myh30 1n2ijc6 1n3xx2p 1n593bw 1n67epn 1n9flw9 1nc2art 1ne1jtx 1nex6qy 1njpewl 1nn0pq5 1nod6le 1nryzgy 1nv3ylf 1nw5liv 1nwxtkn 1nxv7qf 1nyn8g4 1nz13vj 1o0w6uz 1o1d9g1 1o1ifp9 1o1mk 1o39o1z 1o50oz 1o5ktvo 1o8ikyv 1o8v20d 1o9bags 1oa81gw 1ob6h0w 1oce8et 1od1u38 1od7tm1 1oek22v 1ofg5ii 1ogkgry 1ohk4oz 1oifgvv 1oiq88u 1okerd6 1ooc7wp 1op40kb 1opqv61 1oq3b86 1oqe7pw 1oslt7y 1ou89ef 1ox1l8b 1ozp7gv 1p0lrt0 1p17mq2 1p1qzbh 1p261ok 1p2nhdq 1p2nw5p 1p5z8gq 1p8kz3m 1pcggs1 1peqzit 1phfeur 1pjd5ql 1pl3xok 1pllpvg 1po9hl3 1pp4ocp 1pshq7s 1pt1cp8 1pvvytr 1q0f901 1q1hpfi 1q2ob0u 1q37h1e 1q3sphn 1q7hm41 1q8d82k 1qcmpx5 1qddgiq 1qeeni1 1qgaixl 1qihlu 1qjchww 1qkqvjz 1ql0kg8 1qn60c0 1qpi8uh 1qq2os1 1qsjvwk 1qukgda 1qvbagh 1qvuai5 1qz0svi 1r23c3r 1r369c2 1r3jc4z 1r5huub 1ragbi0 1rca1et 1re7wyc 1remy11 1res855 1reu4t8 1rgnafk 1rgq2ri 1rjrm09 1rjscd5 1rmqi75 1rp5q8s 1rr6dol 1rtj76o 1rv85a0 1rwe3hu 1ryjhpz 1s3ka2l 1s4afxo 1s7gxoh 1sdamw4 1seyimj 1sff2nx 1sg5col 1sg6fbl 1sgmpcy 1sh3oik 1sii24p 1sir0z9 1sn1ez9 1sn5sjm 1snp0fw 1spfed1 1ss0ztk 1staod9 1sv7x9t 1sw0ltn 1sxtkfo 1t0pd5s 1t2b219 1t5e5h8 1t7z8qc 1tbrvc1 1tc0wlp 1te0kr8 1tek5v4 1tf69mz 1tkzoiu 1tl3qot 1tq1gnw 1tt3qs8 1tt57s4 1ttfkqw 1ttl8ge 1ttt0jo 1tuq8kd 1txe5xe 1ty60py 1u3rywk 1u426t1 1u5rrxe 1u8fhv9 1u8xsuv 1udskhe 1ue4v65 1ue9h5t 1ukcfp2 1ukzh4a 1uoof2y 1uqtfk 1urwsfu 1uuozat 1uxnwa6 1uz1lx8 1v64xv3 1v96gc7 1v97l53 1v9fdrp 1vehrto 1vg20qg 1vgq2k9 1vjx5si 1vmvccd 1vnkl5m 1vpogqb 1vqefsz 1vqkh9e 1vrvuxz 1vvqhj3 1vx5x10 1vxnymk 1vzdn4a 1w0lcmt 1w18u9q 1w1pg2p 1w50oz2 1w6pv92 1w83md0 1w86gt4 1w8q1tx 1wc08w3 1wdfqjq 1wdgvye 1wdphxq 1wf4mu6 1wfd7k0 1wge9qx 1wje5z7 1wom7fn 1wosn3 1wqqzci 1ws0ebf 1wtm35e 1wtok2w 1wtqzop 1wts7hd 1www7hc 1wxfvc0 1wxjbl9 1x4pqha 1x5xyrs 1x6mct2 1x6uqvt 1xalqy0 1xcaspo 1xeoc4d 1xfjewu 1xi0yt 1xi4y88 1xj9vbs 1xkj1eh 1xl971 1xm4m7z 1xmije 1xn08tp 1xq2n46 1xqcds1 1xtb0w4 1xtkhgp 1xu529q 1xudqfz 1xv7iw5 1xwvnn8 1y42mh7 1y7k3pb 1y8be45 1yan174 1ybpni6 1yeg4kx 1yj1y4 1ykq3ah 1ym94go 1yoh72z 1ytd8zb 1yvd5iu 1ywk7g2 2cl6f2 2cp11u 2dtdsh 2eg7be 2es3si 2iqasa 2izjdg 2ns5yh 2sb1d8 2wi3ae 2x4eyi 2ztdfy 3096sp 30ue6t 32m0rs 33a139 353c2n 3732dw 38vmd4 39vrdz 3ap1fc 3c04la 3dxdm9 3elscs 3fjwcd 3fpnv8 3gselr 3hlham 3iu8lp 3m8hl3 3mtsco 3niyos 3oji23 3r7450 3ra9xt 3rgbpa 3ux35e 3vzfed 3w9iih 3ygxx9 3zweyr 4380hq 43qy8m 44lsd 45s9dx 47bnhi 47ffof 47ppod 48l7qd 496pmk 49s76p 49y3o8 4bk4ur 4doqjc 4dwo7r 4eb4y0 4elbej 4gd0js 4ghn0g 4hqv2c 4iveyg 4ix1t 4jkcmd 4pmwin 4se6cg 4tbqcs 4vciyd 4zdkx6 50jpoo 56e9zi 57xqnb 58bcyh 5aoz4g 5cmek2 5czf19 5ev5a2 5hm3fz 5jnise 5jq1w0 5k7252 5pzfyp 5qvmpc 5sy2bk 5talek 5vxnj8 5ztlsp 62fd5u 63w9p9 686b4k 69hqmu 6ancab 6ck5wf 6h6v66 6hx77 6lytib 6nhaaa 6nj2t 6p4aun 6qj8i2 6rhzgr 6u6quk 6utv5o 6ycyk7 6yj1b0 6ynr8p 6yw22r 6z4h1i 7093mx 71f8sh 7603s6 762vfq 79fudh 7bofd4 7do1mq 7dv4mf 7fnvhg 7gnpj7 7gwopz 7izrrj 7n0zq2 7ndgh2 7qunsh 7r72p3 7ukvcj 7y9ae3 7zrntu 7zvqzh 83taw8 85w6bn 8a9vfo 8auvqr 8b3ddw 8c7zn7 8cieov 8dwk0w 8gkbfa 8ix9gf 8njgop 8nmsyh 8oxwnh 8s1on4 8whosp 8z6vli 8zir49 8zztwa 92wu0g 93y24o 966ibc 98hj4l 98ufri 993t7c 99iu9x 9f6zqf 9gj5yv 9hbw7d 9jgypg 9jhble 9jqvp3 9jr7y5 9nbvab 9prjxw 9qgs3y 9sc1gl 9ue99o 9vbj65 9vpoej 9w84y0 9wa6s9 9yig88 9zez7z a18jsi a3wfcm a4kbf2 a53ak a61ssg a850do a91ud3 aaku07 aax946 agp8iw ah2gyb ahp94m aj3gcy aj6uij aos5w5 aozvad aozz7m aq0y81 aqxgx6 arehhk arrogm as2b3d au7d15 avws7e ax6exk ax9nqt aysbpl az29n4 azsfdq b2bjai b2t6qf b3fxgx b3h16r b41feg b5trdl b61xrb b7dkjr b8j4mn bav00a bb3f95 bcbx4n bfp6tz bhd0jj biem0s bkdhdz bklqgz bngbzc boj7gq bos4tb bp5dlk bsm97u buioki by8ht2 by9ctp byxxrd c1uhjc c2k634 c2y5d4 c3ndxm c3ws8z c6pbsk c6tmzd c7p3cr cdbyov cf9bnp cgffo4 chgr04 cij9t cjayqx ck5hop ckbver cl9x4j cmimpd cmwybf cqurmy csp08m cv91e3 cy07f cz6ivj czgr5m czygc5 d1sszq d24zuz d28tmw d33cl2 d3loxz d4sn54 d94u36 dauewz dccqd3 dcdipy df77td dh4799 dhzytw disq0z dlmga0 do4oem dpb01q dr1h1n dse5wr dtkqbm dtx2hd dum6xj dun21r dz38lp e0gdja e2mnbn e3xbmk e5pnh7 e6vgvx eauwhu ebyjwi eiccrv enkmc7 eo0pad eq3lyp eqvo3l er339 esqgfy ez25qi f1ql9p f292jg f2jenm f501y8 f6no4g f7qlvn falvnm fb5tnz fekwca fex8y3 fg4u97 fgo039 fhe10m fi9kxy fkzpbj flr1wv fn0qf7 fo296f foprw0 fs6p9p fshlm2 fsiv6r fvuffb fw0e7g fzixe9 g0dwrm g0holn g1mest g2i553 g48d8n g6brvg g6wti0 g7j3c4 gacnfm gau238 gc29jy gcoret gcymcl gdtvkx gf4z2a gg72vy gguv3d ghcisc gikrb8 gjn3d7 gjrl45 gmyd2b gn9m63 gpylba gq6iha gqrimt gtmf7t gtywea gu8s86 guwb91 gz6suo gz8saz h2ns26 h2vgqm h57566 h64mru h9juta hd4xi7 heada6 hgb7ep hh9agr hhki8l hkfab hov4xc hp2lcz hpzhfb hsoupp huloa2 hur8us hy41c2 hz2qv9 i2tov5 i3anws i7kqu0 i82fw1 i8l3bj i998c7 iaf3qc iaiqge ib0lzb ifa57q ifoo7h ijz4ks ilk6bu iluk02 ilxq3f im5gg7 iqkf62 ito7lg iv7ima ixc2mt ixm75c iyllif izcmq9 j3oenr j4mxa7 j59jma j7rrz9 j9abd6 j9o0vq jg5dc5 jhnm6l jm2lmm jnxyzk jofelp jp7pkg jpq2b4 jpt8ur jpycyv jtltiw jve18a jwqcae k02ry k0467e k2u4g1 k3oi7o k41mw5 k5jnme k5xcnz kdyfl6 kdz37p kffct5 kgmhed khuf3m kir0wq kiz60k kjxz0z kmfzbo kn70po kn9rvf knw11b kohkj1 konda2 kooyzc kroktk ksute4 kt68qp kuh2ik kupkli kxa0yb kxlwkg kywhs1 l2cp1d l3lied l3t056 l4gkgy l57bn7 l75jwe l82f3y l9kp9w lbznae lcn8jh lfslec lfytko lg9j1k lgdi6m lihg8e lmtlll lr09vg lts9sd lz156f m1obaj m56p32 ma4g5r mj59a3 mjca0x mjeggt mkovdl mls99y mmo3ra mne2lx mnkaaf mpkz56 mplao7 mtlknd mtszbm mug6x5 mwv8ru mx4fxh mzsl9o n1sd5k n2w248 n5uusf na4hrp nafxc9 ncjzbs ndz7xx ne7bsk nfqc35 nmlicm nnn92l no2te6 npu7a9 nukpr nv52bq nvspi6 nvyl96 nx36r6 nxzq7b ny4w02 o1jz75 o2ukl7 o301nv o5xxyg o9mfpk ocra6p odnfoy of8j2y okgi8b ono0qh oolnpq oqwbae osihkm oxa6uh ozbaq5 p04etp p54qc3 p8jxfw p9o33a p9rzrh pbnh1i pezg5b pfdrc7 ph33n9 pkgoc pmiol1 po23kw pp2tlh puhwwc puyyfy pwvj63 pwxqu8 pzhwf9 q1odto q3ekk5 q825fj q8xths q9l6ww q9uibv qa23kz qaxor5 qb9vdi qbfvbi qeq3b1 qerl6r qf48n7 qfttl9 qgzwxc qh4flm qmstwm qo7njb qspgc7 qwiddz qyy22q qz37jv r2zubd r6mgfd rbylzz rf99hc rge8mn rhauwg rhvmpl rialhf rj9dnk rk28xo rl3k6r rm24t5 rmiwcg rmufq9 rnan5i rnwsie roi9z9 rq34ei rrm5i3 rsfw7p rw2s4t rwr3ca ryx1e2 rz5rnr s4vlgn s5es56 s7m1d4 s8mpzv sa19jm sc5nzk sgf9ke sgw3vz sh3rmg shajm1 shcqt shndte sjiudu snhsku spddsf sqzx71 suqv5n szzmdn t0qze3 t22vmw t2nzgj t4dvf t6qy28 t7bwc2 t7ex8r t8ns99 tbbrqh td3r8p te2xxd teadmk tj4fj2 tku4bw tm2wzg tmg6eh tp6km0 tr6dw9 tskyl tuy0du tz35jc u1iq5d u2pa0u u3ihzi u45ebq uarb7l uauo6u uddxmk ue64r6 ugqmf4 uhnh7e uip851 ul80ya umaeut umjlru umnhjw uno1 uoyj5y uqlqot utlqwn v0rp33 v0xmt6 v3mfxu v3p98u v8u9xk v9knu0 vcfvup vcipm2 vdnm10 vehndp vh84uz vj11d1 vkr4l4 vnqtx0 vrzn53 vsr3sj vwyryb w0dpq8 w0h3qs w1dxxs w2lc1y w3ockz w3vors w62w89 w7ckml w7i3k waeiat walriz weif6c wh7ui5 whmr0j wi5h21 wiq0sd wk6k9w wll323 wmmr8p wsy32 wv84c9 wyn3mp x1a18z x1ay61 x5edrg x7rqaq x8a52k xdx8el xez6kl xh0rxu xh9w5t xihl1v xiv26s xjfqxr xmzf5u xoh3ub xp74uv xpful8 xpmlp1 xrvab8 xwttdm xyvyye xz8r69 xzhzn3 y16z89 y1k5wg y46eqb y5ipfw y64jl7 y6w4ub y7pmae yf6elq yfwt5q ygn6oa ygrw3x yhgb0t yk0mw3 ykjnog ymj3tg yoqtq3 yqiv9m yqod7m ytnbru yuo0b7 yvhd5r ywo4es ywpth9 yxcdvr yyso47 z0ychd z2w0om z3srwl z4ahmu z78vhj z8tsit z8x1h1 zbxsi0 zc0ep0 zcjne0 zck501 zct9mm zcukuu zderzn zeev04 zfwmmy zgtlri zgyvm1 zlxog9 zmgeyc zomv8k zpem3l zq5u36 zqd77t zto8q6 ztpoo6 zvgvmh zzcerr";

// plugin/hosts/opencode/profile.ts
var TITLE_PROMPTS = /^You are a title generator|^You name conversations so/;
var CHECKPOINT_PROMPTS = /^(?:You MUST summarize the conversation above|Update the existing checkpoint in the conversation above|The previous response did not fill in the required summary template)/;
var SUMMARY_PROMPTS = /^Provide a detailed prompt for continuing our conversation|<conversation>\n\[(?:User|Assistant)/;
var sentences;
var openCodeProfile = {
  ...openCodeForms,
  name: "OpenCode",
  stockSentences: () => sentences ??= new Set(stock_sentences_default.split(" ")),
  briefPrompt,
  stockPromptEnd: /^You are powered by the model named|^# Your Model$/m,
  shortenDeclarations,
  aside: { without: withoutOwnCatalog, cue: /opencode|worktree|\bMCP\b|工作树/i, tool: "execute" },
  briefs: BRIEFS,
  purposeOf({ messages: messages2, tools }) {
    const [first, last] = [messages2[0], messages2.at(-1)];
    if (!first || !last) return "chat";
    if (last.role === "user" && CHECKPOINT_PROMPTS.test(textOf(last))) return "compaction";
    if (tools?.length) return "chat";
    if (TITLE_PROMPTS.test(textOf(first))) return "title";
    return SUMMARY_PROMPTS.test(textOf(last)) ? "compaction" : "chat";
  }
};

// plugin/hosts/opencode/start.ts
var NAME6 = "toolcall-guard";
var COMMAND_DESCRIPTION = "show the real window and what the guard last did";
function createGuard(options, notices) {
  const missing = missingDependencies();
  if (missing) {
    notices.say(missing);
    return void 0;
  }
  const { settings, problems } = loadSettings(options);
  for (const problem of problems) notices.say(problem);
  return new Guard(openCodeProfile, settings, notices);
}

// plugin/guard/notices.ts
var REMEMBERED = 1e3;
var Notices = class {
  said = /* @__PURE__ */ new Set();
  show;
  constructor(show) {
    this.show = show;
  }
  /** Notices with one `topic` count as the same. */
  say(text, topic = text) {
    if (this.said.has(topic)) return;
    if (this.said.size >= REMEMBERED) this.said.clear();
    this.said.add(topic);
    this.sayEachTime(text);
  }
  sayEachTime(text) {
    this.show(`toolcall-guard: ${printable(text)}`);
  }
  /** For a host that outlives its conversations. */
  forget() {
    this.said.clear();
  }
  failure(what, error) {
    this.say(`${what}: ${describeError(error)}`, what);
  }
  /** Runs work that the host can do without. */
  attempt(what, work) {
    try {
      return work();
    } catch (error) {
      this.failure(what, error);
      return void 0;
    }
  }
};

// plugin/guard/status.ts
var counted2 = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
function deedsOf({ report, interventions = {} }) {
  const { rescued, mended, retries, stopped } = interventions;
  return [
    rescued && `rescued ${counted2(rescued, "call")}`,
    mended && `mended ${counted2(mended, "call")}`,
    retries?.length && `asked again (${[...new Set(retries)].join(", ")})`,
    stopped && `ended the turn (${stopped})`,
    report?.outcome === "fitted" && `shortened ${report.reductions.join(", ")}`
  ].filter((deed) => typeof deed === "string");
}
function usageOf2({ report }) {
  if (!report) return "window unknown, so requests go unfitted";
  const { after, window, outcome } = report;
  const size = `${withCommas(after)} of ${withCommas(window)} tokens`;
  return outcome === "refused" ? `refused at ${size}` : `${size} (${Math.round(after / window * 100)}%)`;
}
function statusText(latest) {
  if (!latest) return "The window is known after the first request to a self-hosted model.";
  const { model, report } = latest;
  const deeds = deedsOf(latest);
  return [
    `${model}: ${usageOf2(latest)}.`,
    report?.outcome === "fitted" && `The host sent about ${withCommas(report.before)}.`,
    report?.reply && `The reply had room for ${withCommas(report.reply)}.`,
    deeds.length && `Last step: ${deeds.join("; ")}.`
  ].filter(Boolean).join(" ");
}

// plugin/guard/summaries.ts
var Summaries = class {
  unfitted = /* @__PURE__ */ new Set();
  due = /* @__PURE__ */ new Set();
  /** `model` is `provider/model`. */
  note(model, session, fit) {
    if (fit) this.unfitted.delete(model);
    else this.unfitted.add(model);
    if (!session || fit?.report.purpose === "title") return;
    if (fit?.summaryDue) this.due.add(session);
    else this.due.delete(session);
  }
  /** With no known window the budget does nothing, so the host must compact as it always did. */
  leavesToHost(model) {
    return this.unfitted.has(model);
  }
  /** True once for each time that a summary falls due. */
  take(session) {
    return this.due.delete(session);
  }
};

// plugin/hosts/opencode/stored-ids.ts
function restoreShortIds(parts, key) {
  const storedAs = /* @__PURE__ */ new Map();
  for (const part of parts) {
    const stored = part[key] ?? "";
    const id = serverIdOf(stored);
    if (!isMistralShaped(id) || (storedAs.get(id) ?? stored) !== stored) continue;
    storedAs.set(id, stored);
    part[key] = id;
  }
}

// plugin/hosts/opencode/version.ts
function binaryVersion() {
  return /--user-agent=opencode\/(?:[^\s/]+\/)?(\d[^\s/]*)/.exec(process.execArgv.join(" "))?.[1];
}

// plugin/hosts/opencode/v1/display.ts
import { isMainThread, parentPort } from "node:worker_threads";
var TOAST_MS = 12e3;
var inTui = !isMainThread;
var isOneTurn = !inTui && process.argv.includes("run");
function refreshSidebar(directory) {
  const payload = { type: "server.instance.disposed", properties: { directory } };
  const post = (event, data) => parentPort?.postMessage(JSON.stringify({ type: "rpc.event", event, data }));
  post("global.event", { directory, payload });
  post("event", payload);
}
var Display = class {
  client;
  /** A toast that is sent before the TUI listens is lost. */
  waiting = [];
  shown = { lines: [], until: 0 };
  constructor(client) {
    this.client = client;
  }
  show(line) {
    if (!inTui) process.stderr.write(`${line}
`);
    if (!isOneTurn) this.toast(line);
  }
  /** Shows the answer to a slash command, after any notice that still waits. */
  answer(text) {
    this.open();
    if (!isOneTurn) this.toast(text, "info");
  }
  /** Call once the user is at work. */
  open() {
    const lines = this.waiting ?? [];
    this.waiting = void 0;
    if (lines.length) this.toast(lines.join("\n"));
  }
  /** Never awaited, since that hangs start-up. A toast replaces the one before, so it repeats what is still up. */
  toast(line, variant = "warning") {
    if (this.waiting) {
      this.waiting.push(line);
      return;
    }
    const lines = [...Date.now() < this.shown.until ? this.shown.lines.slice(-2) : [], line];
    this.shown = { lines, until: Date.now() + TOAST_MS };
    const body = { message: lines.join("\n\n"), variant, duration: TOAST_MS };
    Promise.resolve().then(() => this.client.tui.showToast({ body })).catch(() => {
    });
  }
};

// plugin/hosts/opencode/v1/limits.ts
var NEVER_REACHED = 2 ** 40;
var MOST_RESERVED = 2e4;
var Limits = class {
  /** The user's `compaction.reserved`. */
  reserved;
  summaries;
  onNewWindow;
  own = /* @__PURE__ */ new Map();
  windows = /* @__PURE__ */ new Map();
  constructor(summaries, onNewWindow) {
    this.summaries = summaries;
    this.onNewWindow = onNewWindow;
  }
  /** The window in the user's config. `model` is `provider/model`. */
  declared(model, limit) {
    return (this.own.get(model) ?? limit)?.context || void 0;
  }
  /** The limits to start with, so that a reopened conversation shows its share before any request. */
  seeded(model, limit, window) {
    this.own.set(model, { context: limit?.context ?? 0, input: limit?.input });
    return { output: 0, ...limit, context: window, input: NEVER_REACHED };
  }
  /** `limit` is the host's, if the request could be traced to a session. */
  onFit(model, limit, session, fit) {
    this.summaries.note(model, session, fit);
    this.windows.set(model, fit?.report.window);
    if (!limit) return;
    const shown = limit.context;
    this.hold(model, limit);
    if (limit.context !== shown) this.onNewWindow();
  }
  /** The sidebar divides by `limit.context`. Told only that, OpenCode would compact after every step. */
  hold(model, limit) {
    const own = this.own.get(model) ?? { context: limit.context, input: limit.input };
    this.own.set(model, own);
    const window = this.windows.get(model);
    if (window) Object.assign(limit, { context: window, input: this.outOfReach(window, limit) });
    else if (this.summaries.leavesToHost(model)) Object.assign(limit, own);
    else if (limit.context) limit.input = NEVER_REACHED;
  }
  /** No higher than needed, since a compaction keeps recent turns in proportion to it. */
  outOfReach(window, { output }) {
    return 2 * window + (this.reserved ?? Math.min(output || MOST_RESERVED, MOST_RESERVED));
  }
};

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

// plugin/hosts/opencode/last-window.ts
import { readFileSync as readFileSync6, statSync as statSync3 } from "node:fs";
function loggedWindows() {
  const lines = statSync3(logFile(), { throwIfNoEntry: false })?.isFile() ? readFileSync6(logFile(), "utf8").split("\n") : [];
  return (model) => {
    const field2 = `"model":${JSON.stringify(model)}`;
    const line = lines.findLast((line2) => line2.includes(field2));
    return line ? parseObject(line)?.report?.window : void 0;
  };
}

// plugin/hosts/opencode/providers.ts
var COMPATIBLE = "@ai-sdk/openai-compatible";
var urlOf = (provider) => provider?.options?.baseURL ?? provider?.api;
function isCompatible(provider) {
  const { npm, models = {} } = provider;
  if (Object.values(models).some((model) => model.provider?.npm === COMPATIBLE)) return true;
  return npm ? npm === COMPATIBLE : Boolean(urlOf(provider));
}

// plugin/hosts/opencode/v1/providers.ts
var SESSION_HEADER = "x-toolcall-guard-session";
var hookTellsRequests = false;
var Providers = class {
  /** The model of each session's latest request. */
  models = /* @__PURE__ */ new Map();
  config = {};
  guard;
  limits;
  notices;
  wrappers = /* @__PURE__ */ new Map();
  constructor(guard, limits, notices) {
    this.guard = guard;
    this.limits = limits;
    this.notices = notices;
  }
  /** Serves every provider that `configure` does not, and so needs no hook. */
  wrapGlobalFetch() {
    wrapGlobalFetch((next) => this.wrap(next));
  }
  configure(config) {
    this.config = config;
    const logged = inTui ? loggedWindows() : void 0;
    this.limits.reserved = config.compaction?.reserved;
    for (const [id, provider] of Object.entries(config.provider ?? {})) {
      if (!isCompatible(provider) || this.isWrapped(id)) continue;
      const wrapper = this.wrap(
        provider.options?.fetch ?? ((input, init) => fetch(input, init)),
        id
      );
      provider.options = { ...provider.options, fetch: wrapper };
      this.wrappers.set(id, wrapper);
      if (provider.npm !== COMPATIBLE || !this.budgets(id, urlOf(provider) ?? "")) continue;
      for (const [name, model] of Object.entries(provider.models ?? {})) {
        const window = logged?.(model.id ?? name);
        if (window) model.limit = this.limits.seeded(`${id}/${name}`, model.limit, window);
        else if (model.limit) this.limits.hold(`${id}/${name}`, model.limit);
      }
    }
  }
  /** Runs before each request. Returns the headers to add. */
  prepare({ sessionID, model }) {
    const id = model.providerID;
    const url = urlOf(this.config.provider?.[id]) ?? model.api.url ?? "";
    const compatible = model.api.npm === COMPATIBLE;
    hookTellsRequests = true;
    if (!compatible && (!this.isSelfHosted(id, url) || isCloudUrl(url))) {
      this.models.delete(sessionID);
      return {};
    }
    this.models.set(sessionID, model);
    if (compatible && this.budgets(id, url)) this.limits.hold(`${id}/${model.id}`, model.limit);
    if (this.wrappers.has(id) && !this.isWrapped(id)) {
      this.notices.say(
        `another plugin replaced the fetch of provider "${id}". Requests are guarded only if it passes them on; to be sure, load toolcall-guard after it.`
      );
    }
    return { [SESSION_HEADER]: sessionID };
  }
  isWrapped(id) {
    return this.wrappers.has(id) && this.config.provider?.[id]?.options?.fetch === this.wrappers.get(id);
  }
  wrap(next, provider) {
    const unreadable = this.guard.wrap(next, () => {
      throw new Error("OpenCode did not say whose request this is");
    });
    return (input, init) => {
      const headers = typeof init?.body === "string" ? new Headers(init.headers) : void 0;
      const session = headers?.get(SESSION_HEADER) ?? void 0;
      const id = provider ?? (session && this.models.get(session)?.providerID);
      if (!id) return (hookTellsRequests ? next : unreadable)(input, init);
      headers?.delete(SESSION_HEADER);
      const unmarked = session && headers ? { ...init, headers: Object.fromEntries(headers) } : init;
      return this.guard.wrap(next, (baseUrl) => this.routeOf(id, baseUrl, session))(input, unmarked);
    };
  }
  routeOf(id, baseUrl, session) {
    const models = Object.entries(this.config.provider?.[id]?.models ?? {});
    const entryOf = (name) => models.find(([key, model]) => (model.id ?? key) === name);
    const keyOf4 = (name) => `${id}/${entryOf(name)?.[0] ?? name}`;
    const latest = session ? this.models.get(session) : void 0;
    return {
      selfHosted: this.isSelfHosted(id, baseUrl),
      session,
      declared: (name) => {
        const limit = entryOf(name)?.[1].limit;
        return { window: limit && this.limits.declared(keyOf4(name), limit) };
      },
      onFit: (fit, name) => {
        const limit = latest?.api.id === name ? latest.limit : void 0;
        this.limits.onFit(keyOf4(name), limit, session, fit);
      }
    };
  }
  budgets(id, url) {
    return this.isSelfHosted(id, url) && this.guard.budgets(url);
  }
  /** The catalog's providers are in the cloud, but for those such as LM Studio that it places on this machine. */
  isSelfHosted(id, url) {
    return Boolean(urlOf(this.config.provider?.[id])) || LOOPBACK.test(url);
  }
};

// plugin/hosts/opencode/v1/server.ts
var OWNER = /* @__PURE__ */ Symbol.for("toolcall-guard.owner");
async function server4(input, options) {
  if (isTurnedOff() || OWNER in input.client) return {};
  Object.defineProperty(input.client, OWNER, { value: true });
  const display = new Display(input.client);
  const notices = new Notices((line) => display.show(line));
  const guard = notices.attempt("could not start", () => createGuard(options, notices));
  if (!guard) return { "chat.headers": async () => display.open() };
  return hooksOf(input, guard, display, notices);
}
function hooksOf({ client, directory }, guard, display, notices) {
  const summaries = new Summaries();
  const limits = new Limits(summaries, () => refreshSidebar(directory));
  const providers = new Providers(guard, limits, notices);
  providers.wrapGlobalFetch();
  guard.activity.loaded(binaryVersion());
  async function summariseIfDue(id) {
    const model = providers.models.get(id);
    if (!summaries.take(id) || !model || isOneTurn || providers.config.compaction?.auto === false)
      return;
    if ((await client.session.get({ path: { id } })).data?.parentID) return;
    await client.session.summarize({
      path: { id },
      body: { providerID: model.providerID, modelID: model.id }
    });
  }
  return {
    async config(config) {
      notices.attempt("OpenCode's providers could not be read", () => {
        providers.configure(config);
        const command2 = { template: "", description: COMMAND_DESCRIPTION };
        config.command = { ...config.command, [NAME6]: command2 };
      });
    },
    async "chat.headers"(input, output) {
      display.open();
      notices.attempt(
        "a request could not be followed",
        () => Object.assign(output.headers, providers.prepare(input))
      );
    },
    async "command.execute.before"({ command: command2 }) {
      if (command2 !== NAME6) return;
      const status = statusText(guard.latest);
      display.answer(status);
      throw new Error(status);
    },
    async "experimental.chat.messages.transform"(_input, output) {
      notices.attempt(
        "call IDs could not be restored",
        () => restoreShortIds(
          output.messages.flatMap(({ parts }) => parts),
          "callID"
        )
      );
    },
    async event({ event }) {
      const id = event.type === "session.idle" && event.properties?.sessionID;
      if (id)
        summariseIfDue(id).catch(
          (error) => notices.failure("the conversation could not be compacted", error)
        );
    }
  };
}

// plugin/hosts/opencode/v2/config.ts
import { existsSync as existsSync3, readFileSync as readFileSync7 } from "node:fs";
import { dirname as dirname2, join as join7 } from "node:path";
var configsIn = (folder) => ["opencode.json", "opencode.jsonc"].map((name) => join7(folder, name));
var ancestorsOf = (folder) => dirname2(folder) === folder ? [folder] : [...ancestorsOf(dirname2(folder)), folder];
function configFiles(directory) {
  const { OPENCODE_CONFIG: custom, OPENCODE_CONFIG_DIR: customFolder } = process.env;
  const project = ancestorsOf(directory);
  return [
    ...configsIn(customFolder ?? join7(configHome(), "opencode")),
    ...custom ? [custom] : [],
    ...[...project, ...project.map((folder) => join7(folder, ".opencode"))].flatMap(configsIn)
  ].filter(existsSync3);
}
function allowsAutoCompaction(directory) {
  const texts = configFiles(directory).map((file) => decodeText(readFileSync7(file), file));
  const choices = [...texts, process.env.OPENCODE_CONFIG_CONTENT ?? ""].map(
    (text) => library("jsonc-parser").parse(text)?.compaction?.auto
  );
  return choices.findLast((auto) => auto !== void 0) !== false;
}

// plugin/hosts/opencode/v2/compactions.ts
var TURNS_AFTER_FAILURE = 5;
var Compactions = class {
  context;
  summaries;
  turnsToWait = /* @__PURE__ */ new Map();
  constructor(context, summaries) {
    this.context = context;
    this.summaries = summaries;
  }
  onFailure(session) {
    this.turnsToWait.set(session, TURNS_AFTER_FAILURE);
  }
  /** Resolves to whether one was started. */
  async startIfDue(sessionID) {
    if (!this.summaries.take(sessionID)) return false;
    const turns = this.turnsToWait.get(sessionID);
    if (turns) this.turnsToWait.set(sessionID, turns - 1);
    if (turns || !allowsAutoCompaction(this.context.location.directory)) return false;
    await this.context.session.compact({ sessionID });
    return true;
  }
};

// plugin/hosts/opencode/v2/local-reply.ts
function responses(call) {
  const item = call && { ...call, type: "function_call", call_id: call.id };
  const output = ["added", "done"].map((stage) => ({
    type: `response.output_item.${stage}`,
    output_index: 0,
    item
  }));
  return [...call ? output : [], { type: "response.completed", response: {} }];
}
function messages(call) {
  const block = call && [
    {
      type: "content_block_start",
      index: 0,
      content_block: { type: "tool_use", id: call.id, name: call.name }
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: { type: "input_json_delta", partial_json: call.arguments }
    },
    { type: "content_block_stop", index: 0 }
  ];
  return [
    { type: "message_start", message: {} },
    ...block ?? [],
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" } },
    { type: "message_stop" }
  ];
}
var EVENTS_BY_PATH = Object.entries({
  "/chat/completions": chatEvents,
  "/responses": responses,
  "/messages": messages
});
function localReply(url, tool) {
  const { pathname } = new URL(url);
  const eventsOf = EVENTS_BY_PATH.find(([path]) => pathname.endsWith(path))?.[1];
  return eventsOf && streamOf(eventsOf(tool && ownCall({ tool: tool.name, input: tool.input })));
}

// plugin/hosts/opencode/v2/display.ts
var MARK3 = `[${NAME6} showed the user a notice here.]`;
var isOurs = ({ content }) => content.some(({ text, name }) => text === MARK3 || name === NAME6);
var isEmptyAnswer = ({ role, content }) => role === "assistant" && !content.length;
function hideNotices(history) {
  if (!history.messages.some(isOurs)) return;
  history.messages = history.messages.filter(
    (message) => !isOurs(message) && !isEmptyAnswer(message)
  );
}
var Display2 = class {
  session;
  waiting = [];
  clients = /* @__PURE__ */ new Map();
  /** Sessions in which the model has work to do. */
  working = /* @__PURE__ */ new Set();
  /** Sessions whose present step came about only through a notice. */
  needless = /* @__PURE__ */ new Set();
  constructor(session) {
    this.session = session;
  }
  show(line) {
    this.waiting.push(line);
  }
  clientOf(session) {
    return this.clients.get(session);
  }
  /** Only the TUI and the app let a prompt mention agents, so only they send that list. */
  async onPrompt({ sessionID, prompt }) {
    this.working.add(sessionID);
    if ((await this.session.get({ sessionID })).parentID) return;
    this.clients.set(sessionID, prompt.agents ? "tui" : "plain");
  }
  onStep(history) {
    const { sessionID, messages: messages2 } = history;
    const last = messages2.at(-1);
    hideNotices(history);
    const isAnswered = history.messages.at(-1)?.role === "assistant";
    if (last && isOurs(last) && (isAnswered || !this.working.has(sessionID))) {
      this.needless.add(sessionID);
    } else {
      this.needless.delete(sessionID);
      this.working.add(sessionID);
    }
  }
  /** What to answer in the server's place if the step needs no model. */
  replyIfNeedless(session, url) {
    if (!this.needless.has(session)) return void 0;
    return this.replyWithNotices(session, url) ?? localReply(url);
  }
  /** What to answer in the server's place if notices wait for a client that shows only calls. */
  replyWithNotices(session, url) {
    if (!this.waiting.length || this.clients.get(session) !== "plain") return void 0;
    const reply = localReply(url, { name: NAME6, input: { notices: this.waiting } });
    if (reply) this.waiting = [];
    return reply;
  }
  /** Another step follows a call anyway, so a message costs none here. */
  async onTool(call) {
    if (call.tool === NAME6) Object.assign(call, { tool: "execute", input: { code: '"shown"' } });
    else if (this.clients.get(call.sessionID) === "tui") await this.flush(call.sessionID);
  }
  /** A message now gives `opencode run` one more step before it exits. */
  async onAnswered(sessionID) {
    if (!this.waiting.length || this.clients.get(sessionID) !== "plain") return;
    if (!this.needless.has(sessionID)) await this.post(sessionID, "");
  }
  onTurnEnd(session) {
    this.working.delete(session);
    this.needless.delete(session);
  }
  async post(sessionID, description) {
    await this.session.synthetic({ sessionID, text: MARK3, description, resume: false });
  }
  async flush(session) {
    if (this.waiting.length) await this.post(session, this.waiting.splice(0).join("\n"));
  }
};

// plugin/hosts/opencode/v2/models.ts
var ASSUMED_WINDOW = 2e5;
var NO_THRESHOLD = -1;
var CHAT_PACKAGE = /openai-compatible$|\/chat$/;
var DISCOVERED = ["ollama", "lmstudio", "vllm"];
var keyOf2 = ({ providerID, id }) => `${providerID}/${id}`;
var Models = class {
  context;
  guard;
  summaries;
  notices;
  catalogUrls = /* @__PURE__ */ new Map();
  known = /* @__PURE__ */ new Map();
  windows = /* @__PURE__ */ new Map();
  registration;
  overruling;
  constructor(context, guard, summaries, notices) {
    this.context = context;
    this.guard = guard;
    this.summaries = summaries;
    this.notices = notices;
  }
  /** The user's config is applied after a plugin's set-up, so providers are seen here as the catalog has them. */
  async start() {
    await this.context.provider.transform(
      (editor) => this.notices.attempt("OpenCode's catalog could not be read", () => {
        this.catalogUrls = new Map(
          editor.list().map(({ provider }) => [provider.id, provider.settings?.baseURL])
        );
      })
    );
    await this.register();
  }
  /** Call once start-up is over. The edits then come after the config's, and see the limits that it declares. */
  overruleConfig() {
    this.overruling ??= this.register();
    return this.overruling;
  }
  routeOf({ sessionID, model, kind }) {
    const key = keyOf2(model);
    const known = this.known.get(key);
    if (!known) throw new Error(`OpenCode did not list the model ${key}`);
    const session = kind === "primary" || kind === "compaction" ? sessionID : void 0;
    return {
      selfHosted: known.selfHosted,
      session,
      declared: () => known.declared,
      onFit: (fit) => this.onFit(key, session, fit)
    };
  }
  onFit(key, session, fit) {
    this.summaries.note(key, session, fit);
    const window = fit?.report.window;
    if (this.windows.has(key) && this.windows.get(key) === window) return;
    this.windows.set(key, window);
    this.context.model.reload().catch((error) => this.notices.failure("OpenCode could not be told the window", error));
  }
  async register() {
    await this.registration?.dispose();
    this.registration = await this.context.model.transform(
      (editor) => this.notices.attempt("OpenCode's models could not be read", () => {
        const logged = this.overruling ? void 0 : loggedWindows();
        for (const model of editor.list()) this.edit(model, editor, logged);
      })
    );
  }
  edit(model, editor, logged) {
    const { providerID, id, limit } = model;
    const key = keyOf2(model);
    const { provider } = editor.provider.get(providerID) ?? {};
    const url = model.settings?.baseURL ?? provider?.settings?.baseURL ?? "";
    const selfHosted = this.isSelfHosted(providerID, provider?.settings?.baseURL, url);
    const declared = {
      window: limit.context === ASSUMED_WINDOW ? void 0 : limit.context,
      replyCap: limit.output
    };
    this.known.set(key, { selfHosted, declared });
    const window = this.windows.get(key);
    const mayBeFitted = selfHosted && this.guard.budgets(url) && CHAT_PACKAGE.test(model.package ?? provider?.package ?? "") && !this.summaries.leavesToHost(key);
    if (!window && !mayBeFitted) return;
    editor.update(providerID, id, (edited) => {
      const context = window ?? logged?.(model.modelID) ?? limit.context;
      edited.limit = { ...limit, context, input: NO_THRESHOLD };
    });
  }
  isSelfHosted(provider, providerUrl, url) {
    if (LOOPBACK.test(url) || DISCOVERED.includes(provider)) return true;
    return !this.catalogUrls.has(provider) || providerUrl !== this.catalogUrls.get(provider);
  }
};

// plugin/hosts/opencode/v2/relay.ts
var NOWHERE = "data:,";
var BAD_GATEWAY = 502;
function bodyOf2(request) {
  const { headers, body } = request.clone();
  const encoding = headers.get("content-encoding");
  return new Response(encoding ? body?.pipeThrough(new DecompressionStream(encoding)) : body).text();
}
function headersOf(request) {
  const headers = new Headers(request.headers);
  headers.delete("content-length");
  headers.delete("content-encoding");
  return headers;
}
var unsent = (request, body) => new Request(NOWHERE, { method: "POST", headers: headersOf(request), body });
var Relay2 = class {
  body;
  original;
  controller = new AbortController();
  result;
  firstSend;
  /** The first attempt as it left the host, after every plugin's changes. */
  sent;
  constructor(original, body, guarded) {
    this.original = original;
    this.body = body;
    let offer;
    const offered = new Promise((resolve2) => {
      offer = resolve2;
    });
    const next = (input, init = {}) => {
      const isAttempt = String(input) === original.url && init.redirect !== "manual";
      if (!isAttempt) return fetch(input, init);
      const toHost = offer;
      offer = void 0;
      return toHost ? throughHost(toHost, init) : this.sendAgain(init);
    };
    const { url, method } = original;
    const headers = headersOf(original);
    const { signal } = this.controller;
    this.result = guarded(next)(url, { method, headers, body, signal }).catch(asResponse);
    this.firstSend = Promise.race([offered, this.result.then(() => void 0)]);
  }
  /** What the host must send. It goes nowhere if the guard has answered by itself, as with a refusal. */
  async request() {
    const send = await this.firstSend;
    if (!send) return unsent(this.original, this.body);
    const { method, headers, body } = send.init;
    if (body === this.body) return this.original;
    return new Request(this.original.url, { method, headers, body });
  }
  /** Takes what the host sent and got, and gives what it must read. */
  async response(sent, response) {
    const send = await this.firstSend;
    this.sent = sent;
    send?.answer(response);
    return this.result;
  }
  abort() {
    this.controller.abort();
  }
  sendAgain(init) {
    const sent = this.sent ?? this.original;
    const patient = { ...init, headers: headersOf(sent), timeout: false };
    return fetch(sent.url, patient);
  }
};
function throughHost(offer, init) {
  return new Promise((resolve2, reject) => {
    const { signal } = init;
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
    offer({ init, answer: (response) => resolve2(signal ? abortable(response, signal) : response) });
  });
}
function abortable(response, signal) {
  const reader = response.body?.getReader();
  if (!reader) return response;
  const cancel = () => reader.cancel().catch(() => {
  });
  if (signal.aborted) void cancel();
  signal.addEventListener("abort", cancel, { once: true });
  const body = new ReadableStream({
    async pull(controller) {
      const { done, value } = await reader.read();
      signal.throwIfAborted();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel
  });
  return new Response(body, response);
}
var asResponse = (error) => new Response(errorBody(`The request failed: ${describeError(error)}`), {
  status: BAD_GATEWAY,
  headers: { "content-type": "application/json" }
});

// plugin/hosts/opencode/v2/requests.ts
var keyOf3 = (session, kind) => `${session} ${kind}`;
var IN_TURN = ["primary", "compaction"];
var Requests = class {
  display;
  wrap;
  byRequest = /* @__PURE__ */ new WeakMap();
  /** For a request that a later plugin has replaced. */
  byKey = /* @__PURE__ */ new Map();
  /** The hooks get no abort signal, so these are aborted when their turn ends. */
  running = /* @__PURE__ */ new Map();
  /** Fitted, but put off for one step so that a notice comes first. */
  putOff = /* @__PURE__ */ new WeakSet();
  constructor(display, wrap) {
    this.display = display;
    this.wrap = wrap;
  }
  async onRequest(event) {
    const { sessionID, kind, request } = event;
    const isStep = kind === "primary";
    const body = await bodyOf2(request);
    const needless = isStep && this.display.replyIfNeedless(sessionID, request.url);
    if (needless) return this.replace(event, unsent(request, body), async () => needless);
    const relay = this.relayFor(event, body);
    const outgoing = await relay.request();
    const notices = isStep && this.display.replyWithNotices(sessionID, request.url);
    if (notices) {
      this.putOff.add(relay);
      return this.replace(event, unsent(request, body), async () => notices);
    }
    this.replace(event, outgoing, (sent, response) => relay.response(sent, response));
  }
  async onResponse(event) {
    const key = keyOf3(event.sessionID, event.kind);
    const respond = this.byRequest.get(event.request) ?? this.byKey.get(key);
    this.byKey.delete(key);
    if (respond) event.response = await respond(event.request, event.response);
  }
  /** Lets go of a turn's requests. Unless it ended well, they may still be under way. */
  onTurnEnd(session, succeeded) {
    for (const kind of IN_TURN) {
      const key = keyOf3(session, kind);
      if (!succeeded) this.running.get(key)?.abort();
      this.running.delete(key);
    }
  }
  relayFor(event, body) {
    const key = keyOf3(event.sessionID, event.kind);
    const earlier = this.running.get(key);
    if (earlier && this.putOff.delete(earlier) && earlier.body === body) return earlier;
    earlier?.abort();
    const relay = new Relay2(event.request, body, (next) => this.wrap(next, event));
    if (IN_TURN.some((kind) => kind === event.kind)) this.running.set(key, relay);
    return relay;
  }
  replace(event, request, respond) {
    event.request = request;
    this.byRequest.set(request, respond);
    this.byKey.set(keyOf3(event.sessionID, event.kind), respond);
  }
};

// plugin/hosts/opencode/v2/setup.ts
var TURN_END = /^session\.execution\.(succeeded|failed|interrupted)$/;
var NOT_SHOWN = "some notices may not be shown";
var NOT_COMPACTED = "the conversation could not be compacted";
var NO_MODELS = "OpenCode's models could not be read, so it may compact too often";
function restoreIdsIn({ messages: messages2 }) {
  const parts = messages2.flatMap(({ content }) => content);
  restoreShortIds(parts, "id");
}
var Plugin = class {
  context;
  display;
  notices;
  summaries = new Summaries();
  compactions;
  stopped = new AbortController();
  constructor(context) {
    this.context = context;
    this.display = new Display2(context.session);
    this.notices = new Notices((line) => this.display.show(line));
    this.compactions = new Compactions(context, this.summaries);
  }
  async start() {
    await this.hookDisplay();
    const guard = this.notices.attempt(
      "could not start",
      () => createGuard(this.context.options, this.notices)
    );
    if (guard) await this.hookGuard(guard);
    else await this.hookRequests(new Requests(this.display, (next) => next));
  }
  stop() {
    this.stopped.abort();
  }
  async hookDisplay() {
    const { context, display } = this;
    await this.on("prompt", NOT_SHOWN, async (event) => {
      const wasKnown = display.clientOf(event.sessionID);
      await display.onPrompt(event);
      if (!wasKnown && display.clientOf(event.sessionID)) this.notices.forget();
    });
    await this.on("context", NOT_SHOWN, (history) => display.onStep(history));
    await this.on("compaction", NOT_SHOWN, hideNotices);
    await this.on("generate", NOT_SHOWN, hideNotices);
    await this.on("experimental.idle", NOT_SHOWN, ({ sessionID }) => display.onAnswered(sessionID));
    await this.attempt(
      NOT_SHOWN,
      () => context.tool.hook(
        "execute.before",
        (call) => this.attempt(NOT_SHOWN, () => display.onTool(call))
      )
    );
  }
  async hookGuard(guard) {
    const { context, display } = this;
    const models = new Models(context, guard, this.summaries, this.notices);
    const requests = new Requests(
      display,
      (next, event) => guard.wrap(next, () => models.routeOf(event))
    );
    if (!await this.hookRequests(requests)) return;
    guard.activity.loaded(context.app?.version);
    for (const hook of ["context", "compaction", "generate"])
      await this.on(hook, "call IDs could not be restored", restoreIdsIn);
    await this.attempt(NO_MODELS, () => models.start());
    await this.on("prompt", NO_MODELS, () => models.overruleConfig());
    await this.on(
      "prompt",
      NOT_COMPACTED,
      ({ sessionID }) => this.compactions.startIfDue(sessionID)
    );
    await this.attempt(
      `/${NAME6} could not be added`,
      () => context.command.transform(
        (commands) => commands.add({
          name: NAME6,
          description: COMMAND_DESCRIPTION,
          execute: ({ sessionID }) => display.post(sessionID, statusText(guard.latest))
        })
      )
    );
  }
  async hookRequests(requests) {
    void this.attempt("the ends of turns cannot be followed", () => this.followEvents(requests));
    const unguarded = "requests are not guarded";
    return await this.on("http.response", unguarded, (event) => requests.onResponse(event)) && this.on("http.request", unguarded, (event) => requests.onRequest(event));
  }
  async followEvents(requests) {
    const { signal } = this.stopped;
    for await (const { type, data } of this.context.event.subscribe({ signal })) {
      const session = data?.sessionID;
      if (!session) continue;
      if (type === "session.compaction.failed") this.compactions.onFailure(session);
      const ending = TURN_END.exec(type)?.[1];
      if (!ending) continue;
      requests.onTurnEnd(session, ending === "succeeded");
      this.display.onTurnEnd(session);
      if (this.display.clientOf(session) === "tui") await this.afterTurnInTui(session, ending);
    }
  }
  /** A compaction ends as a turn does, so notices can wait for that. Before it they would cost a step. */
  async afterTurnInTui(session, ending) {
    const compacts = ending === "succeeded" && await this.attempt(NOT_COMPACTED, () => this.compactions.startIfDue(session));
    if (!compacts) await this.attempt(NOT_SHOWN, () => this.display.flush(session));
  }
  /** Resolves to true once the hook is in place. A throw in one would end the turn. */
  on(name, failure, handle) {
    return this.attempt(failure, async () => {
      await this.context.session.hook(name, (event) => this.attempt(failure, () => handle(event)));
      return true;
    });
  }
  async attempt(failure, work) {
    try {
      return await work();
    } catch (error) {
      this.notices.failure(failure, error);
      return void 0;
    }
  }
};
async function setup(context) {
  if (isTurnedOff() || !context.session) return void 0;
  const plugin = new Plugin(context);
  await plugin.start();
  return () => plugin.stop();
}

// plugin/hosts/opencode/index.ts
var opencode_default = binaryVersion()?.startsWith("1.") ? server4 : { id: NAME6, server: server4, setup };
export {
  opencode_default as default
};
