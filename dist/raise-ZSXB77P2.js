import {
  print
} from "./chunk-J2ME3Z45.js";
import {
  howToGet
} from "./chunk-TVU3YD42.js";
import "./chunk-4SZEMVYA.js";
import "./chunk-TCPU32M4.js";
import {
  settingsWithWarnings
} from "./chunk-WJPVJZB2.js";
import {
  Connection,
  OLLAMA_PORT,
  checkedUrl,
  dshSettingsFile,
  endpointFor,
  explained,
  isAt,
  openCodeConfigFile,
  readableRoutes,
  reasonOf,
  rootOf,
  withProgress,
  wrap,
  wrapAdvice
} from "./chunk-UNM6XL5Z.js";
import "./chunk-IDP3EYJY.js";
import "./chunk-NXL6NUXS.js";
import "./chunk-237ZET6L.js";
import "./chunk-QAW5GOKU.js";
import {
  COMFORTABLE_WINDOW,
  isCloudModel,
  isSameModel,
  listOllamaModels,
  loadOllamaModel,
  parseObject,
  recogniseOllama,
  settingsForModel,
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
import {
  GuardError
} from "./chunk-ADH4PB5I.js";

// scripts/diagnosis/raise/derive.ts
function derivedName(model, window) {
  const [, base = model, tag = ""] = /^(.*):([^/:]+)$/.exec(model) ?? [];
  const kept = tag.replace(/^latest$|(?:^|-)ctx\d+$/i, "");
  return `${base}:${kept}${kept && "-"}ctx${window}`;
}
var recipeOf = (modelfile) => modelfile.replace(/^(?:#.*\n)+/, "").split("\n").sort().join("\n");
var WINDOW_LINE = /^PARAMETER num_ctx .*\n/m;
function isVariant({ modelfile: existing }, { modelfile: base }, window) {
  if (typeof existing !== "string" || typeof base !== "string") return false;
  return recipeOf(existing) === recipeOf(`${base.replace(WINDOW_LINE, "")}PARAMETER num_ctx ${window}
`);
}
var Deriver = class {
  connection;
  constructor(connection) {
    this.connection = connection;
  }
  async derive(model, asked, chosenName) {
    const entry = await this.entryOf(model);
    const base = await this.show(model);
    if (!base) throw new GuardError(`Ollama cannot show ${model}.`, 'Check it with "ollama show".');
    const window = Math.min(asked, trainedWindowOf(base) ?? asked);
    const name = chosenName ?? derivedName(entry.name ?? model, window);
    if (isCloudModel(name)) throw new GuardError(`Ollama takes ${name} for a cloud model.`, "Choose another --name.");
    const existing = await this.show(name);
    if (existing && !isVariant(existing, base, window)) {
      throw new GuardError(
        `Ollama already has a different model named ${name}, which was left as it is.`,
        'Choose another name with --name. If it is a stale one from an earlier raise, "ollama rm" removes it.'
      );
    }
    if (!existing) await this.create(name, model, window);
    return { name, window, isNew: !existing, running: await this.load(name, entry, !existing) };
  }
  /** Deriving from a model that Ollama lacks would make it download one. */
  async entryOf(model) {
    const { client } = this.connection;
    if (!await recogniseOllama(client)) {
      throw new GuardError(
        `${client.rootUrl} does not answer as Ollama does: ${reasonOf(await this.api("ps"))}.`,
        'Check --url and --api-key-env. For another server, "toolcall-guard doctor" says how to raise the window.'
      );
    }
    const entries = await listOllamaModels(client, "tags");
    const entry = entries.find(({ name }) => isSameModel(name, model));
    if (isCloudModel(model, entry)) {
      throw new GuardError(`${model} is a cloud model, which already has its full window.`, "Use it as it is.");
    }
    if (entry) return entry;
    const names = entries.map(({ name }) => String(name));
    throw new GuardError(`Ollama at ${client.rootUrl} has no model named ${model}.`, howToGet(model, names, true));
  }
  /** Only a 404 shows that a name is free. */
  async show(model) {
    const answer = await this.api("show", { model });
    if (answer.status === 404) return void 0;
    if (answer.ok) return parseObject(answer.text) ?? {};
    throw new GuardError(
      `Ollama cannot look up ${model}: ${reasonOf(answer)}.`,
      "Check the name, or choose another with --name."
    );
  }
  async create(model, from, window) {
    const answer = await this.api("create", { model, from, parameters: { num_ctx: window }, stream: false });
    if (answer.ok) return;
    throw new GuardError(
      `Ollama did not make ${model}: ${reasonOf(answer)}.`,
      "Check Ollama's log, or choose another --name."
    );
  }
  async load(model, entry, removeOnFailure) {
    const answer = await withProgress(`Loading ${model}`, () => this.api("generate", { model, stream: false }));
    if (answer.ok) return await loadOllamaModel(this.connection.client, model, entry) ?? {};
    const removed = removeOnFailure && (await this.api("delete", { model }, "DELETE")).ok;
    throw new GuardError(
      `Ollama cannot load ${model}${removed ? ", so it was removed again" : ""}: ${reasonOf(answer)}.`,
      "If memory is short, try a smaller --window."
    );
  }
  api(path, body, method) {
    return this.connection.send(`${this.connection.client.rootUrl}/api/${path}`, body, method);
  }
};

// scripts/diagnosis/raise/find-ollama.ts
import { isIPv6 } from "node:net";
function urlFromOllamaHost(value = "") {
  const text = value.trim().replace(/^["']|["']$/g, "");
  const [, host, port = `:${OLLAMA_PORT}`, path = ""] = /^(\[.*?\]|[^:/]*)(:\d+)?(\/.*)?$/.exec(isIPv6(text) ? `[${text}]` : text) ?? [];
  const url = text.includes("://") || host === void 0 ? text : `http://${host || "127.0.0.1"}${port}${path}`;
  return url.replace(/\/\/0\.0\.0\.0\b/, "//127.0.0.1").replace("//[::]", "//[::1]");
}
function findOllama(model, routes) {
  const serving = routes.filter(
    ({ models, selected, fromProject }) => !fromProject && [selected, ...models.map(({ id }) => id)].some((id) => id && isSameModel(id, model))
  );
  const servers = new Set(serving.map(({ url }) => rootOf(checkedUrl(url)).replace("//localhost", "//127.0.0.1")));
  if (servers.size > 1) {
    throw new GuardError(
      `The hosts use ${model} on several servers: ${[...servers].join(", ")}.`,
      "Choose one with --url."
    );
  }
  return serving[0]?.url ?? urlFromOllamaHost(process.env.OLLAMA_HOST);
}

// scripts/diagnosis/raise/selection.ts
import { stringify } from "yaml";
var LONGEST_REPLY = 32e3;
function dshSnippet({ url, model, window }, route) {
  const provider = route?.provider ?? "ollama";
  const models = [{ id: model, contextWindow: window || void 0 }];
  const entry = route ? { models } : { api: "openai-completions", baseURL: url, apiKeyEnv: "OLLAMA_API_KEY", models };
  return stringify({ "agent-default-model": { provider, model }, "llm-pi-ai": { providers: { [provider]: entry } } });
}
function openCodeSnippet({ url, model, window }, route) {
  const provider = route?.provider ?? "ollama";
  const limit = window ? { context: window, output: Math.min(Math.floor(window / 4), LONGEST_REPLY) } : void 0;
  const models = { [model]: { name: model, limit } };
  const entry = route ? { models } : { npm: "@ai-sdk/openai-compatible", options: { baseURL: url }, models };
  return JSON.stringify({ model: `${provider}/${model}`, provider: { [provider]: entry } }, null, 2);
}
function selectionLines(choice, routes) {
  const declared = { ...choice, window: choice.window >= COMFORTABLE_WINDOW ? choice.window : 0 };
  const [dsh, openCode] = ["dsh", "opencode"].map(
    (host) => routes.find((route) => route.host === host && isAt(route, choice.url))
  );
  const section = (intro, snippet) => [
    ...wrap(intro),
    "",
    ...snippet.trimEnd().split("\n").map((line) => `    ${line}`),
    ""
  ];
  const key = dsh ? "" : "set OLLAMA_API_KEY to any value and ";
  return [
    ...section(`To select it in DSH, ${key}merge this into ${dshSettingsFile()}:`, dshSnippet(declared, dsh)),
    ...section(
      `To select it in OpenCode, merge this into ${openCode?.file ?? openCodeConfigFile()}:`,
      openCodeSnippet(declared, openCode)
    )
  ];
}

// scripts/commands/raise.ts
var bytes = (count) => count < 1e9 ? `${Math.round(count / 1e6)} MB` : `${(count / 1e9).toFixed(1)} GB`;
function windowLine({ window, running: { context_length: got } }, asked) {
  if (!got) return `${withCommas(window)} tokens asked for; this Ollama does not say what it loaded.`;
  if (got < window) return `${withCommas(got)} tokens, which is less than the ${withCommas(window)} asked for.`;
  return `${withCommas(got)} tokens${window < asked ? ", capped at the length that the model was trained on" : ""}.`;
}
function memoryLine({ running: { size, size_vram: gpu = 0 } }) {
  if (!size) return "not reported.";
  const advice = gpu && gpu < size ? " A model split like this is slow; a smaller window may fit on the GPU." : "";
  return `${bytes(size)}, of which ${bytes(gpu)} on the GPU and ${bytes(size - gpu)} on the CPU.${advice}`;
}
function removal(name, root) {
  const isDefault = root.replace("//localhost", "//127.0.0.1") === rootOf(urlFromOllamaHost(process.env.OLLAMA_HOST));
  return `To remove it, ${isDefault ? "" : `with OLLAMA_HOST set to ${root}, `}run: ollama rm ${forShell(name, "MODEL")}`;
}
async function raise(model, options) {
  const settings = settingsWithWarnings();
  const routes = readableRoutes();
  const endpoint = endpointFor(options.url ?? findOllama(model, routes), options.apiKeyEnv);
  const connection = new Connection(endpoint, settings.loadTimeoutSeconds);
  const root = connection.client.rootUrl;
  const derived = await new Deriver(connection).derive(model, options.window, options.name).catch((error) => {
    throw explained(error, root);
  });
  const { name, isNew } = derived;
  const window = derived.running.context_length ?? derived.window;
  const stated = settingsForModel(settings, name).window ?? window;
  print(
    ...wrap(`${isNew ? `Made ${name} from` : `${name} was already made from`} ${model}, on ${root}.`),
    ...wrap(windowLine(derived, options.window), "  Window: "),
    ...wrap(memoryLine(derived), "  Memory: "),
    ...stated < window ? wrap(`"window" in ${settingsFile()} still holds it to ${withCommas(stated)}; raise that too.`) : [],
    "",
    ...selectionLines({ url: `${root}/v1`, model: name, window }, routes),
    ...wrapAdvice(removal(name, root))
  );
}
export {
  raise
};
