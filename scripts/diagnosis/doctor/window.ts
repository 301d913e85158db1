/** Sets a model's real window against its trained one, each host's declared one, and each host's first request. */
import { PREAMBLE_SHARE } from '../../../plugin/budget/fit.ts'
import type { Counter } from '../../../plugin/budget/sizing/prompt-sizer.ts'
import { leastReserve } from '../../../plugin/budget/sizing/reserve.ts'
import { howToGetRoom } from '../../../plugin/guard/messages.ts'
import { settingsFile } from '../../../plugin/paths.ts'
import type { ServerKind } from '../../../plugin/servers/server.ts'
import { forShell, withCommas } from '../../../plugin/text.ts'
import { type Finding, fail, pass, runOwn, skip, warn } from '../../shared/finding.ts'
import { capitalised } from '../../shared/terminal.ts'
import { type FirstRequest, firstRequestOf } from './first-request.ts'
import type { Target, User } from './target.ts'

/** Room for a message of a few lines. */
const MESSAGE_TOKENS = 200

export interface Windows {
  model: string
  kind: ServerKind | undefined
  url: string
  /** What the server loaded. */
  real: number | undefined
  trained: number | undefined
  /** "window" in the plugin's settings. */
  stated: number | undefined
  /** The server drops part of a request that is too long. */
  cuts: boolean
  count: Counter
}

function checkReal({ real, trained, stated }: Windows): Finding {
  if (!real) {
    if (stated)
      return pass(
        'window',
        `The server tells no window, so the ${withCommas(stated)} tokens in your settings hold.`,
      )
    return warn(
      'window',
      'The server tells no window, so the plugin must learn it from a request that overflows.',
      `State it as "window" in ${settingsFile()}.`,
    )
  }
  const message = `The window is ${withCommas(real)} tokens${trained ? `; the model was trained on ${withCommas(trained)}` : ''}.`
  if (trained && real > trained) {
    return warn(
      'window',
      `${message} Replies can degrade past that.`,
      `Unless you scaled it on purpose, lower the window to ${trained} on the server.`,
    )
  }
  if (!stated || stated >= real) return pass('window', message)
  return warn(
    'window',
    `${message} Your settings hold it to ${withCommas(stated)}.`,
    `To use it all, remove "window" from ${settingsFile()}.`,
  )
}

function checkDeclared(
  { host, route }: User,
  declared: number | undefined,
  window: number,
): Finding {
  const { title } = host
  const correct = `Set the model's ${host.advice.windowKey} to ${window} in ${route.file}.`
  const told = declared
    ? `${title} is told a window of ${withCommas(declared)}`
    : `${title} is told no window`
  // SGLang keeps a few tokens of a round window for itself.
  if (declared && Math.abs(declared - window) < window / 100)
    return pass('declared-window', `${title} is told the same window.`)
  if (declared && declared < window)
    return warn('declared-window', `${told}, so the rest goes unused.`, correct)
  if (host.fits)
    return pass('declared-window', `${told}; the plugin fits requests to the real one.`)
  // Told a small window, a host without the plugin starves the reply or compacts for ever, so that is no remedy.
  const message = `${told}, so it lets a conversation outgrow the real one.`
  return fail(
    'declared-window',
    message,
    `The plugin fits requests, unless "budget" is off. To install it, ${runOwn('setup')}`,
  )
}

function nextStep(windows: Windows, user: User | undefined, window: number, needed = 0): string {
  const { model, kind, url, real, trained, stated } = windows
  if (window < (real ?? 0)) {
    const place =
      window === stated || !user
        ? `"window" in ${settingsFile()}`
        : `${user.host.advice.windowKey} in ${user.route.file}`
    return `Raise ${place}, which is below the server's window.`
  }
  const source = real ? 'server' : 'setting'
  const step = howToGetRoom({ model, server: kind?.name, source, trained }, window, needed)
  if (!step.startsWith('run: ')) return `${capitalised(step)}.`
  // `raise` finds a server by itself only through the user's own settings.
  const needsUrl = kind?.canRaise && (!user || user.route.fromProject)
  return `For more room, ${step}${needsUrl ? ` --url ${forShell(url, 'URL')}` : ''}`
}

/** The plugin never shortens the user's instructions, so they can leave too little room. The server weighs them if it can. */
async function checkRefusal(
  windows: Windows,
  user: User,
  window: number,
  { instructions: { files, text, tokens } }: FirstRequest,
): Promise<Finding | undefined> {
  const { title, advice, version } = user.host
  const fixed = advice.leastFirstRequest(version) + leastReserve(window)
  const count =
    text &&
    (await windows.count({ model: windows.model, messages: [{ role: 'user', content: text }] }))
  const size = typeof count === 'number' ? count : tokens
  const fitsIn = async (room: number): Promise<boolean> =>
    (typeof count === 'function' && room > 0 ? await count(room) : undefined) ?? size <= room
  if (await fitsIn(window - fixed - MESSAGE_TOKENS)) return undefined

  const isRefused = !(await fitsIn(window - fixed))
  const needed = isRefused ? Math.max(fixed + size, window + 1) : Math.min(fixed + size, window)
  const share = text ? ` ${withCommas(needed - fixed)} of them are for ${files.join(' and ')}.` : ''
  const message =
    `${title}'s next request here ${isRefused ? 'would be refused' : 'has almost no room for your words'}: at its smallest ` +
    `it needs about ${withCommas(needed)} tokens with room to reply, and the window holds ${withCommas(window)}.${share}`
  const next = `${text ? 'Shorten your instructions, or get a larger window. ' : ''}${nextStep(windows, user, window, needed)}`
  return (isRefused ? fail : warn)('first-request', message, next)
}

async function checkFirstRequest(
  windows: Windows,
  user: User | undefined,
  window: number,
): Promise<Finding> {
  const first = firstRequestOf(user?.host)
  const refusal = user?.host.fits && (await checkRefusal(windows, user, window, first))
  if (refusal) return refusal
  const { tokens, instructions, isOwn } = first
  const takes = `${user?.host.title ?? 'A host'}'s ${isOwn ? '' : 'stock '}first request takes about ${withCommas(tokens)} of ${withCommas(window)} tokens`
  if (tokens <= window * PREAMBLE_SHARE) return pass('first-request', `${takes}.`)
  const next = nextStep(windows, user, window, user?.host.fits ? 0 : tokens)
  // The user's instructions do not count towards the share that the prompt and tools may take.
  if (user?.host.fits && tokens - instructions.tokens > window * PREAMBLE_SHARE)
    return warn('first-request', `${takes}, so the plugin shortens its prompt and tools.`, next)
  if (user?.host.fits || tokens + leastReserve(window) <= window)
    return warn('first-request', `${takes}, which leaves little room to work in.`, next)
  const fate = windows.cuts ? `${windows.kind?.name} cuts it without a word` : 'it does not fit'
  return fail('first-request', `${takes}, so without the plugin ${fate}.`, next)
}

export async function checkWindows(windows: Windows, { users }: Target): Promise<Finding[]> {
  const { model, real, stated } = windows
  const findings = [checkReal(windows)]
  if (!real && !stated)
    return [
      ...findings,
      skip(
        'first-request',
        'The first request was not set against the window, which is not known.',
      ),
    ]
  const window = Math.min(real ?? Infinity, stated ?? Infinity)
  if (!users.length) findings.push(await checkFirstRequest(windows, undefined, window))
  for (const user of users) {
    const declared = user.route.models.find(({ id }) => id === model)?.window
    findings.push(
      checkDeclared(user, declared, real ?? window),
      await checkFirstRequest(windows, user, Math.min(window, declared ?? window)),
    )
  }
  return findings
}
