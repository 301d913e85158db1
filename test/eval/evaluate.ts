/** Takes every chosen host through every chosen arm, and returns the report. */
import { appendFileSync } from 'node:fs'
import { GuardError, printable } from '../../plugin/errors.ts'
import { type Arm, type Build, HOSTS, type Host, nameOfArm, SMALL_WINDOW } from './arms.ts'
import { readProject } from './folder.ts'
import type { Ollama } from './ollama.ts'
import type { Options } from './options.ts'
import { fingerprint, openRecords } from './records.ts'
import { PROJECT } from './replies/project.ts'
import { report } from './replies/report.ts'
import { TASKS as REPLY_TASKS, type Task as ReplyTask } from './replies/tasks.ts'
import { runReplies, type Trial } from './replies/trials.ts'
import { groups } from './statistics.ts'
import { reportTasks } from './tasks/report.ts'
import type { Task } from './tasks/task.ts'
import { TASKS } from './tasks/tasks.ts'
import { runTasks, type TaskTrial } from './tasks/trials.ts'

export interface Evaluation extends Options {
  ollama: Ollama
  tasks: Task[]
  replyTasks: ReplyTask[]
  build: Build
  jailed: boolean
  out: string
  maxTokens: number
  interrupt: AbortSignal
}

const projectOf = (task: Task | ReplyTask): string =>
  'projectName' in task ? task.projectName : task.half

/** Yields what one host needs to run one project's tasks in one arm. `setup` is what else decides a result. */
async function* runs<Item extends Task | ReplyTask>(
  evaluation: Evaluation,
  part: { name: string; tasks: Item[]; arms: Arm[]; setup: object },
) {
  const { ollama, jailed, interrupt, maxTokens, threads, out, fresh } = evaluation
  if (!part.tasks.length) return
  for (const host of new Set(evaluation.host ?? (Object.keys(HOSTS) as Host[]))) {
    for (const arm of evaluation.arm ?? part.arms) {
      const model = await ollama.withWindow(arm.window)
      if (arm.window > SMALL_WINDOW && model.window <= SMALL_WINDOW) {
        throw new GuardError(
          `${printable(evaluation.model)} takes at most ${model.window} tokens.`,
          'Choose a model that takes more.',
        )
      }
      const build = arm.guarded ? evaluation.build : undefined
      const setup = {
        model: evaluation.model,
        digest: ollama.digest,
        hostVersion: HOSTS[host].version,
        dist: build && fingerprint(Object.entries(readProject(build.dist)).sort()),
        settings: build?.settings,
        maxTokens,
        threads,
        ...part.setup,
      }
      const name = [part.name, host, nameOfArm(arm), model.window].join('-')
      const records = openRecords(out, name, setup, fresh)
      console.error(`Records: ${printable(records.folder)}`)
      for (const [, tasks] of groups(part.tasks, projectOf))
        yield { tasks, options: { host, model, build, jailed, interrupt }, records }
    }
  }
}

export async function evaluate(evaluation: Evaluation): Promise<string> {
  const { model, largeWindow, maxTokens, maxSteps, maxSeconds, timed, save } = evaluation
  const small = { guarded: false, window: SMALL_WINDOW }
  const guarded = { guarded: true, window: SMALL_WINDOW }
  const large = { guarded: false, window: largeWindow }

  const taskTrials: TaskTrial[] = []
  const bounds = { maxTokens, maxSteps, maxSeconds }
  const wholeTasks = {
    name: 'tasks',
    tasks: evaluation.tasks,
    arms: [guarded, large],
    setup: { ...bounds, tasks: fingerprint(TASKS) },
  }
  for await (const { tasks, options, records } of runs(evaluation, wholeTasks))
    taskTrials.push(...(await runTasks(tasks, options, bounds, records)))

  const replyTrials: Trial[] = []
  const nextReplies = {
    name: 'replies',
    tasks: evaluation.replyTasks,
    arms: [small, guarded, large],
    setup: { timed, tasks: fingerprint([REPLY_TASKS, PROJECT]) },
  }
  for await (const { tasks, options, records } of runs(evaluation, nextReplies)) {
    for await (const trial of runReplies(tasks, options, { maxTokens, timed }, records)) {
      replyTrials.push(trial)
      if (save) appendFileSync(save, `${JSON.stringify({ model, ...trial })}\n`)
    }
  }

  const parts = [`# ${printable(model)}`, reportTasks(taskTrials), report(replyTrials)]
  return parts.filter(Boolean).join('\n\n')
}
