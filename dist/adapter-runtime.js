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

  // plugin/reply/calls/arguments.ts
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

  // plugin/reply/calls/response.ts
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
        delta.tool_calls = delta.tool_calls.flatMap(
          (fragment) => fragment ? this.repair(fragment) : []
        );
      }
      if (Array.isArray(delta?.reasoning_details))
        for (const detail of delta.reasoning_details) this.retie(detail);
      if (!choice.finish_reason) return;
      const held = this.held();
      if (held.length)
        choice.delta = { ...delta, tool_calls: [...delta?.tool_calls ?? [], ...held] };
      if (choice.finish_reason === "stop" && this.hostIndexes.size)
        choice.finish_reason = "tool_calls";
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
        throw new BrokenCallError(
          `toolcall-guard: ${label} was cut short and did not run. ${whyCut(reason)}`
        );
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
      const header = {
        index: this.hostIndexes.size,
        id: this.storedId("call", call.serverId || MISSING_ID)
      };
      this.hostIndexes.set(call, header.index);
      if (extras.custom) return [{ ...extras, ...header, type: "custom" }];
      return [
        { ...extras, ...header, type: "function", function: { name: call.name, arguments: text } }
      ];
    }
    /** A signature may come before or after its call, so the nth with an ID goes to the nth call with that ID. */
    retie(detail) {
      if (detail?.type !== "reasoning.encrypted" || typeof detail.id !== "string" || !detail.id)
        return;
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
    if (reason === "length")
      return "The reply reached its output limit; ask for the work in smaller pieces.";
    if (INTERRUPTIONS.includes(reason))
      return `The server stopped the reply with the reason "${reason}"; check its log.`;
    return "The server ended the reply inside its arguments; ask again.";
  }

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
    const repair = new ResponseRepair();
    for await (const chunk of chunks) {
      repair.push(chunk);
      yield chunk;
    }
    if (chunks.controller?.signal.aborted) return;
    const last = repair.end(false);
    if (last) yield last;
  }
  return __toCommonJS(runtime_exports);
})();
