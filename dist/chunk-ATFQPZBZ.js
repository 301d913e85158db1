import {
  currentDshHome
} from "./chunk-A7I4342D.js";
import {
  GuardError,
  describeError,
  printable
} from "./chunk-ADH4PB5I.js";

// plugin/patch/libraries.ts
import { createRequire } from "node:module";
function library(name) {
  return createRequire(import.meta.url)(name);
}

// scripts/setup/hosts.ts
import { existsSync, statSync } from "node:fs";
import { delimiter, join as join2, resolve } from "node:path";

// plugin/paths.ts
import { homedir } from "node:os";
import { join } from "node:path";
function xdgFolder(variable, ...fallback) {
  return process.env[variable] || join(homedir(), ...fallback);
}
var configHome = () => xdgFolder("XDG_CONFIG_HOME", ".config");
var settingsFile = () => join(configHome(), "toolcall-guard", "config.jsonc");
var dataFolder = () => join(xdgFolder("XDG_DATA_HOME", ".local", "share"), "toolcall-guard");
var stateFolder = () => join(xdgFolder("XDG_STATE_HOME", ".local", "state"), "toolcall-guard");

// scripts/setup/hosts.ts
var HOST_TITLES = { dsh: "DSH", opencode: "OpenCode" };
var openCodeFolder = () => resolve(configHome(), "opencode");
var pathFolders = () => (process.env.PATH ?? "").split(delimiter).filter(Boolean);
function findOnPath(name) {
  const extensions = process.platform === "win32" ? [".exe", ".cmd", ".bat", ".ps1"] : [""];
  return pathFolders().flatMap((folder) => extensions.map((extension) => resolve(folder, name + extension))).find((file) => existsSync(file) && statSync(file).isFile());
}
function findHosts() {
  const traces = [
    ["dsh", join2(currentDshHome(), "profiles")],
    ["opencode", openCodeFolder()]
  ];
  return traces.flatMap(([name, trace]) => {
    const program = findOnPath(name);
    return program || existsSync(trace) ? [{ name, program }] : [];
  });
}

// scripts/commands/adapters.ts
import { resolve as resolve3 } from "node:path";

// plugin/patch/locate.ts
import { existsSync as existsSync3, readFileSync as readFileSync2, realpathSync as realpathSync2, statSync as statSync2 } from "node:fs";
import { homedir as homedir2 } from "node:os";
import { delimiter as delimiter2, dirname as dirname2, join as join4, resolve as resolve2 } from "node:path";

// plugin/patch/resolve.ts
import { existsSync as existsSync2, readFileSync, realpathSync } from "node:fs";
import { dirname, join as join3 } from "node:path";
var DSH = "@deepseek-ai/dsh";
var PI_AI = "@earendil-works/pi-ai";
var ADAPTER_PATHS = ["dist/api/openai-completions.js", "dist/providers/openai-completions.js"];
function findPackage(folder, name) {
  const candidate = join3(folder, "node_modules", name);
  if (existsSync2(join3(candidate, "package.json"))) return realpathSync(candidate);
  return dirname(folder) === folder ? void 0 : findPackage(dirname(folder), name);
}
function versionOf(folder, name) {
  try {
    const manifest = JSON.parse(readFileSync(join3(folder, "package.json"), "utf8"));
    return manifest.name === name ? String(manifest.version) : void 0;
  } catch {
    return void 0;
  }
}
function adapterSeenFrom(folder) {
  const plugin = findPackage(folder, `${DSH}-llm-pi-ai`);
  const piAi = plugin && findPackage(plugin, PI_AI);
  return piAi ? ADAPTER_PATHS.map((path) => join3(piAi, path)).find((file) => existsSync2(file)) : void 0;
}

// plugin/patch/locate.ts
var LARGEST_SHIM = 65536;
var SHIM_TARGET = /(?:(?:\$basedir\w*|%~?dp0%?)["'/\\]+|["']|\s(?=\/\S*@deepseek-ai))([^"'\n$%]*@deepseek-ai[/\\]dsh)[/\\]lib[/\\]bin\.js/;
function folderBehind(command) {
  if (!existsSync3(command)) return void 0;
  const file = realpathSync2(command);
  const linked = dirname2(dirname2(file));
  if (versionOf(linked, DSH)) return linked;
  const stats = statSync2(file);
  if (!stats.isFile() || stats.size > LARGEST_SHIM) return void 0;
  const target = SHIM_TARGET.exec(readFileSync2(file, "utf8"))?.[1];
  return target && resolve2(dirname2(file), target.replaceAll("\\", "/"));
}
function packageManagerFolders({ env, home, node }) {
  const below = (base, name) => base && join4(base, name);
  const npmPrefixes = [env.npm_config_prefix ?? env.NPM_CONFIG_PREFIX, join4(home, ".npm-global")];
  const npmCaches = [
    env.npm_config_cache ?? env.NPM_CONFIG_CACHE,
    join4(home, ".npm"),
    below(env.LOCALAPPDATA, "npm-cache")
  ];
  const pnpmHomes = [
    env.PNPM_HOME,
    join4(env.XDG_DATA_HOME || join4(home, ".local/share"), "pnpm"),
    join4(home, "Library/pnpm"),
    below(env.LOCALAPPDATA, "pnpm")
  ];
  const pnpmCaches = [
    join4(env.XDG_CACHE_HOME || join4(home, ".cache"), "pnpm"),
    join4(home, "Library/Caches/pnpm"),
    below(env.LOCALAPPDATA, "pnpm-cache")
  ];
  const each = (bases, name, pattern = "") => bases.map((base) => [below(base, name), pattern]);
  return [
    ...each([...npmPrefixes, dirname2(dirname2(node))], "lib"),
    ...each([...npmPrefixes, dirname2(node), below(env.APPDATA, "npm")], "."),
    ...each(pnpmHomes, "global", "{*,*/*}"),
    ...each(npmCaches, "_npx", "*"),
    ...each(pnpmCaches, "dlx", "*/pkg")
  ];
}
function expand(base, pattern) {
  if (!base || !existsSync3(base)) return [];
  const options = { cwd: base, absolute: true, onlyDirectories: true, suppressErrors: true };
  const projects = pattern ? library("fast-glob").sync(pattern, options).sort() : [base];
  return projects.map((project) => join4(project, "node_modules", DSH));
}
function describeInstall(candidate) {
  const version = versionOf(candidate, DSH);
  if (!version) return void 0;
  const folder = realpathSync2(candidate);
  return { folder, version, adapter: adapterSeenFrom(findPackage(folder, `${DSH}-base`) ?? folder) };
}
function findDshInstalls(dshHome, machine = {}) {
  const { env = process.env, home = homedir2(), cwd = process.cwd(), node = process.execPath } = machine;
  const commands = (env.PATH ?? "").split(delimiter2).filter(Boolean).flatMap((folder) => ["dsh", "dsh.cmd"].map((name) => resolve2(cwd, folder, name)));
  const candidates = [
    ...commands.map((command) => unlessUnreadable(() => folderBehind(command))),
    // DSH links itself here at each launch, which reveals an install made in any other way.
    join4(dshHome, "profiles", "node_modules", DSH),
    findPackage(cwd, DSH),
    ...packageManagerFolders({ env, home, cwd, node }).flatMap(([base, pattern]) => expand(base, pattern))
  ];
  const installs = candidates.flatMap((candidate) => candidate && describeInstall(candidate) || []);
  return [...new Map(installs.map((install) => [install.folder, install])).values()];
}
function unlessUnreadable(read) {
  try {
    return read();
  } catch {
    return void 0;
  }
}

// scripts/commands/adapters.ts
var NO_INSTALL = "Found no install of DSH with a pi-ai adapter.";
var NAME_ADAPTER = `Put "dsh" on PATH or run it once, or name pi-ai's openai-completions.js with --adapter.`;
function chooseTargets({ adapter }) {
  if (adapter !== void 0) return [{ file: resolve3(adapter) }];
  const found = findDshInstalls(currentDshHome()).flatMap(
    ({ adapter: file, version }) => file ? { file, dshVersion: version } : []
  );
  return [...new Map(found.map((target) => [target.file, target])).values()];
}
function print(...lines) {
  for (const line of lines) console.log(printable(line));
}
function forEachTarget(targets, act) {
  for (const target of targets) {
    try {
      act(target);
    } catch (error) {
      const lines = error instanceof GuardError ? [error.message, error.remedy] : [describeError(error)];
      console.error([`toolcall-guard: ${target.file}`, ...lines].map(printable).join("\n  "));
      process.exitCode = 1;
    }
  }
}

export {
  library,
  PI_AI,
  versionOf,
  settingsFile,
  dataFolder,
  stateFolder,
  HOST_TITLES,
  openCodeFolder,
  findOnPath,
  findHosts,
  NO_INSTALL,
  NAME_ADAPTER,
  chooseTargets,
  print,
  forEachTarget
};
