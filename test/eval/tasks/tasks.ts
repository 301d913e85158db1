/**
 * The whole tasks, with model-labelled outcomes. Many tasks share one project, because a host
 * puts its rules and skills early in the prompt and the server caches only an unchanged start.
 */
import { HALVES, type Half } from '../halves.ts'
import * as clinic from './projects/clinic.ts'
import * as ferry from './projects/ferry.ts'
import * as forecast from './projects/forecast.ts'
import * as library from './projects/library.ts'
import * as shop from './projects/shop.ts'
import * as station from './projects/station.ts'
import type { Entry, Files, Task } from './task.ts'

const PROJECTS: Record<Half, Record<string, { PROJECT: Files; ENTRIES: Record<string, Entry> }>> = {
  tuning: { shop, station, clinic, forecast },
  'held-out': { library, ferry },
}

export const TASKS: Task[] = HALVES.flatMap((half) =>
  Object.entries(PROJECTS[half]).flatMap(([projectName, { PROJECT, ENTRIES }]) =>
    Object.entries(ENTRIES).map(([id, entry]) => ({
      id,
      half,
      projectName,
      project: PROJECT,
      ...entry,
    })),
  ),
)
