import {
  MESSAGE_OVERHEAD,
  MOST_CHARACTERS_PER_TOKEN,
  REASONING_FIELDS,
  TimedOut,
  Unreachable,
  argumentsOfCall,
  estimateJson,
  estimateMessage,
  estimateReasoning,
  estimateText,
  isSystem,
  listed,
  nameOfCall,
  positiveInteger,
  recogniseOllama,
  sum,
  textOf,
  withWindow
} from "./chunk-VR2OJPTH.js";
import {
  stateFolder
} from "./chunk-NZQMUFT2.js";

// plugin/budget/sentences.ts
var BOUNDARY = / (?<=[.!?] )(?<!\b(?:e\.g|i\.e|eg|vs|\d)\. ) *(?=[^a-z])|(?<=[。！？])/;
var SAFEGUARD = /approv|consent|confirm|destructive|irreversibl|overwrit|caution|force.push|批准|确认|覆盖|不可逆|谨慎/i;
var PROHIBITION = /\b(?:never|do not|don't|must not|only (?:when|if|after))\b|禁止|不要|不得|切勿|严禁/i;
var STAKES = /delet|remov|modif|commit|push|\bgit\b|secret|permission|\buser\b|删除|修改|提交|推送|密钥|用户/i;
var RECOGNISED_SHARE = 0.6;
var sentencesOfLine = (line) => line.trim().split(BOUNDARY).filter(Boolean);
var sentencesOf = (text) => text.split("\n").flatMap(sentencesOfLine);
var firstSentence = (text) => sentencesOfLine(/\S.*/.exec(text)?.[0] ?? "")[0] ?? "";
var protectsUser = (sentence) => SAFEGUARD.test(sentence) || PROHIBITION.test(sentence) && STAKES.test(sentence);
function shorten(text, count) {
  return sentencesOf(text).filter((sentence, index) => index < count || protectsUser(sentence)).join(" ");
}
function fingerprint(sentence) {
  let hash = 2166136261;
  for (let at = 0; at < sentence.length; at++) hash = Math.imul(hash ^ sentence.charCodeAt(at), 16777619);
  return (hash >>> 0).toString(36);
}
function withoutStock(text, stock) {
  let stockLength = 0;
  const rest = text.split("\n").flatMap((line) => {
    const sentences = sentencesOfLine(line);
    const own = sentences.filter((sentence) => !stock.has(fingerprint(sentence)));
    const kept = own.length === sentences.length ? line : own.join(" ");
    stockLength += line.length - kept.length;
    return own.length ? [kept] : [];
  });
  return stockLength >= Math.min(text.length * RECOGNISED_SHARE, 1e3) ? rest.join("\n") : void 0;
}

// plugin/budget/skills.ts
var ENTRY_FORMS = [
  /<skill>\s*<name>(.*?)<\/name>\s*<description>(.*?)<\/description>.*?<\/skill>/gs,
  /^- `(.+?)`: ?(.*)$/gm
];
function skillsIn(text, dialect) {
  const entries = dialect.skillList.exec(text)?.[1] ?? "";
  const matches = ENTRY_FORMS.map((form) => [...entries.matchAll(form)]).find((found) => found.length) ?? [];
  return matches.map(([source, name = "", description = ""]) => ({ name, description, source }));
}
function skillEntry(skill, level, pinned) {
  if (level === "original") return skill.source;
  const whole = level === "plain" || pinned.includes(skill.name);
  if (level === "name" && !whole) return `- ${skill.name}`;
  return `- ${skill.name}: ${whole ? skill.description : firstSentence(skill.description)}`;
}
function shortenSkillList(text, level, dialect, pinned) {
  const skills = level === "original" ? [] : skillsIn(text, dialect);
  if (!skills.length) return text;
  const list = [
    "When a task fits one of these skills, first load it with the skill tool, then follow it.",
    "<available_skills>",
    ...skills.map((skill) => skillEntry(skill, level, pinned)),
    "</available_skills>"
  ].join("\n");
  return text.replace(dialect.skillList, () => list);
}

// plugin/budget/tools.ts
var ENTRY = /^- \**([\w.-]+)\**: (.*)$/gm;
var SCHEMA_MAPS = ["properties", "$defs", "definitions", "patternProperties"];
var SUBSCHEMAS = ["items", "prefixItems", "anyOf", "oneOf", "allOf", "additionalProperties"];
var STUB_KEYWORDS = ["type", "enum", "const", "required", "$ref", "properties", "items", "anyOf", "oneOf", "allOf"];
function rewriteSchema(schema, rewrite, name = "") {
  if (Array.isArray(schema)) return schema.map((member) => rewriteSchema(member, rewrite));
  if (typeof schema !== "object" || schema === null) return schema;
  const result = rewrite({ ...schema }, name);
  for (const keyword of SUBSCHEMAS) if (result[keyword]) result[keyword] = rewriteSchema(result[keyword], rewrite);
  for (const keyword of SCHEMA_MAPS) {
    if (!result[keyword]) continue;
    const members = Object.entries(result[keyword]);
    result[keyword] = Object.fromEntries(members.map(([key, member]) => [key, rewriteSchema(member, rewrite, key)]));
  }
  return result;
}
var tidy = (schema) => {
  delete schema.$schema;
  for (const bound of ["minimum", "maximum"]) {
    if (Math.abs(Number(schema[bound])) === Number.MAX_SAFE_INTEGER) delete schema[bound];
  }
  return schema;
};
function describedBy(describe) {
  return (schema, name) => {
    const { description, title: _title, examples: _examples, ...rest } = tidy(schema, name);
    const text = typeof description === "string" ? describe(description, name) : "";
    return text ? { ...rest, description: text } : rest;
  };
}
var requiredOnly = (schema) => {
  const stub = Object.fromEntries(Object.entries(schema).filter(([key]) => STUB_KEYWORDS.includes(key)));
  if (stub.properties && !stub.anyOf && !stub.oneOf && !stub.allOf) {
    const required = Array.isArray(stub.required) ? stub.required : [];
    stub.properties = Object.fromEntries(Object.entries(stub.properties).filter(([name]) => required.includes(name)));
  }
  return stub;
};
function stubSchema(parameters) {
  const stub = rewriteSchema(parameters, requiredOnly);
  if (!JSON.stringify(stub)?.includes('"$ref"')) return stub;
  const { $defs, definitions } = rewriteSchema(
    parameters,
    describedBy(() => "")
  );
  return { ...stub, $defs, definitions };
}
var ToolVersions = class {
  name;
  tool;
  dialect;
  built = {};
  recognition;
  constructor(tool, dialect) {
    this.tool = tool;
    this.dialect = dialect;
    this.name = tool.function?.name ?? tool.type;
  }
  get isRecognised() {
    return this.recognised().brief !== void 0;
  }
  at(level) {
    if (!this.built[level]) {
      const tool = this.build(level);
      this.built[level] = { name: this.name, level, tool, tokens: estimateJson(tool) };
    }
    return this.built[level];
  }
  build(level) {
    if (level === "original" || !this.tool.function) return this.tool;
    const { description: _description, parameters, strict, ...rest } = this.tool.function;
    const stubbed = level === "stub" || level === "bare";
    const definition = {
      ...rest,
      description: this.description(level),
      parameters: stubbed ? stubSchema(parameters) : rewriteSchema(parameters, this.rewriteFor(level))
    };
    return { ...this.tool, function: strict && !stubbed ? { ...definition, strict } : definition };
  }
  get original() {
    return String(this.tool.function?.description ?? "");
  }
  recognised() {
    if (this.recognition) return this.recognition;
    const brief = Object.hasOwn(this.dialect.briefs, this.name) ? this.dialect.briefs[this.name] : void 0;
    const prose = brief?.entries ? this.original.replace(ENTRY, "") : this.original;
    const rest = brief && withoutStock(prose, this.dialect.stockSentences());
    this.recognition = rest === void 0 ? {} : { brief, rest };
    return this.recognition;
  }
  rewriteFor(level) {
    if (level === "tidy") return tidy;
    const { brief } = this.recognised();
    if (brief)
      return describedBy((text, name) => level === "short" ? brief.parameters?.[name] ?? shorten(text, 1) : "");
    return describedBy((text) => shorten(text, level === "short" ? 1 : 0));
  }
  description(level) {
    if (level === "tidy") {
      const listedTwice = this.dialect.briefs[this.name]?.entries === "drop" && this.isRecognised;
      return listedTwice ? this.original.replace(ENTRY, "").trim() : this.original;
    }
    const { brief, rest = "" } = this.recognised();
    if (!brief) return shorten(this.original, { original: 0, short: 2, terse: 1, stub: 1, bare: 0 }[level]);
    const entries = brief.entries === "keep" ? [...this.original.matchAll(ENTRY)] : [];
    const names = entries.map(([, name]) => name).join(", ");
    if (level === "short") {
      const list = entries.map(([, name, text = ""]) => `- ${name}: ${firstSentence(text)}`);
      return [brief.text, ...list, rest].filter(Boolean).join("\n");
    }
    const own = { original: "", terse: brief.text, stub: brief.stub ?? firstSentence(brief.text), bare: brief.stub }[level];
    return [own, names && `Types: ${names}.`, shorten(rest, 0)].filter(Boolean).join(" ");
  }
};

// plugin/budget/preamble.ts
function apply(step, shape) {
  if ("text" in step) Object.assign(shape, step.text);
  else shape.tools[step.index] = step.tool;
  shape.tokens = step.tokens;
}
var SMALL_SKILL_LIST = 0.05;
function leadingSystem(messages) {
  const first = messages.findIndex((message) => !isSystem(message));
  return messages.slice(0, first < 0 ? void 0 : first);
}
var Preamble = class {
  /** The depth at which this preamble takes its share of the window, once that is known. */
  settledDepth;
  source;
  dialect;
  pins;
  versions;
  original;
  /** The reductions found so far, each with the total that it leaves. A depth is a count of them. */
  steps = [];
  deeper;
  shapes = /* @__PURE__ */ new Map();
  shortPrompt;
  constructor(source, dialect, pins, window) {
    this.source = source;
    this.dialect = dialect;
    this.pins = pins;
    this.versions = source.tools.map((tool) => new ToolVersions(tool, dialect));
    const tools = this.versions.map((versions) => versions.at("original"));
    this.original = withTotal({ ...this.text("original", "original"), tools });
    this.deeper = this.reductions(window);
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
    while ((this.steps[depth - 1] ?? this.original).tokens > tokens && this.reach(depth + 1) > depth) depth++;
    return depth;
  }
  /** Gives stubs back their definitions, in the order named, within an allowance of tokens. */
  restore(shape, named, allowance) {
    const tools = [...shape.tools];
    let left = allowance;
    for (const name of named) {
      const index = tools.findIndex((tool) => tool.name === name && isStub(tool));
      if (index < 0) continue;
      const stub = tools[index];
      const versions = ["original", "short", "terse"].map((level) => this.toolAt(index, level));
      const restored = versions.find(({ tokens }) => tokens - stub.tokens <= left / 2) ?? versions[2];
      left -= restored.tokens - stub.tokens;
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
  *reductions(window) {
    const shape = { ...this.original, tools: [...this.original.tools] };
    function* adopt(candidates) {
      for (const { saved: saved2, ...change } of candidates.filter(({ saved: saved3 }) => saved3 > 0).sort((a, b) => b.saved - a.saved)) {
        const step = { ...change, tokens: shape.tokens - saved2 };
        apply(step, shape);
        yield step;
      }
    }
    const text = (prompt, skills) => {
      const shorter = this.text(prompt, skills);
      return adopt([{ text: shorter, saved: shape.textTokens - shorter.textTokens }]);
    };
    const reduceTools = (level, core) => adopt(
      shape.tools.flatMap(({ name, tokens }, index) => {
        if (this.pins.pinTools.includes(name) || this.dialect.coreTools.has(name) !== core) return [];
        const tool = this.toolAt(index, level);
        return { index, tool, saved: tokens - tool.tokens };
      })
    );
    yield* reduceTools("tidy", true);
    yield* reduceTools("tidy", false);
    yield* text("original", "plain");
    yield* reduceTools("short", false);
    yield* text("short", "plain");
    yield* reduceTools("short", true);
    yield* text("short", "sentence");
    if (shape.textTokens - this.text("short", "name").textTokens > window * SMALL_SKILL_LIST)
      yield* text("short", "name");
    yield* reduceTools("stub", false);
    yield* reduceTools("terse", true);
    yield* reduceTools("bare", false);
    yield* text("bare", shape.skillLevel);
    yield* text("bare", "name");
  }
  toolAt(index, level) {
    return this.versions[index].at(level);
  }
  text(promptLevel, skillLevel) {
    const withSkills = (text) => shortenSkillList(text, skillLevel, this.dialect, this.pins.pinSkills);
    const original = this.source.system.map(textOf).join("\n\n");
    const prompt = promptLevel === "original" ? original : this.shortened(original, promptLevel);
    const content = withSkills(prompt);
    const skillList = withSkills(this.source.skillList);
    return {
      promptShortened: prompt !== original,
      skillLevel: content === prompt && skillList === this.source.skillList ? "original" : skillLevel,
      system: content === original ? this.source.system : [{ role: this.source.system[0]?.role ?? "system", content }],
      skillList,
      textTokens: sum([content, skillList], (text) => text ? MESSAGE_OVERHEAD + estimateText(text) : 0)
    };
  }
  shortened(system, level) {
    this.shortPrompt ??= this.briefPrompt(system);
    return this.dialect.shortenDeclarations?.(this.shortPrompt, level === "bare" ? 0 : 1) ?? this.shortPrompt;
  }
  briefPrompt(system) {
    const end = system.search(this.dialect.stockPromptEnd);
    const rest = end > 0 ? withoutStock(system.slice(0, end), this.dialect.stockSentences()) : void 0;
    if (rest === void 0) return system;
    const brief = this.dialect.briefPrompt(new Set(this.versions.map(({ name }) => name)));
    return [brief, rest, system.slice(end)].filter(Boolean).join("\n");
  }
};
var isStub = ({ level }) => level === "stub" || level === "bare";
function withTotal(shape) {
  return { ...shape, tokens: shape.textTokens + sum(shape.tools, (tool) => tool.tokens) };
}

// plugin/budget/history.ts
var isImage = (part) => typeof part.text !== "string";
var isShown = ({ form }) => form === "whole" || form === "edited";
function setForm(item, form, replacement, reduction) {
  if (item.form === form && item.replacement === replacement) return;
  Object.assign(item, { form, replacement, reduction });
  const calls = item.kind === "step" ? item.message.tool_calls : void 0;
  item.size = form === "edited" ? estimateMessage({ role: item.message.role, content: replacement + item.instructions, tool_calls: calls }) : estimateText(replacement + item.instructions);
}
function readItems(items, messages, start, { dialect, imageTokens }) {
  const add = (fields, instructions = "") => {
    items.push({ ...fields, instructions, form: "whole", replacement: "", size: fields.tokens });
  };
  let calls = items.findLast(({ kind }) => kind === "step")?.message.tool_calls ?? [];
  for (let position = start; position < messages.length; position++) {
    const message = messages[position];
    const parts = Array.isArray(message.content) ? message.content : [];
    if (message.role === "user" && parts.length) {
      for (const part of parts) {
        const text2 = part.text ?? "";
        const tokens = MESSAGE_OVERHEAD + (isImage(part) ? imageTokens : estimateText(text2));
        add({ kind: isImage(part) ? "attachment" : dialect.kindOf(text2), position, message, part, text: text2, tokens });
      }
      continue;
    }
    const text = textOf(message);
    const whole = {
      position,
      message,
      text,
      tokens: estimateMessage(message) + parts.filter(isImage).length * imageTokens
    };
    if (message.role === "assistant") {
      calls = message.tool_calls ?? [];
      add({ ...whole, kind: calls.length ? "step" : "answer" });
    } else if (message.role === "tool") {
      const call = calls.find(({ id }) => id === message.tool_call_id);
      const tool = call && nameOfCall(call);
      const instructions = tool === "read" ? dialect.instructionsInOutput?.exec(text)?.[0] ?? "" : "";
      const kind = tool === "skill" ? "skill" : "output";
      add({ ...whole, kind, call, text: text.slice(0, text.length - instructions.length) }, instructions);
    } else add({ ...whole, kind: isSystem(message) ? "instructions" : dialect.kindOf(text) });
  }
}
var latestSkillList = (items) => items.findLast(({ kind }) => kind === "skills");
function stepsOf(items) {
  const steps = [];
  for (const item of items) {
    if (item.kind === "step") steps.push({ call: item, outputs: [] });
    else if (item.message.role === "tool") steps.at(-1)?.outputs.push(item);
  }
  return steps;
}
var shownSteps = (items) => stepsOf(items).filter(({ call }) => isShown(call));
function newestItems(items) {
  const last = items.findLastIndex(({ message }) => message.role === "assistant");
  return items.slice(Math.max(0, last));
}
function currentWords(items) {
  const lastWords = items.findLastIndex(({ kind }) => kind === "words");
  const lastAnswer = items.findLastIndex(({ kind }, index) => kind === "answer" && index < lastWords);
  return items.slice(lastAnswer + 1).filter(({ kind }) => kind === "words");
}

// plugin/budget/gauge.ts
var TEMPLATE_ALLOWANCE = 1024;
var PIECE_ALLOWANCE = 16;
var MARGIN = { first: 1.25, calibrated: 1.12, newText: 1.35, checked: 1.08 };
var ANCHORS = 8;
function withoutImages(request) {
  let images = 0;
  const messages = request.messages.map((message) => {
    if (!Array.isArray(message.content) || !message.content.some(isImage)) return message;
    const parts = message.content.filter((part) => !isImage(part));
    images += message.content.length - parts.length;
    return { ...message, content: parts.length ? parts : "" };
  });
  return { text: { ...request, messages }, images };
}
var piecesOf = ({ tools, messages }) => [tools ?? [], ...messages].map((piece) => JSON.stringify(piece));
function estimateVisible({ tools, messages }) {
  return estimateJson(tools ?? []) + sum(messages, (message) => estimateMessage(message) - estimateReasoning(message));
}
var Calibration = class {
  /** Real tokens for each estimated one. */
  scale = 1;
  measured = false;
  anchors = [];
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
    const pieces = piecesOf(text);
    this.anchors = [{ pieces, tokens, estimate }, ...this.anchors.filter((old) => !startsWith(pieces, old))].slice(
      0,
      ANCHORS
    );
  }
  forgetCounts() {
    this.anchors = [];
  }
  /** The known size of the longest unchanged start of a request, and the pieces that follow it. */
  split(request) {
    const pieces = piecesOf(request);
    const anchor = this.anchors.find((candidate) => startsWith(pieces, candidate));
    return { known: anchor?.tokens, knownEstimate: anchor?.estimate ?? 0, fresh: pieces.slice(anchor?.pieces.length) };
  }
};
var startsWith = (pieces, anchor) => anchor.pieces.every((piece, index) => piece === pieces[index]);
var Gauge = class {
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
  /** Whether the estimate is close enough to the limit to be worth measuring. */
  mayFit(estimate, limit) {
    return estimate * this.scale <= limit * (this.calibration.measured ? 1.1 : 1.25);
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
    const { known, knownEstimate, fresh } = this.calibration.split(text);
    const free = (known ?? TEMPLATE_ALLOWANCE) + allowance + sum(fresh, (piece) => Buffer.byteLength(piece) + PIECE_ALLOWANCE);
    const bounded = free <= limit ? { bound: free, method: "bounded" } : void 0;
    if (bounded && free <= Math.max(ample, expected + (limit - expected) / 3)) return bounded;
    const count = await this.count?.(text);
    if (typeof count === "number") {
      this.calibration.learnScale(count, estimate - allowance);
      return this.verdict({ bound: count + allowance, method: "exact" }, estimate, limit);
    }
    const hoped = Math.min(limit, Math.ceil(Math.max(ample, expected * MARGIN.checked + 32)));
    for (const bound of count ? /* @__PURE__ */ new Set([hoped, limit]) : []) {
      const within = await count?.(bound - allowance);
      if (within) return { bound, method: "checked" };
      if (within === void 0) break;
      if (bound === limit) return this.verdict({ bound: limit * MARGIN.checked, method: "checked" }, estimate, limit);
    }
    const margin = this.calibration.measured ? MARGIN.calibrated : MARGIN.first;
    const calibrated = estimate * this.calibration.scale;
    const added = Math.max(calibrated - (known ?? 0), estimate - knownEstimate);
    const guess = known === void 0 ? Math.max(calibrated, estimate * 0.9) * margin : known + added * MARGIN.newText;
    return this.verdict({ bound: Math.min(free, Math.ceil(guess)), method: "estimated" }, estimate, limit);
  }
  verdict(size, estimate, limit) {
    if (size.bound <= limit) return size;
    this.scale = Math.max(this.scale, size.bound / estimate);
    return void 0;
  }
};

// plugin/budget/render.ts
var NOTE_HEAD = "[Removed to fit the context window. These steps are done; their output is no longer shown:";
var NOTE_TOKENS = estimateText(NOTE_HEAD) + 12;
var needsNote = (item) => !isShown(item) && (["step", "answer", "words"].includes(item.kind) || item.instructions !== "");
function estimateItems(items) {
  let tokens = 0;
  let inNote = false;
  for (const item of items) {
    tokens += item.size + (needsNote(item) && !inNote ? NOTE_TOKENS : 0);
    inNote = isShown(item) ? false : inNote || needsNote(item);
  }
  return tokens;
}
function noteFor(removed) {
  const unlisted = removed.filter(({ form, kind }) => form === "gone" && kind !== "output").length;
  const lines = removed.filter(({ form }) => form === "record").map(({ replacement }) => replacement);
  const instructions = removed.map((item) => item.instructions).join("");
  const messages = `${unlisted} earlier message${unlisted === 1 ? "" : "s"}`;
  if (!lines.length) return `[Removed to fit the context window: ${messages}.]${instructions}`;
  return `${[NOTE_HEAD, ...unlisted ? [`- ${messages}`] : [], ...lines].join("\n")}]${instructions}`;
}
var partsOf = (content) => Array.isArray(content) ? content : [{ type: "text", text: content ?? "" }];
function joined(message, content) {
  const plain = typeof message.content === "string" && typeof content === "string";
  return {
    ...message,
    content: plain ? `${message.content}

${content}` : [...partsOf(message.content), ...partsOf(content)]
  };
}
function messageOf(item) {
  const { message, part, form, replacement, instructions } = item;
  if (part) return { ...message, content: [form === "whole" ? part : { type: "text", text: replacement }] };
  if (form === "whole") return message;
  const edited = { ...message, content: replacement + instructions };
  for (const field of REASONING_FIELDS) if (typeof edited[field] === "string") edited[field] = "";
  return edited;
}
function renderItems(items, skillList) {
  const messages = [];
  const latestList = latestSkillList(items);
  let removed = [];
  let position = -1;
  const add = (message, join2) => {
    const last = messages.at(-1);
    if (join2 && last) messages[messages.length - 1] = joined(last, message.content);
    else messages.push(message);
  };
  const addNote = () => {
    if (removed.length)
      add({ role: "user", content: noteFor(removed) }, ["user", "tool"].includes(messages.at(-1)?.role ?? ""));
    removed = [];
  };
  for (const item of items) {
    if (!isShown(item)) {
      if (needsNote(item)) removed.push(item);
      continue;
    }
    const afterNote = removed.length > 0;
    addNote();
    const shortened = item === latestList && skillList !== item.text;
    const message = messageOf(shortened ? { ...item, form: "edited", replacement: skillList } : item);
    const bothUser = message.role === "user" && messages.at(-1)?.role === "user";
    add(message, bothUser && (afterNote || item.position === position));
    position = item.position;
  }
  addNote();
  return messages;
}

// plugin/budget/draft.ts
var RESTORED_SHARE = 0.2;
var Draft = class {
  request;
  dialect;
  purpose;
  preamble;
  items;
  /** The newest step or answer, and what followed it. A summary has no use for them above the rest. */
  newest;
  /** The user's words that are never cut. */
  protectedWords;
  depth;
  restoreAllowance;
  withoutTools = false;
  named;
  constructor({ request, dialect, purpose, window, preamble, depth, items }) {
    this.request = request;
    this.dialect = dialect;
    this.purpose = purpose;
    this.preamble = preamble;
    this.depth = depth;
    this.items = items;
    this.restoreAllowance = window * RESTORED_SHARE;
    this.newest = new Set(purpose === "chat" ? newestItems(items) : []);
    const words = currentWords(items);
    this.protectedWords = new Set({ chat: words, compaction: words.slice(-1), title: [] }[purpose]);
  }
  shapeAt(depth) {
    const shape = this.preamble.at(depth);
    if (this.withoutTools) return { ...shape, tools: [], tokens: shape.textTokens };
    if (!shape.tools.some(isStub) || this.restoreAllowance < 0) return shape;
    this.named ??= namedTools(
      this.items,
      shape.tools.map(({ name }) => name)
    );
    return this.preamble.restore(shape, this.named, this.restoreAllowance);
  }
  get shape() {
    return this.shapeAt(this.depth);
  }
  /** The latest skill list is counted with the preamble. */
  get historyTokens() {
    return estimateItems(this.items) - (latestSkillList(this.items)?.size ?? 0);
  }
  get originalHistoryTokens() {
    return sum(this.items, ({ tokens }) => tokens) - (latestSkillList(this.items)?.tokens ?? 0);
  }
  get tokens() {
    return this.shape.tokens + this.historyTokens;
  }
  /** Instructions, context and the user's current words. */
  get alwaysKeptTokens() {
    const kept = this.items.filter(
      (item) => item.kind === "instructions" || item.kind === "context" || this.protectedWords.has(item)
    );
    return sum(kept, ({ size }) => size);
  }
  get isUnchanged() {
    return this.depth === 0 && !this.withoutTools && this.items.every(({ form }) => form === "whole");
  }
  render() {
    if (this.isUnchanged) return this.request;
    const { system, skillList, tools } = this.shape;
    const [first] = system;
    const leading = first && system.length > 1 ? [{ role: first.role, content: system.map(textOf).join("\n\n") }] : system;
    const fitted = { ...this.request, messages: [...leading, ...renderItems(this.items, skillList)] };
    if (this.withoutTools) return { ...fitted, tools: void 0, tool_choice: void 0 };
    return this.request.tools ? { ...fitted, tools: tools.map(({ tool }) => tool) } : fitted;
  }
};
function namedTools(items, names) {
  const known = new Set(names);
  const named = /* @__PURE__ */ new Set();
  for (const { kind, message, text } of items) {
    for (const call of message.tool_calls ?? []) named.add(nameOfCall(call));
    if (kind !== "words" && kind !== "step" && kind !== "answer") continue;
    for (const { 0: word, index } of text.matchAll(/[\w-]+/g)) {
      if (!known.has(word)) continue;
      const around = text.slice(Math.max(0, index - 12), index + word.length + 6).replace(word, "\0");
      if (/[_-]/.test(word) || /[`"']\0[`"']|\0 ?(?:tool|工具)|(?:use|call|tool|用|工具) ?\0/i.test(around))
        named.add(word);
    }
  }
  return [...named];
}

// plugin/budget/clip.ts
var NUMBERED_LINE = /^ *(\d+)(?:: ?|\t|\| )/;
var NOTE_TOKENS2 = 60;
function countFitting(lines, tokens) {
  let left = tokens;
  const over = lines.findIndex((line) => {
    left -= line.length > left * MOST_CHARACTERS_PER_TOKEN ? Number.POSITIVE_INFINITY : estimateText(`${line}
`);
    return left < 0;
  });
  return over < 0 ? lines.length : over;
}
function partOfLine(line, tokens, side) {
  const take = (length2) => side === "start" ? line.slice(0, length2) : line.slice(line.length - length2);
  let length = Math.max(0, Math.min(line.length, Math.floor(tokens * MOST_CHARACTERS_PER_TOKEN)));
  while (length > 0 && estimateText(take(length)) > tokens) length = Math.floor(length * 0.9);
  return take(length).replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, "");
}
function clipNumbered(lines, tokens) {
  const numbers = lines.map((line) => Number(NUMBERED_LINE.exec(line)?.[1] ?? Number.NaN));
  const first = numbers.findIndex((number) => number >= 0);
  const last = numbers.findLastIndex((number) => number >= 0);
  if (first < 0 || first > 5 || last - first !== Number(numbers[last]) - Number(numbers[first])) return void 0;
  if (lines.length - last > 6) return void 0;
  const kept = Math.max(first, Math.min(last, countFitting(lines, tokens)));
  const [from, to] = [Number(numbers[kept]), numbers[last]];
  if (kept > first) {
    const note = `[Cut to fit the context window: this is NOT the whole file. Lines ${from}-${to} are missing. To go on, call read with offset=${from} and limit=${kept - first}.]`;
    return [...lines.slice(0, kept), note].join("\n");
  }
  const head = lines.slice(0, first).join("\n");
  const start = partOfLine(lines[first] ?? "", tokens - estimateText(head), "start");
  return `${head}
${start}
[Cut to fit the context window: this is NOT the whole file. Line ${from} is incomplete and all later lines are missing. Search with grep, or call read with offset=${from + 1}.]`;
}
function clipMiddle(text, lines, tokens, advice) {
  const head = countFitting(lines, tokens / 2);
  const headText = lines.slice(0, head).join("\n");
  const tail = countFitting(lines.slice(head + 1).reverse(), tokens - estimateText(headText));
  const tailText = lines.slice(lines.length - tail).join("\n");
  if (estimateText(headText + tailText) >= tokens / 8) {
    const note = `[Cut to fit the context window: lines ${head + 1}-${lines.length - tail} of ${lines.length} are missing. ${advice}]`;
    return [headText, note, tailText].filter(Boolean).join("\n");
  }
  const [start, end] = [partOfLine(text, tokens * 0.7, "start"), partOfLine(text, tokens * 0.3, "end")];
  const missing = text.length - start.length - end.length;
  return `${start}
[Cut to fit the context window, inside a long line: ${missing} characters are missing. ${advice}]
${end}`;
}
function clipOutput(text, tokens) {
  if (estimateText(text) <= tokens) return text;
  const lines = text.split("\n");
  const room = Math.max(0, tokens - NOTE_TOKENS2);
  const advice = "To see them, narrow the call, or save the output to a file and read it in parts.";
  return clipNumbered(lines, room) ?? clipMiddle(text, lines, room, advice);
}
function clipProse(text, tokens) {
  if (estimateText(text) <= tokens) return text;
  return clipMiddle(text, text.split("\n"), Math.max(0, tokens - NOTE_TOKENS2 * 0.7), "Ask if you need them.");
}
function fairShare(sizes, total) {
  let left = total;
  const ascending = sizes.toSorted((a, b) => a - b);
  for (const [index, size] of ascending.entries()) {
    const share = left / (ascending.length - index);
    if (size > share) return Math.max(0, Math.floor(share));
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}

// plugin/budget/records.ts
var BULK_ARGUMENT = /content|text|string|^(?:new|old)_str$|description|justification|prompt|script/i;
var QUOTED_OUTPUT_LENGTH = 300;
var excerpt = (text, length) => text.length > length ? `${[...text.slice(0, length + 1)].slice(0, -1).join("")}\u2026` : text;
function describeCall(call) {
  let input = {};
  try {
    input = Object(JSON.parse(argumentsOfCall(call)));
  } catch {
  }
  const targets = Object.entries(input).flatMap(([key, value]) => {
    if (typeof value === "number") return [`${key} ${value}`];
    return typeof value === "string" && !BULK_ARGUMENT.test(key) ? [excerpt(value, 160).replace(/\s+/g, " ")] : [];
  });
  return [nameOfCall(call), targets.slice(0, 3).join(", ")].filter(Boolean).join(" ");
}
function outcomeOf({ text }) {
  const failure = /^(?:Error\b.*)|\[exit code: [1-9]\d*\]\s*$/.exec(text)?.[0];
  const plain = text.length <= QUOTED_OUTPUT_LENGTH ? text.replace(/<(path|type)>.*?<\/\1>|<\/?content>/g, "") : "";
  const outcome = (failure ?? plain).replace(/\s+/g, " ").trim();
  return outcome && ` -> ${JSON.stringify(excerpt(outcome, 80))}`;
}
function noteOutput(item, reduction, why = "to fit the context window") {
  const attached = item.part && isImage(item.part) ? "An image" : "Attached text";
  const path = /^<path>(.*?)<\/path>/.exec(item.text)?.[1];
  const what = item.call ? `Output of ${describeCall(item.call)}` : path ?? attached;
  const note = `[${what}: removed ${why}.${item.call || path ? " Fetch it again if you need it." : ""}]`;
  const probe = { ...item };
  setForm(probe, "edited", note, reduction);
  if (probe.size < item.size) setForm(item, "edited", note, reduction);
}
function recordStep({ call, outputs }, reduction, quote) {
  const lines = (call.message.tool_calls ?? []).map((each) => {
    const output = outputs.find((candidate) => candidate.call?.id === each.id);
    const quoted = output && quote?.outputs.includes(output) ? `, which returned:
${clipOutput(output.text, quote.tokens)}` : void 0;
    return `- ${describeCall(each)}${quoted ?? (output ? outcomeOf(output) : "")}`;
  });
  for (const output of outputs) setForm(output, "gone", "", reduction);
  setForm(call, "record", lines.join("\n"), reduction);
}

// plugin/budget/leftovers.ts
var THINK_BLOCK = /^\s*<think>.*?<\/think>\s*/s;
function dropReasoning(item) {
  if (item.message.role !== "assistant" || item.form !== "whole") return;
  if (!estimateReasoning(item.message) && !THINK_BLOCK.test(item.text)) return;
  setForm(item, "edited", item.text.replace(THINK_BLOCK, ""), "reasoning");
}
function keyOf({ kind, text, call }) {
  if (kind === "context" || kind === "skills") return kind;
  if (kind === "instructions") return text;
  return call && `${nameOfCall(call)} ${argumentsOfCall(call)} ${text}`;
}
function dropLeftovers(items, newest) {
  const later = /* @__PURE__ */ new Set();
  for (const item of items.toReversed()) {
    if (!isShown(item)) continue;
    if (!newest.has(item)) dropReasoning(item);
    const key = item.form === "whole" ? keyOf(item) : void 0;
    if (key === void 0) continue;
    if (!later.has(key)) later.add(key);
    else if (item.call) noteOutput(item, "repeats", "because the same output appears again below");
    else setForm(item, "gone", "", "repeats");
  }
}

// plugin/budget/turns.ts
var SMALLEST_CLIP = 90;
function shareOut(sizes, total) {
  let dropped = 0;
  let least = sum(sizes, (size) => Math.min(size, SMALLEST_CLIP));
  while (dropped < sizes.length && least > total) least -= Math.min(sizes[dropped++], SMALLEST_CLIP);
  return { dropped, share: fairShare(sizes.slice(dropped), total) };
}
function shrinkTurns(turns, total, reduction) {
  const shown = turns.filter(isShown);
  const { dropped, share } = shareOut(
    shown.map(({ size }) => size),
    total
  );
  for (const [index, item] of shown.entries()) {
    if (index < dropped) setForm(item, "gone", "", reduction);
    else if (item.size > share) setForm(item, "edited", clipProse(item.text, share - MESSAGE_OVERHEAD), reduction);
  }
}
function shrinkTranscript(transcript, total) {
  if (estimateText(transcript) <= total) return transcript;
  const entries = transcript.split(/\n+(?=\[(?:User|Assistant|Tool)[a-z ]*\]: )/).map((text) => ({ text, size: estimateText(text) + 1 }));
  const byUser = entries.filter(({ text }) => text.startsWith("[User]"));
  const deeds = entries.filter(({ text }) => !/^\[(?:User|Assistant reasoning)\]/.test(text));
  const note = "[Parts of this conversation were removed to fit the context window.]";
  const kept = /* @__PURE__ */ new Map();
  const keep = (group, room2) => {
    const { dropped, share } = shareOut(
      group.map(({ size }) => size),
      room2
    );
    for (const entry of group.slice(dropped)) kept.set(entry, clipProse(entry.text, share - 1));
    return sum(group.slice(dropped), ({ size }) => Math.min(size, share));
  };
  const room = total - estimateText(note);
  const spent = keep(byUser, Math.max(room / 2, room - sum(deeds, ({ size }) => size)));
  keep(deeds, room - spent);
  return [note, ...entries.flatMap((entry) => kept.get(entry) ?? [])].join("\n");
}

// plugin/budget/evict.ts
var isOutput = ({ kind }) => kind === "output" || kind === "attachment";
var sizeOf = (items) => sum(items, ({ size }) => size);
var sizeOfStep = ({ call, outputs }) => call.size + sizeOf(outputs);
var holdsSkill = ({ outputs }) => outputs.some(({ kind, form }) => kind === "skill" && form === "whole");
function trimRecords(draft, total) {
  const records = draft.items.filter((item) => item.form === "record" && !draft.newest.has(item));
  let excess = sizeOf(records) - total;
  for (const record of records) {
    if (excess <= 0) break;
    excess -= record.size;
    setForm(record, "gone", "", "old steps");
  }
}
function evict(draft, target, room) {
  const { items, newest } = draft;
  dropLeftovers(items, newest);
  for (const step of stepsOf(items)) {
    const quotes = step.call.form === "record" && step.call.reduction === "newest step";
    if (quotes && !newest.has(step.call)) recordStep(step, "old steps");
  }
  const evictable = items.filter((item) => isOutput(item) || item.kind === "step" || item.kind === "answer");
  const old = evictable.filter((item) => !newest.has(item));
  let excess = sizeOf(evictable) - target;
  for (const item of old.filter((candidate) => isOutput(candidate) && isShown(candidate))) {
    if (excess <= 0) return;
    const before = item.size;
    noteOutput(item, "old output");
    excess -= before - item.size;
  }
  for (const step of shownSteps(items)) {
    if (excess <= 0) break;
    if (newest.has(step.call) || holdsSkill(step)) continue;
    const before = sizeOfStep(step);
    recordStep(step, "old steps");
    excess -= before - sizeOfStep(step);
  }
  if (excess <= 0) return;
  const records = sizeOf(old.filter(({ form }) => form === "record"));
  if (records > room / 8) {
    trimRecords(draft, Math.max(room / 16, records - excess));
    excess -= records - sizeOf(old.filter(({ form }) => form === "record"));
  }
  const answers = old.filter(({ kind }) => kind === "answer");
  if (excess > 0 && sizeOf(answers) > room / 4) {
    shrinkTurns(answers, Math.max(room / 8, sizeOf(answers) - excess), "earlier turns");
  }
}

// plugin/budget/newest.ts
var SMALLEST_OUTPUT = 100;
var RECORD_TOKENS = 50;
var TOO_MANY = "[No room in the context window. Fetch fewer at once.]";
var NOTE_TOKENS3 = estimateText(TOO_MANY) + 2 * MESSAGE_OVERHEAD;
function newestStep({ newest }) {
  const [call, ...rest] = newest;
  return call?.kind === "step" ? { call, outputs: rest.filter(({ message }) => message.role === "tool") } : void 0;
}
function shareOut2(outputs, total, least, noteTokens) {
  const sizes = outputs.map(({ tokens }) => tokens);
  const shareFor = (shown2) => fairShare(sizes.slice(0, shown2), total - sum(sizes.slice(shown2), (size) => Math.min(size, noteTokens)));
  let shown = outputs.length;
  while (shown > 1 && shareFor(shown) < least) shown = Math.floor(shown / 2);
  return { shown, share: shareFor(shown) };
}
function clipOutputs(outputs, total, reduction) {
  const { shown, share } = shareOut2(outputs, total, SMALLEST_OUTPUT + 2 * MESSAGE_OVERHEAD, NOTE_TOKENS3);
  for (const [index, item] of outputs.entries()) {
    const textRoom = share - 2 * MESSAGE_OVERHEAD - estimateText(item.instructions);
    if (item.tokens <= (index < shown ? share : NOTE_TOKENS3)) continue;
    if (index >= shown) setForm(item, "edited", TOO_MANY, reduction);
    else if (textRoom < SMALLEST_OUTPUT || item.part && isImage(item.part)) noteOutput(item, reduction);
    else setForm(item, "edited", clipOutput(item.text, textRoom), reduction);
  }
}
function clipNewest(draft, budget, least) {
  const outputs = [...draft.newest].filter((item) => isOutput(item) && isShown(item));
  const left = budget - draft.tokens + sizeOf(outputs);
  if (left >= least) clipOutputs(outputs, left, "newest output");
}
function recordNewest(draft, budget, mostForOutput) {
  const step = newestStep(draft);
  if (!step) return;
  const others = draft.tokens - sizeOfStep(step);
  recordStep(step, "newest step");
  const left = budget - others - step.call.size - RECORD_TOKENS;
  const { shown, share } = shareOut2(step.outputs, Math.min(left, mostForOutput), SMALLEST_OUTPUT, 0);
  if (share >= SMALLEST_OUTPUT)
    recordStep(step, "newest step", { outputs: step.outputs.slice(0, shown), tokens: share });
}

// plugin/budget/ladder.ts
var DEEPEST = Number.POSITIVE_INFINITY;
var EVICT_TO = 0.22;
var MANY_TURNS = 16;
var roomOf = (draft, budget) => budget - draft.shape.tokens - draft.alwaysKeptTokens;
var earlierWords = (draft) => draft.items.filter((item) => item.kind === "words" && !draft.protectedWords.has(item));
var earlierTurns = (draft) => draft.items.filter((item) => (item.kind === "words" || item.kind === "answer") && !draft.protectedWords.has(item));
var skillBodies = (draft) => draft.items.filter((item) => item.kind === "skill" && isShown(item));
var evictDeeply = (draft, budget) => {
  const words = earlierWords(draft).filter(isShown);
  const crowd = words.length > MANY_TURNS && sizeOf(words) > roomOf(draft, budget) / 6;
  if (crowd) shrinkTurns(words.slice(1, -MANY_TURNS / 2), 0, "earlier turns");
  const room = roomOf(draft, budget) - sizeOf(earlierWords(draft)) - sizeOf(skillBodies(draft));
  evict(draft, room * EVICT_TO, room);
};
var releaseRefusedPaste = (draft, budget) => {
  const last = [...draft.protectedWords].at(-1);
  const others = [...draft.protectedWords].filter((item) => item.position !== last?.position);
  for (const item of others.sort((a, b) => b.size - a.size)) {
    if (draft.preamble.at(DEEPEST).tokens + draft.alwaysKeptTokens + 100 <= budget) return;
    draft.protectedWords.delete(item);
    shrinkTurns([item], roomOf(draft, budget) / 4, "earlier turns");
  }
};
var dropNewestReasoning = (draft) => {
  for (const item of draft.newest) dropReasoning(item);
};
var trimRecordsToFit = (draft, budget) => {
  const records = sizeOf(draft.items.filter(({ form }) => form === "record"));
  const left = records - (draft.tokens - budget);
  if (left >= 0) trimRecords(draft, left / 2);
};
var deepenPreambleToFit = (draft, budget) => {
  const room = budget - draft.historyTokens - (draft.shape.tokens - draft.preamble.at(draft.depth).tokens);
  const depth = draft.preamble.depthFor(room, draft.depth);
  if (draft.shapeAt(depth).tokens + draft.historyTokens <= budget) draft.depth = depth;
};
var recordLargeCall = (draft, budget) => {
  const room = roomOf(draft, budget);
  const call = newestStep(draft)?.call;
  if (call && (call.form === "record" || call.size > room / 2)) recordNewest(draft, budget, room);
};
var shrinkLongTurns = (draft, budget) => {
  const [turns, room] = [earlierTurns(draft), roomOf(draft, budget)];
  if (sizeOf(turns) > room / 3) shrinkTurns(turns, room / 4, "earlier turns");
};
var clipNewestOutput = (draft, budget) => clipNewest(draft, budget, roomOf(draft, budget) / 5);
var clipSkills = (draft, budget) => {
  const skills = skillBodies(draft);
  const others = draft.tokens - sizeOf(skills) - sizeOf([...draft.newest].filter(({ kind }) => kind === "output"));
  clipOutputs(skills, (budget - others) * 2 / 3, "skill bodies");
  clipNewestOutput(draft, budget);
};
var deepenPreamble = (draft, budget) => {
  draft.depth = draft.preamble.depthFor(0, draft.depth);
  draft.restoreAllowance = 0;
  clipNewestOutput(draft, budget);
};
var dropAllOld = (draft, budget) => {
  for (const step of shownSteps(draft.items)) if (!draft.newest.has(step.call)) recordStep(step, "old steps");
  trimRecords(draft, 0);
  shrinkTurns(earlierTurns(draft), 0, "earlier turns");
  for (const item of draft.items) {
    const attached = item.message.role === "user" && (item.kind === "attachment" || item.kind === "skill");
    if (attached && !draft.newest.has(item)) setForm(item, "gone", "", "old output");
  }
  clipOutputs(skillBodies(draft), roomOf(draft, budget) / 3, "skill bodies");
  clipNewest(draft, budget, Number.NEGATIVE_INFINITY);
};
var recordNewestStep = (draft, budget) => recordNewest(draft, budget, budget);
var keepOnlyStubs = (draft) => {
  draft.restoreAllowance = -1;
};
var dropNewestRecord = (draft) => {
  const call = newestStep(draft)?.call;
  if (call) setForm(call, "gone", "", "newest step");
};
var CHAT_LADDER = [
  releaseRefusedPaste,
  evictDeeply,
  dropNewestReasoning,
  trimRecordsToFit,
  deepenPreambleToFit,
  recordLargeCall,
  shrinkLongTurns,
  clipNewestOutput,
  clipSkills,
  deepenPreamble,
  dropAllOld,
  recordNewestStep,
  keepOnlyStubs,
  dropNewestRecord
];
var dropTools = (draft) => {
  dropLeftovers(draft.items, draft.newest);
  draft.withoutTools = Boolean(draft.request.tools?.length);
};
var shortenPrompt = (draft) => {
  draft.depth = draft.preamble.depthFor(0, draft.depth);
};
var shrinkQuotedConversation = (draft, budget) => {
  const [item] = draft.protectedWords;
  const transcript = item && draft.dialect.transcript?.exec(item.text)?.[0];
  if (!item || !transcript) return;
  const frame = item.tokens - estimateText(transcript) + MESSAGE_OVERHEAD;
  const shorter = shrinkTranscript(transcript, budget - (draft.tokens - item.size) - frame);
  setForm(
    item,
    "edited",
    item.text.replace(transcript, () => shorter),
    "transcript"
  );
};
var evictToFit = (draft, budget) => {
  const room = roomOf(draft, budget);
  clipOutputs(skillBodies(draft), room / 8, "skill bodies");
  evict(draft, Math.max(room * 0.9 - sizeOf(earlierWords(draft)) - sizeOf(skillBodies(draft)), room / 3), room);
};
var shrinkTurnsToFit = (draft, budget) => {
  const turns = earlierTurns(draft);
  shrinkTurns(turns, (budget - draft.tokens + sizeOf(turns)) * 0.9, "earlier turns");
};
var ONE_OFF_LADDER = [
  dropTools,
  shortenPrompt,
  shrinkQuotedConversation,
  evictToFit,
  shrinkTurnsToFit,
  dropAllOld
];

// plugin/budget/memory.ts
var CONVERSATIONS = 16;
function commonLength(a, b) {
  const different = a.findIndex((key, index) => key !== b[index]);
  return different < 0 ? a.length : different;
}
var Memory = class {
  conversations = [];
  /** A conversation that was rewound to before its last reduction starts afresh, since it may now fit whole. */
  recall(messages) {
    const keys = messages.map((message) => JSON.stringify(message));
    let best = { known: 0 };
    for (const earlier of this.conversations) {
      const known = commonLength(earlier.keys, keys);
      const lastReduced = earlier.items.findLast(({ form }) => form !== "whole")?.position ?? -1;
      if (known > best.known && known >= Math.max(lastReduced + 1, earlier.keys.length - 2)) best = { known, earlier };
    }
    const items = (best.earlier?.items ?? []).filter(({ position }) => position < best.known);
    return { ...best, keys, items: items.map((item) => ({ ...item })) };
  }
  keep(conversation) {
    const isSuperseded = ({ keys }) => commonLength(keys, conversation.keys) === keys.length;
    this.conversations = [conversation, ...this.conversations.filter((old) => !isSuperseded(old))];
    this.conversations.splice(CONVERSATIONS);
  }
};

// plugin/budget/reply.ts
var LARGEST_DEFAULT_RESERVE = 32768;
var LARGEST_SUMMARY_RESERVE = 8192;
var leastReserve = (window) => Math.ceil(window / 8);
function showsThinking({ messages, reasoning_effort: effort }) {
  if (effort) return effort !== "none";
  return messages.some((message) => REASONING_FIELDS.some((field) => message[field]));
}
function reserveFor({ window, purpose, thinks, chosen, fixed }) {
  const usual = chosen ?? (thinks ? Math.min(window / 4, (window - fixed) / 2, LARGEST_DEFAULT_RESERVE) : 0);
  const summary = purpose === "compaction" ? Math.min(window / 3, LARGEST_SUMMARY_RESERVE) : 0;
  return Math.ceil(Math.max(leastReserve(window), Math.min(usual, window * 0.75), summary));
}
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

// plugin/budget/report.ts
var isInstruction = ({ kind }) => kind === "instructions";
function estimateParts(draft) {
  const { preamble, dialect, items, shape } = draft;
  const original = preamble.at(0);
  const system = original.system.map(textOf).join("\n\n");
  const skills = skillsIn(original.skillList || system, dialect).map(
    (skill) => ({
      kind: "skill",
      name: skill.name,
      before: estimateText(skill.source),
      after: estimateText(skillEntry(skill, shape.skillLevel, preamble.pins.pinSkills))
    })
  );
  const inSystem = estimateText(dialect.instructionsInSystem?.exec(system)?.[0] ?? "");
  const prompt = ({ textTokens }, side) => Math.max(0, textTokens - inSystem - sum(skills, (skill) => skill[side]));
  const ofItems = (kind, own, more = 0) => ({
    kind,
    before: more + sum(own, ({ tokens }) => tokens),
    after: more + sum(own, ({ size }) => size)
  });
  const instructions = ofItems("instructions", items.filter(isInstruction), inSystem);
  const message = ofItems("message", [...draft.protectedWords]);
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
      before: draft.originalHistoryTokens - (instructions.before - inSystem) - message.before,
      after: draft.historyTokens - (instructions.after - inSystem) - message.after
    }
  ];
}
function partsOf2(draft, scale) {
  return estimateParts(draft).filter(({ before }) => before > 0).map((part) => ({ ...part, before: Math.round(part.before * scale), after: Math.round(part.after * scale) }));
}
function reductionsOf({ shape, items, withoutTools }) {
  const ofPreamble = [
    shape.tools.some((tool) => tool.level !== "original" && !isStub(tool)) && "tool descriptions",
    shape.promptShortened && "system prompt",
    shape.skillLevel !== "original" && "skill list",
    shape.tools.some(isStub) && "tool stubs",
    withoutTools && "tools"
  ];
  return [.../* @__PURE__ */ new Set([...ofPreamble, ...items.map(({ reduction }) => reduction)])].filter(
    (name) => typeof name === "string"
  );
}

// plugin/budget/summary.ts
var LARGE_WINDOW = 65536;
var MOST_HIDDEN_TOKENS = 128e3;
var LEAST_TURNS = 3;
function isSummaryDue(draft, window, budget) {
  const { items } = draft;
  if (draft.originalHistoryTokens > window + MOST_HIDDEN_TOKENS) return true;
  if (window >= LARGE_WINDOW) return draft.originalHistoryTokens > budget - draft.shape.tokens;
  const answers = items.filter(({ kind }) => kind === "answer");
  const said = items.filter(
    ({ kind, position }) => (kind === "words" || kind === "answer") && position > (answers[0]?.position ?? 0)
  );
  return answers.length >= LEAST_TURNS && sum(said, ({ tokens }) => tokens) > (budget - draft.shape.tokens) / 2;
}

// plugin/budget/fit.ts
var PREAMBLE_SHARE = 0.4;
var PREAMBLES = 8;
var PASSES = 2;
var TRIES_PER_RUNG = 8;
var Budget = class {
  calibration = new Calibration();
  dialect;
  settings;
  window = 0;
  memory = new Memory();
  preambles = /* @__PURE__ */ new Map();
  constructor(dialect, settings) {
    this.dialect = dialect;
    this.settings = settings;
  }
  async fit(request, conditions) {
    const { window, count } = conditions;
    const { draft, remember } = await this.draftOf(request, conditions);
    const { purpose } = draft;
    const thinks = conditions.thinks || showsThinking(request);
    const fixed = (draft.shape.tokens + draft.alwaysKeptTokens) * this.calibration.scale;
    let reserve = reserveFor({ window, purpose, thinks, fixed, chosen: this.settings.replyReserve });
    const chosen = Math.max(capOf(request) ?? window, conditions.replyCap ?? 0);
    const cap = purpose === "title" && thinks ? Math.max(chosen, reserve) : chosen;
    const gauge = new Gauge(this.calibration, count, this.settings.imageTokens);
    let candidate = request;
    const measure = () => {
      candidate = draft.render();
      if (purpose === "compaction" && !draft.isUnchanged) candidate = withSummaryLimit(candidate, reserve);
      return gauge.measure(candidate, draft.tokens, window - reserve, window - Math.max(cap, reserve));
    };
    let size = await climb(draft, gauge, window - reserve, measure);
    if (!size) {
      reserve = leastReserve(window);
      gauge.scale = Math.min(1, this.calibration.scale);
      if (draft.tokens < window * 2) size = await measure();
    }
    if (size && purpose === "chat") remember();
    const estimate = draft.tokens;
    const likely = Math.round(estimate * gauge.scale);
    const after = size ? likeliest(size, likely) : Math.max(likely, window - reserve + 1);
    const reply = size ? Math.min(cap, window - size.bound) : 0;
    const scale = after / estimate;
    return {
      request: size && withCap(candidate, reply),
      estimate,
      summaryDue: purpose === "chat" && isSummaryDue(draft, window, (window - reserve) / scale),
      report: {
        purpose,
        outcome: size ? draft.isUnchanged ? "unchanged" : "fitted" : "refused",
        window,
        before: Math.round((draft.preamble.at(0).tokens + draft.originalHistoryTokens) * scale),
        after,
        method: size?.method ?? "estimated",
        reserve,
        reply,
        parts: partsOf2(draft, scale),
        reductions: reductionsOf(draft)
      }
    };
  }
  /** The request with the reductions that its conversation already had. */
  async draftOf(request, conditions) {
    const { dialect } = this;
    const { window } = conditions;
    if (window !== this.window) {
      this.window = window;
      this.memory = new Memory();
      this.preambles.clear();
    }
    const purpose = dialect.purposeOf(request);
    const memory = purpose === "chat" ? this.memory : new Memory();
    const system = leadingSystem(request.messages);
    const messages = request.messages.slice(system.length);
    const { keys, known, earlier, items } = memory.recall(messages);
    readItems(items, messages, known, { dialect, imageTokens: this.settings.imageTokens });
    const skillList = latestSkillList(items)?.text ?? "";
    const preamble = this.preambleOf({ system, tools: request.tools ?? [], skillList });
    preamble.settledDepth ??= await this.settle(preamble, request, conditions);
    const depth = earlier?.preamble === preamble ? earlier.depth : preamble.settledDepth;
    const draft = new Draft({ request, dialect, purpose, window, preamble, depth, items });
    return { draft, remember: () => memory.keep({ keys, items, preamble, depth: draft.depth }) };
  }
  preambleOf(source) {
    const key = JSON.stringify(source);
    const preamble = this.preambles.get(key) ?? new Preamble(source, this.dialect, this.settings, this.window);
    this.preambles.delete(key);
    this.preambles.set(key, preamble);
    for (const oldest of [...this.preambles.keys()].slice(0, -PREAMBLES)) this.preambles.delete(oldest);
    return preamble;
  }
  /** The depth at which the preamble takes its share of the window. Only a close call is put to the server. */
  async settle(preamble, request, { window, count }) {
    const share = Math.floor(window * PREAMBLE_SHARE);
    const { scale } = this.calibration;
    const { system, tokens, skillList } = preamble.at(0);
    const expected = (tokens - estimateText(skillList)) * scale;
    const isClose = Math.abs(expected - share) < share * 0.2;
    const counted = isClose ? await count?.({ ...request, messages: [...system, { role: "user", content: "." }] }) : void 0;
    const within = typeof counted === "number" ? counted <= share : await counted?.(share);
    return within ?? expected <= share ? 0 : preamble.depthFor(share / scale, 1);
  }
};
var likeliest = ({ bound, method }, estimate) => method === "exact" ? bound : Math.min(estimate, bound);
async function climb(draft, gauge, limit, measure) {
  const check = async () => gauge.mayFit(draft.tokens, limit) ? measure() : void 0;
  let size = await check();
  for (let pass = 0; pass < PASSES; pass++) {
    for (const rung of draft.purpose === "chat" ? CHAT_LADDER : ONE_OFF_LADDER) {
      for (let tries = 0; !size && tries < TRIES_PER_RUNG; tries++) {
        const before = draft.tokens;
        rung(draft, gauge.budgetFor(limit));
        if (draft.tokens === before) break;
        size = await check();
      }
    }
  }
  return size;
}

// plugin/guard/log.ts
import { appendFileSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
var MAX_LOG_BYTES = 2 ** 20;
var SAVED_REQUESTS = 20;
var CREDENTIAL_FIELD = /key$|secret|password|authorization|token$|headers/i;
var logFile = () => join(stateFolder(), "requests.jsonl");
var olderLogFile = () => join(stateFolder(), "requests.old.jsonl");
var savedRequestsFolder = () => join(stateFolder(), "requests");
function appendToLog(entry) {
  const file = logFile();
  mkdirSync(stateFolder(), { recursive: true, mode: 448 });
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(file, olderLogFile());
  appendFileSync(file, `${JSON.stringify(entry)}
`, { mode: 384 });
}
var saved = 0;
function saveRequest(request) {
  const folder = savedRequestsFolder();
  mkdirSync(folder, { recursive: true, mode: 448 });
  const body = Object.fromEntries(Object.entries(request).filter(([field]) => !CREDENTIAL_FIELD.test(field)));
  const name = `request-${(/* @__PURE__ */ new Date()).toISOString().replaceAll(":", "-")}-${process.pid}-${++saved}.json`;
  writeFileSync(join(folder, name), JSON.stringify(body), { mode: 384 });
  const ours = readdirSync(folder).filter((file) => /^request-\d{4}-.*\.json$/.test(file));
  for (const old of ours.sort().slice(0, -SAVED_REQUESTS)) rmSync(join(folder, old), { force: true });
}

// plugin/servers/llama-cpp.ts
var propsOf = (client, model) => client.ask(`${client.rootUrl}/props?model=${encodeURIComponent(model)}`, void 0, true);
var llamaCpp = {
  kind: "llama.cpp",
  /** The window of one slot. */
  async loaded(client, model) {
    return withWindow((await propsOf(client, model))?.default_generation_settings?.n_ctx);
  },
  async count(client, request) {
    const applied = await client.ask(`${client.rootUrl}/apply-template`, request);
    if (typeof applied?.prompt !== "string") return void 0;
    const body = { model: request.model, content: applied.prompt, add_special: true, parse_special: true };
    const tokens = (await client.ask(`${client.rootUrl}/tokenize`, body))?.tokens;
    return Array.isArray(tokens) && tokens.length ? tokens.length : void 0;
  }
};
var recogniseLlamaCpp = async (client) => (await client.ask(`${client.rootUrl}/props`))?.default_generation_settings ? llamaCpp : void 0;

// plugin/servers/lm-studio.ts
async function listingsOf(client) {
  const current = await client.ask(`${client.rootUrl}/api/v1/models`);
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
var lmStudio = {
  kind: "LM Studio",
  failsInsideStream: true,
  async loaded(client, model) {
    let listing = await listingFor(client, model);
    if (listing && !listing.loaded_instances?.length) {
      const greeting = { model, messages: [{ role: "user", content: "Hi" }], max_tokens: 1 };
      await client.ask(`${client.baseUrl}/chat/completions`, greeting);
      listing = await listingFor(client, model);
    }
    const instances = listed(listing?.loaded_instances);
    return withWindow((instances.find(({ id }) => id === model) ?? instances[0])?.config?.context_length);
  }
};
var recogniseLmStudio = async (client) => (await listingsOf(client)).some((listing) => listing.loaded_instances) ? lmStudio : void 0;

// plugin/servers/vllm.ts
var SGLANG_MARGIN = 6;
var cardsOf = async (client) => listed((await client.ask(`${client.baseUrl}/models`))?.data);
function lengthOf(model, cards) {
  const card = cards.find(({ id }) => id === model);
  return positiveInteger(card?.max_model_len ?? cards.find(({ id }) => id === card?.parent)?.max_model_len);
}
async function tokenize(client, url, request) {
  const { model, messages, tools, chat_template_kwargs, reasoning_effort, response_format } = request;
  const body = { model, messages, tools, chat_template_kwargs, reasoning_effort, response_format };
  return positiveInteger((await client.ask(url, body))?.count);
}
var vllm = {
  kind: "vLLM",
  loaded: async (client, model) => withWindow(lengthOf(model, await cardsOf(client))),
  count: (client, request) => tokenize(client, `${client.rootUrl}/tokenize`, request)
};
var Sglang = class {
  kind = "SGLang";
  /** As 0.5.5 does; 1.0 answers 400. */
  failsInsideStream = true;
  known;
  /** The KV cache can hold less than the context length. Its size comes from the scheduler, so it is asked once. */
  async loaded(client, model) {
    const cards = await cardsOf(client);
    const length = lengthOf(model, cards) ?? (cards[0]?.owned_by === "sglang" && lengthOf(cards[0].id ?? "", cards));
    if (!length) return void 0;
    if (this.known?.length !== length) {
      const ask = (path) => client.ask(`${client.rootUrl}/${path}`);
      const info = await ask("server_info") ?? await ask("get_server_info");
      const window = Math.min(length - SGLANG_MARGIN, positiveInteger(info?.max_req_input_len) ?? length);
      this.known = { length, window };
    }
    return withWindow(this.known.window);
  }
  /** 0.5.5 takes no messages here and answers 400, which leaves the estimate. */
  count(client, request) {
    return tokenize(client, `${client.baseUrl}/tokenize`, request);
  }
};
var recogniseVllm = async (client) => {
  const card = (await cardsOf(client)).find(({ max_model_len }) => positiveInteger(max_model_len));
  return card && (card.owned_by === "sglang" ? new Sglang() : vllm);
};

// plugin/servers/recognise.ts
async function recogniseServer(client) {
  let failure;
  for (const recognise of [recogniseOllama, recogniseLlamaCpp, recogniseVllm, recogniseLmStudio]) {
    try {
      const server = await recognise(client);
      if (server) return server;
    } catch (error) {
      if (!(error instanceof Unreachable) || error instanceof TimedOut) throw error;
      failure = error;
    }
  }
  if (failure) throw failure;
  return void 0;
}

export {
  propsOf,
  listingFor,
  recogniseServer,
  sentencesOf,
  shorten,
  fingerprint,
  leadingSystem,
  withoutImages,
  estimateVisible,
  Calibration,
  Gauge,
  leastReserve,
  PREAMBLE_SHARE,
  Budget,
  logFile,
  olderLogFile,
  appendToLog,
  saveRequest
};
