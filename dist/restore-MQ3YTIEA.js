import {
  restoreAdapter
} from "./chunk-P7PPHI3O.js";
import "./chunk-HOEOQMK3.js";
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
