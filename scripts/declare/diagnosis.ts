import { type Command, InvalidArgumentError, Option } from 'commander'
import { HOST_NAMES } from '../hosts/registry.ts'

function parseWindow(text: string): number {
  const tokens = /^(?:\d+|\d{1,3}(?:,\d{3})+)$/.test(text) ? Number(text.replaceAll(',', '')) : 0
  if (tokens >= 1024 && tokens <= 100_000_000) return tokens
  throw new InvalidArgumentError('Give a number of tokens from 1024 to 100000000, such as 32768.')
}

export function declareDiagnosis(program: Command): void {
  const key = (): Option =>
    new Option('--api-key-env <name>', "the environment variable that holds the server's key")

  program
    .command('doctor')
    .description('check the hosts, the server and the model, and say what to do next')
    .option('--url <url>', "check only this server (default: those in the hosts' settings)")
    .option('--model <name>', 'check this model (default: the one that each host selects)')
    .addOption(key())
    .option('--json', 'print the findings as JSON')
    .action(async (options) => (await import('../commands/doctor.ts')).doctor(options))

  program
    .command('budget')
    .description('show what fills the window, and what would save most')
    .argument(
      '[file]',
      'a saved request body, or - for standard input (default: the latest request in the log)',
    )
    .option('--url <url>', 'ask this server for the window and the counts')
    .option('--model <name>', "the model to ask about (default: the request's)")
    .addOption(key())
    .option('--window <tokens>', 'fit to this window', parseWindow)
    .addOption(
      new Option('--host <name>', 'who wrote the request (default: detected)').choices(HOST_NAMES),
    )
    .addOption(new Option('--fit', 'print the fitted request').conflicts('json'))
    .option('--check', 'exit with status 1 if the request as given does not fit')
    .option('--json', 'print the sizes as JSON')
    .action(async (file, options) => (await import('../commands/budget.ts')).budget(file, options))

  program
    .command('raise')
    .description('make a variant of an Ollama model with a larger window')
    .argument('[model]', 'a model that Ollama has')
    .option(
      '--window <tokens>',
      'the window to ask for (default: the largest useful one that runs well)',
      parseWindow,
    )
    .option('--use', "select the new model in the hosts' settings")
    .addOption(
      new Option('--undo', 'take back the last --use').conflicts([
        'window',
        'use',
        'name',
        'url',
        'apiKeyEnv',
      ]),
    )
    .option(
      '--name <name>',
      "the new model's name (default: the old one with ctx and the window in its tag)",
    )
    .option(
      '--url <url>',
      "Ollama's URL (default: from the hosts' settings, or OLLAMA_HOST, or this machine)",
    )
    .addOption(key())
    .action(async (model, options) => (await import('../commands/raise.ts')).raise(model, options))
}
