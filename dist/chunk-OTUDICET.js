import {
  EARLIER_TOOL,
  PATCH_VERSION,
  REMOVE_EARLIER_TOOL,
  RUNTIME_NAME,
  addStamp,
  backupOf,
  findAnchors,
  inspect,
  parseModule,
  piAiVersionOf,
  readText,
  removeLeftovers,
  replaceAdapter,
  requireWritable,
  runtimeText,
  sha256,
  untestedNote,
  writeBeside
} from "./chunk-PKXG5WZD.js";
import {
  NAME_ADAPTER,
  NO_INSTALL,
  chooseTargets,
  forEachTarget,
  library,
  print
} from "./chunk-ATFQPZBZ.js";
import {
  GuardError,
  printable
} from "./chunk-ADH4PB5I.js";

// plugin/patch/apply.ts
import { realpathSync } from "node:fs";

// plugin/patch/transform.ts
var HEADING = '// Added by toolcall-guard to repair tool calls. "toolcall-guard restore" takes it out again.';
function transform(original, runtime) {
  const insertions = Object.entries(findAnchors(parseModule(original))).flatMap(([name, { start, end }]) => [
    { at: start, text: `${RUNTIME_NAME}.${name}(` },
    { at: end, text: ")" }
  ]).concat({ at: original.length, text: `
${HEADING}
${runtime}
` }).sort((a, b) => a.at - b.at);
  const edited = new (library("magic-string")).default(original);
  const added = [];
  let shift = 0;
  for (const { at, text } of insertions) {
    edited.appendLeft(at, text);
    added.push([at + shift, text.length]);
    shift += text.length;
  }
  const fields = { version: PATCH_VERSION, runtime: sha256(runtime), original: sha256(original), added };
  const patched = addStamp(edited.toString(), fields);
  parseModule(patched);
  return patched;
}

// plugin/patch/apply.ts
function patchAdapter(path, { dryRun = false } = {}) {
  const before = readText(path);
  const file = realpathSync(path);
  const found = inspect(file, before);
  if ("problem" in found) throw found.problem;
  if (found.state === "patched") return { changed: false, before, after: before, notes: [] };
  if (!dryRun) requireWritable(file);
  const after = transform(found.original, runtimeText());
  if (!dryRun) {
    removeLeftovers(file);
    writeBeside(file, backupOf(file), found.original);
    replaceAdapter(file, before, after);
  }
  const notes = [
    untestedNote(piAiVersionOf(file)),
    found.state === "outdated" && "This replaces an older patch.",
    found.state === "earlier-tool" && `This replaces the edits of ${EARLIER_TOOL}. ${REMOVE_EARLIER_TOOL}`
  ];
  return { changed: true, before, after, notes: notes.filter((note) => typeof note === "string") };
}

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
