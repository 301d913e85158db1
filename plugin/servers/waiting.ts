/** Waits that end when their own request is aborted, and no other's. */

type Signal = AbortSignal | null | undefined

export function unlessAborted<Result>(work: Promise<Result>, signal: Signal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason)
    if (signal?.aborted) abort()
    signal?.addEventListener('abort', abort, { once: true })
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort))
  })
}

export interface Deferred<Value> {
  promise: Promise<Value>
  resolve(value: Value): void
  reject(reason: unknown): void
}

/** Promise.withResolvers, which Node 20 lacks. */
export function deferred<Value = void>(): Deferred<Value> {
  let settle: Omit<Deferred<Value>, 'promise'> | undefined
  const promise = new Promise<Value>((resolve, reject) => {
    settle = { resolve, reject }
  })
  return { promise, ...settle } as Deferred<Value>
}

/** Requests that need the same answer at the same time ask once. If the one that asks fails, each other asks for itself. */
export class SharedWork<Result> {
  private running: Promise<Result> | undefined

  get isRunning(): boolean {
    return this.running !== undefined
  }

  async join(start: () => Promise<Result>, signal: Signal): Promise<Result> {
    if (this.running) {
      const [shared] = await unlessAborted(Promise.allSettled([this.running]), signal)
      if (shared.status === 'fulfilled') return shared.value
    }
    this.running = start().finally(() => {
      this.running = undefined
    })
    return this.running
  }
}
