/** Runs tasks for one host through the three arms. */
import { type Captured, type Host, openHost } from './capture.ts'
import type { Completion, TestModel } from './ollama.ts'
import { score, type Verdict } from './score.ts'
import type { Half, Task } from './tasks.ts'

export const ARMS = ['stock', 'guarded', 'stock, large'] as const
export type Arm = (typeof ARMS)[number]

export interface Trial extends Completion {
  host: Host
  half: Half
  task: string
  arm: Arm
  window: number
  /** Whether the server passed the whole prompt to the model, if it can tell. */
  whole?: boolean
  verdict: Verdict
  firstTokenSeconds?: number
}

export interface Plan {
  origin: string
  small: TestModel
  large: TestModel
  tasks: Task[]
  maxTokens: number
  /** How many tasks of each half to time. */
  timed: number
}

export async function* runTrials(host: Host, plan: Plan): AsyncGenerator<Trial> {
  const { origin, small, large, tasks, maxTokens, timed } = plan
  const { folder, capture } = openHost(host, origin, small.name)
  await small.load()
  const cases: { task: Task; stock: Captured; guarded: Captured }[] = []
  for (const task of tasks) {
    console.error(`${host}: capturing ${task.id}`)
    cases.push({ task, stock: await capture(task, false), guarded: await capture(task, true) })
  }

  // Only a conversation's first request meets an empty cache.
  const isTimed = (task: Task): boolean =>
    tasks
      .filter(({ half, shown }) => half === task.half && !shown)
      .slice(0, timed)
      .includes(task)

  for (const arm of ARMS) {
    const model = arm === 'stock, large' ? large : small
    for (const { task, stock, guarded } of cases) {
      const { request, probeSeconds } = arm === 'guarded' ? guarded : stock
      const seconds = isTimed(task) ? await model.secondsToFirstToken(request) : undefined
      const completion = await model.ask(request, maxTokens)
      yield {
        host,
        half: task.half,
        task: task.id,
        arm,
        window: model.window,
        whole: await model.takesWhole(request),
        verdict: score(completion.reply, task.answers, {
          tools: stock.request.tools ?? [],
          folder,
        }),
        firstTokenSeconds: seconds && seconds + probeSeconds,
        ...completion,
      }
    }
  }
}
