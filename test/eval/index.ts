/** `npm run eval`: what does a model get done in stock and in guarded hosts? See docs/evaluation.md. */
import { appendFileSync, cpSync, existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { loadSettings } from '../../plugin/config.ts'
import { describeError, GuardError, printable } from '../../plugin/errors.ts'
import { packageRoot } from '../../plugin/package.ts'
import { stateFolder } from '../../plugin/paths.ts'
import { createSandbox, removeSandboxes } from '../support/sandbox.ts'
import { startOllama } from '../support/servers.ts'
import { type Build, SMALL_WINDOW } from './arms.ts'
import { evaluate } from './evaluate.ts'
import { whyNoJail } from './jail.ts'
import { getModel } from './model/convert.ts'
import { connect } from './ollama.ts'
import { command, type Options } from './options.ts'
import { fingerprint } from './records.ts'
import { TASKS as REPLY_TASKS } from './replies/tasks.ts'
import { TASKS } from './tasks/tasks.ts'

/** The models that can be downloaded do not think, and no task needs a long reply. A user's model may think. */
const REPLY_CAP = { downloaded: 256, own: 2048 }

function chooseTasks({ only, half, task: ids }: Options, noJail?: string) {
  const isChosen = (task: { id: string; half: string }): boolean =>
    (!half || task.half === half) && (!ids || ids.includes(task.id))
  const tasks = only === 'replies' ? [] : TASKS.filter(isChosen)
  const replyTasks = only === 'tasks' ? [] : REPLY_TASKS.filter(isChosen)
  if (!tasks.length && !replyTasks.length)
    throw new GuardError(`--only ${only} leaves none of those tasks.`, 'Leave --only out.')
  if (!noJail || !tasks.length) return { tasks, replyTasks }

  const cause = `Whole tasks need a sandbox, and there is none: ${printable(noJail)}.`
  if (!replyTasks.length)
    throw new GuardError(cause, 'Install bubblewrap, or score next replies with --only replies.')
  console.log(`${cause} Only next replies are scored.\n`)
  return { tasks: [], replyTasks }
}

function copyBuild({ dist, settings = {} }: Options, noJail?: string): Build {
  if (dist && noJail) {
    throw new GuardError(
      `--dist needs a sandbox, and there is none: ${printable(noJail)}.`,
      'Run the evaluation from the clone that holds that build.',
    )
  }
  const source = dist ?? join(packageRoot, 'dist')
  if (!existsSync(join(source, 'adapter-runtime.js'))) {
    throw new GuardError(
      `${printable(source)} is not a build of the plugin.`,
      'Give the dist folder that `npm run bundle` writes.',
    )
  }
  // The plugin would ignore a bad setting, and the arm would then measure the defaults.
  const problem = loadSettings(settings).problems.find((text) => text.startsWith('Plugin options'))
  if (problem && !dist)
    throw new GuardError(problem.replace(/ Ignored\.$/, ''), 'Correct --settings.')
  const copy = join(createSandbox().root, 'dist')
  cpSync(source, copy, { recursive: true, dereference: true })
  return { dist: copy, settings }
}

/** npm and tsx pass a signal on, so one Ctrl-C can arrive several times. */
function watchForInterrupt(): AbortSignal {
  const interrupt = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      process.exitCode = 130
      interrupt.abort()
    })
  }
  return interrupt.signal
}

async function run(options: Options): Promise<void> {
  const { url, model, threads, save } = options
  // Fail now, not after the first reply, if the file cannot be written.
  if (save) appendFileSync(save, '')
  const noJail = whyNoJail()
  const chosen = chooseTasks(options, noJail)
  const downloaded = url ? undefined : await getModel(model)

  const interrupt = watchForInterrupt()
  const cleanUps: (() => unknown)[] = [removeSandboxes]
  try {
    const build = copyBuild(options, noJail)
    const own =
      downloaded && (await startOllama(SMALL_WINDOW, { [downloaded.name]: downloaded.modelfile }))
    if (own) cleanUps.unshift(own.stop)
    const ollama = await connect(own?.origin ?? url, downloaded?.name ?? model, {
      threads,
      interrupt,
    })
    cleanUps.unshift(ollama.removeCopies)
    const report = await evaluate({
      ...options,
      ...chosen,
      // Ollama gives the same files another digest each time that it imports them.
      ollama: downloaded
        ? { ...ollama, digest: fingerprint(readFileSync(downloaded.modelfile, 'utf8')) }
        : ollama,
      build,
      jailed: !noJail,
      out: resolve(options.out ?? join(stateFolder(), 'eval')),
      maxTokens: options.maxTokens ?? REPLY_CAP[url ? 'own' : 'downloaded'],
      interrupt,
    })
    console.log(report)
  } catch (error) {
    if (!interrupt.aborted) throw error
    console.error('Stopped. Run the same command again to resume.')
  } finally {
    for (const cleanUp of cleanUps) await cleanUp()
  }
}

command.action(run)
command
  .command('model [repository]')
  .description('only download and convert a model')
  .action(async (repository = command.opts<Options>().model) => {
    const { name, modelfile } = await getModel(repository)
    console.log(`The model is ready. To add it to your own Ollama as ${name}, use ${modelfile}`)
  })

await command.parseAsync().catch((error) => {
  console.error(printable(describeError(error)))
  process.exitCode = 1
})
