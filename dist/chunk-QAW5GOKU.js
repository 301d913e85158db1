import {
  LOOPBACK,
  wrapGlobalFetch
} from "./chunk-VR2OJPTH.js";

// plugin/opencode/providers.ts
var COMPATIBLE = "@ai-sdk/openai-compatible";
var SESSION_HEADER = "x-toolcall-guard-session";
var NEVER_REACHED = 2 ** 40;
var urlOf = (provider) => provider?.options?.baseURL ?? provider?.api;
function isCompatible(provider) {
  const { npm, models = {} } = provider;
  if (Object.values(models).some((model) => model.provider?.npm === COMPATIBLE)) return true;
  return npm ? npm === COMPATIBLE : Boolean(urlOf(provider));
}
var Providers = class {
  /** The model of each session's latest request. */
  models = /* @__PURE__ */ new Map();
  config = {};
  guard;
  summaries;
  notices;
  wrappers = /* @__PURE__ */ new Map();
  ownInputLimits = /* @__PURE__ */ new Map();
  wrapsGlobal = false;
  constructor(guard, summaries, notices) {
    this.guard = guard;
    this.summaries = summaries;
    this.notices = notices;
  }
  configure(config) {
    this.config = config;
    for (const [id, provider] of Object.entries(config.provider ?? {})) {
      if (!isCompatible(provider) || this.isWrapped(id)) continue;
      const wrapper = this.wrap(provider.options?.fetch ?? ((input, init) => fetch(input, init)), id);
      provider.options = { ...provider.options, fetch: wrapper };
      this.wrappers.set(id, wrapper);
      for (const [model, { limit }] of Object.entries(provider.models ?? {})) {
        if (limit && provider.npm === COMPATIBLE) this.holdCompaction(id, model, limit);
      }
    }
  }
  /** Runs before each request. Returns the headers to add. */
  prepare({ sessionID, model }) {
    if (model.api.npm !== COMPATIBLE) {
      this.models.delete(sessionID);
      return {};
    }
    const id = model.providerID;
    this.models.set(sessionID, model);
    this.holdCompaction(id, model.id, model.limit, model.api.url);
    if (this.isWrapped(id)) return { [SESSION_HEADER]: sessionID };
    if (this.wrappers.has(id)) {
      this.notices.say(
        `another plugin replaced the fetch of provider "${id}". Requests are guarded only if it passes them on; to be sure, load toolcall-guard after it.`
      );
    }
    if (!this.wrapsGlobal) wrapGlobalFetch((next) => this.wrap(next));
    this.wrapsGlobal = true;
    return { [SESSION_HEADER]: sessionID };
  }
  isWrapped(id) {
    return this.wrappers.has(id) && this.config.provider?.[id]?.options?.fetch === this.wrappers.get(id);
  }
  /** Without a provider, only requests that `prepare` marked are touched. */
  wrap(next, provider) {
    return (input, init) => {
      const headers = typeof init?.body === "string" ? new Headers(init.headers) : void 0;
      const session = headers?.get(SESSION_HEADER) ?? void 0;
      const id = provider ?? (session && this.models.get(session)?.providerID);
      if (!id) return next(input, init);
      headers?.delete(SESSION_HEADER);
      const unmarked = session && headers ? { ...init, headers: Object.fromEntries(headers) } : init;
      return this.guard.wrap(next, (baseUrl) => this.routeOf(id, baseUrl, session))(input, unmarked);
    };
  }
  routeOf(id, baseUrl, session) {
    const models = Object.entries(this.config.provider?.[id]?.models ?? {});
    const entryOf = (name) => models.find(([key, model]) => (model.id ?? key) === name);
    return {
      selfHosted: this.isSelfHosted(id, baseUrl),
      declared: (name) => ({ window: entryOf(name)?.[1].limit?.context }),
      onFit: (fit, name) => {
        const model = entryOf(name)?.[0] ?? name;
        this.summaries.note(`${id}/${model}`, session, fit);
        const latest = session && this.models.get(session);
        if (latest) this.holdCompaction(id, latest.id, latest.limit, baseUrl);
      }
    };
  }
  /** The catalog's providers are in the cloud, but for those such as LM Studio that it places on this machine. */
  isSelfHosted(id, url) {
    return Boolean(urlOf(this.config.provider?.[id])) || LOOPBACK.test(url);
  }
  /** Told a small window, OpenCode would compact after every step. */
  holdCompaction(id, model, limit, catalogUrl = "") {
    const url = urlOf(this.config.provider?.[id]) ?? catalogUrl;
    if (!limit.context || !this.isSelfHosted(id, url) || !this.guard.budgets(url)) return;
    const key = `${id}/${model}`;
    if (!this.ownInputLimits.has(key)) this.ownInputLimits.set(key, limit.input);
    limit.input = this.summaries.leavesToHost(key) ? this.ownInputLimits.get(key) : NEVER_REACHED;
  }
};

export {
  urlOf,
  isCompatible,
  Providers
};
