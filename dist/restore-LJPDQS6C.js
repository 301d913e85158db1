import {
  NAME_ADAPTER,
  NO_INSTALL,
  RUNTIME_NAME,
  backupOf,
  chooseTargets,
  forEachTarget,
  inspect,
  isWritable,
  print,
  readText,
  removeLeftovers,
  replaceAdapter,
  requireWritable
} from "./chunk-U3DIBFXM.js";
import "./chunk-HENTMZ5P.js";
import "./chunk-ADH4PB5I.js";

// plugin/patch/restore.ts
import { realpathSync, rmSync } from "node:fs";
function restoreAdapter(path) {
  const text = readText(path);
  const file = realpathSync(path);
  const found = inspect(file, text);
  const isOurs = text.includes(RUNTIME_NAME);
  if ("problem" in found) {
    if (isOurs) throw found.problem;
    return false;
  }
  if (isOurs) {
    requireWritable(file);
    replaceAdapter(file, text, found.original);
  }
  if (isWritable(file)) {
    removeLeftovers(file);
    rmSync(backupOf(file), { force: true });
  }
  return isOurs;
}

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
