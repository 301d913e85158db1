import {
  patchAdapter
} from "./chunk-7XRDUODW.js";
import {
  NAME_ADAPTER,
  NO_INSTALL,
  chooseTargets,
  forEachTarget,
  print
} from "./chunk-J2ME3Z45.js";
import {
  library
} from "./chunk-KLSHKWBR.js";
import {
  GuardError,
  printable
} from "./chunk-ADH4PB5I.js";

// scripts/commands/patch.ts
function printDiff(file, before, after) {
  const diff = library("diff").createPatch(printable(file), before, after, void 0, void 0, { context: 2 });
  process.stdout.write(diff.replace(/(?:[^\t\r\n]|\r(?!\n))+/g, printable));
}
function patch(options) {
  const targets = chooseTargets(options);
  if (targets.length === 0) throw new GuardError(NO_INSTALL, NAME_ADAPTER);
  forEachTarget(targets, ({ file }) => {
    const { changed, before, after, notes } = patchAdapter(file, options);
    if (!changed) return print(`Already patched ${file}`);
    if (options.dryRun) printDiff(file, before, after);
    const details = options.dryRun ? notes : [...notes, "Restart DSH if it is running."];
    print(`${options.dryRun ? "Would patch" : "Patched"} ${file}`, ...details.map((line) => `  ${line}`));
  });
}

export {
  patch
};
