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
import { InvalidArgumentError, Option } from "commander";
function parseWindow(text) {
  const tokens = /^(?:\d+|\d{1,3}(?:,\d{3})+)$/.test(text) ? Number(text.replaceAll(",", "")) : 0;
  if (tokens >= 1024 && tokens <= 1e8) return tokens;
  throw new InvalidArgumentError("Give a number of tokens from 1024 to 100000000, such as 32768.");
}
function declareDiagnosis(program2) {
  const key = () => new Option("--api-key-env <name>", "the environment variable that holds the server's key");
  program2.command("doctor").description("check the hosts, the server and the model, and say what to do next").option("--url <url>", "check only this server (default: those in the hosts' settings)").option("--model <name>", "check this model (default: the one that each host selects)").addOption(key()).option("--json", "print the findings as JSON").action(async (options) => (await import("./doctor-TXURG3PU.js")).doctor(options));
  program2.command("budget").description("show what fills the window, and what would save most").argument("[file]", "a saved request body, or - for standard input (default: the latest request in the log)").option("--url <url>", "ask this server for the window and the counts").option("--model <name>", "the model to ask about (default: the request's)").addOption(key()).option("--window <tokens>", "fit to this window", parseWindow).addOption(new Option("--host <name>", "who wrote the request (default: detected)").choices(["dsh", "opencode"])).addOption(new Option("--fit", "print the fitted request").conflicts("json")).option("--check", "exit with status 1 if the request as given does not fit").option("--json", "print the sizes as JSON").action(async (file, options) => (await import("./budget-AZIAAMKP.js")).budget(file, options));
  program2.command("raise").description("make a variant of an Ollama model with a larger window").argument("<model>", "a model that Ollama has").requiredOption("--window <tokens>", "the window to ask for, such as 32768", parseWindow).option("--name <name>", "the new model's name (default: the old one with ctx and the window in its tag)").option("--url <url>", "Ollama's URL (default: from the hosts' settings, or OLLAMA_HOST, or this machine)").addOption(key()).action(async (model, options) => (await import("./raise-ZSXB77P2.js")).raise(model, options));
}

// scripts/declare/history.ts
function declareHistory(program2) {
  program2.command("repair").description("find DSH conversations that repeated or empty call IDs broke, and repair them").argument("[path...]", "DSH homes, folders in them or conversation files (default: $DSH_HOME or ~/.dsh)").option("--write", "repair them, keeping a backup of each; without this they are only listed").option("--undo", "put the backups back, unless a conversation has grown since").option("--json", "print the result as JSON").action(async (paths, options) => (await import("./repair-Q5PIKU7B.js")).repair(paths, options));
}

// scripts/declare/patching.ts
function declarePatching(program2) {
  const declare = (name, description) => program2.command(name).description(description).option("--adapter <file>", "pi-ai's openai-completions.js (default: that of every DSH install found)");
  declare("patch", "patch DSH's pi-ai adapter so that it repairs tool calls, with no plugin").option("--dry-run", "show the diff and write nothing").action(async (options) => (await import("./patch-J6SETS3D.js")).patch(options));
  declare("restore", "take the patch out again").action(
    async (options) => (await import("./restore-MQ3YTIEA.js")).restore(options)
  );
  declare("status", "show whether each DSH install is patched").option("--json", "print JSON").action(async (options) => (await import("./status-ISK4R3ZG.js")).status(options));
}

// scripts/declare/setup.ts
import { Option as Option2 } from "commander";
function declareSetup(program2) {
  program2.command("setup").description("install the plugin into DSH and OpenCode, or upgrade or remove it").addOption(new Option2("--host <name>", "only this host (default: every host found)").choices(["dsh", "opencode"])).option("--profile <names...>", "only these DSH profiles (default: web and headless)").addOption(
    new Option2("--patch-only", "patch DSH's adapter once and register nothing").conflicts(["profile", "uninstall"])
  ).option("--uninstall", "remove what set-up installed and restore DSH's adapter").addOption(
    new Option2("--demo", "show the fault and the fix in a scratch DSH; needs no host or model").conflicts([
      "host",
      "profile",
      "patchOnly",
      "uninstall"
    ])
  ).action(async (options) => (await import("./setup-2UIG4TCK.js")).setup(options));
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
