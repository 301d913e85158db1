/** Finds calls that the server passed on as text. */
import { mendCall } from '../mending/mend.ts'
import type { CallFault, RawCall, Toolbox } from '../toolbox.ts'

export interface TextCalls {
  calls: RawCall[]
  fault?: CallFault
}

const TAG = '<tool_call>'

export class TextCallReader {
  answered = false
  private held = ''
  private readonly toolbox: Toolbox

  constructor(toolbox: Toolbox) {
    this.toolbox = toolbox
  }

  push(text: string): string {
    this.held += text
    const start = this.held.indexOf('<')
    const shown = start < 0 ? this.held : this.held.slice(0, start)
    this.held = this.held.slice(shown.length)
    this.answered ||= shown.trim() !== ''
    return shown
  }

  end(_cut: boolean): TextCalls & { text: string } {
    if (!this.held.startsWith(TAG)) return { text: this.held, calls: [] }
    const [, name = '', input = ''] =
      /"name":\s*"(.*?)",\s*"arguments":(.*)\}\s*<\/tool_call>/s.exec(this.held) ?? []
    const result = mendCall({ name, arguments: input }, this.toolbox)
    return 'fault' in result
      ? { text: '', calls: [], fault: result.fault }
      : { text: '', calls: [result.call] }
  }
}

export function callsEndingReasoning(reasoning: string, toolbox: Toolbox, cut: boolean): TextCalls {
  const reader = new TextCallReader(toolbox)
  reader.push(reasoning)
  const { calls, fault } = reader.end(cut)
  return { calls, fault }
}
