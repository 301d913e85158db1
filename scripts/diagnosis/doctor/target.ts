/** One model on one server, with the hosts that use it. */
import type { Endpoint } from '../connection.ts'
import type { Route } from '../routes.ts'
import type { HostState } from './hosts.ts'

export interface User {
  host: HostState
  route: Route
}

export interface Target extends Endpoint {
  /** Missing when only the server was named. */
  model?: string
  /** Empty for a server named with --url, which is judged as if there were no plugin. */
  users: User[]
}

/** Loading a model takes time and memory, so only the one that the host selects is checked, or else each route's first. */
function chosenModels(routes: Route[], named: string | undefined): [Route, string | undefined][] {
  const hasNamed = routes.filter(({ models }) => models.some(({ id }) => id === named))
  if (hasNamed.length) return hasNamed.map((route) => [route, named])
  const selected = routes.filter((route) => route.selected)
  return (selected.length ? selected : routes).map((route) => [
    route,
    named ?? route.selected ?? route.models[0]?.id,
  ])
}

/** Hosts that send the same model to the same URL share one check. */
export function targetsOf(
  hosts: { state: HostState; routes: Route[] }[],
  named: string | undefined,
): Target[] {
  const targets: Target[] = []
  for (const { state, routes } of hosts) {
    for (const [route, model] of chosenModels(routes, named)) {
      const { url, headers } = route
      const user = { host: state, route }
      const shared = targets.find((target) => target.url === url && target.model === model)
      if (shared) shared.users.push(user)
      else targets.push({ url, headers, model, users: [user] })
    }
  }
  return targets
}

/** Where the URL or the model's name is corrected. */
export function whereToEdit({ users }: Target): string {
  return users.length
    ? ` in ${[...new Set(users.map(({ route }) => route.file))].join(' and ')}`
    : ''
}
