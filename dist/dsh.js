import {
  patchAdapter
} from "./chunk-7XRDUODW.js";
import {
  Guard,
  Notices,
  Summaries,
  missingDependencies
} from "./chunk-DKETVUEI.js";
import {
  RUNTIME_NAME,
  readText
} from "./chunk-HOEOQMK3.js";
import {
  isTurnedOff,
  switches
} from "./chunk-C4ICRK7H.js";
import "./chunk-HENTMZ5P.js";
import {
  dshDialect
} from "./chunk-O6K3GUPU.js";
import "./chunk-KGHSEKS6.js";
import "./chunk-RRSFXI66.js";
import {
  adapterSeenFrom
} from "./chunk-TCPU32M4.js";
import {
  loadSettings,
  wrapGlobalFetch
} from "./chunk-VR2OJPTH.js";
import "./chunk-NZQMUFT2.js";
import {
  withCommas
} from "./chunk-FBIOZH5R.js";
import "./chunk-KLSHKWBR.js";
import "./chunk-K5WHU5KT.js";
import {
  printable
} from "./chunk-ADH4PB5I.js";

// plugin/dsh/compaction.ts
var NEVER_REACHED = 2 ** 40;
var LEAST_HISTORY_SHARE = 0.45;
function timeCompaction(context, { summaries, notices, isBudgeted }) {
  const steps = /* @__PURE__ */ new WeakMap();
  context.on(
    "agent/pre-step",
    (step, next) => {
      if (step?.signal) steps.set(step.signal, step);
      return next();
    },
    { prepend: true }
  );
  const windowFor = ({ agent: { session }, step }) => {
    const size = step === 1 && summaries.take(session.id) && context.get("tokenMeter")?.measure(session);
    return size && size.surfaceTokens >= size.totalTokens * LEAST_HISTORY_SHARE ? size.totalTokens : NEVER_REACHED;
  };
  const wrap = (llm) => {
    const original = llm.resolveModelInfo;
    let active = true;
    llm.resolveModelInfo = async function(provider, model, signal) {
      const info = await original.call(this, provider, model, signal);
      const step = active && signal && steps.get(signal);
      const contextWindow = notices.attempt(
        "DSH's compaction could not be timed",
        () => step && isBudgeted(provider) && !summaries.leavesToHost(`${provider}/${model}`) ? windowFor(step) : void 0
      );
      return contextWindow ? { ...info, context: { ...info.context, contextWindow } } : info;
    };
    return () => {
      active = false;
    };
  };
  context.inject(["llm"], (scope) => {
    notices.attempt("DSH's compaction could not be timed", () => scope.effect(() => wrap(scope.llm)));
  });
}

// plugin/dsh/context.ts
var providersOf = (context) => context.get("settings")?.get("llm-pi-ai")?.providers ?? {};

// plugin/dsh/routes.ts
import { AsyncLocalStorage } from "node:async_hooks";
var DEFAULT_MAX_TOKENS = 32768;
var sameUrl = (a, b) => a !== void 0 && URL.canParse(a) && new URL(`${a.replace(/\/+$/, "")}/`).href === new URL(`${b}/`).href;
function dshRoutes(context, summaries) {
  const streaming = new AsyncLocalStorage();
  context.on("llm/stream", (options, next) => ({
    [Symbol.asyncIterator]() {
      const chunks = next()[Symbol.asyncIterator]();
      let started = false;
      return {
        next() {
          if (started) return chunks.next();
          started = true;
          return streaming.run(options, () => chunks.next());
        },
        return: chunks.return?.bind(chunks),
        throw: chunks.throw?.bind(chunks)
      };
    }
  }));
  return (baseUrl) => {
    const options = streaming.getStore();
    const providers = providersOf(context);
    const name2 = options?.provider ?? Object.keys(providers).find((key) => sameUrl(providers[key]?.baseURL, baseUrl));
    const provider = name2 === void 0 ? void 0 : providers[name2];
    if (!provider) return void 0;
    return {
      selfHosted: Boolean(provider.baseURL),
      declared(model) {
        const entry = provider.models?.find(({ id }) => id === model) ?? provider.modelOverrides?.[model];
        return {
          window: entry?.contextWindow ?? provider.defaultContextWindow,
          // pi-ai lowers the cap that it sends, down to one token, by its own guess at the prompt.
          replyCap: options?.maxTokens ?? entry?.maxTokens ?? provider.defaultMaxTokens ?? DEFAULT_MAX_TOKENS
        };
      },
      onFit: (fit, model) => summaries.note(`${name2}/${model}`, options?.sessionId, fit)
    };
  };
}

// plugin/dsh/startup-patch.ts
import { fileURLToPath } from "node:url";
var IN_PROCESS = "Calls are repaired in process instead.";
function whoRepairs(adapter) {
  try {
    return adapter && readText(adapter).includes(RUNTIME_NAME) ? "The patch that it has stays in use." : IN_PROCESS;
  } catch {
    return IN_PROCESS;
  }
}
function patchAndDescribe(baseUrl) {
  let adapter;
  try {
    adapter = adapterSeenFrom(fileURLToPath(baseUrl));
    if (!adapter) return `skipped the patch: found no pi-ai adapter in this DSH. ${IN_PROCESS}`;
    const { changed, notes } = patchAdapter(adapter);
    return changed ? [`patched ${adapter}`, notes.join(" ")].filter(Boolean).join(". ") : `already patched ${adapter}`;
  } catch (error) {
    const cause = String(error.message).replace(/\.?$/, ".");
    return `skipped ${adapter ?? "the patch"}: ${cause} ${whoRepairs(adapter)}`;
  }
}
var patchAtStartup = (baseUrl) => printable(patchAndDescribe(baseUrl));

// plugin/dsh/state-line.ts
function stateLine(patch, latest) {
  const start2 = `Patch: ${patch.replace(/\.$/, "")}.`;
  if (!latest) return `${start2} Window: known after the first request to a self-hosted model.`;
  if (!latest.report) return `${start2} Window of ${latest.model}: unknown, so requests go unfitted.`;
  const { window, outcome, before, after, reply } = latest.report;
  const outcomes = {
    unchanged: `${withCommas(after)} tokens, unchanged, with ${withCommas(reply)} for the reply`,
    fitted: `fitted from ${withCommas(before)} to ${withCommas(after)} tokens, with ${withCommas(reply)} for the reply`,
    refused: `refused, at ${withCommas(after)} tokens`
  };
  return `${start2} Window of ${latest.model}: ${withCommas(window)}. Last request: ${outcomes[outcome]}.`;
}

// plugin/dsh/index.ts
var name = "toolcall-guard";
function start(context, options, notices) {
  const { settings, problems } = loadSettings(options);
  for (const problem of problems) notices.say(problem);
  switches().repairOff = !settings.repair;
  const patch = settings.repair ? patchAtStartup(context.baseUrl) : 'skipped the patch: "repair" is off in the settings.';
  notices.say(patch);
  const guard = new Guard(dshDialect, settings, notices);
  const summaries = new Summaries();
  const routeOf = dshRoutes(context, summaries);
  context.effect(() => wrapGlobalFetch((next) => guard.wrap(next, routeOf)));
  const isBudgeted = (provider) => {
    const url = providersOf(context)[provider]?.baseURL;
    return Boolean(url && guard.budgets(url));
  };
  timeCompaction(context, { summaries, notices, isBudgeted });
  context.inject(["commands"], (scope) => {
    const description = "Show the patch, the window and the last request";
    const handler = () => ({ kind: "success", text: stateLine(patch, guard.latest) });
    notices.attempt(
      "the slash command could not be added",
      () => scope.effect(() => scope.commands.register({ name, description, handler }))
    );
  });
}
function apply(context, options) {
  if (isTurnedOff()) return;
  const notices = new Notices((line) => console.error(line));
  const missing = missingDependencies();
  if (missing) notices.say(missing);
  else notices.attempt("could not start", () => start(context, options, notices));
}
export {
  apply,
  name
};
