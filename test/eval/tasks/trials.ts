/** Runs the whole tasks of one project in one arm. */
import { type Arm, type Host, nameOfArm } from '../arms.ts'
import type { Half } from '../halves.ts'
import { type HostOptions, openHost } from '../host.ts'
import type { Records } from '../records.ts'
import { type Attempt, attempt, type Bounds } from './attempt.ts'
import { transcript, verdictOf } from './failures.ts'
import type { Task } from './task.ts'

export interface TaskTrial extends Attempt, Arm {
  host: Host
  half: Half
  /** How long the model took to read the arm's prompt into an empty cache, before the tasks. */
  coldSeconds?: number
}

export async function runTasks(
  tasks: Task[],
  options: Omit<HostOptions, 'project' | 'jailed'>,
  bounds: Bounds,
  records: Records,
): Promise<TaskTrial[]> {
  const { host, model, build } = options
  const arm = { guarded: Boolean(build), window: model.window }
  const keyOf = ({ half, id }: Task): string => `${half}/${id}`
  const trials = tasks.flatMap((task) => records.find<TaskTrial>(keyOf(task)) ?? [])
  const missing = tasks.filter(({ id }) => !trials.some(({ task }) => task === id))
  if (!missing[0]) return trials

  const label = `${host}, ${nameOfArm(arm)} at ${arm.window}`
  console.error(`${label}: warming up`)
  await model.load()
  const opened = await openHost({ ...options, project: missing[0].project, jailed: true })
  try {
    // Every arm starts alike: its own prompt, and nothing else, is in the server's cache.
    const coldSeconds = await model.secondsToFirstToken(opened.greeting)
    for (const task of missing) {
      const tried = await attempt(task, opened, model, bounds)
      const trial = { host, half: task.half, ...arm, coldSeconds, ...tried }
      records.saveText(`${keyOf(task)}.txt`, transcript(trial))
      records.save(keyOf(task), trial)
      trials.push(trial)
      console.error(`${label}: ${task.id}: ${verdictOf(trial)} (${trial.seconds.toFixed(1)} s)`)
    }
  } finally {
    await opened.close()
  }
  return trials
}
