/** What there is to show in each conversation: its latest request, and the notices not yet dismissed. */
import type { LogEntry } from '../../../guard/log.ts'
import { liveLine } from '../../../guard/status.ts'
import type { ShownNotice, View } from './view.ts'

const MOST_NOTICES = 50
const MOST_SESSIONS = 200

export class Board {
  /** Told of each request of a conversation. */
  onUpdate: ((entry: LogEntry, session: string) => void) | undefined
  private readonly entries = new Map<string | undefined, LogEntry>()
  private readonly opened = new Set<string>()
  private notices: (ShownNotice & { session?: string })[] = []
  private posted = 0

  /** A notice from a conversation that no page has open, such as a subagent's, shows in all. */
  post(text: string, session?: string): void {
    const own = session !== undefined && this.opened.has(session)
    const notice = { id: ++this.posted, text, session: own ? session : undefined }
    this.notices = [...this.notices, notice].slice(-MOST_NOTICES)
  }

  dismiss(id: number): void {
    this.notices = this.notices.filter((notice) => notice.id !== id)
  }

  update(entry: LogEntry, session: string | undefined): void {
    this.entries.delete(session)
    this.entries.set(session, entry)
    if (this.entries.size > MOST_SESSIONS) this.entries.delete(this.entries.keys().next().value)
    if (session !== undefined) this.onUpdate?.(entry, session)
  }

  /** Requests have no conversation in a DSH that does not tell it. */
  latest(session: string | undefined): LogEntry | undefined {
    return this.entries.get(session) ?? this.entries.get(undefined)
  }

  noticesFor(session: string | undefined): ShownNotice[] {
    return this.notices
      .filter((notice) => notice.session === undefined || notice.session === session)
      .map(({ id, text }) => ({ id, text }))
  }

  /** For a page that has the conversation open. */
  view(session: string): View {
    if (this.opened.size > MOST_SESSIONS) this.opened.clear()
    this.opened.add(session)
    const latest = this.latest(session)
    return { line: latest && liveLine(latest), notices: this.noticesFor(session) }
  }
}
