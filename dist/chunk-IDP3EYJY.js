import {
  openCodeFolder
} from "./chunk-NXL6NUXS.js";
import {
  currentDshHome
} from "./chunk-237ZET6L.js";
import {
  dataFolder
} from "./chunk-NZQMUFT2.js";
import {
  GuardError
} from "./chunk-ADH4PB5I.js";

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

// scripts/setup/locations.ts
import { join, resolve } from "node:path";
var PACKAGE = "toolcall-guard";
var installedCopy = () => resolve(dataFolder(), "package");
var linkSpec = () => `link:${installedCopy().replaceAll("\\", "/")}`;
var profilesFolder = () => join(currentDshHome(), "profiles");
var loaderIn = (configFolder) => join(configFolder, "plugins", `${PACKAGE}.js`);
var LOADER_HEADING = '// Written by "toolcall-guard setup". "toolcall-guard setup --uninstall" removes it.\n';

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
  const inserted = asList(readYaml(file)).flatMap((patch) => asList(patch?.insert)).some((entry) => entry?.id === PACKAGE || namesThisPackage(entry?.name, folder));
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
function findRegistrations(host) {
  return host === "dsh" ? dshRegistrations() : openCodeRegistrations();
}

export {
  readText,
  readJson,
  readYaml,
  asList,
  PACKAGE,
  installedCopy,
  linkSpec,
  profilesFolder,
  loaderIn,
  LOADER_HEADING,
  readProfile,
  dshProfiles,
  dshRegistrations,
  openCodeRegistrations,
  findRegistrations
};
