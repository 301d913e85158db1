/** The options of `npm run eval`. */
import { Command, InvalidArgumentError, Option } from 'commander'
import { isJsonObject, parseObject } from '../../plugin/protocol/json.ts'
import { type Arm, HOSTS, type Host, SMALL_WINDOW } from './arms.ts'
import { HALVES, type Half } from './halves.ts'
import { DEFAULT_MODEL } from './model/recipes.ts'
import { TASKS as REPLY_TASKS } from './replies/tasks.ts'
import { TASKS } from './tasks/tasks.ts'

export interface Options {
  url?: string
  model: string
  only?: 'tasks' | 'replies'
  host?: Host[]
  arm?: Arm[]
  half?: Half
  task?: string[]
  settings?: object
  dist?: string
  largeWindow: number
  maxTokens?: number
  maxSteps: number
  maxSeconds: number
  threads?: number
  timed: number
  out?: string
  fresh?: boolean
  save?: string
}

const atLeast = (least: number) => (text: string) => {
  if (/^\d{1,6}$/.test(text) && Number(text) >= least) return Number(text)
  throw new InvalidArgumentError(`Give a whole number from ${least} to 999999.`)
}

function addArm(text: string, earlier: Arm[] = []): Arm[] {
  const [, kind, window = ''] = /^(stock|guarded):(\d+)$/.exec(text) ?? []
  if (!kind)
    throw new InvalidArgumentError('Give stock or guarded and a window, as in stock:16384.')
  const arm = { guarded: kind === 'guarded', window: atLeast(1024)(window) }
  const others = earlier.filter(
    ({ guarded, window }) => guarded !== arm.guarded || window !== arm.window,
  )
  return [...others, arm]
}

function jsonObject(text: string): object {
  const value = parseObject(text)
  if (isJsonObject(value)) return value
  throw new InvalidArgumentError('Give a JSON object, such as {"askAgain": false}.')
}

const choice = (flags: string, meaning: string, choices: readonly string[]): Option =>
  new Option(flags, meaning).choices(choices)

const TASK_IDS = [...TASKS, ...REPLY_TASKS].map(({ id }) => id)

export const command: Command = new Command('npm run eval --')
  .description('Scores what a model on Ollama gets done in stock and in guarded hosts.')
  .option('--url <url>', 'the address of your Ollama; without it, one is started')
  .option('--model <name>', 'as `ollama list` names it, or else a download', DEFAULT_MODEL)
  .addOption(choice('--only <part>', 'only whole tasks or next replies', ['tasks', 'replies']))
  .addOption(choice('--host <host...>', 'only these hosts', Object.keys(HOSTS)))
  .option('--arm <arm...>', 'only these arms, such as stock:16384 guarded:4096', addArm)
  .addOption(choice('--half <half>', 'only this half', HALVES).conflicts('task'))
  .addOption(choice('--task <id...>', 'only these tasks', TASK_IDS))
  .option('--settings <json>', "the plugin's settings in guarded arms", jsonObject)
  .option('--dist <folder>', "another build's dist folder for guarded arms")
  .option('--large-window <tokens>', 'the large stock window', atLeast(SMALL_WINDOW + 1), 16_384)
  .option('--max-tokens <tokens>', 'the cap on a reply (default: 256; 2048 with --url)', atLeast(1))
  .option('--max-steps <count>', 'the requests that a whole task may make', atLeast(1), 10)
  .option('--max-seconds <seconds>', 'the time that a whole task may take', atLeast(1), 180)
  .option('--threads <count>', "the model's CPU threads", atLeast(1))
  .option('--timed <count>', 'how many next replies of each half to time', atLeast(0), 3)
  .option('--out <folder>', 'where requests, replies and results are kept')
  .option('--fresh', 'run again what is already kept there')
  .option('--save <file>', 'add every next reply and its verdict to this file, as JSON lines')
