import {
  loadSettings
} from "./chunk-VR2OJPTH.js";
import {
  printable
} from "./chunk-ADH4PB5I.js";

// scripts/diagnosis/settings.ts
function settingsWithWarnings() {
  const { settings, problems } = loadSettings();
  for (const problem of problems) console.error(`toolcall-guard: ${printable(problem)}`);
  return settings;
}

export {
  settingsWithWarnings
};
