/** The things used last, bounded by their size in characters rather than by their number. */

/** Stands for the objects round the text, and so bounds the number too. */
const ENTRY_CHARACTERS = 8000

export class Recent<Value> {
  private readonly most: number
  private entries: { value: Value; size: number }[] = []

  constructor(mostCharacters: number) {
    this.most = mostCharacters
  }

  /** Latest first. */
  get values(): Value[] {
    return this.entries.map(({ value }) => value)
  }

  /** The new value stays, whatever its size. */
  add(value: Value, characters: number, replaces: (old: Value) => boolean): void {
    const entry = { value, size: characters + ENTRY_CHARACTERS }
    let left = this.most - entry.size
    const kept = this.entries.filter((old) => {
      if (replaces(old.value)) return false
      left -= old.size
      return left >= 0
    })
    this.entries = [entry, ...kept]
  }
}
