import {
  currentDshHome
} from "./chunk-237ZET6L.js";
import {
  configHome
} from "./chunk-NZQMUFT2.js";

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

export {
  HOST_TITLES,
  openCodeFolder,
  findOnPath,
  findHosts
};
