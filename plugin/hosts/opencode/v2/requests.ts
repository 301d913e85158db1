/** Puts each model request of OpenCode 2 through the guard. */
import type { Fetch } from '../../../servers/client.ts'
import type { Display } from './display.ts'
import type { HttpEvent } from './host.ts'
import { bodyOf, Relay, unsent } from './relay.ts'

type Wrap = (next: Fetch, event: HttpEvent) => Fetch
type Respond = (sent: Request, response: Response) => Promise<Response>

const keyOf = (session: string, kind: HttpEvent['kind']): string => `${session} ${kind}`

/** A title, and a question beside the turn, go on when the turn is stopped. */
const IN_TURN = ['primary', 'compaction'] as const

export class Requests {
  private readonly display: Display
  private readonly wrap: Wrap
  private readonly byRequest = new WeakMap<Request, Respond>()
  /** For a request that a later plugin has replaced. */
  private readonly byKey = new Map<string, Respond>()
  /** The hooks get no abort signal, so these are aborted when their turn ends. */
  private readonly running = new Map<string, Relay>()
  /** Fitted, but put off for one step so that a notice comes first. */
  private readonly putOff = new WeakSet<Relay>()

  constructor(display: Display, wrap: Wrap) {
    this.display = display
    this.wrap = wrap
  }

  async onRequest(event: HttpEvent): Promise<void> {
    const { sessionID, kind, request } = event
    const isStep = kind === 'primary'
    const body = await bodyOf(request)
    const needless = isStep && this.display.replyIfNeedless(sessionID, request.url)
    if (needless) return this.replace(event, unsent(request, body), async () => needless)

    const relay = this.relayFor(event, body)
    const outgoing = await relay.request()
    const notices = isStep && this.display.replyWithNotices(sessionID, request.url)
    if (notices) {
      this.putOff.add(relay)
      return this.replace(event, unsent(request, body), async () => notices)
    }
    this.replace(event, outgoing, (sent, response) => relay.response(sent, response))
  }

  async onResponse(event: HttpEvent & { response: Response }): Promise<void> {
    const key = keyOf(event.sessionID, event.kind)
    const respond = this.byRequest.get(event.request) ?? this.byKey.get(key)
    this.byKey.delete(key)
    if (respond) event.response = await respond(event.request, event.response)
  }

  /** Lets go of a turn's requests. Unless it ended well, they may still be under way. */
  onTurnEnd(session: string, succeeded: boolean): void {
    for (const kind of IN_TURN) {
      const key = keyOf(session, kind)
      if (!succeeded) this.running.get(key)?.abort()
      this.running.delete(key)
    }
  }

  private relayFor(event: HttpEvent, body: string): Relay {
    const key = keyOf(event.sessionID, event.kind)
    const earlier = this.running.get(key)
    if (earlier && this.putOff.delete(earlier) && earlier.body === body) return earlier
    // The host has given up on it, if it is not over.
    earlier?.abort()
    const relay = new Relay(event.request, body, (next) => this.wrap(next, event))
    if (IN_TURN.some((kind) => kind === event.kind)) this.running.set(key, relay)
    return relay
  }

  private replace(event: HttpEvent, request: Request, respond: Respond): void {
    event.request = request
    this.byRequest.set(request, respond)
    this.byKey.set(keyOf(event.sessionID, event.kind), respond)
  }
}
