import {
  inspect,
  isTested,
  isWritable,
  piAiVersionOf,
  readText
} from "./chunk-HOEOQMK3.js";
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

export {
  adapterStatus
};
