import {
  restoreAdapter
} from "./chunk-7YK2GOSQ.js";
import "./chunk-YBLCY4BM.js";
import "./chunk-HENTMZ5P.js";
import {
  NAME_ADAPTER,
  NO_INSTALL,
  chooseTargets,
  forEachTarget,
  print
} from "./chunk-WL3ZMXI6.js";
import "./chunk-K2OT3TMQ.js";
import "./chunk-OFEK6CFY.js";
import "./chunk-W4724JQ5.js";
import "./chunk-A7I4342D.js";
import "./chunk-NZQMUFT2.js";
import "./chunk-ADH4PB5I.js";

// scripts/commands/restore.ts
var PLUGIN_PATCHES_AGAIN = "  If the plugin is installed, it patches the file again when DSH starts.";
function restore(options) {
  const targets = chooseTargets(options);
  if (targets.length === 0) print(NO_INSTALL, NAME_ADAPTER);
  forEachTarget(targets, ({ file }) => {
    if (restoreAdapter(file)) print(`Restored ${file}`, PLUGIN_PATCHES_AGAIN);
    else print(`Nothing to restore in ${file}`);
  });
}
export {
  restore
};
