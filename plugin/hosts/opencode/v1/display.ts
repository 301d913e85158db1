/** Shows notices: on stderr, or as toasts where stderr would corrupt the TUI. */
import { isMainThread, parentPort } from 'node:worker_threads'
import type { Client } from './host.ts'

const TOAST_MS = 12_000

/** The TUI runs its server, and so its plugins, in a worker. */
export const inTui = !isMainThread

/** `opencode run` exits when its one turn ends. */
export const isOneTurn = !inTui && process.argv.includes('run')

/**
 * The TUI reads the models' limits only when it starts, and when it hears that the server has restarted. No API
 * sends that event without the restart, so it goes as the worker itself would send it.
 */
export function refreshSidebar(directory: string): void {
  const payload = { type: 'server.instance.disposed', properties: { directory } }
  const post = (event: string, data: object): void =>
    parentPort?.postMessage(JSON.stringify({ type: 'rpc.event', event, data }))
  post('global.event', { directory, payload })
  // For 1.2.27.
  post('event', payload)
}

export class Display {
  private readonly client: Client
  /** A toast that is sent before the TUI listens is lost. */
  private waiting: string[] | undefined = []
  private shown = { lines: [] as string[], until: 0 }

  constructor(client: Client) {
    this.client = client
  }

  show(line: string): void {
    if (!inTui) process.stderr.write(`${line}\n`)
    if (!isOneTurn) this.toast(line)
  }

  /** Shows the answer to a slash command, after any notice that still waits. */
  answer(text: string): void {
    this.open()
    if (!isOneTurn) this.toast(text, 'info')
  }

  /** Call once the user is at work. */
  open(): void {
    const lines = this.waiting ?? []
    this.waiting = undefined
    if (lines.length) this.toast(lines.join('\n'))
  }

  /** Never awaited, since that hangs start-up. A toast replaces the one before, so it repeats what is still up. */
  private toast(line: string, variant: 'info' | 'warning' = 'warning'): void {
    if (this.waiting) {
      this.waiting.push(line)
      return
    }
    const lines = [...(Date.now() < this.shown.until ? this.shown.lines.slice(-2) : []), line]
    this.shown = { lines, until: Date.now() + TOAST_MS }
    const body = { message: lines.join('\n\n'), variant, duration: TOAST_MS }
    Promise.resolve()
      .then(() => this.client.tui.showToast({ body }))
      .catch(() => {})
  }
}
