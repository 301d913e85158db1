import {
  adapterStatus
} from "./chunk-WDLEPKHX.js";
import {
  EARLIER_TOOL
} from "./chunk-HOEOQMK3.js";
import "./chunk-HENTMZ5P.js";
import {
  NAME_ADAPTER,
  NO_INSTALL,
  chooseTargets,
  forEachTarget,
  print
} from "./chunk-J2ME3Z45.js";
import "./chunk-4SZEMVYA.js";
import "./chunk-TCPU32M4.js";
import "./chunk-NXL6NUXS.js";
import "./chunk-237ZET6L.js";
import "./chunk-NZQMUFT2.js";
import "./chunk-KLSHKWBR.js";
import "./chunk-ADH4PB5I.js";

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
