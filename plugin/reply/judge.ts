/** Holds a reply's calls and its ending, then passes what the host can run, or throws the reason why nothing can. */
import type { CallFragment, Chunk } from '../protocol/chat.ts'
import type { CallChecks } from '../protocol/checks.ts'
import { type JsonObject, parseObject } from '../protocol/json.ts'
import { fragmentOf, ownCall } from '../protocol/own-reply.ts'
import { cutCall, ReplyFault } from './fault.ts'
import type { Findings } from './findings.ts'
import { mendCall } from './mending/mend.ts'
import { chunkOf, deltaOf, type Ending, finishOf, type Stage, withDelta } from './stage.ts'
import type { RawCall, Toolbox } from './toolbox.ts'

/** More tokens than a reply's end and its empty thinking take. */
const UNSEEN_TOKENS = 6
const MOST_DETOURS = 3

export interface Rules extends CallChecks {
  mends: boolean
  /** Without it only a cut or objected call is stopped, and the host meets the rest as they came. */
  asksAgain: boolean
  /** Offered by the budget, so the host cannot run them. */
  ownTools: string[]
  /** The fault behind a server's error, if asking again may help. */
  faultOfError(error: string): ReplyFault | undefined
}

/** Some servers repeat the role on every chunk. */
const saysSomething = (chunk: Chunk): boolean =>
  Object.entries(deltaOf(chunk) ?? {}).some(
    ([field, value]) => field !== 'role' && value !== null && value !== '',
  )

export class Judge implements Stage {
  private readonly toolbox: Toolbox
  private readonly rules: Rules
  private readonly findings: Findings
  private readonly calls: CallFragment[] = []
  private finish: Chunk | undefined
  private usage: Chunk | undefined
  private serverFault: ReplyFault | undefined
  private opened = false
  private opening = ''
  private thinking = false

  constructor(toolbox: Toolbox, rules: Rules, findings: Findings) {
    this.toolbox = toolbox
    this.rules = rules
    this.findings = findings
  }

  push(chunk: Chunk): Chunk[] {
    if (chunk.error) {
      this.serverFault = this.rules.asksAgain
        ? this.rules.faultOfError(JSON.stringify(chunk.error))
        : undefined
      return this.serverFault ? [] : [chunk]
    }
    const delta = deltaOf(chunk) ?? {}
    if (delta.tool_calls) {
      this.calls.push(...delta.tool_calls)
      return []
    }
    if (!this.findings.answered)
      this.findings.answered = this.isAnswer(delta.content) || Boolean(delta.refusal)
    if (finishOf(chunk)) {
      this.finish = withDelta(chunk, {})
      return saysSomething(chunk) ? [withDelta({ ...chunk, usage: undefined }, delta, null)] : []
    }
    if (delta.content || saysSomething(chunk)) return [chunk]
    if (chunk.usage) this.usage = chunk
    const opens = delta.role && !this.opened && !chunk.usage
    this.opened ||= Boolean(opens)
    return opens ? [chunk] : []
  }

  end(ending: Ending): Chunk[] {
    const { findings } = this
    if (findings.error && !this.serverFault) return []
    if (this.serverFault) findings.faults.push(this.serverFault)
    const runnable = [...this.calls, ...this.standInFor(ending)]
      .flatMap((call) => this.admit(call) ?? [])
      .map((call, index) => ({ ...call, index }))
    const usage = this.usage ? [this.usage] : []
    if (runnable.length) {
      return [
        chunkOf({ tool_calls: runnable }),
        withDelta(this.finish ?? chunkOf({}), {}, 'tool_calls'),
        ...usage,
      ]
    }
    const fault =
      findings.faults[0] ?? (this.rules.asksAgain ? this.faultOfEnding(ending) : undefined)
    if (fault) throw fault
    // Told of calls and given none, a host may ask again without end.
    const finish = ending === 'tool_calls' ? 'stop' : ending
    return finish ? [withDelta(this.finish ?? chunkOf({}), {}, finish), ...usage] : usage
  }

  private standInFor(ending: Ending): CallFragment[] {
    const { lostCall, mends } = this.rules
    const wasDropped =
      !this.calls.length &&
      !this.findings.faults.length &&
      this.faultOfEnding(ending)?.kind === 'swallowed call'
    if (!lostCall || !mends || !wasDropped) return []
    this.findings.mended++
    return [fragmentOf(ownCall(lostCall))]
  }

  /** Whether the text so far holds more than blanks and a leading <think> block. */
  private isAnswer(content: unknown): boolean {
    if (typeof content !== 'string') return Boolean(content)
    const [open, close] = ['<think>', '</think>']
    let text = (this.opening + content).trimStart()
    this.thinking ||= text.startsWith(open)
    if (this.thinking) {
      const end = text.indexOf(close)
      this.thinking = end < 0
      text = this.thinking ? text.slice(-close.length) : text.slice(end + close.length).trimStart()
    }
    this.opening = text
    return !this.thinking && !open.startsWith(text)
  }

  private admit(fragment: CallFragment): CallFragment | undefined {
    if (!fragment.function) return fragment
    const raw = {
      name: fragment.function.name ?? '',
      arguments: String(fragment.function.arguments),
    }
    const call = this.runnableForm(raw)
    if (call instanceof ReplyFault) {
      this.findings.faults.push(call)
      return undefined
    }
    this.findings.firstCall ??= call
    return { ...fragment, function: call }
  }

  private runnableForm(raw: RawCall, detours = 0): RawCall | ReplyFault {
    const { mends, asksAgain, objectTo, detourFor, doubtOf, harmOf, ownTools } = this.rules
    const verdict = mendCall(raw, this.toolbox)
    const call = mends && 'call' in verdict ? verdict.call : raw
    const fault = 'fault' in verdict ? verdict.fault : undefined
    const tool = fault?.tool ?? call.name
    const input = parseObject<JsonObject>(call.arguments) ?? {}
    const isOwn = ownTools.includes(tool)
    const isChecked = mends || isOwn || detours > 0
    const mayDetour = isChecked && fault?.kind !== 'cut call' && detours < MOST_DETOURS
    const detour = mayDetour && detourFor(tool, input)
    if (detour) {
      if (detour.note) this.findings.followUps.push(detour.note)
      return this.runnableForm(
        { name: detour.tool, arguments: JSON.stringify(detour.input) },
        detours + 1,
      )
    }
    const objection = objectTo(tool, input)
    if (objection) return new ReplyFault('hidden context', objection, tool)
    const doubt = isChecked && !fault && doubtOf(tool, input)
    if (doubt) return new ReplyFault('untrusted call', doubt, tool)
    const harm = isChecked && !fault && harmOf(tool, input)
    if (harm) return new ReplyFault('harmful call', harm, tool)
    if (isOwn && !fault)
      return new ReplyFault('unknown tool', `${tool} has no tool of that name to load.`)
    if (fault?.kind === 'cut call') return cutCall(tool)
    if (fault && (asksAgain || isOwn || !raw.name)) {
      const given = fault.kind === 'missing argument' ? Object.keys(input) : undefined
      return new ReplyFault(fault.kind, fault.detail, fault.tool, given)
    }
    if (detours || (mends && 'mended' in verdict && verdict.mended)) this.findings.mended++
    return call
  }

  private faultOfEnding(ending: Ending): ReplyFault | undefined {
    const { answered, hasReasoning, completionTokens = 0, bytes } = this.findings
    if (ending === undefined)
      return new ReplyFault('broken stream', 'The reply broke off before its end.')
    // No token is shorter than a byte, so the server kept some back: a call that it could not parse.
    const swallowed =
      completionTokens > bytes + UNSEEN_TOKENS && Boolean(this.toolbox.request.tools?.length)
    if (ending === 'length' && (swallowed || !answered)) {
      return new ReplyFault(
        'cut reply',
        'The reply was cut short before it held an answer or a whole call.',
      )
    }
    if (answered || ending === 'content_filter') return undefined
    if (swallowed || ending === 'tool_calls') {
      return new ReplyFault(
        'swallowed call',
        'The server could not read the tool call, and dropped it.',
      )
    }
    return hasReasoning
      ? new ReplyFault(
          'reasoning only',
          'The reply held reasoning, but no answer and no tool call.',
        )
      : new ReplyFault('empty reply', 'The reply was empty.')
  }
}
