import {
  copyTree,
  removeTree
} from "./chunk-BWXDOPOC.js";
import {
  survey
} from "./chunk-H6XFY4OH.js";
import {
  readLog,
  rowsOf
} from "./chunk-7BG6X3YD.js";
import {
  patch
} from "./chunk-L2K2ETUR.js";
import "./chunk-3LAFE655.js";
import {
  restoreAdapter
} from "./chunk-RNRHNRBY.js";
import {
  HOST_TITLES,
  chooseTargets,
  findHosts,
  findOnPath,
  forEachTarget,
  openCodeFolder,
  print
} from "./chunk-BCY7JQTB.js";
import "./chunk-MNUA6UEN.js";
import "./chunk-OFEK6CFY.js";
import {
  packageRoot
} from "./chunk-HENTMZ5P.js";
import {
  dataFolder,
  settingsFile,
  stateFolder
} from "./chunk-NZQMUFT2.js";
import {
  currentDshHome,
  logsIn,
  storesOf
} from "./chunk-A7I4342D.js";
import {
  GuardError,
  describeError,
  printable
} from "./chunk-ADH4PB5I.js";

// scripts/history/count.ts
function* until(deadline, rows) {
  for (const row of rows) {
    if (performance.now() >= deadline) throw new Error("Out of time.");
    yield row;
  }
}
async function countBrokenConversations(home, milliseconds = 2e3) {
  const deadline = performance.now() + milliseconds;
  const count = { broken: 0, complete: true };
  const missed = () => {
    count.complete = false;
  };
  try {
    const { folders, sqliteIn } = storesOf(home ?? currentDshHome());
    if (sqliteIn) missed();
    for (const folder of folders) {
      for (const file of logsIn(folder, missed)) {
        if (performance.now() >= deadline) return { ...count, complete: false };
        try {
          if (survey(until(deadline, rowsOf(readLog(file)))).faultyIds.size > 0) count.broken++;
        } catch {
          missed();
        }
      }
    }
  } catch {
    missed();
  }
  return count;
}

// scripts/setup/dsh.ts
import { existsSync as existsSync3, symlinkSync } from "node:fs";
import { basename as basename2, join as join3 } from "node:path";
import { writeFileSync } from "atomically";
import { stringify } from "yaml";

// scripts/setup/locations.ts
import { join, resolve } from "node:path";
var PACKAGE = "toolcall-guard";
var installedCopy = () => resolve(dataFolder(), "package");
var linkSpec = () => `link:${installedCopy().replaceAll("\\", "/")}`;
var profilesFolder = () => join(currentDshHome(), "profiles");
var loaderIn = (configFolder) => join(configFolder, "plugins", `${PACKAGE}.js`);
var LOADER_HEADING = '// Written by "toolcall-guard setup". "toolcall-guard setup --uninstall" removes it.\n';

// scripts/setup/registrations.ts
import { existsSync as existsSync2, readdirSync } from "node:fs";
import { basename, dirname, join as join2, resolve as resolve2 } from "node:path";
import { fileURLToPath } from "node:url";
import glob from "fast-glob";

// scripts/setup/config-files.ts
import { existsSync, readFileSync } from "node:fs";
import { parse, printParseErrorCode } from "jsonc-parser";
import { parseDocument } from "yaml";
var readText = (file) => existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : "";
function unparsable(file, text, offset, fault) {
  const line = text.slice(0, offset).split("\n").length;
  const inWords = fault.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ").toLowerCase();
  const cause = text.includes("\0") ? "it is not saved as UTF-8" : inWords;
  return new GuardError(`${file} does not parse at line ${line}: ${cause}.`, "Correct the file and run this again.");
}
function readJson(file, { strict = false, text = readText(file) } = {}) {
  const errors = [];
  const value = parse(text, errors, { allowEmptyContent: true, allowTrailingComma: !strict, disallowComments: strict });
  const [first] = errors;
  if (first) throw unparsable(file, text, first.offset, printParseErrorCode(first.error));
  return value ?? void 0;
}
function readYaml(file) {
  const text = readText(file).replace(/\r\n?/g, "\n");
  const document = parseDocument(text);
  const [first] = document.errors;
  if (first) throw unparsable(file, text, first.pos[0], first.code);
  return document.toJS();
}
var asList = (value) => Array.isArray(value) ? value : [];

// scripts/setup/registrations.ts
var readProfile = (folder) => readJson(join2(folder, "package.json"), { strict: true }) ?? {};
var PACKAGE_SPEC = /(^|[/\\:])toolcall-guard(@.*|(\.git)?(#.*)?|(-\d[^/\\]*)?\.tgz|\/(dsh|server)?)$/;
function namesThisPackage(spec, base) {
  if (typeof spec !== "string") return false;
  if (PACKAGE_SPEC.test(spec)) return true;
  try {
    const path = spec.startsWith("file://") ? fileURLToPath(spec) : resolve2(base, spec);
    const root = basename(dirname(path)) === "dist" ? dirname(dirname(path)) : path;
    return readJson(join2(root, "package.json"))?.name === PACKAGE;
  } catch {
    return false;
  }
}
function insertedBy(folder, profile) {
  const file = join2(folder, "cordis.patch.yml");
  const inserted = asList(readYaml(file)).flatMap((patch2) => asList(patch2?.insert)).some((entry) => entry?.id === PACKAGE || namesThisPackage(entry?.name, folder));
  return inserted ? [{ host: "dsh", route: "config", file, profile }] : [];
}
function registeredInProfile(profile) {
  const folder = join2(profilesFolder(), profile);
  const { dependencies, dsh } = readProfile(folder);
  const found = insertedBy(folder, profile);
  if (!asList(dsh?.profile?.bundles).includes(PACKAGE)) return found;
  const route = dependencies?.[PACKAGE] === linkSpec() ? "setup" : "dsh plugin";
  return [{ host: "dsh", route, file: join2(folder, "package.json"), profile }, ...found];
}
function dshProfiles() {
  const names = existsSync2(profilesFolder()) ? readdirSync(profilesFolder()) : [];
  return names.filter((name) => existsSync2(join2(profilesFolder(), name, "package.json")));
}
function dshRegistrations(profiles = dshProfiles()) {
  return [...insertedBy(currentDshHome()), ...profiles.flatMap(registeredInProfile)];
}
function pluginsIn(file) {
  const text = readText(file).replace(/\{(env|file):[^{}\n]+\}/g, "0");
  return asList(readJson(file, { text })?.plugin);
}
function openCodeRegistrations() {
  const folder = openCodeFolder();
  const configs = ["config.json", "opencode.json", "opencode.jsonc"].map((name) => join2(folder, name)).filter((file) => pluginsIn(file).some((entry) => namesThisPackage([entry].flat()[0], folder)));
  const scripts = glob.sync(`{plugin,plugins}/${PACKAGE}.{js,ts}`, { cwd: folder }).map((name) => join2(folder, name));
  return [...configs, ...scripts].map((file) => ({
    host: "opencode",
    route: readText(file).startsWith(LOADER_HEADING) ? "setup" : "config",
    file
  }));
}

// scripts/setup/dsh.ts
var BUILT_IN = /* @__PURE__ */ new Map([
  ["web", ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-web-app"]],
  ["headless", ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-headless"]]
]);
var DEFAULT_PROFILES = [...BUILT_IN.keys()];
var serialise = (manifest) => `${JSON.stringify(manifest, null, 2)}
`;
var linkIn = (folder) => join3(folder, "node_modules", PACKAGE);
function profileFolder(profile) {
  const known = /* @__PURE__ */ new Set([...DEFAULT_PROFILES, ...dshProfiles()]);
  if (known.has(profile)) return join3(profilesFolder(), profile);
  throw new GuardError(
    `DSH has no profile "${profile}" in ${profilesFolder()}.`,
    `Choose from: ${[...known].join(", ")}.`
  );
}
function createProfile(folder, receipt) {
  const profile = basename2(folder);
  const dsh = { profile: { bundles: BUILT_IN.get(profile) } };
  const workspace = { packages: ["."], nodeLinker: "hoisted", autoInstallPeers: false };
  const manifest = join3(folder, "package.json");
  receipt.createFile(join3(folder, "cordis.patch.yml"), "[]\n", manifest);
  receipt.createFile(join3(folder, "pnpm-workspace.yaml"), stringify(workspace), manifest);
  receipt.createFile(manifest, serialise({ name: `dsh-profile-${profile}`, private: true, dependencies: {}, dsh }));
}
function writeProfile(folder, manifest, spec) {
  const bundles = new Set(manifest.dsh?.profile?.bundles);
  if (spec) bundles.add(PACKAGE);
  else bundles.delete(PACKAGE);
  const dependencies = { ...manifest.dependencies, [PACKAGE]: spec };
  const dsh = { ...manifest.dsh, profile: { ...manifest.dsh?.profile, bundles: [...bundles] } };
  writeFileSync(join3(folder, "package.json"), serialise({ ...manifest, dependencies, dsh }));
}
function registerInProfile(folder, receipt) {
  const file = join3(folder, "package.json");
  if (!existsSync3(file)) createProfile(folder, receipt);
  const manifest = readProfile(folder);
  if (!Array.isArray(manifest.dsh?.profile?.bundles)) {
    throw new GuardError(
      `${file} has no list at dsh.profile.bundles.`,
      "Correct or delete the file and run this again."
    );
  }
  receipt.createFolder(join3(folder, "node_modules"));
  removeTree(linkIn(folder));
  symlinkSync(installedCopy(), linkIn(folder), "junction");
  writeProfile(folder, manifest, linkSpec());
}
var isLinked = (folder) => readProfile(folder).dependencies?.[PACKAGE] === linkSpec();
function removeFromProfile(folder) {
  writeProfile(folder, readProfile(folder), void 0);
  removeTree(linkIn(folder));
}

// scripts/setup/install.ts
import { dirname as dirname7 } from "node:path";

// scripts/setup/command.ts
import { chmodSync, lstatSync, readlinkSync, symlinkSync as symlinkSync2, unlinkSync, writeFileSync as writeFileSync2 } from "node:fs";
import { homedir } from "node:os";
import { dirname as dirname2, isAbsolute, join as join4, relative } from "node:path";
var WINDOWS = process.platform === "win32";
var commandFile = () => join4(homedir(), ".local", "bin", WINDOWS ? `${PACKAGE}.cmd` : PACKAGE);
var cliFile = () => join4(installedCopy(), "dist", "cli.js");
function batchScript() {
  const path = relative(dirname2(commandFile()), cliFile());
  return `@node "${isAbsolute(path) ? "" : "%~dp0"}${path.replaceAll("%", "%%")}" %* & call exit /b %%errorlevel%%\r
`;
}
function owner() {
  const stats = lstatSync(commandFile(), { throwIfNoEntry: false });
  if (!stats) return "nobody";
  const ours = stats.isSymbolicLink() ? readlinkSync(commandFile()) === cliFile() : readText(commandFile()) === batchScript();
  return ours ? "setup" : "other";
}
function installCommand(receipt) {
  const file = commandFile();
  const onPath = findOnPath(PACKAGE);
  if (onPath && onPath !== file && !onPath.includes("node_modules")) return onPath;
  if (owner() === "other") return `node "${cliFile()}" (another program holds ${file})`;
  chmodSync(cliFile(), 493);
  if (owner() === "nobody") {
    receipt.createFolder(dirname2(file));
    if (WINDOWS) writeFileSync2(file, batchScript());
    else symlinkSync2(cliFile(), file);
  }
  const advice = findOnPath(PACKAGE) === file ? "" : ` (add ${dirname2(file)} to PATH to run it by name)`;
  return file + advice;
}
function removeCommand() {
  if (owner() === "setup") unlinkSync(commandFile());
}

// scripts/setup/copy.ts
import { existsSync as existsSync4, mkdtempSync, readFileSync as readFileSync2, realpathSync, renameSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname as dirname3, join as join5 } from "node:path";
var manifestOf = (folder) => JSON.parse(readFileSync2(join5(folder, "package.json"), "utf8"));
function locate(name, dependent) {
  const found = createRequire(join5(dependent, "package.json")).resolve.paths(`${name}/package.json`)?.map((folder) => join5(folder, name)).find((folder) => existsSync4(join5(folder, "package.json")));
  if (found) return realpathSync(found);
  throw new GuardError(`${dependent} lacks its dependency ${name}.`, 'Run "npm install" there, then run this again.');
}
function copyDependencies(source, target, reachable) {
  const missing = Object.keys(manifestOf(source).dependencies ?? {}).map((name) => [name, locate(name, source)]).filter(([name, folder]) => reachable.get(name) !== folder);
  for (const [name, folder] of missing) {
    const copy = join5(target, "node_modules", name);
    copyTree(folder, copy);
    copyDependencies(folder, copy, new Map([...reachable, ...missing]));
  }
}
function copyPackage(root, target) {
  const source = realpathSync(root);
  if (existsSync4(target) && realpathSync(target) === source) return;
  const staging = mkdtempSync(join5(dirname3(target), "staging-"));
  const fresh = join5(staging, "new");
  try {
    for (const name of ["package.json", "LICENSE", ...manifestOf(source).files]) {
      if (existsSync4(join5(source, name))) copyTree(join5(source, name), join5(fresh, name));
    }
    copyDependencies(source, fresh, /* @__PURE__ */ new Map());
    if (existsSync4(target)) renameSync(target, join5(staging, "old"));
    renameSync(fresh, target);
  } finally {
    removeTree(staging);
  }
}

// scripts/setup/receipt.ts
import { existsSync as existsSync5, mkdirSync, readdirSync as readdirSync2, readFileSync as readFileSync3, rmdirSync, unlinkSync as unlinkSync2 } from "node:fs";
import { dirname as dirname4, join as join6 } from "node:path";
import { writeFileSync as writeFileSync3 } from "atomically";
var readBytes = (path) => readFileSync3(path, "latin1");
function undo(change) {
  const { path } = change;
  if (!existsSync5(path)) return;
  if (change.kind === "folder") {
    if (readdirSync2(path).length === 0) rmdirSync(path);
  } else if (change.kind === "first lines") {
    if (readBytes(path).includes(change.text)) writeFileSync3(path, readBytes(path).replace(change.text, ""), "latin1");
  } else if (readText(path) === change.text && !(change.staysWith && existsSync5(change.staysWith))) unlinkSync2(path);
}
var Receipt = class {
  #file = join6(dataFolder(), "receipt.json");
  #entries = readJson(this.#file) ?? { targets: [], changes: [] };
  #target;
  get targets() {
    return this.#entries.targets;
  }
  /** Books what `act` changes to `target`. The target is saved first, so that a kill cannot hide a user of the copy. */
  record(target, act) {
    if (!this.targets.some(({ folder }) => folder === target.folder)) this.targets.push(target);
    this.save();
    this.#target = target.folder;
    try {
      act();
    } finally {
      this.#target = void 0;
    }
  }
  #add(change) {
    const others = this.#entries.changes.filter(({ kind, path }) => kind !== change.kind || path !== change.path);
    this.#entries.changes = [...others, { ...change, target: this.#target }];
  }
  createFolder(path) {
    if (existsSync5(path)) return;
    this.createFolder(dirname4(path));
    mkdirSync(path, { recursive: true });
    this.#add({ kind: "folder", path });
  }
  /** Leaves an existing file as it is. A new one is not removed as long as the file `staysWith` exists. */
  createFile(path, text, staysWith) {
    if (existsSync5(path)) return;
    this.createFolder(dirname4(path));
    writeFileSync3(path, text);
    this.#add({ kind: "file", path, text, staysWith });
  }
  /** Puts `text` at the top of a file, once. */
  prepend(path, text) {
    this.createFile(path, "");
    if (readBytes(path).includes(text)) return;
    writeFileSync3(path, text + readBytes(path), "latin1");
    this.#add({ kind: "first lines", path, text });
  }
  save() {
    writeFileSync3(this.#file, `${JSON.stringify(this.#entries, null, 2)}
`);
  }
  /** Takes back the changes made for one target, or all of them. */
  undo(target) {
    for (const change of this.#entries.changes.toReversed()) {
      if (!target || change.target === target.folder) undo(change);
    }
  }
};

// scripts/setup/report.ts
function attempt(title, step) {
  try {
    const outcome = step();
    if (outcome) print(`${title}: ${outcome}`);
  } catch (error) {
    const fromSystem = error.syscall !== void 0;
    const remedy = fromSystem ? ". Check the free space and the permissions there, then run this again." : "";
    console.error(printable(`${title}: ${describeError(error)}${remedy}`));
    process.exitCode = 1;
  }
}

// scripts/setup/targets.ts
import { basename as basename3 } from "node:path";

// scripts/setup/opencode.ts
import { unlinkSync as unlinkSync3 } from "node:fs";
import { dirname as dirname6, join as join8 } from "node:path";
import { pathToFileURL } from "node:url";
import { writeFileSync as writeFileSync4 } from "atomically";

// scripts/setup/stall.ts
import { accessSync, constants, realpathSync as realpathSync2 } from "node:fs";
import { homedir as homedir2 } from "node:os";
import { dirname as dirname5, join as join7 } from "node:path";
var SETTINGS = `# Added by toolcall-guard, so that OpenCode starts promptly when it is offline.
fetch-retries=0
fetch-timeout=10000
`;
var OWN_PREFIX = /[/\\](\.opencode|node_modules[/\\]opencode-ai|Cellar[/\\]opencode[/\\][^/\\]+)$/;
function canWriteIn(folder) {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
function programPrefix() {
  const program = findOnPath("opencode");
  if (!program) return void 0;
  const behindWindowsShim = join7(dirname5(program), "node_modules", "opencode-ai");
  return [dirname5(dirname5(realpathSync2(program))), behindWindowsShim].find(
    (prefix) => OWN_PREFIX.test(prefix) && canWriteIn(prefix)
  );
}
function foldersBeside(configFolder) {
  const others = [join7(homedir2(), ".opencode"), process.env.OPENCODE_CONFIG_DIR ?? ""];
  return [configFolder, ...others.filter(canWriteIn)];
}
function preventStall(configFolder, receipt) {
  for (const folder of foldersBeside(configFolder)) {
    if (readText(join7(folder, "package-lock.json")).includes('"@opencode-ai/plugin"')) continue;
    receipt.createFile(join7(folder, "package.json"), "{}\n");
    receipt.prepend(join7(folder, ".npmrc"), SETTINGS);
  }
  const prefix = programPrefix();
  if (prefix) receipt.prepend(join7(prefix, "etc", "npmrc"), SETTINGS);
}

// scripts/setup/opencode.ts
var hasLoader = (folder) => readText(loaderIn(folder)).startsWith(LOADER_HEADING);
function addLoader(folder, receipt) {
  const entry = pathToFileURL(join8(installedCopy(), "dist/opencode.js")).href;
  preventStall(folder, receipt);
  receipt.createFolder(dirname6(loaderIn(folder)));
  writeFileSync4(loaderIn(folder), `${LOADER_HEADING}export { default } from ${JSON.stringify(entry)}
`);
}
var removeLoader = (folder) => unlinkSync3(loaderIn(folder));

// scripts/setup/targets.ts
var REGISTRARS = {
  dsh: {
    title: (folder) => `DSH profile ${basename3(folder)}`,
    has: isLinked,
    add: registerInProfile,
    remove: removeFromProfile,
    registrations: (folder) => dshRegistrations([basename3(folder)])
  },
  opencode: {
    title: () => "OpenCode",
    has: hasLoader,
    add: addLoader,
    remove: removeLoader,
    registrations: openCodeRegistrations
  }
};
function targetsOf(hosts, profiles) {
  return hosts.flatMap(
    (host) => (host === "dsh" ? profiles.map(profileFolder) : [openCodeFolder()]).map((folder) => ({ host, folder }))
  );
}
var otherRoute = ({ host, folder }) => REGISTRARS[host].registrations(folder).find(({ route }) => route !== "setup");
function howToRemove({ route, profile, file }) {
  return route === "dsh plugin" ? `run "dsh plugin --profile ${profile} remove toolcall-guard"` : `take it out of ${file}`;
}

// scripts/setup/install.ts
function installCopy(receipt) {
  try {
    receipt.createFolder(dirname7(installedCopy()));
    copyPackage(packageRoot, installedCopy());
  } catch (error) {
    if (error instanceof GuardError) throw error;
    throw new GuardError(
      `Could not install to ${installedCopy()}: ${describeError(error)}.`,
      "Make room or allow writing there, or set XDG_DATA_HOME to another folder."
    );
  }
}
function register(target, receipt) {
  const { host, folder } = target;
  const registrar = REGISTRARS[host];
  const other = otherRoute(target);
  const known = registrar.has(folder);
  if (other) {
    if (known) registrar.remove(folder);
    return `already registered in ${other.file}, and left so. To use this copy, ${howToRemove(other)} and run this again.`;
  }
  receipt.record(target, () => registrar.add(folder, receipt));
  return `${known ? "already registered" : "registered"} in ${folder}.`;
}
function install(targets) {
  const receipt = new Receipt();
  installCopy(receipt);
  print(`Installed to ${installedCopy()}.`);
  for (const target of targets) attempt(REGISTRARS[target.host].title(target.folder), () => register(target, receipt));
  attempt("Command", () => installCommand(receipt));
  receipt.save();
}

// scripts/setup/uninstall.ts
import { existsSync as existsSync6 } from "node:fs";
function removeCopy(receipt) {
  removeCommand();
  if (!existsSync6(dataFolder())) return;
  for (const folder of [dataFolder(), stateFolder()]) removeTree(folder);
  receipt.undo();
  print(`Removed ${installedCopy()}.`);
  if (existsSync6(settingsFile())) print(`Kept your settings in ${settingsFile()}.`);
}
function uninstall(targets, lastUseOfCopy) {
  const receipt = new Receipt();
  for (const target of targets) {
    const { title, has, remove: remove2 } = REGISTRARS[target.host];
    attempt(title(target.folder), () => {
      if (!has(target.folder)) return void 0;
      remove2(target.folder);
      receipt.undo(target);
      return "removed.";
    });
    attempt(title(target.folder), () => {
      const other = otherRoute(target);
      return other && `still registered, though not by set-up. To remove that, ${howToRemove(other)}.`;
    });
  }
  lastUseOfCopy?.();
  const users = receipt.targets.filter(({ host, folder }) => REGISTRARS[host].has(folder));
  if (users.length === 0) removeCopy(receipt);
  else print(`Kept ${installedCopy()}, which is still used by ${users.map(({ folder }) => folder).join(" and ")}.`);
}

// scripts/commands/setup.ts
var HOST_PACKAGES = { dsh: "@deepseek-ai/dsh", opencode: "opencode-ai" };
function hostsInScope({ host, profile, patchOnly }) {
  const dshOption = profile ? "--profile" : patchOnly && "--patch-only";
  if (dshOption && host === "opencode") {
    throw new GuardError(`${dshOption} is for DSH only.`, "Leave out either it or --host opencode.");
  }
  if (dshOption) return ["dsh"];
  return host ? [host] : ["dsh", "opencode"];
}
function presentAmong(scope) {
  const present = findHosts().map(({ name }) => name).filter((name) => scope.includes(name));
  if (present.length > 0) return present;
  const commands = scope.map((name) => `"npm install -g ${HOST_PACKAGES[name]}"`).join(" or ");
  throw new GuardError(
    `Found no ${scope.map((name) => HOST_TITLES[name]).join(" or ")} on PATH, and no config folder of one.`,
    `Get one with ${commands}, then run this again. --demo needs no host.`
  );
}
async function mentionBrokenConversations() {
  const { broken, complete } = await countBrokenConversations();
  if (broken === 0) return;
  print(
    `Broken DSH conversations: ${complete ? "" : "at least "}${broken}. Run "toolcall-guard repair" to list them, and add --write to bring them back.`
  );
}
function restoreUnusedAdapters() {
  if (dshProfiles().map(profileFolder).some(isLinked)) return;
  forEachTarget(chooseTargets({}), ({ file }) => {
    if (restoreAdapter(file)) print(`Restored ${file}`);
  });
}
function remove(scope, profiles = dshProfiles()) {
  uninstall(targetsOf(scope, profiles), scope.includes("dsh") ? restoreUnusedAdapters : void 0);
  if (!process.exitCode) print("Done. Restart any host that is running.");
}
async function setup(options) {
  if (options.demo) return (await import("./demo-BKDZB4LB.js")).runDemo();
  const scope = hostsInScope(options);
  if (options.uninstall) return remove(scope, options.profile);
  const hosts = options.patchOnly ? scope : presentAmong(scope);
  if (options.patchOnly) patch({});
  else install(targetsOf(hosts, options.profile ?? DEFAULT_PROFILES));
  if (hosts.includes("dsh")) await mentionBrokenConversations();
  if (options.patchOnly || process.exitCode) return;
  print('Restart any host that is running. "toolcall-guard doctor" checks your model server.');
}
export {
  setup
};
