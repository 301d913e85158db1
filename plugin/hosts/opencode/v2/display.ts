/**
 * Shows notices in OpenCode 2, whose plugins run in a server with no terminal and no toasts.
 *
 * The TUI shows the description of a synthetic message. `opencode run` shows only text and calls, and text would
 * spoil its stdout, so there a notice is a call that we make in a step of our own. The model is sent neither.
 */
import { NAME } from '../start.ts'
import type { Context, History, HistoryMessage, PromptEvent, ToolEvent } from './host.ts'
import { localReply } from './local-reply.ts'

/** The text of our synthetic messages. A model reads it only once the plugin is removed. */
const MARK = `[${NAME} showed the user a notice here.]`

const isOurs = ({ content }: HistoryMessage): boolean =>
  content.some(({ text, name }) => text === MARK || name === NAME)

const isEmptyAnswer = ({ role, content }: HistoryMessage): boolean =>
  role === 'assistant' && !content.length

export function hideNotices(history: History): void {
  if (!history.messages.some(isOurs)) return
  history.messages = history.messages.filter(
    (message) => !isOurs(message) && !isEmptyAnswer(message),
  )
}

/** Where the user's last prompt came from. A subagent's session has none. */
type Client = 'tui' | 'plain'

export class Display {
  private readonly session: Context['session']
  private waiting: string[] = []
  private readonly clients = new Map<string, Client>()
  /** Sessions in which the model has work to do. */
  private readonly working = new Set<string>()
  /** Sessions whose present step came about only through a notice. */
  private readonly needless = new Set<string>()

  constructor(session: Context['session']) {
    this.session = session
  }

  show(line: string): void {
    this.waiting.push(line)
  }

  clientOf(session: string): Client | undefined {
    return this.clients.get(session)
  }

  /** Only the TUI and the app let a prompt mention agents, so only they send that list. */
  async onPrompt({ sessionID, prompt }: PromptEvent): Promise<void> {
    this.working.add(sessionID)
    if ((await this.session.get({ sessionID })).parentID) return
    this.clients.set(sessionID, prompt.agents ? 'tui' : 'plain')
  }

  onStep(history: History): void {
    const { sessionID, messages } = history
    const last = messages.at(-1)
    hideNotices(history)
    const isAnswered = history.messages.at(-1)?.role === 'assistant'
    if (last && isOurs(last) && (isAnswered || !this.working.has(sessionID))) {
      this.needless.add(sessionID)
    } else {
      this.needless.delete(sessionID)
      this.working.add(sessionID)
    }
  }

  /** What to answer in the server's place if the step needs no model. */
  replyIfNeedless(session: string, url: string): Response | undefined {
    if (!this.needless.has(session)) return undefined
    return this.replyWithNotices(session, url) ?? localReply(url)
  }

  /** What to answer in the server's place if notices wait for a client that shows only calls. */
  replyWithNotices(session: string, url: string): Response | undefined {
    if (!this.waiting.length || this.clients.get(session) !== 'plain') return undefined
    const reply = localReply(url, { name: NAME, input: { notices: this.waiting } })
    if (reply) this.waiting = []
    return reply
  }

  /** Another step follows a call anyway, so a message costs none here. */
  async onTool(call: ToolEvent): Promise<void> {
    // The host shows the call as it was made, and runs this in its place.
    if (call.tool === NAME) Object.assign(call, { tool: 'execute', input: { code: '"shown"' } })
    else if (this.clients.get(call.sessionID) === 'tui') await this.flush(call.sessionID)
  }

  /** A message now gives `opencode run` one more step before it exits. */
  async onAnswered(sessionID: string): Promise<void> {
    if (!this.waiting.length || this.clients.get(sessionID) !== 'plain') return
    if (!this.needless.has(sessionID)) await this.post(sessionID, '')
  }

  onTurnEnd(session: string): void {
    this.working.delete(session)
    this.needless.delete(session)
  }

  async post(sessionID: string, description: string): Promise<void> {
    await this.session.synthetic({ sessionID, text: MARK, description, resume: false })
  }

  async flush(session: string): Promise<void> {
    if (this.waiting.length) await this.post(session, this.waiting.splice(0).join('\n'))
  }
}
