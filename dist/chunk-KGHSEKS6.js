import {
  Budget,
  estimateVisible,
  recogniseServer
} from "./chunk-RRSFXI66.js";
import {
  TimedOut,
  Unreachable,
  textOf
} from "./chunk-VR2OJPTH.js";

// plugin/guard/window.ts
var PAUSE_STEP_MS = 3e4;
var LONGEST_PAUSE_MS = 5 * 6e4;
var LESSON_MS = 10 * 6e4;
var WindowFinder = class {
  server;
  loaded;
  /** Why the server could not be asked the last time. */
  failure;
  model;
  lesson;
  pauses = 0;
  pausedUntil = 0;
  checking;
  constructor(model) {
    this.model = model;
  }
  /** The smallest of what is known. A host's figure is often a guess, so it counts only beside another. */
  current(stated, declared) {
    const known = [];
    if (this.loaded) known.push({ tokens: this.loaded.window, source: "server" });
    if (stated) known.push({ tokens: stated, source: "setting" });
    if (this.lesson && Date.now() < this.lesson.until) known.push(this.lesson);
    if (declared && known.length) known.push({ tokens: declared, source: "host" });
    return known.sort((a, b) => a.tokens - b.tokens)[0];
  }
  teach(window) {
    this.lesson = { ...window, until: window.source === "error" ? Date.now() + LESSON_MS : Number.POSITIVE_INFINITY };
  }
  /** Requests that start together share one check. Each can still be aborted by itself. */
  async check(client, signal) {
    if (this.checking && await completes(this.checking, signal)) return;
    this.checking = this.ask(client).finally(() => {
      this.checking = void 0;
    });
    await this.checking;
  }
  async ask(client) {
    if (Date.now() < this.pausedUntil) return;
    try {
      let loaded = await this.server?.loaded(client, this.model);
      if (!loaded) {
        const server = await recogniseServer(client);
        if (server?.kind !== this.server?.kind) loaded = await server?.loaded(client, this.model);
        if (!server && !this.server) this.pause();
        this.server = server;
      }
      if (loaded && loaded.window !== this.loaded?.window) this.lesson = void 0;
      this.loaded = loaded ?? this.loaded;
      this.failure = void 0;
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      if (error instanceof TimedOut && !this.server) this.pause();
      this.failure = error;
    }
  }
  pause() {
    this.pausedUntil = Date.now() + Math.min(this.pauses++ * PAUSE_STEP_MS, LONGEST_PAUSE_MS);
  }
};
function completes(check, signal) {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    signal?.addEventListener("abort", abort, { once: true });
    check.then(
      () => resolve(true),
      () => resolve(false)
    ).finally(() => signal?.removeEventListener("abort", abort));
  });
}

// plugin/guard/truncation.ts
var LEAST_BELIEVABLE = 256;
function leastTokens(sent, visible) {
  const characters = JSON.stringify(sent.tools ?? []).length + sent.messages.map(textOf).join("").length;
  return Math.min(visible * 0.7, characters / 6);
}
function windowRevealedBy(reported) {
  const round = Math.round(reported / 2048) * 2048;
  return round > 0 && Math.abs(reported - round) <= 2 ? round : void 0;
}
function judgeUsage(sent, reported, window) {
  if (window && Math.abs(reported - window) <= 2) return "truncated";
  const visible = estimateVisible(sent);
  if (windowRevealedBy(reported) && reported < visible * 0.85) return "truncated";
  if (reported >= leastTokens(sent, visible)) return "whole";
  return reported >= LEAST_BELIEVABLE ? "truncated" : "uncounted";
}
function tightenedWindow(reported, sentTokens, window, serverSaid) {
  const revealed = windowRevealedBy(reported);
  if (revealed && revealed < window - 2) return revealed;
  const floor = serverSaid ? serverSaid * 0.75 : 3072;
  return Math.floor(Math.min(window, Math.max(floor, Math.min(window, sentTokens) * 0.85)));
}

// plugin/guard/model.ts
function counterFor(server, client, loaded) {
  let answering = true;
  const ask = async (question) => {
    try {
      return answering ? await question() : void 0;
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      answering = false;
      return void 0;
    }
  };
  return async (request) => {
    const count = await ask(() => loaded && server?.count?.(client, request));
    return typeof count === "function" ? (bound) => ask(() => count(bound)) : count;
  };
}
var GuardedModel = class {
  finder;
  /** The window of the latest request. */
  window;
  /** A reply held reasoning. */
  thinks = false;
  name;
  settings;
  budget;
  constructor(name, dialect, settings) {
    this.name = name;
    this.settings = settings;
    this.finder = new WindowFinder(name);
    this.budget = new Budget(dialect, settings);
  }
  get situation() {
    return { model: this.name, server: this.finder.server?.kind, source: this.window?.source };
  }
  /** Resolves to nothing when the window is unknown. */
  async fit(request, client, declared) {
    const { server, loaded, failure } = this.finder;
    this.window = this.finder.current(this.settings.window, declared.window);
    if (!this.window) return void 0;
    return this.budget.fit(request, {
      window: this.window.tokens,
      thinks: this.thinks || loaded?.thinks,
      replyCap: declared.replyCap,
      count: counterFor(failure ? void 0 : server, client, loaded)
    });
  }
  learnFromOverflow({ window, promptTokens }, fit) {
    const { calibration } = this.budget;
    const fittedTo = fit?.report.window ?? Number.POSITIVE_INFINITY;
    if (window < fittedTo) this.finder.teach({ tokens: window, source: "error" });
    else if (fit) {
      calibration.forgetCounts();
      const least = Math.max(window - fit.report.reply + 1, fit.report.after);
      calibration.learnScale(promptTokens ? Math.max(promptTokens, least) : least * 1.3, fit.estimate);
    }
  }
  /** Takes a reply's `prompt_tokens`. If they show truncation, returns the tighter window, where one is known. */
  learnFromUsage(sent, fit, reported) {
    const verdict = judgeUsage(sent, reported, fit?.report.window);
    if (fit && verdict === "whole") this.budget.calibration.learn(sent, reported, fit.estimate);
    if (verdict !== "truncated") return void 0;
    const tightened = fit ? tightenedWindow(reported, fit.report.after, fit.report.window, this.finder.loaded?.window) : windowRevealedBy(reported);
    if (tightened) this.finder.teach({ tokens: tightened, source: "truncation" });
    return { tightened };
  }
};

export {
  WindowFinder,
  counterFor,
  GuardedModel
};
