#!/usr/bin/env node
/** Declares the commands. Each one's code is imported only when it runs, which keeps `--help` quick. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Command } from 'commander'
import { describeError, GuardError, printable } from '../plugin/errors.ts'
import { packageRoot } from '../plugin/package.ts'
import { declareDiagnosis } from './declare/diagnosis.ts'
import { declareSetup } from './declare/setup.ts'
import { HOST_ENTRIES, titlesOf } from './hosts/registry.ts'

const { version } = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8'))
const program = new Command('toolcall-guard')
  .description(
    `Keeps tool calling working in ${titlesOf(HOST_ENTRIES, 'and')} on self-hosted models.`,
  )
  .version(version)
  .showHelpAfterError('Add --help for usage.')

declareSetup(program)
declareDiagnosis(program)
for (const host of HOST_ENTRIES) host.declareCommands?.(program)

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => process.exit())

try {
  await program.parseAsync()
} catch (error) {
  const lines = error instanceof GuardError ? [error.message, error.remedy] : [describeError(error)]
  console.error(`toolcall-guard: ${lines.map(printable).join('\n')}`)
  process.exitCode = 1
}
