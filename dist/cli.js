#!/usr/bin/env node
import {
  GuardError,
  describeError,
  printable
} from "./chunk-ADH4PB5I.js";

// scripts/cli.ts
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";

// plugin/package.ts
import { fileURLToPath } from "node:url";
var packageRoot = fileURLToPath(new URL("..", import.meta.url));

// scripts/declare/diagnosis.ts
function declareDiagnosis(_program) {
}

// scripts/declare/history.ts
function declareHistory(program2) {
  program2.command("repair").description("find DSH conversations that repeated or empty call IDs broke, and repair them").argument("[path...]", "DSH homes, folders in them or conversation files (default: $DSH_HOME or ~/.dsh)").option("--write", "repair them, keeping a backup of each; without this they are only listed").option("--undo", "put the backups back, unless a conversation has grown since").option("--json", "print the result as JSON").action(async (paths, options) => (await import("./repair-KVE6NTTF.js")).repair(paths, options));
}

// scripts/declare/patching.ts
function declarePatching(_program) {
}

// scripts/declare/setup.ts
function declareSetup(_program) {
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
