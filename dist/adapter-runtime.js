var __toolcallGuard = (() => {
  var __defProp = Object.defineProperty;
  var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
  var __getOwnPropNames = Object.getOwnPropertyNames;
  var __hasOwnProp = Object.prototype.hasOwnProperty;
  var __export = (target, all) => {
    for (var name in all)
      __defProp(target, name, { get: all[name], enumerable: true });
  };
  var __copyProps = (to, from, except, desc) => {
    if (from && typeof from === "object" || typeof from === "function") {
      for (let key of __getOwnPropNames(from))
        if (!__hasOwnProp.call(to, key) && key !== except)
          __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
    }
    return to;
  };
  var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

  // plugin/patch/runtime.ts
  var runtime_exports = {};
  __export(runtime_exports, {
    request: () => request,
    stream: () => stream
  });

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
  function restoreIds(request2) {
    const distinct = distinctIds();
    let awaitingResult = /* @__PURE__ */ new Map();
    let changed = false;
    const replace = (storedId, id = serverIdOf(storedId)) => {
      changed ||= id !== storedId;
      return id;
    };
    const messages = request2.messages.map((message) => {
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
    return changed ? { ...request2, messages } : request2;
  }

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

  // plugin/patch/runtime.ts
  switches().adapterLoaded = true;
  var isOn = () => !isTurnedOff() && !switches().repairOff;
  function request(params) {
    return isOn() && Array.isArray(params?.messages) ? restoreIds(params) : params;
  }
  function stream(chunks) {
    return isOn() ? repaired(chunks) : chunks;
  }
  async function* repaired(chunks) {
    const pipeline = new Pipeline([new CallRepair()]);
    for await (const chunk of chunks) for (const passed of pipeline.push(chunk)) yield passed;
    if (chunks.controller?.signal.aborted) return;
    try {
      yield* pipeline.end(false);
    } catch (error) {
      throw error instanceof ReplyFault ? new Error(`toolcall-guard: ${error.message}`) : error;
    }
  }
  return __toCommonJS(runtime_exports);
})();
