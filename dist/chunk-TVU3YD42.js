import {
  clip
} from "./chunk-UNM6XL5Z.js";
import {
  listed,
  parseObject
} from "./chunk-VR2OJPTH.js";
import {
  forShell
} from "./chunk-FBIOZH5R.js";

// scripts/diagnosis/model-list.ts
var NAMES_SHOWN = 8;
function modelsIn({ ok, text }) {
  const { data } = ok && parseObject(text) || {};
  if (data !== null && !Array.isArray(data)) return void 0;
  return listed(data ?? []).filter(({ id }) => typeof id === "string");
}
var stemOf = (name) => name.toLowerCase().replace(/^.*\//, "").replace(/:.*$/, "");
function namesLike(model, names) {
  const untagged = (name) => name.toLowerCase().replace(/:latest$/, "");
  const sameButCase = names.filter((name) => untagged(name) === untagged(model));
  return sameButCase.length ? sameButCase : names.filter((name) => stemOf(name) === stemOf(model));
}
function someOf(names) {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  return names.slice(0, NAMES_SHOWN).map((name) => clip(name, 100)).join(", ") + more;
}
function howToGet(model, names, isOllama) {
  const near = namesLike(model, names);
  if (near.length) return `Use ${near.length > 1 ? "one of: " : ""}${someOf(near)}.`;
  const pull = `run: ollama pull ${forShell(model, "MODEL")}`;
  if (!names.length) return isOllama ? `It has no models yet; ${pull}` : "Load a model on the server.";
  return `Use one of: ${someOf(names)}.${isOllama ? ` Or ${pull}` : ""}`;
}

export {
  modelsIn,
  namesLike,
  someOf,
  howToGet
};
