/** Checks a host's routes by its settings alone. */
import type { GuardError } from '../../../plugin/errors.ts'
import { forShell } from '../../../plugin/text.ts'
import { type Finding, fail, runOwn, skip, warn } from '../../shared/finding.ts'
import { checkedUrl } from '../connection.ts'
import type { Route } from '../routes.ts'

/** The reason not to ask a route's server, if there is one. */
export function obstacleOf(route: Route): Finding | undefined {
  const { url, file, provider, selected, models } = route
  try {
    checkedUrl(url)
  } catch (error) {
    const { message, remedy } = error as GuardError
    return fail('route', `${file}, provider ${provider}: ${message}`, remedy)
  }
  if (route.unguarded) {
    const { api, remedy } = route.unguarded
    return fail(
      'route',
      `The provider ${provider} sends to ${api}, where the plugin repairs and fits nothing.`,
      remedy,
    )
  }
  if (!route.fromProject) return route.obstacle
  const model = forShell(selected ?? models[0]?.id ?? '', 'NAME')
  return skip(
    'route',
    `Only this project's ${file} names the server ${new URL(url).host}, so it was sent nothing.`,
    `If you trust it, ${runOwn(`doctor --url ${forShell(url, 'URL')} --model ${model}`)}`,
  )
}

export function checkRoutes(routes: Route[]): Finding[] {
  if (routes.length)
    return routes.flatMap((route) => [obstacleOf(route) ?? [], route.problems].flat())
  const next = `To check one all the same, ${runOwn('doctor --url URL --model NAME')}`
  return [warn('route', 'Its settings name no self-hosted server.', next)]
}
