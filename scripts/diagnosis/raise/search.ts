/** Finds the window for `raise` by loading the model, since nothing tells how much memory a window will take. */
import { COMFORTABLE_WINDOW } from '../../../plugin/guard/messages.ts'
import { type Base, type Derived, type Deriver, LoadFailure } from './derive.ts'

/** Past this, a local model is slow to read its prompt and makes little use of it. */
const LARGEST_USEFUL = 131_072
const SMALLEST_USEFUL = 8192

export interface Found {
  window: number
  /** A sentence. */
  reason: string
}

type Placement = 'GPU' | 'split' | 'CPU' | 'unloadable'

function placementOf({ window, running }: Derived): Placement {
  const { size = 0, size_vram: onGpu = 0, context_length: loaded = window } = running
  if (loaded < window) return 'unloadable'
  if (!onGpu) return 'CPU'
  return onGpu < size ? 'split' : 'GPU'
}

/** Each trial is removed before the next, so that only the chosen variant is left. */
class Trials {
  private readonly deriver: Deriver
  readonly base: Base
  private last: Derived | undefined

  constructor(deriver: Deriver, base: Base) {
    this.deriver = deriver
    this.base = base
  }

  /** A large model takes long to load, so the last trial is used if it is the one wanted. */
  async derive(window: number, name?: string): Promise<Derived> {
    const { last } = this
    if (last?.window === window && name === undefined) return last
    this.last = undefined
    if (last) await this.deriver.discard(last)
    this.last = await this.deriver.derive(this.base, window, name)
    return this.last
  }

  async place(window: number): Promise<Placement> {
    try {
      return placementOf(await this.derive(window))
    } catch (error) {
      if (error instanceof LoadFailure) return 'unloadable'
      throw error
    }
  }
}

async function growOnGpu(trials: Trials, start: number): Promise<Found> {
  const { base } = trials
  const most = Math.min(LARGEST_USEFUL, base.trained ?? LARGEST_USEFUL)
  let window = start
  while (window < most) {
    const next = Math.min(window * 2, most)
    if ((await trials.place(next)) !== 'GPU')
      return { window, reason: 'It is the largest that stays on the GPU.' }
    window = next
  }
  const limit =
    window === base.trained ? 'all that the model was trained on' : 'as large as is useful'
  return { window, reason: `It stays on the GPU, and is ${limit}.` }
}

async function findWindow(trials: Trials): Promise<Found> {
  const { base } = trials
  const start = Math.min(COMFORTABLE_WINDOW, base.trained ?? COMFORTABLE_WINDOW)
  const smaller = [SMALLEST_USEFUL * 2, SMALLEST_USEFUL].filter((window) => window < start)
  const tried: [number, Placement][] = []
  for (const window of [start, ...smaller]) {
    const placement = await trials.place(window)
    if (placement === 'GPU' && window === start) return growOnGpu(trials, start)
    if (placement === 'GPU') return { window, reason: 'It is the largest that stays on the GPU.' }
    tried.push([window, placement])
    if (placement === 'CPU') break
  }
  // If none loads, the smallest is tried once more, and fails in Ollama's own words.
  const [window = smaller.at(-1) ?? start] =
    tried.find(([, placement]) => placement !== 'unloadable') ?? []
  return {
    window,
    reason: 'The model does not run wholly on a GPU, so a larger window would be slow.',
  }
}

export async function deriveBest(
  deriver: Deriver,
  base: Base,
  name: string | undefined,
): Promise<Found & { derived: Derived }> {
  const trials = new Trials(deriver, base)
  const found = await findWindow(trials)
  return { ...found, derived: await trials.derive(found.window, name) }
}
