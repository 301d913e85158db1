/** The next call that the user's words plainly lead to. It is worked out anew for each request. */
import type { JsonObject } from '../../protocol/json.ts'
import type { Item } from '../history/items.ts'
import { loadOf, namedFiles, onwardRead, readOf, searchOf } from './looks.ts'
import { type Order, orderIn, runOf } from './orders.ts'
import { aboutOf, guidanceFor } from './rules.ts'
import type { Scene } from './scene.ts'
import { commandGivenBy } from './task/commands.ts'
import { clausesOf, isForbidden, isPlainOrder, onlyChanges, ordersIn } from './task/mood.ts'
import { COMPOSES, fitOf, ordersTheSame } from './task/terms.ts'

export interface Planned {
  tool: string
  input: JsonObject
  /** A `start` lacks arguments that only the model can give. */
  kind: 'look' | 'command' | 'change' | 'start'
  /** As it reads after "To". */
  aim: string
}

const ACTS = ['edit', 'write', 'shell']

const due = (order: Order): Planned | undefined => (order && 'tool' in order ? order : undefined)

function orderedCall(scene: Scene): Planned | undefined {
  for (const clause of isPlainOrder(scene.phrase) ? clausesOf(scene.phrase) : []) {
    const order = orderIn(clause, scene)
    // A later order must not jump the queue.
    if (due(order) || !scene.turn.hasActed) return due(order)
  }
  return undefined
}

export const bodyOf = ({ text }: Item, { draft }: Scene): string =>
  draft.profile.skillBody?.exec(text)?.[1]?.replace(/^#.*/gm, '').trim() ?? ''

function guidedCall(scene: Scene): Planned | undefined {
  const { phrase, task, turn } = scene
  const guidance = guidanceFor(scene)
  if (!guidance) return undefined
  // A question or a piece of writing may share its words with a rule, and still not want its command.
  const about = typeof guidance === 'string' ? guidance : aboutOf(guidance)
  const wantsCommand =
    isPlainOrder(phrase) &&
    !phrase.says(COMPOSES) &&
    fitOf(task, about) > 0 &&
    ordersIn(phrase).some((order) => ordersTheSame(order, about)) &&
    ordersIn(phrase).every((order) => !fitOf(order, about) || ordersTheSame(order, about))
  const commandOf = (text: string): Planned | undefined =>
    wantsCommand ? due(runOf(commandGivenBy(text), scene)) : undefined
  if (typeof guidance === 'string') return commandOf(guidance)
  const loaded = turn.results.findLast(({ kind }) => kind === 'skill')
  if (!loaded) return turn.results.length ? undefined : loadOf(guidance, scene)
  return commandOf(bodyOf(loaded, scene))
}

/** What was to follow a call may be wrong once that call is refused or fails. */
const hasMetSetback = (scene: Scene): boolean =>
  scene.turn.moves.some(({ destination }) => !scene.isFile(destination)) ||
  scene.turn.results.some(
    ({ verdict, call }) =>
      verdict === 'refused' || (verdict === 'failed' && ACTS.includes(call?.role ?? '')),
  )

export function plannedCall(scene: Scene): Planned | undefined {
  const { phrase, turn } = scene
  if (!phrase.marked || turn.isAnswered || hasMetSetback(scene)) return undefined
  const ordered = orderedCall(scene)
  if (ordered || turn.hasActed) return ordered
  const named = namedFiles(scene)
  if (!named.length) return (turn.results.length ? undefined : searchOf(scene)) ?? guidedCall(scene)
  if (isForbidden(phrase) || scene.warning) return undefined
  return named.map((path) => readOf(path, scene)).find(Boolean) ?? onwardRead(scene)
}

/** What was done, if the task was only to change files and all of it is done. */
export function closingFor(scene: Scene): string | undefined {
  const clauses = clausesOf(scene.phrase)
  if (!scene.turn.hasActed || scene.turn.isAnswered || !onlyChanges(scene.phrase)) return undefined
  const orders = clauses.map((clause) => orderIn(clause, scene))
  const done = orders.map((order) => order && 'done' in order && order.done)
  return done.every(Boolean) ? [...new Set(done)].join(' ') : undefined
}
