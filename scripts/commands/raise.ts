import { settingsForModel } from '../../plugin/config.ts'
import { GuardError } from '../../plugin/errors.ts'
import { settingsFile } from '../../plugin/paths.ts'
import { forShell, withCommas } from '../../plugin/text.ts'
import { Connection } from '../diagnosis/connection.ts'
import { type Derived, Deriver } from '../diagnosis/raise/derive.ts'
import { findOllama, urlFromOllamaHost } from '../diagnosis/raise/find-ollama.ts'
import { deriveBest } from '../diagnosis/raise/search.ts'
import { selectionLines, undoUse, useInHosts } from '../diagnosis/raise/selection.ts'
import { endpointFor, readableRoutes, rootOf, type ServerOptions } from '../diagnosis/routes.ts'
import { settingsWithWarnings } from '../diagnosis/settings.ts'
import { explained } from '../diagnosis/unreachable.ts'
import { print, wrap, wrapAdvice } from '../shared/terminal.ts'

export interface RaiseOptions extends ServerOptions {
  window?: number
  name?: string
  use?: boolean
  undo?: boolean
}

/** In powers of ten, as "ollama ps" has it. */
const bytes = (count: number): string =>
  count < 1e9 ? `${Math.round(count / 1e6)} MB` : `${(count / 1e9).toFixed(1)} GB`

function windowLine({ window, running: { context_length: got } }: Derived, asked: number): string {
  if (!got)
    return `${withCommas(window)} tokens asked for; this Ollama does not say what it loaded.`
  if (got < window)
    return `${withCommas(got)} tokens, which is less than the ${withCommas(window)} asked for.`
  return `${withCommas(got)} tokens${window < asked ? ', capped at the length that the model was trained on' : ''}.`
}

function memoryLine({ running: { size, size_vram: gpu = 0 } }: Derived): string {
  if (!size) return 'not reported.'
  const advice =
    gpu && gpu < size
      ? ' A model split like this is slow; a smaller window may fit on the GPU.'
      : ''
  return `${bytes(size)}, of which ${bytes(gpu)} on the GPU and ${bytes(size - gpu)} on the CPU.${advice}`
}

function removal(name: string, root: string): string {
  const isDefault =
    root.replace('//localhost', '//127.0.0.1') ===
    rootOf(urlFromOllamaHost(process.env.OLLAMA_HOST))
  return `To remove the variant, ${isDefault ? '' : `with OLLAMA_HOST set to ${root}, `}run: ollama rm ${forShell(name, 'MODEL')}`
}

async function makeVariant(connection: Connection, model: string, options: RaiseOptions) {
  const deriver = new Deriver(connection)
  const base = await deriver.baseOf(model)
  if (options.window) {
    const derived = await deriver.derive(base, options.window, options.name)
    return { derived, summary: windowLine(derived, options.window) }
  }
  const { derived, window, reason } = await deriveBest(deriver, base, options.name)
  return { derived, summary: `${windowLine(derived, window)} ${reason}` }
}

export async function raise(model: string | undefined, options: RaiseOptions): Promise<void> {
  if (options.undo) return print(...undoUse())
  if (model === undefined)
    throw new GuardError(
      'No model is named.',
      'Name one that "ollama list" shows, as in: raise qwen3:8b',
    )
  const settings = settingsWithWarnings()
  const routes = readableRoutes()
  const endpoint = endpointFor(options.url ?? findOllama(model, routes), options.apiKeyEnv)
  const connection = new Connection(endpoint, settings.loadTimeoutSeconds)
  const root = connection.client.rootUrl
  const { derived, summary } = await makeVariant(connection, model, options).catch((error) => {
    throw explained(error, root)
  })
  const { name, isNew } = derived
  const window = derived.running.context_length ?? derived.window
  const stated = settingsForModel(settings, name).window ?? window
  const held = `"window" in ${settingsFile()} still holds it to ${withCommas(stated)}; raise that too.`
  print(
    ...wrap(
      `${isNew ? `Made ${name} from` : `${name} was already made from`} ${model}, on ${root}.`,
    ),
    ...wrap(summary, '  Window: '),
    ...wrap(memoryLine(derived), '  Memory: '),
    ...(stated < window ? wrap(held) : []),
    '',
  )
  const choice = { url: `${root}/v1`, model: name, window, base: model }
  print(
    ...(options.use ? useInHosts : selectionLines)(choice, routes),
    ...wrapAdvice(removal(name, root)),
  )
}
