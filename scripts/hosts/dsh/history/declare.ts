import type { Command } from 'commander'

export function declareHistory(program: Command): void {
  program
    .command('repair')
    .description('find DSH conversations that repeated or empty call IDs broke, and repair them')
    .argument(
      '[path...]',
      'DSH homes, folders in them or conversation files (default: $DSH_HOME or ~/.dsh)',
    )
    .option('--write', 'repair them, keeping a backup of each; without this they are only listed')
    .option('--undo', 'put the backups back, unless a conversation has grown since')
    .option('--json', 'print the result as JSON')
    .action(async (paths, options) =>
      (await import('../commands/repair.ts')).repair(paths, options),
    )
}
