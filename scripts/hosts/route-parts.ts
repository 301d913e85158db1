/** What the hosts' readers of routes share. */
import { type Finding, fail } from '../shared/finding.ts'

const API_PATHS: [RegExp, string][] = [
  [/responses|\/openai$/, '/v1/responses'],
  [/anthropic|messages/, '/v1/messages'],
  [/ollama/, '/api/chat'],
]

/** The path that an API or SDK package of this name sends its requests to, or else the name. */
export const apiPathOf = (name: string): string =>
  API_PATHS.find(([pattern]) => pattern.test(name))?.[1] ?? `the API ${name}`

/** The usual base of Chat Completions on the server of `url`. */
export const chatUrlOf = (url: string): string =>
  url.replace(/(?:\/anthropic|\/api|\/v1)*\/*$/, '/v1')

/** Text that is neither may be an expression, which DSH computes. */
const NUMBER_OR_WORD = /^\s*(?:\d[\d,._ ]*k?|[a-z/]+)\s*$/i

/** No host takes "8192" for 8192, or a word such as "auto". */
export function quotedNumbers(file: string, owner: string, fields: object | undefined): Finding[] {
  return Object.entries(fields ?? {})
    .filter(([, value]) => typeof value === 'string' && NUMBER_OR_WORD.test(value))
    .map(([name, value]) =>
      fail(
        'route',
        `In ${file}, "${name}" of ${owner} is the text ${JSON.stringify(value)}, not a number.`,
        'Write it in digits alone, without quotes.',
      ),
    )
}

interface ListedModel {
  id?: unknown
  name?: unknown
}

/** The changes for a list of models as pi-ai takes it, as paths from that list. */
export function listModel(
  models: ListedModel[],
  { model, window, like }: { model: string; window?: number | undefined; like?: string },
): { path: (string | number)[]; value: unknown }[] {
  const index = models.findIndex((entry) => entry?.id === model)
  if (index >= 0) return window ? [{ path: [index, 'contextWindow'], value: window }] : []
  const { name: _name, ...inherited } = models.find((entry) => like && entry?.id === like) ?? {}
  return [{ path: [models.length], value: { ...inherited, id: model, contextWindow: window } }]
}
