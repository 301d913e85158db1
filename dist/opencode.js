import {
  Guard,
  Notices,
  Summaries,
  missingDependencies
} from "./chunk-DKETVUEI.js";
import {
  isTurnedOff
} from "./chunk-C4ICRK7H.js";
import "./chunk-HENTMZ5P.js";
import {
  openCodeDialect
} from "./chunk-4PZ2OCLF.js";
import "./chunk-KGHSEKS6.js";
import "./chunk-RRSFXI66.js";
import "./chunk-TCPU32M4.js";
import {
  Providers
} from "./chunk-QAW5GOKU.js";
import {
  loadSettings
} from "./chunk-VR2OJPTH.js";
import "./chunk-NZQMUFT2.js";
import "./chunk-FBIOZH5R.js";
import "./chunk-KLSHKWBR.js";
import {
  isMistralShaped,
  serverIdOf
} from "./chunk-K5WHU5KT.js";
import "./chunk-ADH4PB5I.js";

// plugin/opencode/display.ts
import { isMainThread } from "node:worker_threads";
var TOAST_MS = 12e3;
var inTui = !isMainThread;
var isOneTurn = !inTui && process.argv.includes("run");
var Display = class {
  client;
  /** A toast that is sent before the TUI listens is lost. */
  waiting = [];
  shown = { lines: [], until: 0 };
  constructor(client) {
    this.client = client;
  }
  show(line) {
    if (!inTui) process.stderr.write(`${line}
`);
    if (!isOneTurn) this.toast(line);
  }
  /** Call once the user is at work. */
  open() {
    const lines = this.waiting ?? [];
    this.waiting = void 0;
    if (lines.length) this.toast(lines.join("\n"));
  }
  /** Never awaited, since that hangs start-up. A toast replaces the one before, so it repeats what is still up. */
  toast(line) {
    if (this.waiting) {
      this.waiting.push(line);
      return;
    }
    const lines = [...Date.now() < this.shown.until ? this.shown.lines.slice(-2) : [], line];
    this.shown = { lines, until: Date.now() + TOAST_MS };
    const body = { message: lines.join("\n\n"), variant: "warning", duration: TOAST_MS };
    Promise.resolve().then(() => this.client.tui.showToast({ body })).catch(() => {
    });
  }
};

// plugin/opencode/stored-ids.ts
function restoreShortIds(messages) {
  const taken = /* @__PURE__ */ new Set();
  for (const part of messages.flatMap(({ parts }) => parts)) {
    const id = serverIdOf(part.callID ?? "");
    if (!isMistralShaped(id) || taken.has(id)) continue;
    taken.add(id);
    part.callID = id;
  }
}

// plugin/opencode/index.ts
var OWNER = /* @__PURE__ */ Symbol.for("toolcall-guard.owner");
async function toolcallGuard({ client }, options) {
  if (isTurnedOff()) return {};
  const display = new Display(client);
  const notices = new Notices((line) => display.show(line));
  const missing = missingDependencies();
  if (missing) {
    notices.say(missing);
    return { "chat.headers": async () => display.open() };
  }
  const { settings, problems } = loadSettings(options);
  const summaries = new Summaries();
  const providers = new Providers(new Guard(openCodeDialect, settings, notices), summaries, notices);
  let isOwner = true;
  async function summariseIfDue(id) {
    const model = providers.models.get(id);
    if (!summaries.take(id) || !model || isOneTurn || providers.config.compaction?.auto === false) return;
    if ((await client.session.get({ path: { id } })).data?.parentID) return;
    await client.session.summarize({ path: { id }, body: { providerID: model.providerID, modelID: model.id } });
  }
  return {
    async config(config) {
      notices.attempt("could not start", () => {
        if (!(OWNER in config)) Object.defineProperty(config, OWNER, { value: providers });
        isOwner = Reflect.get(config, OWNER) === providers;
        if (!isOwner) return;
        for (const problem of problems) notices.say(problem);
        providers.configure(config);
      });
    },
    async "chat.headers"(input, output) {
      if (!isOwner) return;
      display.open();
      notices.attempt("a request could not be followed", () => Object.assign(output.headers, providers.prepare(input)));
    },
    async "experimental.chat.messages.transform"(_input, output) {
      notices.attempt("call IDs could not be restored", () => restoreShortIds(output.messages));
    },
    async event({ event }) {
      const id = event.type === "session.idle" && event.properties?.sessionID;
      if (id) summariseIfDue(id).catch((error) => notices.failure("the conversation could not be compacted", error));
    }
  };
}
export {
  toolcallGuard as default
};
