import type { Command } from 'commander'

export function declarePatching(program: Command): void {
  const declare = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option(
        '--adapter <file>',
        "pi-ai's openai-completions.js (default: that of every DSH install found)",
      )

  declare('patch', "patch DSH's pi-ai adapter so that it repairs tool calls, with no plugin")
    .option('--dry-run', 'show the diff and write nothing')
    .action(async (options) => (await import('../commands/patch.ts')).patch(options))

  declare('restore', 'take the patch out again').action(async (options) =>
    (await import('../commands/restore.ts')).restore(options),
  )

  declare('status', 'show whether each DSH install is patched')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../commands/status.ts')).status(options))
}
