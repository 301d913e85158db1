/** Scores the next reply to each task of one half in one arm. */
import type { Tool } from '../../../plugin/protocol/chat.ts'
import { type Host, SMALL_WINDOW } from '../arms.ts'
import type { Half } from '../halves.ts'
import { type HostOptions, openHost } from '../host.ts'
import type { Completion } from '../ollama.ts'
import type { Records } from '../records.ts'
import { capture } from './capture.ts'
import { PROJECT } from './project.ts'
import { canAnswer, score, type Verdict } from './score.ts'
import type { Task } from './tasks.ts'

export interface Trial extends Completion {
  host: Host
  half: Half
  task: string
  arm: 'stock' | 'guarded' | 'stock, large'
  window: number
  /** Whether the server passed the whole prompt to the model, if it can tell. */
  whole?: boolean
  verdict: Verdict
  firstTokenSeconds?: number
}

export interface Plan {
  maxTokens: number
  /** How many tasks to time. */
  timed: number
}

type Options = Omit<HostOptions, 'project'>

const toolsByHost = new Map<Host, Tool[]>()

async function stockTools(options: Options): Promise<Tool[]> {
  if (!toolsByHost.has(options.host)) {
    const { greeting, close } = await openHost({ ...options, build: undefined, project: PROJECT })
    await close()
    toolsByHost.set(options.host, greeting.tools ?? [])
  }
  return toolsByHost.get(options.host) ?? []
}

export async function* runReplies(
  chosen: Task[],
  options: Options,
  { maxTokens, timed }: Plan,
  records: Records,
): AsyncGenerator<Trial> {
  const { host, model, build } = options
  const stockArm = model.window > SMALL_WINDOW ? 'stock, large' : 'stock'
  const arm = build ? 'guarded' : stockArm
  const tools = await stockTools(options)
  const tasks = chosen.filter(({ answers }) => canAnswer(answers, tools))
  // Only a conversation's first request meets an empty cache.
  const timedTasks = tasks.filter(({ shown }) => !shown).slice(0, timed)

  const keyOf = ({ half, id }: Task): string => `${half}/${id}`
  const missing: Task[] = []
  for (const task of tasks) {
    const record = records.find<{ trial: Trial }>(keyOf(task))
    if (record) yield record.trial
    else missing.push(task)
  }
  if (!missing.length) return

  await model.load()
  const opened = await openHost({ ...options, project: PROJECT })
  try {
    for (const task of missing) {
      const { request, probeSeconds } = await capture(host, opened, task)
      const isTimed = timedTasks.includes(task)
      const seconds = isTimed ? await model.secondsToFirstToken(request) : undefined
      const completion = await model.ask(request, maxTokens)
      const trial: Trial = {
        host,
        half: task.half,
        task: task.id,
        arm,
        window: model.window,
        whole: await model.takesWhole(request),
        verdict: score(completion.reply, task.answers, { tools, folder: opened.folder }),
        firstTokenSeconds: seconds && seconds + probeSeconds,
        ...completion,
      }
      records.save(keyOf(task), { trial, request })
      console.error(`${host}, ${arm} at ${model.window}: ${task.id}: ${trial.verdict}`)
      yield trial
    }
  } finally {
    await opened.close()
  }
}
