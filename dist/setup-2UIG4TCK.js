import {
  patch
} from "./chunk-GU4FT3OS.js";
import {
  restoreAdapter
} from "./chunk-P7PPHI3O.js";
import {
  copyTree,
  removeTree
} from "./chunk-BWXDOPOC.js";
import "./chunk-7XRDUODW.js";
import {
  countBrokenConversations
} from "./chunk-ZWOX7CUW.js";
import "./chunk-HOEOQMK3.js";
import {
  packageRoot
} from "./chunk-HENTMZ5P.js";
import {
  chooseTargets,
  forEachTarget,
  print
} from "./chunk-J2ME3Z45.js";
import "./chunk-4SZEMVYA.js";
import "./chunk-TCPU32M4.js";
import {
  LOADER_HEADING,
  PACKAGE,
  dshProfiles,
  dshRegistrations,
  installedCopy,
  linkSpec,
  loaderIn,
  openCodeRegistrations,
  profilesFolder,
  readJson,
  readProfile,
  readText
} from "./chunk-IDP3EYJY.js";
import {
  HOST_TITLES,
  findHosts,
  findOnPath,
  openCodeFolder
} from "./chunk-NXL6NUXS.js";
import "./chunk-237ZET6L.js";
import {
  dataFolder,
  settingsFile,
  stateFolder
} from "./chunk-NZQMUFT2.js";
import "./chunk-KLSHKWBR.js";
import "./chunk-H6XFY4OH.js";
import "./chunk-7BG6X3YD.js";
import {
  GuardError,
  describeError,
  printable
} from "./chunk-ADH4PB5I.js";

// scripts/setup/dsh.ts
import { existsSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { writeFileSync } from "atomically";
import { stringify } from "yaml";
var BUILT_IN = /* @__PURE__ */ new Map([
  ["web", ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-web-app"]],
  ["headless", ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-headless"]]
]);
var DEFAULT_PROFILES = [...BUILT_IN.keys()];
var serialise = (manifest) => `${JSON.stringify(manifest, null, 2)}
`;
var linkIn = (folder) => join(folder, "node_modules", PACKAGE);
function profileFolder(profile) {
  const known = /* @__PURE__ */ new Set([...DEFAULT_PROFILES, ...dshProfiles()]);
  if (known.has(profile)) return join(profilesFolder(), profile);
  throw new GuardError(
    `DSH has no profile "${profile}" in ${profilesFolder()}.`,
    `Choose from: ${[...known].join(", ")}.`
  );
}
function createProfile(folder, receipt) {
  const profile = basename(folder);
  const dsh = { profile: { bundles: BUILT_IN.get(profile) } };
  const workspace = { packages: ["."], nodeLinker: "hoisted", autoInstallPeers: false };
  const manifest = join(folder, "package.json");
  receipt.createFile(join(folder, "cordis.patch.yml"), "[]\n", manifest);
  receipt.createFile(join(folder, "pnpm-workspace.yaml"), stringify(workspace), manifest);
  receipt.createFile(manifest, serialise({ name: `dsh-profile-${profile}`, private: true, dependencies: {}, dsh }));
}
function writeProfile(folder, manifest, spec) {
  const bundles = new Set(manifest.dsh?.profile?.bundles);
  if (spec) bundles.add(PACKAGE);
  else bundles.delete(PACKAGE);
  const dependencies = { ...manifest.dependencies, [PACKAGE]: spec };
  const dsh = { ...manifest.dsh, profile: { ...manifest.dsh?.profile, bundles: [...bundles] } };
  writeFileSync(join(folder, "package.json"), serialise({ ...manifest, dependencies, dsh }));
}
function registerInProfile(folder, receipt) {
  const file = join(folder, "package.json");
  if (!existsSync(file)) createProfile(folder, receipt);
  const manifest = readProfile(folder);
  if (!Array.isArray(manifest.dsh?.profile?.bundles)) {
    throw new GuardError(
      `${file} has no list at dsh.profile.bundles.`,
      "Correct or delete the file and run this again."
    );
  }
  receipt.createFolder(join(folder, "node_modules"));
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
import { dirname as dirname6 } from "node:path";

// scripts/setup/command.ts
import { chmodSync, lstatSync, readlinkSync, symlinkSync as symlinkSync2, unlinkSync, writeFileSync as writeFileSync2 } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join as join2, relative } from "node:path";
var WINDOWS = process.platform === "win32";
var commandFile = () => join2(homedir(), ".local", "bin", WINDOWS ? `${PACKAGE}.cmd` : PACKAGE);
var cliFile = () => join2(installedCopy(), "dist", "cli.js");
function batchScript() {
  const path = relative(dirname(commandFile()), cliFile());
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
    receipt.createFolder(dirname(file));
    if (WINDOWS) writeFileSync2(file, batchScript());
    else symlinkSync2(cliFile(), file);
  }
  const advice = findOnPath(PACKAGE) === file ? "" : ` (add ${dirname(file)} to PATH to run it by name)`;
  return file + advice;
}
function removeCommand() {
  if (owner() === "setup") unlinkSync(commandFile());
}

// scripts/setup/copy.ts
import { existsSync as existsSync2, mkdtempSync, readFileSync, realpathSync, renameSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname as dirname2, join as join3 } from "node:path";
var manifestOf = (folder) => JSON.parse(readFileSync(join3(folder, "package.json"), "utf8"));
function locate(name, dependent) {
  const found = createRequire(join3(dependent, "package.json")).resolve.paths(`${name}/package.json`)?.map((folder) => join3(folder, name)).find((folder) => existsSync2(join3(folder, "package.json")));
  if (found) return realpathSync(found);
  throw new GuardError(`${dependent} lacks its dependency ${name}.`, 'Run "npm install" there, then run this again.');
}
function copyDependencies(source, target, reachable) {
  const missing = Object.keys(manifestOf(source).dependencies ?? {}).map((name) => [name, locate(name, source)]).filter(([name, folder]) => reachable.get(name) !== folder);
  for (const [name, folder] of missing) {
    const copy = join3(target, "node_modules", name);
    copyTree(folder, copy);
    copyDependencies(folder, copy, new Map([...reachable, ...missing]));
  }
}
function copyPackage(root, target) {
  const source = realpathSync(root);
  if (existsSync2(target) && realpathSync(target) === source) return;
  const staging = mkdtempSync(join3(dirname2(target), "staging-"));
  const fresh = join3(staging, "new");
  try {
    for (const name of ["package.json", "LICENSE", ...manifestOf(source).files]) {
      if (existsSync2(join3(source, name))) copyTree(join3(source, name), join3(fresh, name));
    }
    copyDependencies(source, fresh, /* @__PURE__ */ new Map());
    if (existsSync2(target)) renameSync(target, join3(staging, "old"));
    renameSync(fresh, target);
  } finally {
    removeTree(staging);
  }
}

// scripts/setup/receipt.ts
import { existsSync as existsSync3, mkdirSync, readdirSync, readFileSync as readFileSync2, rmdirSync, unlinkSync as unlinkSync2 } from "node:fs";
import { dirname as dirname3, join as join4 } from "node:path";
import { writeFileSync as writeFileSync3 } from "atomically";
var readBytes = (path) => readFileSync2(path, "latin1");
function undo(change) {
  const { path } = change;
  if (!existsSync3(path)) return;
  if (change.kind === "folder") {
    if (readdirSync(path).length === 0) rmdirSync(path);
  } else if (change.kind === "first lines") {
    if (readBytes(path).includes(change.text)) writeFileSync3(path, readBytes(path).replace(change.text, ""), "latin1");
  } else if (readText(path) === change.text && !(change.staysWith && existsSync3(change.staysWith))) unlinkSync2(path);
}
var Receipt = class {
  #file = join4(dataFolder(), "receipt.json");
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
    if (existsSync3(path)) return;
    this.createFolder(dirname3(path));
    mkdirSync(path, { recursive: true });
    this.#add({ kind: "folder", path });
  }
  /** Leaves an existing file as it is. A new one is not removed as long as the file `staysWith` exists. */
  createFile(path, text, staysWith) {
    if (existsSync3(path)) return;
    this.createFolder(dirname3(path));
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
import { basename as basename2 } from "node:path";

// scripts/setup/opencode.ts
import { unlinkSync as unlinkSync3 } from "node:fs";
import { dirname as dirname5, join as join6 } from "node:path";
import { pathToFileURL } from "node:url";
import { writeFileSync as writeFileSync4 } from "atomically";

// scripts/setup/stall.ts
import { accessSync, constants, realpathSync as realpathSync2 } from "node:fs";
import { homedir as homedir2 } from "node:os";
import { dirname as dirname4, join as join5 } from "node:path";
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
  const behindWindowsShim = join5(dirname4(program), "node_modules", "opencode-ai");
  return [dirname4(dirname4(realpathSync2(program))), behindWindowsShim].find(
    (prefix) => OWN_PREFIX.test(prefix) && canWriteIn(prefix)
  );
}
function foldersBeside(configFolder) {
  const others = [join5(homedir2(), ".opencode"), process.env.OPENCODE_CONFIG_DIR ?? ""];
  return [configFolder, ...others.filter(canWriteIn)];
}
function preventStall(configFolder, receipt) {
  for (const folder of foldersBeside(configFolder)) {
    if (readText(join5(folder, "package-lock.json")).includes('"@opencode-ai/plugin"')) continue;
    receipt.createFile(join5(folder, "package.json"), "{}\n");
    receipt.prepend(join5(folder, ".npmrc"), SETTINGS);
  }
  const prefix = programPrefix();
  if (prefix) receipt.prepend(join5(prefix, "etc", "npmrc"), SETTINGS);
}

// scripts/setup/opencode.ts
var hasLoader = (folder) => readText(loaderIn(folder)).startsWith(LOADER_HEADING);
function addLoader(folder, receipt) {
  const entry = pathToFileURL(join6(installedCopy(), "dist/opencode.js")).href;
  preventStall(folder, receipt);
  receipt.createFolder(dirname5(loaderIn(folder)));
  writeFileSync4(loaderIn(folder), `${LOADER_HEADING}export { default } from ${JSON.stringify(entry)}
`);
}
var removeLoader = (folder) => unlinkSync3(loaderIn(folder));

// scripts/setup/targets.ts
var REGISTRARS = {
  dsh: {
    title: (folder) => `DSH profile ${basename2(folder)}`,
    has: isLinked,
    add: registerInProfile,
    remove: removeFromProfile,
    registrations: (folder) => dshRegistrations([basename2(folder)])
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
    receipt.createFolder(dirname6(installedCopy()));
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
import { existsSync as existsSync4 } from "node:fs";
function removeCopy(receipt) {
  removeCommand();
  if (!existsSync4(dataFolder())) return;
  for (const folder of [dataFolder(), stateFolder()]) removeTree(folder);
  receipt.undo();
  print(`Removed ${installedCopy()}.`);
  if (existsSync4(settingsFile())) print(`Kept your settings in ${settingsFile()}.`);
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
  if (options.demo) return (await import("./demo-WRGXEZ5A.js")).runDemo();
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
