/** The browser half: notices and the live line, above DSH's composer. It does nothing in a page without that slot. */
import { type ShownNotice, VIEW_PATH, type View } from './view.ts'

interface React {
  createElement(type: string, props: object | null, ...children: unknown[]): unknown
  useState<State>(initial: State): [State, (next: State) => void]
  useEffect(start: () => () => void, inputs: unknown[]): void
}

interface Slots {
  inject(slot: string, register: () => unknown): void
  register(entry: object, component: unknown): unknown
}

interface PageContext {
  inject(services: string[], use: (scope: { slots: Slots }) => void): void
}

declare const document: { hidden: boolean }
declare const window: {
  __ModuleLoader__?: {
    load(module: { id: string; factory(require: (name: 'react') => React): object }): void
  }
}

const NAME = 'toolcall-guard'
const SLOT = 'conversation.input.dock'
const POLL_MS = 1000
const EMPTY: View = { notices: [] }

const STYLES = {
  dock: {
    boxSizing: 'border-box',
    width: 'calc(100% - 2 * var(--dsh-composer-side-clearance, 0px))',
    maxWidth: 'var(--dsh-composer-card-max-width)',
    margin: '0 auto',
    padding: '0 12px',
    fontSize: 12,
    lineHeight: '18px',
    color: 'var(--dsw-alias-label-tertiary)',
  },
  notices: { maxHeight: '30vh', overflowY: 'auto' },
  notice: {
    display: 'flex',
    alignItems: 'flex-start',
    gap: 8,
    marginBottom: 6,
    padding: '6px 10px',
    borderRadius: 8,
    background: 'var(--dsw-alias-state-warn-tertiary)',
    color: 'var(--dsw-alias-label-primary)',
    overflowWrap: 'anywhere',
  },
  dismiss: {
    marginLeft: 'auto',
    border: 0,
    background: 'none',
    color: 'inherit',
    cursor: 'pointer',
  },
  line: { overflow: 'hidden', textOverflow: 'ellipsis', whiteSpace: 'nowrap' },
}

/** Empty once the plugin is turned off. Nothing while DSH cannot be reached, which its own page reports. */
async function fetchView(session: string, dismiss?: number): Promise<View | undefined> {
  const query = new URLSearchParams({ session, ...(dismiss && { dismiss: String(dismiss) }) })
  try {
    // Relative, as DSH's own routes are, so that it works behind a proxy's prefix.
    const response = await fetch(`.${VIEW_PATH}?${query}`, { method: dismiss ? 'POST' : 'GET' })
    return response.ok ? ((await response.json()) as View) : EMPTY
  } catch {
    return undefined
  }
}

/** Polls, since an open stream in each tab would use up the browser's six connections. Returns what stops it. */
function watch(session: string, show: (view: View) => void): () => void {
  let stopped = false
  async function poll(): Promise<void> {
    const view = stopped || document.hidden ? undefined : await fetchView(session)
    if (stopped) return
    if (view) show(view)
    setTimeout(poll, POLL_MS)
  }
  show(EMPTY)
  poll()
  return () => {
    stopped = true
  }
}

function dockFor({ createElement: element, useState, useEffect }: React) {
  return function Dock({ sessionId: session }: { sessionId: string }): unknown {
    const [{ line, notices }, show] = useState(EMPTY)
    useEffect(() => watch(session, show), [session])
    if (!line && notices.length === 0) return null

    const noticeRow = ({ id, text }: ShownNotice): unknown => {
      const onClick = () => fetchView(session, id).then((view) => view && show(view))
      const button = { type: 'button', 'aria-label': 'Dismiss', style: STYLES.dismiss, onClick }
      return element('div', { key: id, style: STYLES.notice }, text, element('button', button, '×'))
    }
    return element(
      'section',
      { 'aria-label': NAME, style: STYLES.dock },
      element(
        'div',
        { role: 'status', style: STYLES.notices },
        notices.toReversed().map(noticeRow),
      ),
      line && element('div', { title: line, style: STYLES.line }, `${NAME}: ${line}`),
    )
  }
}

function fillSlot(slots: Slots, react: React): void {
  const entry = { name: SLOT, id: NAME, order: -10, inject: (sessionId: string) => ({ sessionId }) }
  slots.inject(SLOT, () => slots.register(entry, dockFor(react)))
}

function unlessBroken(work: () => void): void {
  try {
    work()
  } catch (error) {
    console.warn(`${NAME}: notices cannot be shown in this page`, error)
  }
}

window.__ModuleLoader__?.load({
  id: NAME,
  // DSH's page does not start while a plugin fails or waits for a service, so this one does neither.
  factory: (load) => ({
    apply: (context: PageContext) =>
      unlessBroken(() =>
        context.inject(['slots'], ({ slots }) =>
          unlessBroken(() => fillSlot(slots, load('react'))),
        ),
      ),
  }),
})
