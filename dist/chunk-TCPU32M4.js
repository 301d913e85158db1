// plugin/patch/resolve.ts
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
var DSH = "@deepseek-ai/dsh";
var PI_AI = "@earendil-works/pi-ai";
var ADAPTER_PATHS = ["dist/api/openai-completions.js", "dist/providers/openai-completions.js"];
function findPackage(folder, name) {
  const candidate = join(folder, "node_modules", name);
  if (existsSync(join(candidate, "package.json"))) return realpathSync(candidate);
  return dirname(folder) === folder ? void 0 : findPackage(dirname(folder), name);
}
function versionOf(folder, name) {
  try {
    const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    return manifest.name === name ? String(manifest.version) : void 0;
  } catch {
    return void 0;
  }
}
function adapterSeenFrom(folder) {
  const plugin = findPackage(folder, `${DSH}-llm-pi-ai`);
  const piAi = plugin && findPackage(plugin, PI_AI);
  return piAi ? ADAPTER_PATHS.map((path) => join(piAi, path)).find((file) => existsSync(file)) : void 0;
}

export {
  DSH,
  PI_AI,
  findPackage,
  versionOf,
  adapterSeenFrom
};
