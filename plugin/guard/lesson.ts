import { isDeepStrictEqual } from 'node:util'

const FIRST_LIFE_MS = 10 * 60_000
const LONGEST_LIFE_MS = 160 * 60_000

/**
 * What a reply taught about a server. It expires, since the user may have changed the server.
 * Learning it again costs a request, so a lesson that is learned again lasts twice as long.
 */
export class Lesson<Value> {
  private learned: Value | undefined
  private lifeMs = FIRST_LIFE_MS
  private until = 0

  get value(): Value | undefined {
    return Date.now() < this.until ? this.learned : undefined
  }

  learn(value: Value): void {
    if (!isDeepStrictEqual(value, this.learned)) this.lifeMs = FIRST_LIFE_MS
    else if (this.value === undefined) this.lifeMs = Math.min(this.lifeMs * 2, LONGEST_LIFE_MS)
    this.learned = value
    this.until = Date.now() + this.lifeMs
  }

  forget(): void {
    this.learned = undefined
  }
}
