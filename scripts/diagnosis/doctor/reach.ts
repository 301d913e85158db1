/** Checks that a server answers, at the right path, and knows the model. */
import type { Answer } from '../../../plugin/servers/client.ts'
import type { Catalogue } from '../../../plugin/servers/server.ts'
import { type Finding, fail, pass, skip, warn } from '../../shared/finding.ts'
import { withProgress } from '../../shared/terminal.ts'
import { type Connection, reasonOf } from '../connection.ts'
import {
  differOnlyInCase,
  howToGet,
  type ListedModel,
  modelsIn,
  namesLike,
  someOf,
} from '../model-list.ts'
import { type Target, whereToEdit } from './target.ts'

/** What people paste in place of a base URL. */
const WRONG_ENDING = /(?:\/v1|\/api(?:\/chat|\/generate)?|\/chat\/completions|\/models)*$/

export interface Reached {
  finding?: Finding
  /** Missing when no further check can work. */
  connection?: Connection
  models?: ListedModel[]
}

function refusalOf(answer: Answer, target: Target): Finding | undefined {
  const { status } = answer
  if (status === 401 || status === 403) {
    const remedy = target.users.length
      ? `Correct the key of the provider${whereToEdit(target)}.`
      : 'Put the key in an environment variable, and name that with --api-key-env.'
    // The server's words may quote the key.
    return fail('server', `The server refuses the key, or wants one (status ${status}).`, remedy)
  }
  if (status >= 300 && status < 400) {
    return fail(
      'url',
      `The URL redirects (status ${status}).`,
      `Use the URL that it leads to${whereToEdit(target)}.`,
    )
  }
  if (![502, 503, 504].includes(status)) return undefined
  return fail(
    'server',
    `The server is not ready: ${reasonOf(answer)}.`,
    'Wait until its model has loaded, or check its log.',
  )
}

/** A wrong path is a failure, but the other checks go on at the right one. */
export async function reach(connection: Connection, target: Target): Promise<Reached> {
  const answer = await connection.send(`${connection.url}/models`)
  const models = modelsIn(answer)
  if (models) return { connection, models }

  const url = connection.url.replace(WRONG_ENDING, '/v1')
  const second = url === connection.url ? answer : await connection.send(`${url}/models`)
  if (modelsIn(second)) {
    const fault =
      url === `${connection.url}/v1` ? 'The URL lacks /v1.' : 'The URL has the wrong path.'
    const finding = fail('url', fault, `Change it to ${url}${whereToEdit(target)}.`)
    return { finding, connection: connection.at(url), models: modelsIn(second) }
  }
  const refusal = refusalOf(answer, target) ?? refusalOf(second, target)
  if (refusal) return { finding: refusal }
  const message = `The server gives no list of models: ${reasonOf(answer)}.`
  return {
    finding: warn('url', message, 'If the checks below fail, check the port and the path.'),
    connection,
  }
}

/** Each host sends its own key, and one check shares only the first. */
export async function checkOtherKeys(connection: Connection, target: Target): Promise<Finding[]> {
  const findings: Finding[] = []
  for (const user of target.users.filter(({ route }) => route.headers !== target.headers)) {
    const answer = await connection
      .at(connection.url, user.route.headers)
      .send(`${connection.url}/models`)
    const refusal = refusalOf(answer, { ...target, users: [user] })
    if (refusal) findings.push({ ...refusal, message: `${user.host.title}: ${refusal.message}` })
  }
  return findings
}

const namesOf = (models: ListedModel[]): string[] => models.map(({ id }) => id)

const entryFor = (model: string, models: ListedModel[]): ListedModel | undefined =>
  models.find(
    ({ id, aliases }) => id === model || id === `${model}:latest` || aliases?.includes?.(model),
  )

export async function checkName(
  connection: Connection,
  catalogue: Catalogue | undefined,
  models: ListedModel[],
  model: string,
  target: Target,
): Promise<Finding> {
  const names = namesOf(models)
  const entry = entryFor(model, models)
  const lacksTag = entry?.id === `${model}:latest`
  if (entry && (!lacksTag || catalogue?.isSame(entry.id, model)))
    return pass('model', `It has the model ${model}.`)

  const [near] = namesLike(model, names)
  const inCase = near !== `${model}:latest` && differOnlyInCase(near ?? '', model)
  const difference = near
    ? `, which differs from ${near} only in ${inCase ? 'case' : 'tag or prefix'}`
    : ''
  const place = target.users.length ? `The name is set${whereToEdit(target)}. ` : ''
  const remedy = place + howToGet(model, names, catalogue)
  // llama.cpp and SGLang serve their one model under any name, and gateways have aliases.
  const question = { model, messages: [{ role: 'user', content: 'Hi' }], max_tokens: 1 }
  const isAccepted = catalogue
    ? names.some((name) => catalogue.isSame(name, model))
    : (
        await withProgress(`Trying ${model}`, () =>
          connection.send(`${connection.url}/chat/completions`, question),
        )
      ).ok
  return isAccepted
    ? warn('model', `It answers to ${model}${difference}, but does not list that name.`, remedy)
    : fail('model', `It has no model named ${model}${difference}.`, remedy)
}

/** Each takes a request to the server, and three lines. */
const OTHER_NAMES_CHECKED = 5

/** The hosts' other models, where asking the list loads nothing. */
export async function checkOtherNames(
  { client }: Connection,
  catalogue: Catalogue,
  models: ListedModel[],
  target: Target,
): Promise<Finding[]> {
  const names = namesOf(models)
  const configured = new Set(target.users.flatMap(({ route }) => route.models.map(({ id }) => id)))
  const unlisted = [...configured].filter(
    (id) => id !== target.model && !names.some((name) => catalogue.isSame(name, id)),
  )
  const findings: Finding[] = []
  for (const id of unlisted.slice(0, OTHER_NAMES_CHECKED)) {
    if (await catalogue.isInCloud(client, id)) continue
    const message = `The settings also list ${id}, which it does not have.`
    findings.push(warn('model', message, howToGet(id, names, catalogue)))
  }
  const rest = unlisted.slice(OTHER_NAMES_CHECKED)
  if (rest.length)
    findings.push(
      skip('model', `More models of the settings are not in its list: ${someOf(rest)}.`),
    )
  return findings
}
