#!/usr/bin/env node
import {
  packageRoot
} from "./chunk-HENTMZ5P.js";
import {
  GuardError,
  describeError,
  printable
} from "./chunk-ADH4PB5I.js";

// scripts/cli.ts
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";

// scripts/declare/diagnosis.ts
function declareDiagnosis(_program) {
}

// scripts/declare/history.ts
function declareHistory(program2) {
  program2.command("repair").description("find DSH conversations that repeated or empty call IDs broke, and repair them").argument("[path...]", "DSH homes, folders in them or conversation files (default: $DSH_HOME or ~/.dsh)").option("--write", "repair them, keeping a backup of each; without this they are only listed").option("--undo", "put the backups back, unless a conversation has grown since").option("--json", "print the result as JSON").action(async (paths, options) => (await import("./repair-DRFGK4JI.js")).repair(paths, options));
}

// scripts/declare/patching.ts
function declarePatching(program2) {
  const declare = (name, description) => program2.command(name).description(description).option("--adapter <file>", "pi-ai's openai-completions.js (default: that of every DSH install found)");
  declare("patch", "patch DSH's pi-ai adapter so that it repairs tool calls, with no plugin").option("--dry-run", "show the diff and write nothing").action(async (options) => (await import("./patch-5VGEXX7T.js")).patch(options));
  declare("restore", "take the patch out again").action(
    async (options) => (await import("./restore-CNVT7AII.js")).restore(options)
  );
  declare("status", "show whether each DSH install is patched").option("--json", "print JSON").action(async (options) => (await import("./status-LMP4UWRI.js")).status(options));
}

// scripts/declare/setup.ts
import { Option } from "commander";
function declareSetup(program2) {
  program2.command("setup").description("install the plugin into DSH and OpenCode, or upgrade or remove it").addOption(new Option("--host <name>", "only this host (default: every host found)").choices(["dsh", "opencode"])).option("--profile <names...>", "only these DSH profiles (default: web and headless)").addOption(
    new Option("--patch-only", "patch DSH's adapter once and register nothing").conflicts(["profile", "uninstall"])
  ).option("--uninstall", "remove what set-up installed and restore DSH's adapter").addOption(
    new Option("--demo", "show the fault and the fix in a scratch DSH; needs no host or model").conflicts([
      "host",
      "profile",
      "patchOnly",
      "uninstall"
    ])
  ).action(async (options) => (await import("./setup-7UV6EEQM.js")).setup(options));
}

// scripts/cli.ts
var { version } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
var program = new Command("toolcall-guard").description("Keeps tool calling working in DeepSeek Harness and OpenCode on self-hosted models.").version(version).showHelpAfterError("Add --help for usage.");
for (const declare of [declareSetup, declareDiagnosis, declarePatching, declareHistory]) declare(program);
process.stdout.on("error", () => process.exit());
try {
  await program.parseAsync();
} catch (error) {
  const lines = error instanceof GuardError ? [error.message, error.remedy] : [describeError(error)];
  console.error(`toolcall-guard: ${lines.map(printable).join("\n")}`);
  process.exitCode = 1;
}
