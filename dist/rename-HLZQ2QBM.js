import {
  survey
} from "./chunk-H6XFY4OH.js";
import {
  encodeFrame,
  framesOf,
  rowsOf
} from "./chunk-7BG6X3YD.js";
import {
  MISSING_ID,
  newPrefix,
  serverIdOf
} from "./chunk-K5WHU5KT.js";
import {
  GuardError
} from "./chunk-ADH4PB5I.js";

// scripts/history/rename.ts
import { isDeepStrictEqual } from "node:util";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
function planEdits(calls) {
  const plan = /* @__PURE__ */ new Map();
  for (const call of calls) {
    const id = newPrefix() + (serverIdOf(call.id) || MISSING_ID);
    for (const { line, path, spell } of call.references) {
      const edits = plan.get(line) ?? [];
      edits.push({ path, value: spell(id) });
      plan.set(line, edits);
    }
  }
  return plan;
}
function editLine(line, edits) {
  const tree = parseTree(line.toString("latin1"));
  const spans = edits.flatMap(({ path, value }) => {
    const node = tree && findNodeAtLocation(tree, path);
    return node ? [{ start: node.offset, end: node.offset + node.length, value }] : [];
  });
  const pieces = [];
  let copied = 0;
  for (const { start, end, value } of spans.sort((a, b) => a.start - b.start)) {
    pieces.push(line.subarray(copied, start), Buffer.from(JSON.stringify(value)));
    copied = end;
  }
  return Buffer.concat([...pieces, line.subarray(copied)]);
}
function applyEdits(log, plan) {
  const frames = [];
  let number = 0;
  for (const { stored, lines, torn } of framesOf(log)) {
    const edited = lines.map((line) => {
      const edits = plan.get(number++);
      return edits ? editLine(line, edits) : line;
    });
    const changed = edited.some((line, index) => line !== lines[index]);
    frames.push(changed ? Buffer.from(encodeFrame(log, edited, torn)) : stored);
  }
  return { ...log, bytes: Buffer.concat(frames) };
}
function assign(row, { path, value }) {
  const holder = path.slice(0, -1).reduce((parent, key) => parent[key], row);
  holder[String(path.at(-1))] = value;
}
function differsOnlyAsPlanned(original, repaired, plan) {
  const actual = rowsOf(repaired);
  let number = 0;
  for (const expected of rowsOf(original)) {
    for (const edit of plan.get(number++) ?? []) assign(expected, edit);
    if (!isDeepStrictEqual(actual.next().value, expected)) return false;
  }
  return actual.next().done === true;
}
function renameCalls(log, calls) {
  const plan = planEdits(calls);
  const repaired = applyEdits(log, plan);
  if (differsOnlyAsPlanned(log, repaired, plan) && survey(rowsOf(repaired)).faultyIds.size === 0) return repaired;
  throw new GuardError("The repaired copy failed its check.", "Please report this as a bug in toolcall-guard.");
}
export {
  renameCalls
};
