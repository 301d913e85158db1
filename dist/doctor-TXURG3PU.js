import {
  adapterStatus
} from "./chunk-WDLEPKHX.js";
import {
  countBrokenConversations
} from "./chunk-ZWOX7CUW.js";
import "./chunk-HOEOQMK3.js";
import {
  Calls,
  Outcome,
  holdsCallAsText,
  isTurnedOff
} from "./chunk-C4ICRK7H.js";
import "./chunk-HENTMZ5P.js";
import {
  latestRequest
} from "./chunk-BWWPSDAL.js";
import {
  PREAMBLE_SHARE,
  leastReserve,
  listingFor,
  propsOf,
  recogniseServer
} from "./chunk-RRSFXI66.js";
import {
  howToGet,
  modelsIn,
  namesLike,
  someOf
} from "./chunk-TVU3YD42.js";
import {
  findDshInstalls
} from "./chunk-4SZEMVYA.js";
import "./chunk-TCPU32M4.js";
import {
  Connection,
  capitalised,
  checkedUrl,
  clip,
  endpointFor,
  explained,
  loadsPluginHere,
  paint,
  printJson,
  reasonOf,
  routesOf,
  withProgress,
  wrap,
  wrapAdvice
} from "./chunk-UNM6XL5Z.js";
import {
  dshProfiles,
  findRegistrations,
  installedCopy
} from "./chunk-IDP3EYJY.js";
import {
  HOST_TITLES,
  findHosts
} from "./chunk-NXL6NUXS.js";
import {
  currentDshHome
} from "./chunk-237ZET6L.js";
import "./chunk-QAW5GOKU.js";
import {
  howToRaise,
  isCloudModel,
  isSameModel,
  listOllamaModels,
  listed,
  loadSettings,
  parseObject,
  positiveInteger,
  settingsForModel,
  suggestedWindow,
  sum,
  trainedWindowOf
} from "./chunk-VR2OJPTH.js";
import {
  settingsFile
} from "./chunk-NZQMUFT2.js";
import {
  forShell,
  withCommas
} from "./chunk-FBIOZH5R.js";
import "./chunk-KLSHKWBR.js";
import "./chunk-H6XFY4OH.js";
import "./chunk-7BG6X3YD.js";
import {
  MISSING_ID
} from "./chunk-K5WHU5KT.js";
import {
  GuardError,
  describeError
} from "./chunk-ADH4PB5I.js";

// scripts/diagnosis/doctor/finding.ts
var pass = (check, message) => ({ check, verdict: "pass", message });
var warn = (check, message, next) => ({
  check,
  verdict: "warn",
  message,
  next
});
var fail = (check, message, next) => ({
  check,
  verdict: "fail",
  message,
  next
});
var failureFrom = (check, error) => error instanceof GuardError ? fail(check, error.message, error.remedy) : fail(check, describeError(error), "Correct that and run this again.");
var RUN_SETUP = "run: toolcall-guard setup";
var COLOURS = { pass: "green", warn: "yellow", fail: "red" };
var INDENT = " ".repeat(8);
function linesOf({ verdict, message, next }) {
  const [first = "", ...rest] = wrap(message, INDENT);
  const label = paint(COLOURS[verdict], verdict === "fail" ? "FAIL" : verdict);
  return [`  ${label}  ${first.slice(INDENT.length)}`, ...rest, ...next ? wrapAdvice(next, `${INDENT}-> `) : []];
}

// scripts/diagnosis/doctor/hosts.ts
import { exec } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { promisify } from "node:util";
var VERSION_TIMEOUT_MS = 3e4;
async function openCodeVersion() {
  const running = promisify(exec)("opencode --version", { cwd: homedir(), timeout: VERSION_TIMEOUT_MS });
  running.child.stdin?.end();
  const { stdout } = await running.catch(() => ({ stdout: "" }));
  return /\d+\.\d+\.\d+\S*/.exec(stdout)?.[0];
}
function checkVersion({ name, program }, version) {
  if (version) return pass("host", `Version ${version}${program ? `, at ${program}` : ""}.`);
  if (program) return warn("host", `${program} does not tell its version.`, `To see why, run: ${name} --version`);
  return warn(
    "host",
    `Found its settings, but no "${name}" on PATH.`,
    `If you still use ${HOST_TITLES[name]}, put it on PATH.`
  );
}
function checkPlugin(name, isNeeded) {
  const absent = (message2, next) => ({
    finding: (isNeeded ? fail : warn)("plugin", message2, next),
    loads: false
  });
  const registrations = findRegistrations(name);
  const setUp = `${RUN_SETUP} --host ${name}`;
  if (!registrations.length && !(name === "opencode" && loadsPluginHere())) {
    return absent("The plugin is not registered, so no request is fitted to the window.", `To install it, ${setUp}`);
  }
  if (registrations.some(({ route }) => route === "setup") && !existsSync(installedCopy())) {
    const message2 = `The plugin is registered, but its copy in ${installedCopy()} is gone.`;
    return { finding: fail("plugin", message2, `To install it again, ${setUp}`), loads: false };
  }
  if (isTurnedOff())
    return absent("The plugin is registered, but TOOLCALL_GUARD=off turns it off.", "Unset TOOLCALL_GUARD.");
  const profiles = registrations.flatMap(({ profile }) => profile ?? []);
  const isEverywhere = name !== "dsh" || profiles.length < registrations.length;
  if (isEverywhere) return { finding: pass("plugin", "The plugin is registered."), loads: true };
  const missing = dshProfiles().filter((profile) => !profiles.includes(profile));
  const message = `The plugin is registered in ${[...new Set(profiles)].join(", ")}`;
  const add = `To add it, ${RUN_SETUP} --profile ${missing.map((profile) => forShell(profile, "PROFILE")).join(" ")}`;
  const finding = missing.length ? warn("plugin", `${message}, but not in ${missing.join(", ")}.`, add) : pass("plugin", `${message}.`);
  return { finding, loads: true };
}
function checkAdapter({ adapter, version }, hasPlugin) {
  if (!adapter)
    return { finding: fail("adapter", `DSH ${version} has no pi-ai adapter.`, "Reinstall DSH."), patched: false };
  const { state, piAiVersion, tested, writable, problem } = adapterStatus(adapter);
  const subject = `The adapter (pi-ai ${piAiVersion ?? "of unknown version"}${tested ? "" : ", untested"})`;
  const patched = state === "patched" || state === "outdated";
  const finding = () => {
    if (state === "patched") return pass("adapter", `${subject} is patched.`);
    const fault = state === "outdated" ? "has an older patch" : "is not patched";
    if (writable && !problem) {
      if (hasPlugin) return pass("adapter", `${subject} ${fault}; the plugin patches it when DSH next starts.`);
      return warn(
        "adapter",
        `${subject} ${fault}.`,
        `The plugin patches it. To patch it without, run: toolcall-guard patch`
      );
    }
    const cause = problem ? "cannot be patched as it is" : `${fault} and is read-only`;
    if (hasPlugin && state !== "modified")
      return pass("adapter", `${subject} ${cause}; the plugin repairs calls in process instead.`);
    return warn("adapter", `${subject} ${cause}.`, problem ?? `The plugin needs no patch; to install it, ${RUN_SETUP}`);
  };
  return { finding: finding(), patched };
}
async function checkConversations() {
  const { broken, complete } = await countBrokenConversations();
  if (!broken) return complete ? [pass("conversations", "No stored conversation is broken.")] : [];
  const count = `${complete ? "" : "At least "}${broken} stored conversation${broken === 1 ? " has" : "s have"}`;
  return [
    warn(
      "conversations",
      `${count} repeated or empty call IDs and will not load.`,
      "Stop DSH, then run: toolcall-guard repair --write"
    )
  ];
}
async function checkHost(host, settings, isNeeded) {
  const { name, program } = host;
  const [install] = name === "dsh" ? findDshInstalls(currentDshHome()) : [];
  const version = name === "dsh" ? install?.version : program && await openCodeVersion();
  const findings = [checkVersion(host, version)];
  const attempt = (check, run) => {
    try {
      const result = run();
      findings.push(result.finding);
      return result;
    } catch (error) {
      findings.push(failureFrom(check, error));
      return void 0;
    }
  };
  const isPatched = () => Boolean(install?.adapter && adapterStatus(install.adapter).state === "patched");
  const loads = attempt("plugin", () => checkPlugin(name, isNeeded && !isPatched()))?.loads ?? false;
  const patched = (install && attempt("adapter", () => checkAdapter(install, loads))?.patched) ?? false;
  if (name === "dsh") findings.push(...await checkConversations());
  const repairs = loads ? settings.repair : patched && !isTurnedOff();
  return { findings, state: { name, version, repairs, fits: loads && settings.budget } };
}

// scripts/diagnosis/doctor/calls.ts
import { createParser } from "eventsource-parser";
var MAX_TOKENS = 1024;
var READ = {
  type: "function",
  function: {
    name: "read",
    description: "Read a text file.",
    parameters: { type: "object", properties: { path: { type: "string" } }, required: ["path"] }
  }
};
var ENABLE_TOOLS = {
  Ollama: 'Use a model for which "ollama show" lists tools, with the template that it came with.',
  "llama.cpp": "Start llama-server with --jinja, and give --chat-template-file if its template has no tools.",
  vLLM: "Start vLLM with --enable-auto-tool-choice and the --tool-call-parser of this model.",
  SGLang: "Start SGLang with the --tool-call-parser of this model.",
  "LM Studio": "Use a model that LM Studio marks as trained for tool use, with the template that it came with.",
  other: "Use a model that is trained for tools, and turn on the server's tool parser for it."
};
function readReply(answer) {
  const calls = new Calls();
  const outcome = new Outcome();
  let error = answer.ok ? void 0 : answer;
  let isReply = false;
  const read = (data) => {
    const chunk = parseObject(data);
    if (!chunk) return;
    if (chunk.error) error ??= { ...answer, text: data };
    isReply ||= Array.isArray(chunk.choices);
    outcome.sample(data);
    outcome.read(chunk);
    const choice = chunk.choices?.[0];
    for (const fragment of listed((choice?.delta ?? choice?.message)?.tool_calls ?? [])) calls.add(fragment);
  };
  read(answer.text);
  createParser({ onEvent: ({ data }) => read(data) }).feed(`${answer.text}

`);
  return { calls: calls.all, outcome, error: error ?? (isReply ? void 0 : answer) };
}
async function ask({ connection, model }, messages) {
  const request = { model, messages, tools: [READ], stream: true, max_tokens: MAX_TOKENS };
  return readReply(await connection.send(`${connection.url}/chat/completions`, request));
}
function whyNoCall({ outcome, error }, { kind, callsTools }, isSecond) {
  const enable = ENABLE_TOOLS[kind ?? "other"];
  const which = isSecond ? "the second test request" : "the test request";
  if (error) {
    const remedy = /tool|jinja/i.test(error.text) ? enable : "Check the server's log.";
    return fail("calls", `The server answered ${which} with ${reasonOf(error)}.`, remedy);
  }
  const { text } = outcome.edges();
  if (holdsCallAsText(text, ["read"])) {
    return fail(
      "calls",
      "The model wrote its tool call as text, which no host runs. The template or parser does not match it.",
      enable
    );
  }
  if (outcome.finishReason === "length") {
    return warn(
      "calls",
      `The model used up ${MAX_TOKENS} tokens before it made a call.`,
      "Run this again, or turn its thinking down."
    );
  }
  const words = text.trim() ? `"${clip(text.trim().replace(/\s+/g, " "), 60)}"` : "nothing";
  const message = `The model answered ${which} with ${words} and made no call.`;
  return callsTools || isSecond ? warn("calls", message, "Run this again. If it keeps happening, use a model that is better at tools.") : fail("calls", message, enable);
}
function checkIds(ids, isRepaired) {
  const repeated = ids.find((id, index) => ids.indexOf(id) < index);
  const fault = ids.includes("") ? "The server leaves out call IDs" : repeated && `The server repeats the call ID ${clip(repeated, 40)}`;
  if (!fault) return pass("ids", "Each call has an ID of its own.");
  if (isRepaired) return pass("ids", `${fault}, which toolcall-guard repairs.`);
  return fail(
    "ids",
    `${fault}, which loses calls and breaks DSH's conversations.`,
    `The plugin repairs this, unless "repair" is off. To install it, ${RUN_SETUP}`
  );
}
async function checkCalls(trial) {
  const task = (file) => ({ role: "user", content: `Call the read tool on ${file} now.` });
  const first = await ask(trial, [task("a.txt")]);
  const [call] = first.calls;
  if (!call || first.error) return [whyNoCall(first, trial, false)];
  const id = call.serverId || MISSING_ID;
  const second = await ask(trial, [
    task("a.txt"),
    {
      role: "assistant",
      content: "",
      tool_calls: [{ id, type: "function", function: { name: "read", arguments: '{"path":"a.txt"}' } }]
    },
    { role: "tool", tool_call_id: id, content: "See b.txt." },
    { role: "assistant", content: "It points to b.txt." },
    task("b.txt")
  ]);
  const ids = [...first.calls, ...second.calls].map(({ serverId }) => serverId);
  if (second.calls.length && !second.error)
    return [pass("calls", "The model made both test calls."), checkIds(ids, trial.isRepaired)];
  return [
    whyNoCall(second, trial, true),
    ...ids.length > 1 || ids.includes("") ? [checkIds(ids, trial.isRepaired)] : []
  ];
}

// scripts/diagnosis/doctor/target.ts
function chosenModels(routes, named) {
  const hasNamed = routes.filter(({ models }) => models.some(({ id }) => id === named));
  if (hasNamed.length) return hasNamed.map((route) => [route, named]);
  const selected = routes.filter((route) => route.selected);
  return (selected.length ? selected : routes).map((route) => [route, named ?? route.selected ?? route.models[0]?.id]);
}
function targetsOf(hosts, named) {
  const targets = [];
  for (const { state, routes } of hosts) {
    for (const [route, model] of chosenModels(routes, named)) {
      const { url, headers } = route;
      const user = { host: state, route };
      const shared = targets.find((target) => target.url === url && target.model === model);
      if (shared) shared.users.push(user);
      else targets.push({ url, headers, model, users: [user] });
    }
  }
  return targets;
}
function whereToEdit({ users }) {
  return users.length ? ` in ${[...new Set(users.map(({ route }) => route.file))].join(" and ")}` : "";
}

// scripts/diagnosis/doctor/reach.ts
var WRONG_ENDING = /(?:\/v1|\/api(?:\/chat|\/generate)?|\/chat\/completions|\/models)*$/;
function refusalOf(answer, target) {
  const { status } = answer;
  if (status === 401 || status === 403) {
    const remedy = target.users.length ? `Correct the key of the provider${whereToEdit(target)}.` : "Put the key in an environment variable, and name that with --api-key-env.";
    return fail("server", `The server refuses the key, or wants one (status ${status}).`, remedy);
  }
  if (status >= 300 && status < 400) {
    return fail("url", `The URL redirects (status ${status}).`, `Use the URL that it leads to${whereToEdit(target)}.`);
  }
  if (![502, 503, 504].includes(status)) return void 0;
  return fail(
    "server",
    `The server is not ready: ${reasonOf(answer)}.`,
    "Wait until its model has loaded, or check its log."
  );
}
async function reach(connection, target) {
  const answer = await connection.send(`${connection.url}/models`);
  const models = modelsIn(answer);
  if (models) return { connection, models };
  const url = connection.url.replace(WRONG_ENDING, "/v1");
  const second = url === connection.url ? answer : await connection.send(`${url}/models`);
  if (modelsIn(second)) {
    const fault = url === `${connection.url}/v1` ? "The URL lacks /v1." : "The URL has the wrong path.";
    const finding = fail("url", fault, `Change it to ${url}${whereToEdit(target)}.`);
    return { finding, connection: connection.at(url), models: modelsIn(second) };
  }
  const refusal = refusalOf(answer, target) ?? refusalOf(second, target);
  if (refusal) return { finding: refusal };
  const message = `The server gives no list of models: ${reasonOf(answer)}.`;
  return { finding: warn("url", message, "If the checks below fail, check the port and the path."), connection };
}
async function checkOtherKeys(connection, target) {
  const findings = [];
  for (const user of target.users.filter(({ route }) => route.headers !== target.headers)) {
    const answer = await connection.at(connection.url, user.route.headers).send(`${connection.url}/models`);
    const refusal = refusalOf(answer, { ...target, users: [user] });
    if (refusal) findings.push({ ...refusal, message: `${HOST_TITLES[user.host.name]}: ${refusal.message}` });
  }
  return findings;
}
var namesOf = (models) => models.map(({ id }) => id);
var entryFor = (model, models) => models.find(({ id, aliases }) => id === model || id === `${model}:latest` || aliases?.includes?.(model));
async function checkName(connection, kind, models, model, target) {
  const names = namesOf(models);
  const isOllama = kind === "Ollama";
  const entry = entryFor(model, models);
  if (entry && (isOllama || entry.id !== `${model}:latest`)) return pass("model", `It has the model ${model}.`);
  const [near] = namesLike(model, names);
  const inCase = near !== void 0 && near !== `${model}:latest` && isSameModel(near, model);
  const difference = near ? `, which differs from ${near} only in ${inCase ? "case" : "tag or prefix"}` : "";
  const place = target.users.length ? `The name is set${whereToEdit(target)}. ` : "";
  const remedy = place + howToGet(model, names, isOllama);
  const question = { model, messages: [{ role: "user", content: "Hi" }], max_tokens: 1 };
  const isAccepted = isOllama ? inCase : (await withProgress(`Trying ${model}`, () => connection.send(`${connection.url}/chat/completions`, question))).ok;
  return isAccepted ? warn("model", `It answers to ${model}${difference}, but does not list that name.`, remedy) : fail("model", `It has no model named ${model}${difference}.`, remedy);
}
function checkOtherNames(models, target) {
  const names = namesOf(models);
  const configured = new Set(target.users.flatMap(({ route }) => route.models.map(({ id }) => id)));
  return [...configured].filter((id) => id !== target.model && !isCloudModel(id) && !names.some((name) => isSameModel(name, id))).map((id) => warn("model", `The settings also list ${id}, which it does not have.`, howToGet(id, names, true)));
}

// scripts/diagnosis/doctor/traits.ts
async function traitsOf(connection, kind, model) {
  const { client } = connection;
  if (kind === "Ollama") {
    const shown = await client.ask(`${client.rootUrl}/api/show`, { model }) ?? {};
    return { callsTools: shown.capabilities?.includes?.("tools"), trained: trainedWindowOf(shown) };
  }
  if (kind === "llama.cpp") {
    const models = modelsIn(await connection.send(`${connection.url}/models`)) ?? [];
    const entry = models.length === 1 ? models[0] : entryFor(model, models);
    const callsTools = (await propsOf(client, model))?.chat_template_caps?.supports_tools;
    return { callsTools, trained: positiveInteger(entry?.meta?.n_ctx_train) };
  }
  if (kind !== "LM Studio") return {};
  const listing = await listingFor(client, model);
  return {
    callsTools: listing?.capabilities?.trained_for_tool_use,
    trained: positiveInteger(listing?.max_context_length)
  };
}

// scripts/diagnosis/doctor/first-request.ts
var STOCK_FIRST_REQUEST = { usual: 6900, earlyOpenCode: 10700 };
function firstRequestOf(host) {
  const logged = host && latestRequest(
    ({ host: sender, report }) => sender === HOST_TITLES[host.name] && report?.purpose === "chat" && report.parts.some(({ kind }) => kind === "tool")
  );
  const fixed = logged?.report?.parts.filter(({ kind }) => kind !== "history" && kind !== "message");
  if (fixed) return { tokens: sum(fixed, ({ before }) => before), isLogged: true };
  const isEarly = host?.name === "opencode" && /^1\.[0-2]\./.test(host.version ?? "");
  return { tokens: STOCK_FIRST_REQUEST[isEarly ? "earlyOpenCode" : "usual"], isLogged: false };
}

// scripts/diagnosis/doctor/window.ts
var WINDOW_KEYS = { dsh: '"contextWindow"', opencode: '"limit.context"' };
function checkReal({ model, server, real, trained, stated }) {
  if (!real) {
    if (stated)
      return pass("window", `The server tells no window, so the ${withCommas(stated)} tokens in your settings hold.`);
    return warn(
      "window",
      "The server tells no window, so requests go unfitted until one overflows.",
      `State it as "window" in ${settingsFile()}.`
    );
  }
  const message = `The window is ${withCommas(real)} tokens${trained ? `; the model was trained on ${withCommas(trained)}` : ""}.`;
  if (trained && real > trained) {
    return warn(
      "window",
      `${message} Replies can degrade past that.`,
      `Unless you scaled it on purpose, ${howToRaise({ model, server }, trained)}`
    );
  }
  if (!stated || stated >= real) return pass("window", message);
  return warn(
    "window",
    `${message} Your settings hold it to ${withCommas(stated)}.`,
    `To use it all, remove "window" from ${settingsFile()}.`
  );
}
function checkDeclared({ host, route }, declared, window) {
  const title = HOST_TITLES[host.name];
  const correct = `Set the model's ${WINDOW_KEYS[host.name]} to ${window} in ${route.file}.`;
  const told = declared ? `${title} is told a window of ${withCommas(declared)}` : `${title} is told no window`;
  if (declared && Math.abs(declared - window) < window / 100)
    return pass("declared-window", `${title} is told the same window.`);
  if (declared && declared < window) return warn("declared-window", `${told}, so the rest goes unused.`, correct);
  if (host.fits) return pass("declared-window", `${told}; the plugin fits requests to the real one.`);
  const message = `${told}, so it lets a conversation outgrow the real one.`;
  return fail(
    "declared-window",
    message,
    `The plugin fits requests, unless "budget" is off. To install it, ${RUN_SETUP}`
  );
}
function howToGetRoom(windows, user, window, needed) {
  const { model, server, url, real, trained = Infinity, stated } = windows;
  if (window >= trained)
    return "Use a model with a longer window, or fewer skills and tools. To see which, run: toolcall-guard budget";
  const wanted = Math.min(trained, suggestedWindow(window, needed * 2));
  if (window < (real ?? 0)) {
    const place = window === stated || !user ? `"window" in ${settingsFile()}` : `${WINDOW_KEYS[user.host.name]} in ${user.route.file}`;
    return `Raise ${place}, which is below the server's window.`;
  }
  const step = howToRaise({ model, server, source: real ? "server" : "setting" }, wanted);
  if (server !== "Ollama" || !real) return `${capitalised(step)}.`;
  return `For more room, ${step}${user && !user.route.fromProject ? "" : ` --url ${forShell(url, "URL")}`}`;
}
function checkFirstRequest(windows, user, window) {
  const { tokens, isLogged } = firstRequestOf(user?.host);
  const owner = user ? HOST_TITLES[user.host.name] : "A host";
  const takes = `${owner}'s ${isLogged ? "" : "stock "}first request takes about ${withCommas(tokens)} of ${withCommas(window)} tokens`;
  if (tokens <= window * PREAMBLE_SHARE) return pass("first-request", `${takes}.`);
  const next = howToGetRoom(windows, user, window, tokens);
  if (user?.host.fits) return warn("first-request", `${takes}, so the plugin shortens its prompt and tools.`, next);
  if (tokens + leastReserve(window) <= window)
    return warn("first-request", `${takes}, which leaves little room to work in.`, next);
  const fate = windows.server === "Ollama" ? "Ollama cuts it without a word" : "it does not fit";
  return fail("first-request", `${takes}, so without the plugin ${fate}.`, next);
}
function checkWindows(windows, { users }) {
  const { model, real, stated } = windows;
  const findings = [checkReal(windows)];
  if (!real && !stated) return findings;
  const window = Math.min(real ?? Infinity, stated ?? Infinity);
  if (!users.length) findings.push(checkFirstRequest(windows, void 0, window));
  for (const user of users) {
    const declared = user.route.models.find(({ id }) => id === model)?.window;
    findings.push(
      checkDeclared(user, declared, real ?? window),
      checkFirstRequest(windows, user, Math.min(window, declared ?? window))
    );
  }
  return findings;
}

// scripts/diagnosis/doctor/server.ts
function checkTools(callsTools, kind) {
  if (callsTools) return pass("tools", `${kind} says that the model can call tools.`);
  return (kind === "Ollama" ? fail : warn)(
    "tools",
    `${kind} says that the model cannot call tools.`,
    ENABLE_TOOLS[kind]
  );
}
async function* checkModel(connection, server, model, target, settings) {
  const { client, url } = connection;
  const kind = server?.kind;
  const loaded = server && await withProgress(`Loading ${model}`, () => server.loaded(client, model));
  const { callsTools, trained } = await traitsOf(connection, kind, model);
  const tools = kind && typeof callsTools === "boolean" ? checkTools(callsTools, kind) : void 0;
  if (tools) yield tools;
  if (tools?.verdict !== "fail") {
    const isRepaired = target.users.length > 0 && target.users.every(({ host }) => host.repairs);
    const trial = { connection, model, kind, callsTools, isRepaired };
    yield* await withProgress(`Asking ${model} for two tool calls`, () => checkCalls(trial));
  }
  const stated = settingsForModel(settings, model).window;
  yield* checkWindows({ model, server: kind, url, real: loaded?.window, trained, stated }, target);
}
async function isInCloud({ client }, model, models) {
  const id = entryFor(model, models)?.id;
  return isCloudModel(
    model,
    (await listOllamaModels(client, "tags")).find(({ name }) => name === id)
  );
}
async function* checkReachable(target, settings) {
  const { finding, connection, models } = await reach(new Connection(target, settings.loadTimeoutSeconds), target);
  if (finding) yield finding;
  if (!connection) return;
  const server = await recogniseServer(connection.client);
  const isOllama = server?.kind === "Ollama";
  if (server || models) yield pass("server", `${server?.kind ?? "A server of unknown kind"} answers.`);
  yield* await checkOtherKeys(connection, target);
  const model = target.model ?? (models?.length === 1 ? models[0]?.id : void 0);
  if (model === void 0) {
    const choice = models?.length ? `: ${someOf(models.map(({ id }) => id))}` : "";
    yield fail("model", "No model is named.", `Name one with --model${choice}.`);
    return;
  }
  if (isOllama && await isInCloud(connection, model, models ?? [])) {
    yield pass("model", `${model} is a cloud model, which has its full window and is not asked.`);
    return;
  }
  const name = models && await checkName(connection, server?.kind, models, model, target);
  if (name) yield name;
  if (isOllama && models) yield* checkOtherNames(models, target);
  if (name?.verdict !== "fail") yield* checkModel(connection, server, model, target, settings);
}
async function* checkServer(target, settings) {
  try {
    yield* checkReachable(target, settings);
  } catch (error) {
    yield failureFrom("server", explained(error, target.url));
  }
}

// scripts/diagnosis/doctor/examine.ts
var NAME_A_SERVER = "run: toolcall-guard doctor --url URL --model NAME";
function checkSettings(settings, problems) {
  const off = ["repair", "budget"].filter((name) => !settings[name]);
  return [
    ...problems.map((problem) => fail("settings", problem, "Correct the file, then restart the host.")),
    ...off.map((name) => warn("settings", `"${name}" is off.`, `To turn it on, remove it from ${settingsFile()}.`))
  ];
}
function obstacleOf({ url, file, provider, fromProject, selected, models }) {
  try {
    checkedUrl(url);
  } catch (error) {
    const { message, remedy } = error;
    return fail("route", `${file}, provider ${provider}: ${message}`, remedy);
  }
  if (!fromProject) return void 0;
  const model = forShell(selected ?? models[0]?.id ?? "", "NAME");
  return warn(
    "route",
    `Only this project's ${file} names the server ${new URL(url).host}, so it was sent nothing.`,
    `If you trust it, run: toolcall-guard doctor --url ${forShell(url, "URL")} --model ${model}`
  );
}
function checkRoutes({ name }) {
  let routes;
  try {
    routes = routesOf(name);
  } catch (error) {
    return { routes: [], findings: [failureFrom("route", error)] };
  }
  if (!routes.length) {
    const message = "Its settings name no self-hosted server with the Chat Completions API.";
    return { routes, findings: [warn("route", message, `To check one all the same, ${NAME_A_SERVER}`)] };
  }
  const findings = routes.flatMap(
    (route) => obstacleOf(route) ?? (route.problem ? warn("route", route.problem.message, route.problem.remedy) : [])
  );
  return { routes: routes.filter((route) => !obstacleOf(route)), findings };
}
var about = (subject, findings) => findings.map((finding) => ({ subject, ...finding }));
async function* examineHosts(settings, model) {
  const hosts = findHosts();
  if (!hosts.length) {
    const message = "Found neither DSH nor OpenCode on PATH, and no settings of either.";
    yield { subject: "Hosts", ...fail("host", message, `Install one. To check a server alone, ${NAME_A_SERVER}`) };
  }
  const checked = [];
  for (const host of hosts) {
    const { routes, findings: ofRoutes } = checkRoutes(host);
    const { state, findings } = await checkHost(host, settings, routes.length > 0);
    const news = ofRoutes.filter(({ message }) => !findings.some((finding) => finding.message === message));
    yield* about(HOST_TITLES[host.name], [...findings, ...news]);
    checked.push({ state, routes });
  }
  return targetsOf(checked, model);
}
async function* examine({ url, model, apiKeyEnv }) {
  if (url === void 0 && apiKeyEnv !== void 0) {
    throw new GuardError("--api-key-env needs --url.", "Without it, each server gets the key in its host's settings.");
  }
  const named = url === void 0 ? void 0 : { ...endpointFor(url, apiKeyEnv), model, users: [] };
  const { settings, problems } = loadSettings();
  yield* about("Settings", checkSettings(settings, problems));
  const targets = named ? [named] : yield* examineHosts(settings, model);
  for (const target of targets) {
    const subject = `${target.model ?? "The server"} at ${target.url}`;
    for await (const finding of checkServer(target, settings)) yield { subject, ...finding };
  }
}

// scripts/commands/doctor.ts
async function doctor(options) {
  const findings = [];
  for await (const finding of examine(options)) {
    const previous = findings.at(-1);
    const heading = finding.subject === previous?.subject ? [] : [...previous ? [""] : [], ...wrap(finding.subject)];
    if (!options.json) console.log([...heading, ...linesOf(finding)].join("\n"));
    findings.push(finding);
  }
  const count = (verdict) => findings.filter((finding) => finding.verdict === verdict).length;
  if (count("fail")) process.exitCode = 1;
  if (options.json) printJson({ ok: count("fail") === 0, findings });
  else console.log(`
${count("pass")} passed, ${count("warn")} warned, ${count("fail")} failed.`);
}
export {
  doctor
};
