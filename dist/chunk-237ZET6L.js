import {
  library
} from "./chunk-KLSHKWBR.js";

// scripts/history/store.ts
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
var LOG_NAMES = ["session.jsonl.zstd", "session.jsonl"];
var STORE_DEPTH = 2;
function homeNamedBy(env, userHome) {
  if (!env.DSH_HOME?.trim()) return join(userHome, ".dsh");
  return env.DSH_HOME.replace(/^~(?=$|[\\/])/, () => userHome);
}
var currentDshHome = () => resolve(homeNamedBy(process.env, homedir()));
function patchFilesOf(home) {
  const profiles = join(home, "profiles");
  const folders = existsSync(profiles) ? readdirSync(profiles).map((name) => join(profiles, name)) : [];
  return [home, ...folders].map((folder) => join(folder, "cordis.patch.yml")).filter((file) => existsSync(file));
}
function persistenceEntries(patchFile) {
  const text = new TextDecoder().decode(readFileSync(patchFile));
  if (!text.includes("session-persistence")) return [];
  const { parseDocument } = library("yaml");
  return [parseDocument(text).toJS()].flat().flatMap((entry) => entry?.insert ?? entry).filter((entry) => entry && entry.disabled !== true && `${entry.id} ${entry.name}`.includes("session-persistence"));
}
function storesOf(home) {
  const stores = { folders: [join(home, "sessions")], sqliteIn: void 0 };
  for (const file of patchFilesOf(home)) {
    for (const { name, config } of persistenceEntries(file)) {
      if (String(name).includes("session-persistence-sqlite")) stores.sqliteIn = file;
      const root = String(config?.root);
      const inHome = /^dshHomePath\(['"]([^'"]+)['"]\)$/.exec(root)?.[1];
      if (inHome) stores.folders.push(join(home, inHome));
      else if (isAbsolute(root)) stores.folders.push(root);
    }
  }
  return { ...stores, folders: [...new Set(stores.folders)] };
}
function* logsIn(folder, onUnreadable, depth = STORE_DEPTH) {
  let entries = [];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (error.code !== "ENOENT") onUnreadable(folder, error);
  }
  for (const entry of entries) {
    if (LOG_NAMES.includes(entry.name)) yield join(folder, entry.name);
    else if (depth > 0 && entry.isDirectory()) yield* logsIn(join(folder, entry.name), onUnreadable, depth - 1);
  }
}

export {
  homeNamedBy,
  currentDshHome,
  storesOf,
  logsIn
};
