import {
  PACKAGE,
  asList,
  dshProfiles,
  loaderIn,
  profilesFolder,
  readJson,
  readText,
  readYaml
} from "./chunk-IDP3EYJY.js";
import {
  openCodeFolder
} from "./chunk-NXL6NUXS.js";
import {
  currentDshHome
} from "./chunk-237ZET6L.js";
import {
  isCompatible,
  urlOf
} from "./chunk-QAW5GOKU.js";
import {
  LOOPBACK,
  ServerClient,
  TimedOut,
  Unreachable,
  isCloudUrl,
  listed,
  parseObject,
  positiveInteger
} from "./chunk-VR2OJPTH.js";
import {
  dataFolder,
  settingsFile
} from "./chunk-NZQMUFT2.js";
import {
  GuardError,
  printable
} from "./chunk-ADH4PB5I.js";

// scripts/diagnosis/terminal.ts
import { styleText } from "node:util";
var COLUMNS = 80;
var WIDE = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}\u3000-\u303f\uff00-\uff60]/gu;
var PIPED_PROGRESS_SECONDS = 15;
var widthOf = (text) => text.replace(WIDE, "  ").length;
function clip(text, width) {
  if (widthOf(text.slice(0, width + 1)) <= width) return text;
  const kept = [...text.slice(0, width)];
  while (widthOf(kept.join("")) > width - 3) kept.pop();
  return `${kept.join("")}...`;
}
function wrap(text, prefix = "") {
  const lines = [];
  for (const word of printable(text).split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && widthOf(longer) <= COLUMNS - prefix.length) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines.map((line, index) => (index ? " ".repeat(prefix.length) : prefix) + line);
}
function wrapAdvice(advice, prefix = "") {
  const [, words = advice, command] = /^(.*\b[Rr]un:) (.*)$/s.exec(advice) ?? [];
  return [...wrap(words, prefix), ...command ? [`${" ".repeat(prefix.length + 2)}${printable(command)}`] : []];
}
var capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
var paint = (colour, text) => process.stdout.isTTY && process.stdout.hasColors() ? styleText(colour, text) : text;
function printJson(value) {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  console.log(JSON.stringify(value, null, 2).replace(/[\x7f-\x9f\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, escaped));
}
async function withProgress(label, work) {
  const { stderr } = process;
  const redraws = stderr.isTTY && process.env.TERM !== "dumb";
  const start = `${clip(printable(label), COLUMNS - 12)}...`;
  let seconds = 0;
  const show = () => {
    const line = seconds ? `${start} ${seconds} s` : start;
    if (redraws) stderr.write(`\r${line}`);
    else if (seconds % PIPED_PROGRESS_SECONDS === 0) stderr.write(`${line}
`);
    seconds++;
  };
  show();
  const clock = setInterval(show, 1e3);
  try {
    return await work();
  } finally {
    clearInterval(clock);
    if (redraws) stderr.write("\r\x1B[K");
  }
}

// scripts/diagnosis/connection.ts
var MAX_ANSWER_BYTES = 16 * 2 ** 20;
var bearer = (key) => typeof key === "string" && key.trim() ? { authorization: `Bearer ${key.trim()}` } : {};
function checkedUrl(text) {
  const url = URL.canParse(text) ? new URL(text) : void 0;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new GuardError("The server's URL is not an http or https URL.", "Write it like http://127.0.0.1:11434/v1.");
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new GuardError(
      `The URL of ${url.host} holds a login, a query or a fragment.`,
      "Give only the base URL, and the key apart from it."
    );
  }
  if (isCloudUrl(url.href)) {
    throw new GuardError(`${url.host} is a cloud provider.`, "These commands are for servers that you host yourself.");
  }
  return url.href.replace(/\/+$/, "");
}
function checkedHeaders(headers) {
  try {
    return new Headers(headers);
  } catch {
    throw new GuardError("The API key or a header holds a character that HTTP cannot carry.", "Copy it in again.");
  }
}
function reasonOf({ status, text }) {
  const { error, message } = parseObject(text) ?? {};
  const words = [error?.message, error, message, text].find((field) => typeof field === "string");
  const brief = clip(words.slice(0, 1e3).replace(/\s+/g, " ").trim(), 240).replace(/\.$/, "");
  return brief ? `"${brief}" (status ${status})` : `status ${status}`;
}
var Connection = class _Connection {
  url;
  client;
  headers;
  loadTimeoutSeconds;
  constructor({ url, headers }, loadTimeoutSeconds) {
    this.url = checkedUrl(url);
    this.headers = checkedHeaders({ ...headers, "content-type": "application/json" });
    this.loadTimeoutSeconds = loadTimeoutSeconds;
    this.client = new ServerClient({ baseUrl: this.url, headers, loadTimeoutMs: loadTimeoutSeconds * 1e3 });
  }
  /** The same server under another path, or with another key. */
  at(url, headers = Object.fromEntries(this.headers)) {
    return new _Connection({ url, headers }, this.loadTimeoutSeconds);
  }
  send(url, body, method) {
    return this.client.send(url, body, { method, maxBytes: MAX_ANSWER_BYTES });
  }
};

// scripts/diagnosis/dsh-settings.ts
import { join } from "node:path";
import { parseEnv } from "node:util";

// scripts/diagnosis/merge.ts
var isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
function merged(layers3) {
  const result = /* @__PURE__ */ new Map();
  for (const [key, value] of layers3.filter(isObject).flatMap(Object.entries)) {
    if (value !== null) result.set(key, isObject(value) ? merged([result.get(key), value]) : value);
  }
  return Object.fromEntries(result);
}

// scripts/diagnosis/dsh-settings.ts
var dshSettingsFile = () => join(currentDshHome(), "settings.yaml");
function layers() {
  const folders = [...dshProfiles().map((profile) => join(profilesFolder(), profile)), currentDshHome()];
  const patches = folders.map((folder) => {
    const file = join(folder, "cordis.patch.yml");
    const entries = listed(asList(readYaml(file)));
    return { file, settings: Object.fromEntries(entries.map(({ id, config }) => [id, config])) };
  });
  return [...patches, { file: dshSettingsFile(), settings: merged([readYaml(dshSettingsFile())]) }];
}
function credential(name) {
  const inDotEnv = (folder) => merged([parseEnv(readText(join(folder, ".env")))])[name];
  return process.env[name] || merged([readYaml(join(currentDshHome(), ".credentials.yaml"))])[name] || inDotEnv(process.cwd()) || inDotEnv(currentDshHome());
}
function keyProblem(provider, file, apiKeyEnv) {
  const cause = apiKeyEnv ? 'names a key in "apiKeyEnv" that is not set here' : 'has no "apiKeyEnv"';
  const naming = apiKeyEnv ? "" : `Add "apiKeyEnv: LOCAL_API_KEY" to it in ${file}. `;
  return new GuardError(
    `The provider ${provider} ${cause}, and DSH sends nothing without a key.`,
    `${naming}Set that variable in ${join(currentDshHome(), ".env")}; any value will do for a server that takes no key.`
  );
}
function dshRoutes() {
  const found = layers();
  const settings = merged(found.map((layer) => layer.settings));
  const selection = settings["agent-default-model"];
  return Object.entries(settings["llm-pi-ai"]?.providers ?? {}).flatMap(([provider, entry]) => {
    if (!entry?.baseURL || (entry.api ?? "openai-completions") !== "openai-completions") return [];
    const { baseURL, apiKeyEnv, defaultContextWindow } = entry;
    const file = found.findLast((layer) => layer.settings["llm-pi-ai"]?.providers?.[provider])?.file ?? "";
    const key = bearer(apiKeyEnv && credential(apiKeyEnv));
    const headers = { ...key, ...entry.headers };
    const hasKey = Object.keys(headers).some((name) => name.toLowerCase() === "authorization");
    const models = listed(entry.models).map(({ id, contextWindow }) => ({
      id: String(id),
      window: positiveInteger(contextWindow ?? defaultContextWindow)
    }));
    const selected = selection?.provider === provider ? selection.model?.toString() : void 0;
    const problem = hasKey ? void 0 : keyProblem(provider, file, apiKeyEnv);
    return [{ host: "dsh", provider, file, url: String(baseURL), headers, models, selected, problem }];
  });
}

// scripts/diagnosis/opencode-settings.ts
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join as join2, resolve } from "node:path";
var openCodeConfigFile = () => configsIn(openCodeFolder()).findLast(existsSync) ?? join2(openCodeFolder(), "opencode.json");
var configsIn = (folder) => ["opencode.json", "opencode.jsonc"].map((name) => join2(folder, name));
function projectFolders(folder = process.cwd()) {
  const isTop = existsSync(join2(folder, ".git")) || dirname(folder) === folder;
  return [...isTop ? [] : projectFolders(dirname(folder)), folder];
}
function layerOf(file, ofProject, source = readText(file)) {
  const text = source.replace(/\{(env|file):([^{}\n]+)\}/g, (_, kind, name) => {
    const path = resolve(dirname(file), name.replace(/^~(?=\/)/, homedir));
    return JSON.stringify(kind === "env" ? process.env[name] ?? "" : readText(path).trim()).slice(1, -1);
  });
  return { file, ofProject, config: merged([readJson(file, { text })]) };
}
function layers2() {
  const { OPENCODE_CONFIG: custom, OPENCODE_CONFIG_DIR: customFolder, OPENCODE_CONFIG_CONTENT: inline } = process.env;
  const ownFolders = [join2(homedir(), ".opencode"), ...customFolder ? [customFolder] : []];
  const project = projectFolders();
  const dotFolders = project.map((folder) => join2(folder, ".opencode")).filter((folder) => folder !== ownFolders[0]);
  const own = (file) => layerOf(file, false);
  return [
    ...[join2(openCodeFolder(), "config.json"), ...configsIn(openCodeFolder()), ...custom ? [custom] : []].map(own),
    ...[...project, ...dotFolders].flatMap(configsIn).map((file) => layerOf(file, true)),
    ...ownFolders.flatMap(configsIn).map(own),
    layerOf("OPENCODE_CONFIG_CONTENT", false, inline ?? "")
  ];
}
function loadsPluginHere() {
  return layers2().some(
    ({ file, config }) => asList(config.plugin).some((entry) => String([entry].flat()[0]).includes(PACKAGE)) || existsSync(loaderIn(dirname(file)))
  );
}
var storedKey = (provider) => readJson(join2(dirname(dataFolder()), "opencode", "auth.json"))?.[provider]?.key;
function openCodeRoutes() {
  const found = layers2();
  const config = merged(found.map((layer) => layer.config));
  const isEnabled = (provider) => asList(config.enabled_providers ?? [provider]).includes(provider) && !asList(config.disabled_providers).includes(provider);
  return Object.entries(config.provider ?? {}).flatMap(([provider, entry]) => {
    const url = urlOf(entry)?.toString();
    if (!entry || url === void 0 || !isCompatible(entry) || !isEnabled(provider)) return [];
    const naming = found.filter((layer) => urlOf(layer.config.provider?.[provider]) === url);
    const models = Object.entries(entry.models ?? {}).map(([key2, model]) => ({
      key: key2,
      id: String(model?.id ?? key2),
      window: positiveInteger(model?.limit?.context)
    }));
    const key = String(config.model).startsWith(`${provider}/`) ? config.model?.slice(provider.length + 1) : void 0;
    return [
      {
        host: "opencode",
        provider,
        file: naming.at(-1)?.file ?? openCodeConfigFile(),
        url,
        headers: { ...bearer(entry.options?.apiKey ?? storedKey(provider)), ...entry.options?.headers },
        models: models.map(({ id, window }) => ({ id, window })),
        selected: models.find((model) => model.key === key)?.id ?? key,
        fromProject: naming.every(({ ofProject }) => ofProject) && !LOOPBACK.test(`${url}/`)
      }
    ];
  });
}

// scripts/diagnosis/routes.ts
var routesOf = (host) => (host === "dsh" ? dshRoutes() : openCodeRoutes()).filter(({ url }) => !isCloudUrl(url));
function readableRoutes() {
  return ["dsh", "opencode"].flatMap((host) => {
    try {
      return routesOf(host);
    } catch {
      return [];
    }
  });
}
var rootOf = (url) => url.replace(/(?:\/v1)?\/*$/, "");
var isAt = (route, url) => rootOf(route.url) === rootOf(url);
function endpointFor(url, apiKeyEnv) {
  checkedUrl(url);
  if (apiKeyEnv === void 0)
    return { url, headers: readableRoutes().find((route) => isAt(route, url))?.headers ?? {} };
  if (process.env[apiKeyEnv]) return { url, headers: bearer(process.env[apiKeyEnv]) };
  throw new GuardError(
    "The variable that --api-key-env names is not set.",
    "Put the key in an environment variable, and give that variable's name."
  );
}

// scripts/diagnosis/unreachable.ts
var OLLAMA_PORT = "11434";
var LM_STUDIO_PORT = "1234";
function howToStart(url, platform) {
  const { port, hostname } = new URL(url);
  if (!LOOPBACK.test(`${url}/`)) {
    const setting = port === OLLAMA_PORT ? " (OLLAMA_HOST=0.0.0.0)" : "";
    return `Start the server on ${hostname}, let it listen on the network${setting}, and check the firewall.`;
  }
  if (port === LM_STUDIO_PORT) return "To start LM Studio's server, run: lms server start";
  if (port !== OLLAMA_PORT) return "Start the server, or correct the port in the URL.";
  if (platform === "darwin") return "To start Ollama, run: open -a Ollama";
  if (platform === "win32") return "Start Ollama from the Start menu, or run: ollama serve";
  return 'Start Ollama with "ollama serve", or for its service run: sudo systemctl start ollama';
}
function codeOf(error) {
  const { code, cause, message } = error;
  return cause ? codeOf(cause) : code ?? message;
}
function explained(error, url, platform = process.platform) {
  if (!(error instanceof Unreachable)) return error;
  const { host, hostname } = new URL(url);
  if (error instanceof TimedOut) {
    return new GuardError(
      `${host} gave no answer in time.`,
      `Check the address and the server's log. If a model was loading, raise "loadTimeoutSeconds" in ${settingsFile()}.`
    );
  }
  const code = codeOf(error) ?? "";
  if (code === "ECONNREFUSED") return new GuardError(`Nothing is listening at ${host}.`, howToStart(url, platform));
  if (["ENOTFOUND", "EAI_AGAIN"].includes(code)) {
    return new GuardError(`The name ${hostname} does not resolve.`, "Correct it in the URL, or use the IP address.");
  }
  if (/CERT|SIGNATURE/.test(code)) {
    return new GuardError(
      `The certificate of ${host} is not trusted (${code}).`,
      "Set NODE_EXTRA_CA_CERTS to its authority's file, here and for the host."
    );
  }
  const remedy = code.startsWith("ERR_SSL") ? "Try http:// in the URL." : "Check the URL and the server's log.";
  return new GuardError(`The connection to ${host} failed (${code}).`, remedy);
}

export {
  clip,
  wrap,
  wrapAdvice,
  capitalised,
  paint,
  printJson,
  withProgress,
  checkedUrl,
  reasonOf,
  Connection,
  dshSettingsFile,
  openCodeConfigFile,
  loadsPluginHere,
  routesOf,
  readableRoutes,
  rootOf,
  isAt,
  endpointFor,
  OLLAMA_PORT,
  explained
};
