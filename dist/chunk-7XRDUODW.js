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
} from "./chunk-HOEOQMK3.js";
import {
  library
} from "./chunk-KLSHKWBR.js";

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

export {
  patchAdapter
};
