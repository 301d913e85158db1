import {
  DSH,
  adapterSeenFrom,
  findPackage,
  versionOf
} from "./chunk-TCPU32M4.js";
import {
  library
} from "./chunk-KLSHKWBR.js";

// plugin/patch/locate.ts
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
var LARGEST_SHIM = 65536;
var SHIM_TARGET = /(?:(?:\$basedir\w*|%~?dp0%?)["'/\\]+|["']|\s(?=\/\S*@deepseek-ai))([^"'\n$%]*@deepseek-ai[/\\]dsh)[/\\]lib[/\\]bin\.js/;
function folderBehind(command) {
  if (!existsSync(command)) return void 0;
  const file = realpathSync(command);
  const linked = dirname(dirname(file));
  if (versionOf(linked, DSH)) return linked;
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > LARGEST_SHIM) return void 0;
  const target = SHIM_TARGET.exec(readFileSync(file, "utf8"))?.[1];
  return target && resolve(dirname(file), target.replaceAll("\\", "/"));
}
function packageManagerFolders({ env, home, node }) {
  const below = (base, name) => base && join(base, name);
  const npmPrefixes = [env.npm_config_prefix ?? env.NPM_CONFIG_PREFIX, join(home, ".npm-global")];
  const npmCaches = [
    env.npm_config_cache ?? env.NPM_CONFIG_CACHE,
    join(home, ".npm"),
    below(env.LOCALAPPDATA, "npm-cache")
  ];
  const pnpmHomes = [
    env.PNPM_HOME,
    join(env.XDG_DATA_HOME || join(home, ".local/share"), "pnpm"),
    join(home, "Library/pnpm"),
    below(env.LOCALAPPDATA, "pnpm")
  ];
  const pnpmCaches = [
    join(env.XDG_CACHE_HOME || join(home, ".cache"), "pnpm"),
    join(home, "Library/Caches/pnpm"),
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
  if (!base || !existsSync(base)) return [];
  const options = { cwd: base, absolute: true, onlyDirectories: true, suppressErrors: true };
  const projects = pattern ? library("fast-glob").sync(pattern, options).sort() : [base];
  return projects.map((project) => join(project, "node_modules", DSH));
}
function describeInstall(candidate) {
  const version = versionOf(candidate, DSH);
  if (!version) return void 0;
  const folder = realpathSync(candidate);
  return { folder, version, adapter: adapterSeenFrom(findPackage(folder, `${DSH}-base`) ?? folder) };
}
function findDshInstalls(dshHome, machine = {}) {
  const { env = process.env, home = homedir(), cwd = process.cwd(), node = process.execPath } = machine;
  const commands = (env.PATH ?? "").split(delimiter).filter(Boolean).flatMap((folder) => ["dsh", "dsh.cmd"].map((name) => resolve(cwd, folder, name)));
  const candidates = [
    ...commands.map((command) => unlessUnreadable(() => folderBehind(command))),
    // DSH links itself here at each launch, which reveals an install made in any other way.
    join(dshHome, "profiles", "node_modules", DSH),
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

export {
  findDshInstalls
};
