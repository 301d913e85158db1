/** Times the command line as whole processes, on a small and a large input. CLOCK=cpu suits a busy machine. */
import { pathToFileURL } from 'node:url'
import type { Sandbox } from '../support/sandbox.ts'
import { median, table } from './table.ts'

export const ROUNDS = Number(process.env.ROUNDS ?? 7)

const REPORT_USAGE =
  "process.on('exit', () => console.error('usage', JSON.stringify(process.resourceUsage())))"

export interface Input {
  name: string
  box: Sandbox
  /** Further arguments of every command. */
  args?: string[]
}

/** The command's words, and a pattern of its output that proves that it did its work. */
export type Command = [words: string, expected: RegExp]

async function measure({ box, args = [] }: Input, [words, expected]: Command) {
  // Extra certificates slow every start of Node.
  const env = {
    NODE_OPTIONS: `--import ${pathToFileURL(box.write('usage.mjs', REPORT_USAGE))}`,
    NODE_EXTRA_CA_CERTS: undefined,
  }
  const start = performance.now()
  const { stdout, stderr } = await box.cli([...words.split(' '), ...args], { env })
  const wall = performance.now() - start
  if (!expected.test(stdout + stderr))
    throw new Error(`"${words}" should print ${expected}: ${stdout.slice(-2000)}${stderr}`)
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(/usage (\{.*)/.exec(stderr)[1])
  const ms = process.env.CLOCK === 'cpu' ? (userCPUTime + systemCPUTime) / 1000 : wall
  return { ms, mib: maxRSS / 1024 }
}

/** Prints the table's head. What it returns prints a row for each command; their order must leave the input as it was. */
export function commandTable() {
  const row = table('Command', 'Small input', 'ms', 'Large input', 'ms', 'MiB')
  return async (small: Input, large: Input, ...commands: Command[]) => {
    const runs = commands.map(() => [[], []])
    for (let round = 0; round < ROUNDS; round++) {
      for (const [size, input] of [small, large].entries()) {
        for (const [nth, command] of commands.entries())
          runs[nth][size].push(await measure(input, command))
      }
    }
    for (const [nth, [words]] of commands.entries()) {
      const typical = (size, unit) => Math.round(median(runs[nth][size].map((run) => run[unit])))
      const [smallName, largeName] = nth ? ['', ''] : [small.name, large.name]
      row(
        `\`${words}\``,
        smallName,
        typical(0, 'ms'),
        largeName,
        typical(1, 'ms'),
        typical(1, 'mib'),
      )
    }
  }
}
