// A DSH plugin that loads the guard as a later DSH might: with the part of the context that `without` names gone.
export const name = 'later-dsh'

export async function apply(context, { plugin, options, without }) {
  const guard = await import(plugin)
  const get = (service) => (without.includes(service) ? undefined : context.get(service))
  const lacking = new Proxy(context, {
    get: (target, key) => (key === 'get' ? get : target[key]),
  })
  guard.apply(without === 'everything' ? {} : lacking, options)
}
