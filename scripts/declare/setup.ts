import { type Command, Option } from 'commander'
import { HOST_ENTRIES, HOST_NAMES, titlesOf } from '../hosts/registry.ts'

export function declareSetup(program: Command): void {
  const setup = program
    .command('setup')
    .description(
      `install the plugin into ${titlesOf(HOST_ENTRIES, 'and')}, or upgrade or remove it`,
    )
    .addOption(
      new Option('--host <name>', 'only this host (default: every host found)').choices(HOST_NAMES),
    )
    .option('--uninstall', 'take back all that set-up and the plugin changed')
    .action(async (options) => (await import('../commands/setup.ts')).setup(options))

  const status = program
    .command('status')
    .description('show for each host whether the plugin is registered, and what it last did')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../commands/status.ts')).status(options))

  for (const { options } of HOST_ENTRIES) {
    for (const option of options?.setup ?? []) setup.addOption(option)
    for (const option of options?.status ?? []) status.addOption(option)
  }
}
