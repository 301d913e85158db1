import {
  dshDialect
} from "./chunk-O6K3GUPU.js";
import {
  openCodeDialect
} from "./chunk-4PZ2OCLF.js";
import {
  WindowFinder,
  counterFor
} from "./chunk-KGHSEKS6.js";
import {
  latestRequest
} from "./chunk-BWWPSDAL.js";
import {
  Budget,
  Calibration,
  Gauge,
  fingerprint,
  leadingSystem,
  logFile,
  sentencesOf,
  withoutImages
} from "./chunk-RRSFXI66.js";
import {
  settingsWithWarnings
} from "./chunk-WJPVJZB2.js";
import {
  Connection,
  clip,
  endpointFor,
  explained,
  printJson,
  withProgress,
  wrap,
  wrapAdvice
} from "./chunk-UNM6XL5Z.js";
import "./chunk-IDP3EYJY.js";
import "./chunk-NXL6NUXS.js";
import "./chunk-237ZET6L.js";
import "./chunk-QAW5GOKU.js";
import {
  howToRaise,
  settingsForModel,
  suggestedWindow,
  sum,
  textOf
} from "./chunk-VR2OJPTH.js";
import {
  settingsFile
} from "./chunk-NZQMUFT2.js";
import {
  withCommas
} from "./chunk-FBIOZH5R.js";
import "./chunk-KLSHKWBR.js";
import {
  GuardError,
  printable
} from "./chunk-ADH4PB5I.js";

// scripts/diagnosis/budget/measure.ts
var DIALECTS = { dsh: dshDialect, opencode: openCodeDialect };
var MOST_COUNTED = 2e6;
var SAMPLE_CHARACTERS = 2e4;
function detectDialect(request) {
  const descriptions = (request.tools ?? []).map((tool) => tool.function?.description ?? "");
  const samples = [leadingSystem(request.messages).map(textOf), descriptions].map((texts) => texts.join("\n"));
  const prints = samples.flatMap((sample) => sentencesOf(sample.slice(0, SAMPLE_CHARACTERS))).map(fingerprint);
  const scores = Object.values(DIALECTS).map((dialect) => {
    const stock = sum(prints, (print) => Number(dialect.stockSentences().has(print)));
    return { dialect, score: dialect.purposeOf(request) === "chat" ? stock : Infinity };
  });
  return scores.filter(({ score }) => score > 2).sort((a, b) => b.score - a.score)[0]?.dialect;
}
function remembering(count) {
  const answers = /* @__PURE__ */ new Map();
  return (request) => {
    const key = JSON.stringify([request.messages, request.tools]);
    if (!answers.has(key)) answers.set(key, count(request));
    return answers.get(key);
  };
}
async function measure(request, dialect, settings, { window, thinks, count: ask, ...situation }) {
  const count = ask && remembering(ask);
  const fit = await new Budget(dialect ?? dshDialect, settings).fit(request, { window, thinks, count });
  const { report } = fit;
  const sizeOf = async (prompt, estimate) => {
    if (!prompt || !count || estimate > MOST_COUNTED) return [estimate];
    const { text, images } = withoutImages(prompt);
    const tokens = await count(text);
    return typeof tokens === "number" ? [tokens + images * settings.imageTokens, images ? "estimated" : "exact"] : [estimate];
  };
  const [before, counted] = await sizeOf(request, report.before);
  const [after, method = report.method] = await sizeOf(fit.request, report.after);
  const limit = window - report.reserve;
  let verdict2 = { fits: report.outcome === "unchanged", methodBefore: counted ?? method };
  if (counted) verdict2.fits = before <= limit;
  else if (report.outcome !== "unchanged") verdict2 = await judge(request, before, limit, count, settings);
  const parts = report.parts.map((part) => {
    const given = Math.round(part.before * before / report.before);
    const reduced = Math.min(given, Math.round(part.after * after / report.after));
    return { ...part, before: given, after: part.after === part.before ? given : reduced };
  });
  return {
    statement: { host: dialect?.name, ...situation, ...report, before, after, method, parts, ...verdict2 },
    fitted: fit.request
  };
}
async function judge(request, estimate, limit, count, { imageTokens }) {
  if (estimate > limit * 3) return { fits: false, methodBefore: "estimated" };
  const { text, images } = withoutImages(request);
  const isWithin = await count?.(text);
  const answer = typeof isWithin === "function" ? await isWithin(limit - images * imageTokens) : void 0;
  if (answer !== void 0) return { fits: answer, methodBefore: "checked" };
  const size = await new Gauge(new Calibration(), void 0, imageTokens).measure(request, estimate, limit, limit);
  return { fits: Boolean(size), methodBefore: "estimated" };
}

// scripts/diagnosis/budget/room.ts
async function roomOnServer(model, url, options, settings) {
  if (!model) throw new GuardError("The request names no model.", "Name one with --model.");
  const { client } = new Connection(endpointFor(url, options.apiKeyEnv), settings.loadTimeoutSeconds);
  const finder = new WindowFinder(model);
  await withProgress(`Loading ${model}`, () => finder.check(client, void 0));
  const { server, loaded, failure } = finder;
  if (failure) throw explained(failure, url);
  const found = finder.current(settingsForModel(settings, model).window, void 0);
  const window = options.window ?? found?.tokens;
  if (!window) {
    throw new GuardError(
      `${server?.kind ?? "The server"} tells no window for ${model}.`,
      'Give --window, or run "toolcall-guard doctor" with the same --url and --model to see why.'
    );
  }
  const ask = counterFor(server, client, loaded);
  const count = async (request) => {
    const answer = await ask(request);
    return typeof answer === "function" && window > (loaded?.window ?? 0) ? void 0 : answer;
  };
  const source = options.window ? void 0 : found?.source;
  return { model, server: server?.kind, source, window, thinks: loaded?.thinks, count };
}
async function roomFor(model, options, settings) {
  if (options.url !== void 0) return roomOnServer(model, options.url, options, settings);
  if (options.window) return { model, window: options.window };
  const { server, source, report } = latestRequest((entry) => entry.model === model && "report" in entry) ?? {};
  const stated = settingsForModel(settings, model).window;
  if (stated && stated < (report?.window ?? Infinity)) return { model, server, source: "setting", window: stated };
  if (report) return { model, server, source, window: report.window };
  throw new GuardError(
    `The window of ${model || "the model"} is not known.`,
    "Give --window TOKENS, or --url URL to ask the server."
  );
}

// scripts/diagnosis/budget/savings.ts
var SHOWN = 4;
var BUILT_IN_NAMED = 3;
var LEAST_WORTH_SAYING = 100;
var SHORT_SKILL = 60;
var MANY_SKILLS = 5;
var LEAST_HISTORY = 500;
var CHANGES = {
  instructions: "Shorten AGENTS.md and your other instruction files.",
  history: "Run /compact, or start a new conversation.",
  message: "Put long pasted text in a file, and name the file in your message."
};
var prefixOf = (name) => /^mcp__.+?__|^[^_]+_/.exec(name)?.[0] ?? name;
function groupSaving(prefix, tools, host) {
  const tokens = sum(tools, ({ before }) => before);
  const server = /^mcp__(.+)__$/.exec(prefix)?.[1];
  const count = tools.length === 1 ? "1 tool" : `${tools.length} tools`;
  if (server) {
    const how = host === "DSH" ? ': set "disabled: true" on its entry in cordis.patch.yml' : "";
    return { tokens, change: `Turn off the MCP server ${clip(server, 40)} (${count})${how}.` };
  }
  if (tools.length === 1)
    return { tokens, change: `Turn off the tool ${clip(tools[0]?.name ?? "", 40)} if you do not use it.` };
  const named = `${count} named ${clip(prefix, 40)}*`;
  if (host !== "OpenCode") return { tokens, change: `Turn off the ${named} if you do not use them.` };
  return { tokens, change: `Turn off the MCP server with the ${named}: set "enabled": false on it in opencode.json.` };
}
function builtInSaving(tools) {
  const largest = tools.toSorted((a, b) => b.before - a.before).slice(0, BUILT_IN_NAMED);
  const names = largest.map(({ name }) => name).join(", ");
  return {
    tokens: sum(largest, ({ before }) => before),
    change: `Turn off built-in tools that you do not use, such as ${names}.`
  };
}
function toolSavings(tools, dialect) {
  const builtIn = [];
  const groups = /* @__PURE__ */ new Map();
  for (const tool of tools) {
    const name = tool.name ?? "";
    if ((dialect ?? dshDialect).coreTools.has(name)) continue;
    if (dialect && Object.hasOwn(dialect.briefs, name)) builtIn.push(tool);
    else {
      const group = groups.get(prefixOf(name)) ?? [];
      group.push(tool);
      groups.set(prefixOf(name), group);
    }
  }
  return [builtInSaving(builtIn), ...[...groups].map(([prefix, group]) => groupSaving(prefix, group, dialect?.name))];
}
function skillSavings(skills) {
  const each = skills.map(({ name = "", before }) => ({
    tokens: before - SHORT_SKILL,
    change: `Shorten the description of the skill ${clip(name, 40)} to one sentence.`
  }));
  const all = {
    tokens: sum(skills, ({ before }) => before),
    change: `Remove those of your ${skills.length} skills that you do not use.`
  };
  return skills.length < MANY_SKILLS ? each : [all, ...each];
}
function savingsOf(parts, dialect) {
  const ofKind = (kind) => parts.filter((part) => part.kind === kind);
  const others = parts.flatMap(({ kind, before }) => {
    const change = CHANGES[kind];
    return change && (kind !== "history" || before > LEAST_HISTORY) ? { tokens: before, change } : [];
  });
  return [...toolSavings(ofKind("tool"), dialect), ...skillSavings(ofKind("skill")), ...others].filter(({ tokens }) => tokens >= LEAST_WORTH_SAYING).sort((a, b) => b.tokens - a.tokens).slice(0, SHOWN);
}

// scripts/diagnosis/budget/statement.ts
function statementFromLog() {
  const entry = latestRequest();
  if (!entry) {
    throw new GuardError(
      `No request is logged yet in ${logFile()}.`,
      "Send a message in a host that has the plugin, or name a saved request."
    );
  }
  const { time, host, model, server, source, report } = entry;
  if (!report) {
    throw new GuardError(
      `The latest request, to ${model}, went unfitted: its window is not known.`,
      `State it as "window" in ${settingsFile()}, or run "toolcall-guard doctor".`
    );
  }
  const { outcome, before, reserve, window, method } = report;
  const fits = outcome === "unchanged" || outcome === "fitted" && before + reserve <= window;
  return {
    time,
    host,
    model,
    server,
    source,
    ...report,
    fits,
    methodBefore: outcome === "unchanged" ? method : "estimated"
  };
}

// scripts/diagnosis/budget/view.ts
var BAR = 56;
var NAME = 56;
var LABELS = {
  system: "system prompt",
  instructions: "your instructions (AGENTS.md)",
  tool: "tool",
  skill: "skill",
  message: "your message",
  history: "history"
};
var figure = (tokens) => withCommas(tokens).padStart(10);
function heading({ time, host, model, server, purpose }) {
  const what = `${purpose === "chat" ? "" : `${purpose} `}request`;
  const from = host ? ` from ${host}` : "";
  const to = model ? ` to ${clip(model, 70)}${server ? ` on ${server}` : ""}` : "";
  return time ? `Latest ${what}${from}${to}, ${new Date(time).toLocaleString("sv").slice(0, 16)}` : `A ${what}${from}${to}`;
}
function bars({ window, before, after, reply, outcome }) {
  const longest = Math.max(window, before, after);
  const cells = (tokens) => Math.max(1, Math.round(tokens / longest * BAR));
  const row = (label, tokens, bar) => `${label.padEnd(8)}${figure(tokens)}  ${bar}`;
  const prompt = (label, tokens, room) => {
    const inside = Math.min(cells(tokens), cells(window) - (tokens < window && cells(window) > 1 ? 1 : 0));
    const bar = "#".repeat(inside) + (tokens > window ? "!".repeat(Math.max(1, cells(tokens) - inside)) : "");
    return row(label, tokens, bar.padEnd(room ? cells(tokens + room) : 0, "."));
  };
  return [
    row("window", window, "=".repeat(cells(window))),
    prompt("as given", before, Math.max(0, window - before)),
    prompt(outcome === "refused" ? "smallest" : "fitted", after, reply),
    `${" ".repeat(20)}# prompt   . room for the reply   ! past the window`
  ];
}
function table({ parts, window, before, reply, outcome }) {
  const row = (first, second, name) => `${figure(first)}${figure(second)}  ${name}`;
  const rows = parts.toSorted((a, b) => b.before - a.before).map(
    (part) => row(part.before, part.after, printable(clip(`${LABELS[part.kind]} ${part.name ?? ""}`.trim(), NAME)))
  );
  return [
    `${"as given".padStart(10)}${(outcome === "refused" ? "smallest" : "fitted").padStart(10)}  part`,
    ...rows,
    row(Math.max(0, window - before), reply, "room for the reply")
  ];
}
function verdict({ fits, outcome, reserve, reductions, before, window }) {
  const room = `${withCommas(reserve)} tokens for the reply`;
  if (outcome === "unchanged") return `It fits as given, with at least ${room}.`;
  if (outcome === "refused") return `It does not fit even at its smallest with ${room}, so the plugin sends nothing.`;
  const reduced = `The plugin reduces: ${reductions.join(", ")}.`;
  if (fits) return `It fits as given, but leaves little room for the conversation. ${reduced}`;
  const margin = before + reserve <= window ? " and a margin for the estimate" : "";
  return `It does not fit as given with ${room}${margin}. ${reduced}`;
}
function precision({ method, methodBefore, server }) {
  if (methodBefore === "exact" && method === "exact")
    return `Totals are exact, counted by ${server}; parts are estimated.`;
  if (methodBefore === "exact") return `The total as given is exact, counted by ${server}; the rest is estimated.`;
  if (method === "exact") return `The fitted total is exact, counted by ${server}; the rest is estimated.`;
  if (methodBefore === "checked") return `Counts are estimated; ${server} itself checked whether it fits.`;
  return method === "checked" ? `Counts are estimated; ${server} confirmed that the fitted request fits.` : "Counts are estimated.";
}
function linesOf(statement, savings) {
  const { outcome, window, before, reserve } = statement;
  const raising = `For more room, ${howToRaise(statement, suggestedWindow(window, before + reserve))}`;
  const changes = savings.flatMap(({ tokens, change }) => wrap(change, `${figure(tokens)}  `));
  const sections = [
    wrap(heading(statement)),
    bars(statement),
    table(statement),
    [
      ...wrap(verdict(statement)),
      ...wrap(precision(statement)),
      ...outcome === "unchanged" ? [] : wrapAdvice(raising)
    ],
    changes.length ? ["What would save most, in tokens at most:", ...changes] : []
  ];
  return sections.filter((lines) => lines.length).flatMap((lines, index) => index ? ["", ...lines] : lines);
}

// scripts/commands/budget.ts
function fromLog(options) {
  const needsBody = ["fit", "url", "model", "window", "host"].find((name) => options[name] !== void 0);
  if (!needsBody) return { statement: statementFromLog() };
  throw new GuardError(
    `--${needsBody} needs a saved request, since the log holds only sizes.`,
    'Name a file. With "saveRequests": true in the settings, the plugin saves each request.'
  );
}
async function fromFile(file, options) {
  const { readRequest } = await import("./request-file-NOSML7S7.js");
  const saved = await readRequest(file);
  const request = options.model ? { ...saved, model: options.model } : saved;
  const model = request.model ?? "";
  const settings = settingsWithWarnings();
  const dialect = options.host ? DIALECTS[options.host] : detectDialect(request);
  return measure(request, dialect, settingsForModel(settings, model), await roomFor(model, options, settings));
}
function explainDepth(error) {
  if (!(error instanceof RangeError && /call stack/.test(error.message))) throw error;
  throw new GuardError("The JSON is nested too deeply to read.", "Check that the file is a request as a host sent it.");
}
var cannotFit = ({ after, reserve, window }) => new GuardError(
  `At its smallest the request needs about ${withCommas(after + reserve)} tokens with room to reply, and the window holds ${withCommas(window)}.`,
  "Run this without --fit to see the largest parts."
);
async function budget(file, options) {
  const { statement, fitted } = file === void 0 ? fromLog(options) : await fromFile(file, options).catch(explainDepth);
  if (options.check && !statement.fits) process.exitCode = 1;
  if (options.fit) {
    if (!fitted) throw cannotFit(statement);
    return printJson(fitted);
  }
  const dialect = Object.values(DIALECTS).find(({ name }) => name === statement.host);
  const savings = savingsOf(statement.parts, dialect);
  if (options.json) printJson({ ...statement, savings });
  else console.log(linesOf(statement, savings).join("\n"));
}
export {
  budget
};
