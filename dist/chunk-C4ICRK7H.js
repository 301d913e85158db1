import {
  REASONING_FIELDS,
  parseObject
} from "./chunk-VR2OJPTH.js";

// plugin/calls/switches.ts
function switches() {
  const shared = globalThis;
  const key = /* @__PURE__ */ Symbol.for("toolcall-guard");
  shared[key] ??= {};
  return shared[key];
}
function isTurnedOff() {
  return globalThis.process?.env.TOOLCALL_GUARD?.trim().toLowerCase() === "off";
}

// plugin/wire/text-call.ts
var CALL_MARKUP = /<\/?tool_call>|<function=[\w.-]+>|\[TOOL_CALLS\]|<\|tool_call|<｜(?:tool▁call|DSML｜)/;
var JSON_CALL = /"name"\s*:\s*"([^"]+)"\s*,\s*"(?:arguments|parameters)"\s*:/g;
function holdsCallAsText(text, toolNames) {
  const prose = text.replace(/(?<!`)`[^`\n]+`/g, "");
  return CALL_MARKUP.test(prose) || [...prose.matchAll(JSON_CALL)].some(([, name = ""]) => toolNames.includes(name));
}

// plugin/wire/outcome.ts
var EDGE_EVENTS = 64;
var Outcome = class {
  finishReason;
  promptTokens;
  hasCalls = false;
  hasError = false;
  head = [];
  tail = [];
  /** Takes every event or plain reply, unparsed. */
  sample(json) {
    if (this.head.length < EDGE_EVENTS) this.head.push(json);
    else if (this.tail.push(json) > EDGE_EVENTS * 2) this.tail = this.tail.slice(EDGE_EVENTS);
  }
  /** Takes those that hold more than text. */
  read({ choices, usage, error }) {
    const choice = choices?.[0];
    this.finishReason = choice?.finish_reason || this.finishReason;
    this.hasCalls ||= Boolean((choice?.delta ?? choice?.message)?.tool_calls?.length);
    this.hasError ||= Boolean(error);
    if (typeof usage?.prompt_tokens === "number") this.promptTokens = usage.prompt_tokens;
  }
  edges() {
    const deltas = [...this.head, ...this.tail].map((json) => {
      const choice = parseObject(json)?.choices?.[0];
      return choice?.delta ?? choice?.message ?? {};
    });
    const text = deltas.map(({ content }) => content ?? "").join("");
    const hasReasoning = deltas.some((delta) => REASONING_FIELDS.some((field) => delta[field]));
    return { text, hasReasoning: hasReasoning || text.trimStart().startsWith("<think>") };
  }
};

// plugin/calls/arguments.ts
var BURST_FROM_LENGTH = 16384;
var BURST_MS = 250;
var Arguments = class {
  text = "";
  started = false;
  closed = false;
  depth = 0;
  inString = false;
  escaped = false;
  unsent = "";
  unsentSince = 0;
  get cut() {
    return this.inString || this.depth > 0;
  }
  /** The fragment opens an object's first key, which cannot happen inside a string. */
  isRestartedBy(fragment) {
    return this.inString && /^\s*\{\s*"\w/.test(fragment);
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
    if (this.escaped) this.escaped = false;
    else if (this.inString) {
      this.escaped = character === "\\";
      this.inString = character !== '"';
    } else if (character > " ") {
      this.started = true;
      if (character === '"') this.inString = true;
      else if (character === "{" || character === "[") this.depth++;
      else if (character === "}" || character === "]") this.closed = --this.depth <= 0;
    }
  }
};

// plugin/calls/calls.ts
var EMPTY_OBJECT = /^\s*\{\s*\}/;
var opensObject = (text) => /^\s*\{/.test(text);
var textOf = (field) => typeof field === "string" || typeof field === "number" ? `${field}` : "";
var isWhole = (call) => call.arguments.closed || call.placeholder && !call.arguments.started;
var wholeText = (call) => call.arguments.started ? call.arguments.text.trim() : "{}";
function pieceOf(fragment) {
  const index = Number.parseInt(textOf(fragment.index), 10);
  const text = fragment.function?.arguments ?? "";
  return {
    index: Number.isNaN(index) ? void 0 : index,
    id: textOf(fragment.id),
    name: textOf(fragment.function?.name || fragment.custom?.name).trim(),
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
    const call = known && continues(known, piece) ? known : this.open(piece, known);
    let text = this.fill(call, piece);
    while (opensObject(text)) {
      const rest = { ...piece, name: "", text };
      text = this.fill(this.open(rest, this.latest), rest);
    }
    return call;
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
    if (isTrailer || call.arguments.closed) return "";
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
function isEcho(call, previous) {
  if (call.name || !isWhole(call) || ![previous.serverId, ""].includes(call.serverId)) return false;
  return wholeText(call) === wholeText(previous) || EMPTY_OBJECT.test(wholeText(call));
}
function continues(call, piece) {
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

export {
  switches,
  isTurnedOff,
  Calls,
  Outcome,
  holdsCallAsText
};
