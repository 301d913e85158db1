import {
  DSH,
  adapterSeenFrom,
  findPackage,
  library,
  versionOf
} from "./chunk-OFEK6CFY.js";
import {
  configHome
} from "./chunk-NZQMUFT2.js";
import {
  currentDshHome
} from "./chunk-A7I4342D.js";
import {
  GuardError,
  describeError,
  printable
} from "./chunk-ADH4PB5I.js";

// scripts/setup/hosts.ts
import { existsSync, statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
var HOST_TITLES = { dsh: "DSH", opencode: "OpenCode" };
var openCodeFolder = () => resolve(configHome(), "opencode");
var pathFolders = () => (process.env.PATH ?? "").split(delimiter).filter(Boolean);
function findOnPath(name) {
  const extensions = process.platform === "win32" ? [".exe", ".cmd", ".bat", ".ps1"] : [""];
  return pathFolders().flatMap((folder) => extensions.map((extension) => resolve(folder, name + extension))).find((file) => existsSync(file) && statSync(file).isFile());
}
function findHosts() {
  const traces = [
    ["dsh", join(currentDshHome(), "profiles")],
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
import { existsSync as existsSync2, readFileSync, realpathSync, statSync as statSync2 } from "node:fs";
import { homedir } from "node:os";
import { delimiter as delimiter2, dirname, join as join2, resolve as resolve2 } from "node:path";
var LARGEST_SHIM = 65536;
var SHIM_TARGET = /(?:(?:\$basedir\w*|%~?dp0%?)["'/\\]+|["']|\s(?=\/\S*@deepseek-ai))([^"'\n$%]*@deepseek-ai[/\\]dsh)[/\\]lib[/\\]bin\.js/;
function folderBehind(command) {
  if (!existsSync2(command)) return void 0;
  const file = realpathSync(command);
  const linked = dirname(dirname(file));
  if (versionOf(linked, DSH)) return linked;
  const stats = statSync2(file);
  if (!stats.isFile() || stats.size > LARGEST_SHIM) return void 0;
  const target = SHIM_TARGET.exec(readFileSync(file, "utf8"))?.[1];
  return target && resolve2(dirname(file), target.replaceAll("\\", "/"));
}
function packageManagerFolders({ env, home, node }) {
  const below = (base, name) => base && join2(base, name);
  const npmPrefixes = [env.npm_config_prefix ?? env.NPM_CONFIG_PREFIX, join2(home, ".npm-global")];
  const npmCaches = [
    env.npm_config_cache ?? env.NPM_CONFIG_CACHE,
    join2(home, ".npm"),
    below(env.LOCALAPPDATA, "npm-cache")
  ];
  const pnpmHomes = [
    env.PNPM_HOME,
    join2(env.XDG_DATA_HOME || join2(home, ".local/share"), "pnpm"),
    join2(home, "Library/pnpm"),
    below(env.LOCALAPPDATA, "pnpm")
  ];
  const pnpmCaches = [
    join2(env.XDG_CACHE_HOME || join2(home, ".cache"), "pnpm"),
    join2(home, "Library/Caches/pnpm"),
    below(env.LOCALAPPDATA, "pnpm-cache")
  ];
  const each = (bases, name, pattern = "") => bases.map((base) => [below(base, name), pattern]);
  return [
    ...each([...npmPrefixes, dirname(dirname(node))], "lib"),
    ...each([...npmPrefixes, dirname(node), below(env.APPDATA, "npm")], "."),
    ...each(pnpmHomes, "global", "{*,*/*}"),
    ...each(npmCaches, "_npx", "*"),
    ...each(pnpmCaches, "dlx", "*/pkg")
  ];
}
function expand(base, pattern) {
  if (!base || !existsSync2(base)) return [];
  const options = { cwd: base, absolute: true, onlyDirectories: true, suppressErrors: true };
  const projects = pattern ? library("fast-glob").sync(pattern, options).sort() : [base];
  return projects.map((project) => join2(project, "node_modules", DSH));
}
function describeInstall(candidate) {
  const version = versionOf(candidate, DSH);
  if (!version) return void 0;
  const folder = realpathSync(candidate);
  return { folder, version, adapter: adapterSeenFrom(findPackage(folder, `${DSH}-base`) ?? folder) };
}
function findDshInstalls(dshHome, machine = {}) {
  const { env = process.env, home = homedir(), cwd = process.cwd(), node = process.execPath } = machine;
  const commands = (env.PATH ?? "").split(delimiter2).filter(Boolean).flatMap((folder) => ["dsh", "dsh.cmd"].map((name) => resolve2(cwd, folder, name)));
  const candidates = [
    ...commands.map((command) => unlessUnreadable(() => folderBehind(command))),
    // DSH links itself here at each launch, which reveals an install made in any other way.
    join2(dshHome, "profiles", "node_modules", DSH),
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
