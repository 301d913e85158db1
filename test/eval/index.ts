/** `npm run eval`: does a model still make the right calls from fitted requests? See docs/evaluation.md. */
import { appendFileSync } from 'node:fs'
import { Command, InvalidArgumentError, Option } from 'commander'
import { describeError, GuardError, printable } from '../../plugin/errors.ts'
import { removeSandboxes } from '../support/sandbox.ts'
import { HOSTS, type Host } from './capture.ts'
import { connect } from './ollama.ts'
import { report } from './report.ts'
import { HALVES, type Half, TASKS } from './tasks.ts'
import { runTrials, type Trial } from './trials.ts'

const SMALL_WINDOW = 4096

interface Options {
  url: string
  model: string
  host?: Host
  half?: Half
  task?: string[]
  largeWindow: number
  maxTokens: number
  timed: number
  save?: string
}

const atLeast = (least: number) => (text: string) => {
  if (/^\d{1,8}$/.test(text) && Number(text) >= least) return Number(text)
  throw new InvalidArgumentError(`Give a whole number of ${least} or more.`)
}

async function evaluate(options: Options): Promise<void> {
  const { url, model, host, half, task: ids, largeWindow, maxTokens, timed, save } = options
  const tasks = TASKS.filter(
    (task) => (!half || task.half === half) && (!ids || ids.includes(task.id)),
  )
  // Fail now, not after the first reply, if the file cannot be written.
  if (save) appendFileSync(save, '')
  const ollama = await connect(url, model)
  const cleanUp = (): Promise<void> => ollama.removeCopies().then(removeSandboxes)
  let interrupted: Promise<never> | undefined
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    // npm and tsx pass a signal on, so one Ctrl-C can arrive several times.
    process.on(signal, () => {
      interrupted ??= cleanUp().then(() => process.exit(130))
    })
  }

  try {
    const small = await ollama.withWindow(SMALL_WINDOW)
    const large = await ollama.withWindow(largeWindow)
    if (large.window <= small.window) {
      throw new GuardError(
        `${printable(model)} takes at most ${large.window} tokens.`,
        'Choose a model that takes more.',
      )
    }
    const trials: Trial[] = []
    for (const name of host ? [host] : HOSTS) {
      for await (const trial of runTrials(name, {
        origin: ollama.origin,
        small,
        large,
        tasks,
        maxTokens,
        timed,
      })) {
        trials.push(trial)
        console.error(`${name}, ${trial.arm}: ${trial.task}: ${trial.verdict}`)
        if (save) appendFileSync(save, `${JSON.stringify({ model, ...trial })}\n`)
      }
    }
    console.log(`# ${printable(model)}\n\n${report(trials)}`)
  } finally {
    await (interrupted ?? cleanUp())
  }
}

await new Command('npm run eval --')
  .description(
    'Scores the tool calls that a model on Ollama makes from stock and from fitted requests.',
  )
  .requiredOption('--url <url>', 'the address of Ollama')
  .requiredOption('--model <name>', 'the model, as `ollama list` names it')
  .addOption(new Option('--host <host>', 'only this host').choices(HOSTS))
  .addOption(new Option('--half <half>', 'only this half').choices(HALVES).conflicts('task'))
  .addOption(new Option('--task <id...>', 'only these tasks').choices(TASKS.map(({ id }) => id)))
  .option(
    '--large-window <tokens>',
    'the window of the third arm',
    atLeast(SMALL_WINDOW + 1),
    16_384,
  )
  .option('--max-tokens <tokens>', 'the cap on each reply, thinking included', atLeast(1), 2048)
  .option('--timed <count>', 'how many tasks of each half to time', atLeast(0), 3)
  .option('--save <file>', 'add every reply and its verdict to this file, as JSON lines')
  .action(evaluate)
  .parseAsync()
  .catch((error) => {
    console.error(printable(describeError(error)))
    process.exitCode = 1
  })
