/** Shows things in pi's UI, or on stderr in a run that has none. */
import type { Context } from './host.ts'

const NAME = 'toolcall-guard'

export class Display {
  /** Missing before pi has started the session, and after it has ended it. */
  context: Context | undefined
  private task: string | undefined

  /** This never throws, since it is how failures are told. */
  show(line: string, level: 'info' | 'warning' = 'warning'): void {
    const { context } = this
    const print = (): unknown => process.stderr.write(`${line}\n`)
    try {
      if (context?.hasUI) context.ui.notify(line, level)
      else print()
    } catch {
      print()
    }
  }

  /** Sets our line in the footer. */
  live(text: string | undefined): void {
    const shown = this.task ?? text
    if (this.context?.hasUI) this.context.ui.setStatus(NAME, shown && `${NAME}: ${shown}`)
  }

  /** Shows `task` in place of the live line for as long as `work` takes. */
  async during<Result>(task: string, work: () => Promise<Result>): Promise<Result> {
    try {
      this.task = task
      this.live(task)
      return await work()
    } finally {
      this.task = undefined
      this.live(undefined)
    }
  }

  /** The TUI writes a status message over one that it has just shown. */
  clearHostStatus(): void {
    if (this.context?.mode === 'tui') this.show('', 'info')
  }
}
