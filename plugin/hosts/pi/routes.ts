/** Ties each outgoing request to one of pi's models, which users may switch or edit while pi runs. */
import { join } from 'node:path'
import type { Route } from '../../guard/guard.ts'
import type { Summaries } from '../../guard/summaries.ts'
import type { Context, Model } from './host.ts'
import { agentFolder, readIfThere } from './install.ts'
import type { RealLimits } from './limits.ts'

export const keyOf = ({ provider, id }: Model): string => `${provider}/${id}`

/** pi's built-in cloud providers all use HTTPS. Any other server is named by the user or by an extension. */
export function isSelfHosted({ provider, baseUrl }: Model, { modelRegistry }: Context): boolean {
  if (!baseUrl || !URL.canParse(baseUrl)) return false
  const { protocol, host } = new URL(baseUrl)
  return (
    protocol === 'http:' ||
    modelRegistry.getRegisteredProviderIds().includes(provider) ||
    readIfThere(join(agentFolder(), 'models.json')).toLowerCase().includes(`//${host}`)
  )
}

export function routeOf(
  baseUrl: string,
  context: Context,
  { summaries, limits }: { summaries: Summaries; limits: RealLimits },
): Route {
  const { origin } = new URL(baseUrl)
  const isHere = (model: Model | undefined): model is Model =>
    URL.parse(model?.baseUrl ?? '')?.origin === origin
  const models = [context.model, ...context.modelRegistry.getAll()].filter(isHere)
  const named = (name: string): Model | undefined => models.find(({ id }) => id === name)
  const session = context.sessionManager.getSessionId()
  return {
    // A login can move a provider to a URL that no model shows. Its calls still need repair.
    selfHosted: models[0] !== undefined && isSelfHosted(models[0], context),
    session,
    declared(name) {
      const model = named(name)
      return model ? limits.declared(model) : {}
    },
    onFit(fit, name) {
      const model = named(name)
      if (!model) return
      summaries.note(keyOf(model), session, fit)
      limits.update(model, fit?.report)
    },
  }
}
