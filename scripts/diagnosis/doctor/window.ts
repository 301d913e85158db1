/** Sets a model's real window against its trained one, each host's declared one, and each host's first request. */
import { PREAMBLE_SHARE } from '../../../plugin/budget/fit.ts'
import { leastReserve } from '../../../plugin/budget/sizing/reserve.ts'
import { howToRaise, suggestedWindow } from '../../../plugin/guard/messages.ts'
import { settingsFile } from '../../../plugin/paths.ts'
import type { Server } from '../../../plugin/servers/server.ts'
import { forShell, withCommas } from '../../../plugin/text.ts'
import { HOST_TITLES, type HostName } from '../../setup/hosts.ts'
import { capitalised } from '../terminal.ts'
import { type Finding, fail, pass, RUN_SETUP, warn } from './finding.ts'
import { firstRequestOf } from './first-request.ts'
import type { Target, User } from './target.ts'

const WINDOW_KEYS: Record<HostName, string> = {
  dsh: '"contextWindow"',
  opencode: '"limit.context"',
}

export interface Windows {
  model: string
  server: Server['kind'] | undefined
  url: string
  /** What the server loaded. */
  real: number | undefined
  trained: number | undefined
  /** "window" in the plugin's settings. */
  stated: number | undefined
}

function checkReal({ model, server, real, trained, stated }: Windows): Finding {
  if (!real) {
    if (stated)
      return pass(
        'window',
        `The server tells no window, so the ${withCommas(stated)} tokens in your settings hold.`,
      )
    return warn(
      'window',
      'The server tells no window, so requests go unfitted until one overflows.',
      `State it as "window" in ${settingsFile()}.`,
    )
  }
  const message = `The window is ${withCommas(real)} tokens${trained ? `; the model was trained on ${withCommas(trained)}` : ''}.`
  if (trained && real > trained) {
    return warn(
      'window',
      `${message} Replies can degrade past that.`,
      `Unless you scaled it on purpose, ${howToRaise({ model, server }, trained)}`,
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
  const title = HOST_TITLES[host.name]
  const correct = `Set the model's ${WINDOW_KEYS[host.name]} to ${window} in ${route.file}.`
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
    `The plugin fits requests, unless "budget" is off. To install it, ${RUN_SETUP}`,
  )
}

function howToGetRoom(
  windows: Windows,
  user: User | undefined,
  window: number,
  needed: number,
): string {
  const { model, server, url, real, trained = Infinity, stated } = windows
  if (window >= trained)
    return 'Use a model with a longer window, or fewer skills and tools. To see which, run: toolcall-guard budget'
  const wanted = Math.min(trained, suggestedWindow(window, needed * 2))
  if (window < (real ?? 0)) {
    const place =
      window === stated || !user
        ? `"window" in ${settingsFile()}`
        : `${WINDOW_KEYS[user.host.name]} in ${user.route.file}`
    return `Raise ${place}, which is below the server's window.`
  }
  const step = howToRaise({ model, server, source: real ? 'server' : 'setting' }, wanted)
  if (server !== 'Ollama' || !real) return `${capitalised(step)}.`
  // `raise` finds a server by itself only through the user's own settings.
  return `For more room, ${step}${user && !user.route.fromProject ? '' : ` --url ${forShell(url, 'URL')}`}`
}

function checkFirstRequest(windows: Windows, user: User | undefined, window: number): Finding {
  const { tokens, isLogged } = firstRequestOf(user?.host)
  const owner = user ? HOST_TITLES[user.host.name] : 'A host'
  const takes = `${owner}'s ${isLogged ? '' : 'stock '}first request takes about ${withCommas(tokens)} of ${withCommas(window)} tokens`
  if (tokens <= window * PREAMBLE_SHARE) return pass('first-request', `${takes}.`)
  const next = howToGetRoom(windows, user, window, tokens)
  if (user?.host.fits)
    return warn('first-request', `${takes}, so the plugin shortens its prompt and tools.`, next)
  if (tokens + leastReserve(window) <= window)
    return warn('first-request', `${takes}, which leaves little room to work in.`, next)
  const fate = windows.server === 'Ollama' ? 'Ollama cuts it without a word' : 'it does not fit'
  return fail('first-request', `${takes}, so without the plugin ${fate}.`, next)
}

export function checkWindows(windows: Windows, { users }: Target): Finding[] {
  const { model, real, stated } = windows
  const findings = [checkReal(windows)]
  if (!real && !stated) return findings
  const window = Math.min(real ?? Infinity, stated ?? Infinity)
  if (!users.length) findings.push(checkFirstRequest(windows, undefined, window))
  for (const user of users) {
    const declared = user.route.models.find(({ id }) => id === model)?.window
    findings.push(
      checkDeclared(user, declared, real ?? window),
      checkFirstRequest(windows, user, Math.min(window, declared ?? window)),
    )
  }
  return findings
}
