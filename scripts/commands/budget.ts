import { settingsForModel } from '../../plugin/config.ts'
import { GuardError } from '../../plugin/errors.ts'
import type { ChatRequest } from '../../plugin/protocol/chat.ts'
import { withCommas } from '../../plugin/text.ts'
import { detectProfile, measure } from '../diagnosis/budget/measure.ts'
import { type RoomOptions, roomFor } from '../diagnosis/budget/room.ts'
import { savingsOf } from '../diagnosis/budget/savings.ts'
import { type Statement, statementFromLog } from '../diagnosis/budget/statement.ts'
import { linesOf } from '../diagnosis/budget/view.ts'
import { settingsWithWarnings } from '../diagnosis/settings.ts'
import { hostNamed } from '../hosts/index.ts'
import { printJson } from '../shared/terminal.ts'

export interface BudgetOptions extends RoomOptions {
  model?: string
  host?: string
  fit?: boolean
  check?: boolean
  json?: boolean
}

interface Result {
  statement: Statement
  fitted?: ChatRequest
}

function fromLog(options: BudgetOptions): Result {
  const needsBody = (['fit', 'url', 'model', 'window', 'host'] as const).find(
    (name) => options[name] !== undefined,
  )
  if (!needsBody) return { statement: statementFromLog() }
  throw new GuardError(
    `--${needsBody} needs a saved request, since the log holds only sizes.`,
    'Name a file. With "saveRequests": true in the settings, the plugin saves each request.',
  )
}

async function fromFile(file: string, options: BudgetOptions): Promise<Result> {
  const { readRequest } = await import('../diagnosis/budget/request-file.ts')
  const saved = await readRequest(file)
  const request = options.model ? { ...saved, model: options.model } : saved
  const model = request.model ?? ''
  const settings = settingsWithWarnings()
  const profile = hostNamed(options.host)?.profile ?? detectProfile(request)
  return measure(
    request,
    profile,
    settingsForModel(settings, model),
    await roomFor(model, options, settings),
  )
}

function explainDepth(error: unknown): never {
  if (!(error instanceof RangeError && /call stack/.test(error.message))) throw error
  throw new GuardError(
    'The JSON is nested too deeply to read.',
    'Check that the file is a request as a host sent it.',
  )
}

const cannotFit = ({ after, reserve, window }: Statement): GuardError =>
  new GuardError(
    `At its smallest the request needs about ${withCommas(after + reserve)} tokens with room to reply, and the window holds ${withCommas(window)}.`,
    'Run this without --fit to see the largest parts.',
  )

export async function budget(file: string | undefined, options: BudgetOptions): Promise<void> {
  const { statement, fitted } =
    file === undefined ? fromLog(options) : await fromFile(file, options).catch(explainDepth)
  if (options.check && !statement.fits) process.exitCode = 1
  if (options.fit) {
    if (!fitted) throw cannotFit(statement)
    return printJson(fitted)
  }
  const savings = savingsOf(statement.parts, hostNamed(statement.host))
  if (options.json) printJson({ ...statement, savings })
  else console.log(linesOf(statement, savings).join('\n'))
}
