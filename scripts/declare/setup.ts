import { type Command, Option } from 'commander'

export function declareSetup(program: Command): void {
  program
    .command('setup')
    .description('install the plugin into DSH and OpenCode, or upgrade or remove it')
    .addOption(
      new Option('--host <name>', 'only this host (default: every host found)').choices([
        'dsh',
        'opencode',
      ]),
    )
    .option('--profile <names...>', 'only these DSH profiles (default: web and headless)')
    .addOption(
      new Option('--patch-only', "patch DSH's adapter once and register nothing").conflicts([
        'profile',
        'uninstall',
      ]),
    )
    .option('--uninstall', "remove what set-up installed and restore DSH's adapter")
    .addOption(
      new Option(
        '--demo',
        'show the fault and the fix in a scratch DSH; needs no host or model',
      ).conflicts(['host', 'profile', 'patchOnly', 'uninstall']),
    )
    .action(async (options) => (await import('../commands/setup.ts')).setup(options))
}
