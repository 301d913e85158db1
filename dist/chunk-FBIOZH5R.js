import {
  GuardError
} from "./chunk-ADH4PB5I.js";

// plugin/text.ts
function decodeText(bytes, name) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new GuardError(`${name} is not UTF-8 text.`, "Save it as UTF-8 (not UTF-16, GBK or ANSI).");
  }
}
var withCommas = (count) => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
var forShell = (word, placeholder) => /^\w[\w.:/-]*$/.test(word) ? word : placeholder;

export {
  decodeText,
  withCommas,
  forShell
};
