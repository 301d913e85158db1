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

export {
  configHome,
  settingsFile,
  dataFolder,
  stateFolder
};
