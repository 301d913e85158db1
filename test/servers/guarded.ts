/** The whole guard in front of one server. */
import { DEFAULT_SETTINGS } from '../../plugin/config.ts'
import { Guard } from '../../plugin/guard/guard.ts'
import { Notices } from '../../plugin/guard/notices.ts'
import { dshProfile } from '../../plugin/hosts/dsh/profile.ts'
import { scratchHome } from '../scripts/setup/home.ts'

export function guarding(
  url: string,
  {
    settings = {},
    key = 'key',
    route = {},
    isNewHome = true,
    next = fetch,
    profile = dshProfile,
  } = {},
) {
  if (isNewHome) scratchHome()
  const said: string[] = []
  const guard = new Guard(
    profile,
    { ...DEFAULT_SETTINGS, ...settings },
    new Notices((line) => said.push(line)),
  )
  const guarded = guard.wrap(next, () => ({ selfHosted: true, declared: () => ({}), ...route }))
  const start = (request: object, signal?: AbortSignal) =>
    guarded(`${url}/chat/completions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify(request),
      signal,
    })
  async function send(request: object, signal?: AbortSignal) {
    const response = await start(request, signal)
    const text = await response.text()
    const words = [...text.matchAll(/"content":("(?:[^"\\]|\\.)*")/g)]
      .map(([, json]) => JSON.parse(json))
      .join('')
    return { status: response.status, text, words, report: guard.latest?.report }
  }
  return { guard, said, start, send }
}
