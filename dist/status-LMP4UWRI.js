import {
  NAME_ADAPTER,
  NO_INSTALL,
  chooseTargets,
  forEachTarget,
  print
} from "./chunk-BCY7JQTB.js";
import {
  EARLIER_TOOL,
  inspect,
  isTested,
  isWritable,
  piAiVersionOf,
  readText
} from "./chunk-MNUA6UEN.js";
import "./chunk-OFEK6CFY.js";
import "./chunk-HENTMZ5P.js";
import "./chunk-NZQMUFT2.js";
import "./chunk-A7I4342D.js";
import {
  describeError
} from "./chunk-ADH4PB5I.js";

// plugin/patch/status.ts
import { realpathSync } from "node:fs";
function adapterStatus(path) {
  const text = readText(path);
  const file = realpathSync(path);
  const found = inspect(file, text);
  const version = piAiVersionOf(file);
  return {
    file,
    state: found.state,
    piAiVersion: version ?? null,
    tested: isTested(version),
    writable: isWritable(file),
    problem: "problem" in found ? describeError(found.problem) : null
  };
}

// scripts/commands/status.ts
var STATES = {
  original: "not patched",
  patched: "patched",
  outdated: 'has an older patch, which "toolcall-guard patch" replaces',
  "earlier-tool": `edited by ${EARLIER_TOOL}, whose edits "toolcall-guard patch" replaces`,
  modified: "patched, then edited",
  unrecognised: "not recognised"
};
function printReport({ file, state, dshVersion, piAiVersion, tested, writable, problem }) {
  const piAi = `pi-ai ${piAiVersion ?? "of unknown version"}${piAiVersion && !tested ? " (untested)" : ""}`;
  const subject = dshVersion ? `DSH ${dshVersion}, ${piAi}` : piAi;
  print(`${subject}: ${STATES[state]}${writable ? "" : " (read-only)"}`, `  ${file}`);
  if (problem) print(`  ${problem}`);
}
function status(options) {
  const targets = chooseTargets(options);
  const adapters = [];
  forEachTarget(targets, ({ file, dshVersion = null }) => adapters.push({ ...adapterStatus(file), dshVersion }));
  if (options.json) console.log(JSON.stringify({ adapters }, null, 2));
  else if (targets.length === 0) print(NO_INSTALL, NAME_ADAPTER);
  else adapters.forEach(printReport);
}
export {
  status
};
