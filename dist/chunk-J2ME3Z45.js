import {
  findDshInstalls
} from "./chunk-4SZEMVYA.js";
import {
  currentDshHome
} from "./chunk-237ZET6L.js";
import {
  GuardError,
  describeError,
  printable
} from "./chunk-ADH4PB5I.js";

// scripts/commands/adapters.ts
import { resolve } from "node:path";
var NO_INSTALL = "Found no install of DSH with a pi-ai adapter.";
var NAME_ADAPTER = `Put "dsh" on PATH or run it once, or name pi-ai's openai-completions.js with --adapter.`;
function chooseTargets({ adapter }) {
  if (adapter !== void 0) return [{ file: resolve(adapter) }];
  const found = findDshInstalls(currentDshHome()).flatMap(
    ({ adapter: file, version }) => file ? { file, dshVersion: version } : []
  );
  return [...new Map(found.map((target) => [target.file, target])).values()];
}
function print(...lines) {
  for (const line of lines) console.log(printable(line));
}
function forEachTarget(targets, act) {
  for (const target of targets) {
    try {
      act(target);
    } catch (error) {
      const lines = error instanceof GuardError ? [error.message, error.remedy] : [describeError(error)];
      console.error([`toolcall-guard: ${target.file}`, ...lines].map(printable).join("\n  "));
      process.exitCode = 1;
    }
  }
}

export {
  NO_INSTALL,
  NAME_ADAPTER,
  chooseTargets,
  print,
  forEachTarget
};
