#!/usr/bin/env node

// scripts/cli.ts
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";

// plugin/errors.ts
var GuardError = class extends Error {
  remedy;
  constructor(cause, remedy) {
    super(cause);
    this.remedy = remedy;
  }
};
function describeError(error) {
  if (error instanceof GuardError) return `${error.message} ${error.remedy}`;
  return error instanceof Error ? error.message : String(error);
}
function printable(text) {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, "\uFFFD");
}

// plugin/package.ts
import { fileURLToPath } from "node:url";
var packageRoot = fileURLToPath(new URL("..", import.meta.url));

// scripts/declare/diagnosis.ts
function declareDiagnosis(_program) {
}

// scripts/declare/history.ts
function declareHistory(_program) {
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
