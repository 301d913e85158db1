import { type Command, Option } from 'commander'
import type { HostEntry } from '../host.ts'
import { declareHistory } from './history/declare.ts'

const adapterOption = (): Option =>
  new Option(
    '--adapter <file>',
    "pi-ai's openai-completions.js (default: that of every DSH install found)",
  )

function declareCommands(program: Command): void {
  program
    .command('patch')
    .description("patch DSH's pi-ai adapter so that it repairs tool calls, with no plugin")
    .addOption(adapterOption())
    .option('--dry-run', 'show the diff and write nothing')
    .action(async (options) => (await import('./commands/patch.ts')).patch(options))
  program
    .command('restore')
    .description('take the patch out again')
    .addOption(adapterOption())
    .action(async (options) => (await import('./commands/restore.ts')).restore(options))
  declareHistory(program)
}

export const dsh: HostEntry = {
  name: 'dsh',
  title: 'DSH',
  options: {
    setup: [
      new Option('--profile <names...>', 'only these DSH profiles (default: web and headless)'),
      new Option('--patch-only', "patch DSH's adapter once and register nothing").conflicts([
        'profile',
        'uninstall',
      ]),
      new Option(
        '--demo',
        'show the fault and the fix in a scratch DSH; needs no host or model',
      ).conflicts(['host', 'profile', 'patchOnly', 'uninstall']),
    ],
    status: [adapterOption()],
  },
  declareCommands,
  load: async () => (await import('./support.ts')).dshSupport,
}
