/** What has been done since the user last spoke. */
import { isChange, isSameFile } from '../history/files.ts'
import type { History } from '../history/history.ts'
import { type Item, isResult } from '../history/items.ts'
import { movedBy } from './moves.ts'
import type { Move } from './task/places.ts'

export class Turn {
  /** The host goes on by itself after an answer. */
  readonly isAnswered: boolean
  readonly results: Item[]
  /** Those that were tried. Not every host tells whether a command worked. */
  readonly moves: Move[]
  private readonly changed: string[]

  constructor({ items, current }: History) {
    const since = items.slice(items.findLastIndex((item) => current.has(item)) + 1)
    this.isAnswered = since.some(({ kind }) => kind === 'answer')
    this.results = since.filter(isResult)
    this.moves = this.results.flatMap(({ call }) => movedBy(String(call?.input.command)) ?? [])
    this.changed = this.results
      .flatMap(({ call, verdict }) => (verdict === 'done' && call?.files.filter(isChange)) || [])
      .map(({ path }) => path)
  }

  get hasActed(): boolean {
    return this.changed.length > 0 || this.results.some(({ call }) => call?.role === 'shell')
  }

  hasChanged(path: string): boolean {
    return this.changed.some((changed) => isSameFile(changed, path))
  }

  hasRun(command: string): boolean {
    return this.results.some(({ call }) => call?.input.command === command)
  }
}
