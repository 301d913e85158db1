// scripts/history/survey.ts
var TITLE_LENGTH = 60;
var blocksIn = (content) => Array.isArray(content) ? content : [];
function count(counts, id) {
  if (typeof id === "string") counts.set(id, (counts.get(id) ?? 0) + 1);
}
function survey(rows) {
  const found = { id: void 0, title: void 0, time: void 0, faultyIds: /* @__PURE__ */ new Map() };
  const requested = /* @__PURE__ */ new Map();
  const started = /* @__PURE__ */ new Map();
  for (const { type, id, time, data, surfaceOp } of rows) {
    if (typeof time === "number") found.time = time;
    if (type === "session") found.id = String(id);
    else if (type === "session/title") found.title = String(data?.title);
    else if (type === "user/message") found.title ??= blocksIn(data?.content)[0]?.text?.slice(0, TITLE_LENGTH);
    else if (type === "tool/call") count(started, data?.callId);
    else if (type === "assistant/message" && typeof surfaceOp !== "object") {
      for (const block of blocksIn(data?.message?.content)) if (block.type === "tool-call") count(requested, block.id);
    }
  }
  for (const [id, calls] of [...started, ...requested]) {
    if (id === "" || calls > 1) found.faultyIds.set(id, Math.max(calls, found.faultyIds.get(id) ?? 0));
  }
  return found;
}

export {
  blocksIn,
  survey
};
