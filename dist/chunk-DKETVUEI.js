import {
  Calls,
  Outcome,
  holdsCallAsText,
  switches
} from "./chunk-C4ICRK7H.js";
import {
  packageRoot
} from "./chunk-HENTMZ5P.js";
import {
  GuardedModel
} from "./chunk-KGHSEKS6.js";
import {
  appendToLog,
  saveRequest
} from "./chunk-RRSFXI66.js";
import {
  findPackage
} from "./chunk-TCPU32M4.js";
import {
  ServerClient,
  TimedOut,
  cutNotice,
  fittingNotice,
  isChatRequest,
  isCloudUrl,
  parseObject,
  readBounded,
  refusal,
  secondOverflow,
  settingsForModel,
  textCallNotice,
  truncationNotice
} from "./chunk-VR2OJPTH.js";
import {
  library
} from "./chunk-KLSHKWBR.js";
import {
  MISSING_ID,
  newPrefix,
  restoreIds
} from "./chunk-K5WHU5KT.js";
import {
  describeError,
  printable
} from "./chunk-ADH4PB5I.js";

// plugin/dependencies.ts
function missingDependencies() {
  if (findPackage(packageRoot, "eventsource-parser")) return void 0;
  return `the plugin is off, because it lacks its dependencies. Run "npm ci --omit=dev" in ${packageRoot} and restart.`;
}

// plugin/calls/response.ts
var BrokenCallError = class extends Error {
};
var INTERRUPTIONS = ["length", "content_filter", "error", "abort"];
var ResponseRepair = class {
  calls = new Calls();
  hostIndexes = /* @__PURE__ */ new Map();
  prefixes = [];
  uses = /* @__PURE__ */ new Map();
  signatureIds = /* @__PURE__ */ new Map();
  /** Fields that the guard does not know, such as Gemini's `extra_content`, until the host has had them. */
  extras = /* @__PURE__ */ new Map();
  awaitingId;
  finishReason;
  push(chunk) {
    const choice = chunk?.choices?.[0];
    if (!choice) return;
    const { delta } = choice;
    if (Array.isArray(delta?.tool_calls)) {
      delta.tool_calls = delta.tool_calls.flatMap((fragment) => fragment ? this.repair(fragment) : []);
    }
    if (Array.isArray(delta?.reasoning_details)) for (const detail of delta.reasoning_details) this.retie(detail);
    if (!choice.finish_reason) return;
    const held = this.held();
    if (held.length) choice.delta = { ...delta, tool_calls: [...delta?.tool_calls ?? [], ...held] };
    if (choice.finish_reason === "stop" && this.hostIndexes.size) choice.finish_reason = "tool_calls";
    this.finishReason = choice.finish_reason;
  }
  /**
   * Call once the stream has ended. Throws if a call must not run; may return one last chunk.
   * `endedCleanly` says that the server marked the end, even if it gave no finish reason.
   */
  end(endedCleanly) {
    const reason = this.finishReason ?? (endedCleanly ? "stop" : void 0);
    for (const call of this.calls.all) this.requireWhole(call, reason);
    const held = this.held();
    const settled = reason === "stop" && this.hostIndexes.size ? "tool_calls" : reason;
    if (!held.length && settled === this.finishReason) return void 0;
    return { choices: [{ index: 0, delta: { tool_calls: held }, finish_reason: settled }] };
  }
  requireWhole(call, reason) {
    const { cut, started } = call.arguments;
    const interrupted = reason === void 0 || INTERRUPTIONS.includes(reason);
    const label = call.name ? `The call to ${JSON.stringify(call.name.slice(0, 64))}` : "A tool call";
    if (cut || interrupted && !started && !call.placeholder && call === this.calls.all.at(-1)) {
      throw new BrokenCallError(`toolcall-guard: ${label} was cut short and did not run. ${whyCut(reason)}`);
    }
    if (!call.name && (started || call.placeholder || call.serverId)) {
      throw new BrokenCallError(
        `toolcall-guard: ${label} came with no name and did not run. Ask again, and check the server's tool parser.`
      );
    }
  }
  repair(fragment) {
    const call = this.calls.add(fragment);
    if (!call) return [];
    const { index: _index, id: _id, type: _type, function: called, custom, ...extras } = fragment;
    const isCustom = custom && !called?.name && !called?.arguments && (custom.name || custom.input);
    this.extras.set(call, { ...this.extras.get(call), ...extras, ...isCustom && { custom } });
    const earlier = this.awaitingId && this.awaitingId !== call ? this.forHost(this.awaitingId, false) : [];
    this.awaitingId = call.serverId || call.arguments.started || isCustom ? void 0 : call;
    return this.awaitingId ? earlier : [...earlier, ...this.forHost(call, false)];
  }
  held() {
    return this.calls.all.flatMap((call) => this.forHost(call, true));
  }
  /** Hosts need the ID and name on a call's first fragment, so a call waits for its name. */
  forHost(call, force) {
    if (!call.name) return [];
    const extras = this.extras.get(call) ?? {};
    this.extras.delete(call);
    const text = call.arguments.take(force);
    const index = this.hostIndexes.get(call);
    if (index !== void 0) {
      if (extras.custom) return [{ ...extras, index }];
      return text || Object.keys(extras).length ? [{ ...extras, index, function: { arguments: text } }] : [];
    }
    const header = { index: this.hostIndexes.size, id: this.storedId("call", call.serverId || MISSING_ID) };
    this.hostIndexes.set(call, header.index);
    if (extras.custom) return [{ ...extras, ...header, type: "custom" }];
    return [{ ...extras, ...header, type: "function", function: { name: call.name, arguments: text } }];
  }
  /** A signature may come before or after its call, so the nth with an ID goes to the nth call with that ID. */
  retie(detail) {
    if (detail?.type !== "reasoning.encrypted" || typeof detail.id !== "string" || !detail.id) return;
    const signature = JSON.stringify([detail.id, detail.data]);
    detail.id = this.signatureIds.get(signature) ?? this.storedId("detail", detail.id);
    this.signatureIds.set(signature, detail.id);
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
function whyCut(reason) {
  if (reason === void 0) return "The stream ended before the reply did; check the server.";
  if (reason === "length") return "The reply reached its output limit; ask for the work in smaller pieces.";
  if (INTERRUPTIONS.includes(reason)) return `The server stopped the reply with the reason "${reason}"; check its log.`;
  return "The server ended the reply inside its arguments; ask again.";
}
function repairCompletion(completion) {
  const choice = completion?.choices?.[0];
  const message = choice?.message;
  if (!choice || !Array.isArray(message?.tool_calls)) return;
  const repair = new ResponseRepair();
  const delta = { ...message, tool_calls: message.tool_calls.map((call, index) => ({ ...call, index })) };
  const streamed = { delta, finish_reason: choice.finish_reason || "stop" };
  repair.push({ choices: [streamed] });
  repair.end(true);
  message.tool_calls = streamed.delta.tool_calls.map(
    ({ index: _index, ...call }) => call.function ? { ...call, function: { ...call.function, arguments: call.function.arguments || "{}" } } : call
  );
  choice.finish_reason = streamed.finish_reason;
}

// plugin/wire/stream.ts
var MORE_THAN_TEXT = /"(?:tool_calls|reasoning_details|finish_reason|usage|error)"\s*:\s*[^n\s]/;
var NO_ENDING = "toolcall-guard: The stream ended before the reply did; check the server.";
var errorBody = (message) => JSON.stringify({ error: { message, type: "invalid_request_error", code: "toolcall_guard" } });
var dataLines = (data) => `data: ${data.replaceAll("\n", "\ndata: ")}

`;
var STOP = JSON.stringify({ choices: [{ index: 0, delta: {}, finish_reason: "stop" }] });
function guardStream({ repair: scope, onEnd, onFailure }) {
  const outcome = new Outcome();
  const decoder = new TextDecoder();
  const repairing = scope !== "nothing";
  let repair = scope === "calls" ? new ResponseRepair() : void 0;
  let output = "";
  let ended = false;
  const end = (cleanly) => {
    if (ended) return;
    ended = true;
    try {
      const last = outcome.hasError ? void 0 : repair?.end(cleanly);
      const unfinished = !outcome.finishReason && !outcome.hasError;
      if (last) output += dataLines(JSON.stringify(last));
      if (unfinished && cleanly && scope === "ending") output += dataLines(STOP);
      if (unfinished && !cleanly && scope === "calls") output += dataLines(errorBody(NO_ENDING));
    } catch (error) {
      if (error instanceof BrokenCallError) output += dataLines(errorBody(error.message));
      else onFailure(error);
    }
    onEnd(outcome);
  };
  const repaired = (data) => {
    const chunk = MORE_THAN_TEXT.test(data) ? parseObject(data) : void 0;
    if (!chunk) return data;
    try {
      outcome.read(chunk);
      repair?.push(chunk);
      return repair ? JSON.stringify(chunk) : data;
    } catch (error) {
      repair = void 0;
      onFailure(error);
      return data;
    }
  };
  const parser = library("eventsource-parser").createParser({
    // A comment keeps a slow reply from looking idle.
    onComment(comment) {
      output += `: ${comment}
`;
    },
    onEvent({ event, data }) {
      if (data.startsWith("[DONE]")) end(true);
      else outcome.sample(data);
      const passed = repaired(data);
      if (repairing) output += (event ? `event: ${event}
` : "") + dataLines(passed);
    }
  });
  const send = (controller) => {
    if (repairing && output) controller.enqueue(Buffer.from(output));
    output = "";
  };
  return new TransformStream({
    transform(bytes, controller) {
      parser.feed(decoder.decode(bytes, { stream: true }));
      if (!repairing) controller.enqueue(bytes);
      send(controller);
    },
    flush(controller) {
      parser.feed(`${decoder.decode()}

`);
      end(false);
      send(controller);
    }
  });
}

// plugin/wire/response.ts
var errorResponse = (message) => new Response(errorBody(message), { status: 400, headers: { "content-type": "application/json" } });
function withBody({ status, statusText, headers: original }, body) {
  const headers = new Headers(original);
  headers.delete("content-length");
  headers.delete("content-encoding");
  return new Response(body, { status, statusText, headers });
}
async function guardPlain(response, { repair, onEnd, onFailure }) {
  const text = await response.text();
  const completion = parseObject(text);
  if (!completion) return withBody(response, text);
  const outcome = new Outcome();
  try {
    outcome.sample(text);
    outcome.read(completion);
    onEnd(outcome);
    if (repair === "calls" && outcome.hasCalls) {
      repairCompletion(completion);
      return withBody(response, JSON.stringify(completion));
    }
  } catch (error) {
    if (error instanceof BrokenCallError) return errorResponse(error.message);
    onFailure(error);
  }
  return withBody(response, text);
}
async function guardResponse(response, streamed, watcher) {
  if (!response.ok || !response.body) return response;
  return streamed || response.headers.get("content-type")?.includes("event-stream") ? withBody(response, response.body.pipeThrough(guardStream(watcher))) : guardPlain(response, watcher);
}

// plugin/servers/overflow.ts
var WINDOW_PATTERNS = [
  // llama.cpp
  /"n_ctx"\s*:\s*(\d+)/,
  /available context size \((\d+) tokens\)/,
  // vLLM and SGLang
  /maximum context length (?:is|of) (\d+)/,
  /context length \((\d+)(?: tokens)?\)/,
  // vLLM
  /context length is only (\d+)/,
  /longer than the maximum model length of (\d+)/,
  /cannot be greater than max_model_len=(?:max_total_tokens=)?(\d+)/,
  // SGLang. OpenAI says the last of a mere output limit, but with a space after the full stop.
  /maximum allowed length \((\d+) tokens\)/,
  /\d\.This model supports at most (\d+) completion tokens/,
  // LM Studio
  /context length of only (\d+)/,
  /n_ctx: (\d+)/
];
var PROMPT_PATTERNS = [
  /"n_prompt_tokens"\s*:\s*(\d+)/,
  /(\d+) (?:tokens )?(?:in|from) the (?:input )?messages/,
  /(?:request has|prompt contains) (\d+) input tokens/,
  /(?:[Ii]nput|request|prompt) (?:length )?\((?:length )?(\d+)(?: tokens)?\)/
];
function firstNumber(text, patterns) {
  return patterns.map((pattern) => Number(pattern.exec(text)?.[1])).find((number) => number > 0);
}
function readOverflow(errorBody2) {
  const window = firstNumber(errorBody2, WINDOW_PATTERNS);
  return window ? { window, promptTokens: firstNumber(errorBody2, PROMPT_PATTERNS) } : void 0;
}

// plugin/guard/exchange.ts
var MAX_ERROR_BYTES = 65536;
var Exchange = class {
  options;
  fit;
  constructor(options) {
    this.options = options;
  }
  async run() {
    const { model, client, signal, notices } = this.options;
    await this.unlessBroken(() => model.finder.check(client, signal));
    const first = await this.attempt();
    if (!this.fit && model.finder.failure instanceof TimedOut) {
      notices.say(
        `the server did not tell the window of ${model.situation.model} in time, so the request went unfitted.`
      );
    }
    if (!first.overflow) return first.response;
    first.response.body?.cancel().catch(() => {
    });
    const second = await this.attempt();
    if (!second.overflow) return second.response;
    second.response.body?.cancel().catch(() => {
    });
    return errorResponse(secondOverflow(model.situation, second.overflow.window));
  }
  learn({ promptTokens, finishReason }, hasReasoning) {
    const { model, request, notices } = this.options;
    const { fit } = this;
    const name = model.situation.model;
    model.thinks ||= hasReasoning;
    if (finishReason === "length" && fit?.report.purpose !== "title" && (fit || request.tools?.length)) {
      notices.say(cutNotice(model.situation, fit?.report));
    }
    const truncation = promptTokens && model.learnFromUsage(fit?.request ?? request, fit, promptTokens);
    if (truncation) {
      notices.say(
        truncationNotice(name, promptTokens, truncation.tightened),
        `truncated ${name} ${truncation.tightened}`
      );
    }
  }
  async attempt() {
    const { model, request, client, declared, notices, send, onFit } = this.options;
    const fit = await this.unlessBroken(() => model.fit(request, client, declared));
    this.fit = fit;
    onFit(fit);
    if (fit && !fit.request) return { response: errorResponse(refusal(model.situation, fit.report)) };
    if (fit?.report.outcome === "fitted" && fit.report.purpose !== "title") {
      notices.say(fittingNotice(model.situation, fit.report), `fitting ${request.model} ${fit.report.window}`);
    }
    const response = await send(fit?.request ?? request);
    const overflow = readOverflow(await this.errorIn(response));
    if (overflow) model.learnFromOverflow(overflow, fit);
    return { response, overflow };
  }
  async errorIn(response) {
    if (!response.ok) return readBounded(response.clone(), MAX_ERROR_BYTES);
    if (!this.options.model.finder.server?.failsInsideStream) return "";
    const start = await readBounded(response.clone(), 1);
    return /^(?:event: ?error\s+)?(?:data: ?)?\{\s*"error"/.test(start) ? start : "";
  }
  /** A fault of ours must not cost the user the request. */
  async unlessBroken(work) {
    try {
      return await work();
    } catch (error) {
      this.options.signal?.throwIfAborted();
      this.options.notices.failure("the budget failed, so a request went unfitted", error);
      return void 0;
    }
  }
};

// plugin/guard/guard.ts
var CHAT_URL = /^(https?:\/\/[^?#]*)\/chat\/completions(?:\?|$)/i;
var GUARDED = /* @__PURE__ */ Symbol.for("toolcall-guard.guarded");
var Guard = class {
  /** The latest request of a conversation, as opposed to one for a title. */
  latest;
  dialect;
  settings;
  notices;
  models = /* @__PURE__ */ new Map();
  constructor(dialect, settings, notices) {
    this.dialect = dialect;
    this.settings = settings;
    this.notices = notices;
  }
  /** Only chat completions for which `routeOf` gives a route are touched. */
  wrap(next, routeOf) {
    return (input, init) => {
      const baseUrl = CHAT_URL.exec(String(input))?.[1];
      if (!baseUrl || typeof init?.body !== "string" || GUARDED in init) return next(input, init);
      const route = this.notices.attempt("the host's settings could not be read", () => routeOf(baseUrl));
      const request = route && parseObject(init.body);
      if (!route || !isChatRequest(request)) return next(input, init);
      return this.handle(request, route, baseUrl, init, next, (body) => {
        const marked = { ...init, [GUARDED]: true };
        return next(input, body === request ? marked : withBody2(marked, body));
      });
    };
  }
  budgets(baseUrl) {
    return this.settings.budget && !isCloudUrl(baseUrl);
  }
  async handle(original, route, baseUrl, { headers, signal }, next, send) {
    const { settings, notices } = this;
    const adapterRepairs = Boolean(switches().adapterLoaded) && settings.repair;
    const restored = adapterRepairs ? original : notices.attempt("call IDs could not be restored", () => restoreIds(original));
    const request = restored ?? original;
    if (settings.saveRequests) notices.attempt("a request could not be saved", () => saveRequest(request));
    let exchange;
    if (route.selfHosted && typeof request.model === "string" && this.budgets(baseUrl)) {
      const model = this.modelFor(baseUrl, request.model);
      const loadTimeoutMs = settings.loadTimeoutSeconds * 1e3;
      const client = new ServerClient({ baseUrl, fetch: next, headers, signal, loadTimeoutMs });
      const onFit = (fit) => {
        notices.attempt("the host could not be updated", () => route.onFit?.(fit, request.model));
        this.record(model, client, fit);
      };
      const declared = notices.attempt("the host's settings could not be read", () => route.declared(request.model));
      exchange = new Exchange({ request, model, client, signal, notices, send, onFit, declared: declared ?? {} });
    }
    return guardResponse(await (exchange?.run() ?? send(request)), Boolean(request.stream), {
      repair: settings.repair ? adapterRepairs ? "ending" : "calls" : "nothing",
      onEnd: (outcome) => notices.attempt("a reply could not be read", () => this.review(request, outcome, exchange)),
      onFailure: (error) => notices.failure("call repair failed, so a reply went unrepaired", error)
    });
  }
  review({ model, tools = [] }, outcome, exchange) {
    const { text, hasReasoning } = outcome.edges();
    exchange?.learn(outcome, hasReasoning);
    const names = tools?.flatMap((tool) => tool.function?.name ?? []) ?? [];
    if (names.length && !outcome.hasCalls && holdsCallAsText(text, names)) this.notices.say(textCallNotice(model));
  }
  modelFor(baseUrl, name) {
    const key = `${baseUrl} ${name}`;
    const model = this.models.get(key) ?? new GuardedModel(name, this.dialect, settingsForModel(this.settings, name));
    this.models.set(key, model);
    return model;
  }
  record({ situation }, { probes, probeMs }, fit) {
    const time = (/* @__PURE__ */ new Date()).toISOString();
    const entry = {
      time,
      host: this.dialect.name,
      ...situation,
      probes,
      probeMs: Math.round(probeMs),
      report: fit?.report
    };
    if (fit?.report.purpose !== "title") this.latest = entry;
    this.notices.attempt("the request log cannot be written", () => appendToLog(entry));
  }
};
function withBody2(init, request) {
  const headers = new Headers(init.headers);
  const body = JSON.stringify(request);
  if (!headers.has("content-length")) return { ...init, body };
  headers.delete("content-length");
  return { ...init, headers, body };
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
    this.show(`toolcall-guard: ${printable(text)}`);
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

export {
  missingDependencies,
  Guard,
  Notices,
  Summaries
};
