// plugin/calls/ids.ts
var PREFIX = /^tg[0-9a-z]{8}_/;
var PREFIX_VALUES = 36n ** 8n;
var MISSING_ID = "call00000";
function newPrefix() {
  const [random = 0n] = crypto.getRandomValues(new BigUint64Array(1));
  return `tg${(random % PREFIX_VALUES).toString(36).padStart(8, "0")}_`;
}
function serverIdOf(storedId) {
  return storedId.replace(PREFIX, "");
}
function isMistralShaped(id) {
  return /^[A-Za-z0-9]{9}$/.test(id);
}
function variantOf(id, nth) {
  const numbered = isMistralShaped(id) ? null : /^(.*[^A-Za-z0-9]|)(\d{1,8})$/.exec(id);
  if (numbered) return `${numbered[1]}${Number(numbered[2]) + nth}`;
  const tail = nth.toString(36);
  return id.slice(0, -tail.length) + tail;
}
function distinctIds() {
  const taken = /* @__PURE__ */ new Set();
  const repeats = /* @__PURE__ */ new Map();
  return (id) => {
    let nth = repeats.get(id) ?? 0;
    let distinct = id;
    while (taken.has(distinct)) distinct = variantOf(id, ++nth);
    repeats.set(id, nth);
    taken.add(distinct);
    return distinct;
  };
}
function restoreIds(request) {
  const distinct = distinctIds();
  let awaitingResult = /* @__PURE__ */ new Map();
  let changed = false;
  const replace = (storedId, id = serverIdOf(storedId)) => {
    changed ||= id !== storedId;
    return id;
  };
  const messages = request.messages.map((message) => {
    const restored = { ...message };
    if (typeof message.tool_call_id === "string") {
      restored.tool_call_id = replace(message.tool_call_id, awaitingResult.get(message.tool_call_id)?.shift());
    }
    if (message.tool_calls?.length) {
      awaitingResult = /* @__PURE__ */ new Map();
      restored.tool_calls = message.tool_calls.map((call) => {
        const storedId = call.id ?? "";
        const id = replace(storedId, distinct(serverIdOf(storedId) || MISSING_ID));
        awaitingResult.set(storedId, [...awaitingResult.get(storedId) ?? [], id]);
        return { ...call, id };
      });
    }
    if (Array.isArray(message.reasoning_details)) {
      restored.reasoning_details = message.reasoning_details.map(
        (detail) => detail?.id ? { ...detail, id: replace(detail.id, awaitingResult.get(detail.id)?.[0]) } : detail
      );
    }
    return restored;
  });
  return changed ? { ...request, messages } : request;
}

export {
  MISSING_ID,
  newPrefix,
  serverIdOf,
  isMistralShaped,
  restoreIds
};
