/** Preloaded into DSH: prints each package that a module under `IMPORTER` loads. */
import { registerHooks } from 'node:module'

registerHooks({
  resolve(specifier, context, next) {
    if (context.parentURL?.startsWith(process.env.IMPORTER)) console.error(`loads ${specifier}`)
    return next(specifier, context)
  },
})
