import {
  RUNTIME_NAME,
  backupOf,
  inspect,
  isWritable,
  readText,
  removeLeftovers,
  replaceAdapter,
  requireWritable
} from "./chunk-HOEOQMK3.js";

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

export {
  restoreAdapter
};
