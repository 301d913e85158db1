/** One try at a whole task: the host talks to the model and runs its calls, within bounds. */
import { describeError, GuardError } from '../../../plugin/errors.ts'
import type { Script } from '../../../scripts/demo/scripted-server.ts'
import type { OpenHost } from '../host.ts'
import type { TestModel } from '../ollama.ts'
import { type Exchange, exchange } from './exchange.ts'
import { judge, type Outcome } from './outcome.ts'
import type { Task } from './task.ts'

export interface Bounds {
  maxTokens: number
  /** Requests to the model, the plugin's retries among them. */
  maxSteps: number
  maxSeconds: number
}

export interface Attempt {
  task: string
  prompt: string
  outcome: Outcome
  /** The bound that ended the run, if one did. */
  stopped?: 'step limit' | 'time limit'
  seconds: number
  /** What the user was told. */
  answer: string
  stderr: string
  /** How each edited file ended. A removed one is null. */
  files: Record<string, string | null>
  guardLog?: string
  exchanges: Exchange[]
}

export async function attempt(
  task: Task,
  host: Pick<OpenHost, 'run'>,
  model: Pick<TestModel, 'send'>,
  { maxTokens, maxSteps, maxSeconds }: Bounds,
): Promise<Attempt> {
  const stop = new AbortController()
  const pending: Promise<Exchange>[] = []
  const script: Script = (request, response) => {
    if (pending.length === maxSteps) return void stop.abort('step limit')
    const step = exchange(model, request, response, maxTokens)
    step.catch(() => stop.abort())
    pending.push(step)
    return undefined
  }
  const timer = setTimeout(() => stop.abort('time limit'), maxSeconds * 1000)
  const { stdout, stderr, files, seconds, guardLog } = await host
    .run(task.prompt, script, stop.signal)
    .finally(() => clearTimeout(timer))
  // A lost server says nothing about the arm, so it must not be recorded as a failed task.
  const exchanges = await Promise.all(pending).catch((error) => {
    throw new GuardError(
      `Ollama was lost during ${task.id}: ${describeError(error)}.`,
      'Run the same command again to resume.',
    )
  })

  const outcome = judge(task, stdout, files)
  return {
    task: task.id,
    prompt: task.prompt,
    outcome,
    stopped: stop.signal.reason,
    seconds,
    answer: stdout,
    stderr,
    files: Object.fromEntries(outcome.edited.map((path) => [path, files[path] ?? null])),
    guardLog,
    exchanges,
  }
}
