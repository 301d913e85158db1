/** Runs one task in real DSH twice, without and with the plugin, against a server that calls everything `call_0`. */
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { GuardError } from '../../../../plugin/errors.ts'
import { packageRoot } from '../../../../plugin/package.ts'
import { type Reply, say, startScriptedServer } from '../../../demo/scripted-server.ts'
import { removeTree } from '../../../shared/trees.ts'
import { readLog, rowsOf } from '../history/log.ts'
import { logsIn } from '../history/store.ts'
import { fetchDsh, run, type Scratch } from './programs.ts'
import { dshEnvironment, writeDshHome } from './scratch-dsh.ts'

/** The files that each response asks to read. */
const STEPS = [['a.txt'], ['b.txt', 'c.txt']]
const FILES = STEPS.flat()
const contentOf = (file: string): string => `This is ${file}.`

interface Outcome {
  read: string[]
  storedIds: string[]
}

function askToRead(files: string[]): Reply {
  const deltas = files.map((file) => {
    const call = { name: 'read', arguments: JSON.stringify({ file_path: file }) }
    return { tool_calls: [{ index: 0, id: 'call_0', type: 'function', function: call }] }
  })
  return { deltas, finish: 'tool_calls' }
}

function storedIdsIn(sessions: string): string[] {
  const rethrow = (error: unknown): never => {
    throw error
  }
  return [...logsIn(sessions, rethrow)]
    .flatMap((file) => [...rowsOf(readLog(file))])
    .filter((row) => row.type === 'tool/call')
    .map((row) => row.data.callId)
}

async function runTask(
  scratch: Scratch,
  dsh: { node: string; entry: string },
  plugin: boolean,
): Promise<Outcome> {
  const home = join(scratch.folder, plugin ? 'with' : 'without')
  const work = join(home, 'work')
  const dshHome = join(home, '.dsh')
  const sessions = join(dshHome, 'sessions')
  const replies = STEPS.map(askToRead)
  const server = await startScriptedServer(
    (request) => (request.tools?.length && replies.shift()) || say('Done.'),
  )
  try {
    // Uncompressed, so that Node 20 can read what DSH stored.
    const store = {
      id: 'session-persistence-jsonl',
      config: { root: sessions, compression: 'none' },
    }
    const guard = {
      insert: [
        { id: 'toolcall-guard', name: pathToFileURL(join(packageRoot, 'dist/dsh.js')).href },
      ],
    }
    writeDshHome(dshHome, {
      url: server.url,
      model: { id: 'scripted' },
      patches: plugin ? [store, guard] : [store],
    })
    mkdirSync(work)
    for (const file of FILES) writeFileSync(join(work, file), contentOf(file))
    // None of the user's own settings or keys reach this DSH.
    const env = {
      PATH: process.env.PATH,
      HOME: home,
      USERPROFILE: home,
      ...dshEnvironment(dshHome),
    }
    const args = [dsh.entry, '--profile', 'headless', `Read ${FILES.join(', ')}.`]
    await run('DSH', dsh.node, args, { cwd: work, env, signal: scratch.signal })
    const seen = JSON.stringify(server.requests)
    return {
      read: FILES.filter((file) => seen.includes(contentOf(file))),
      storedIds: storedIdsIn(sessions),
    }
  } finally {
    await server.close()
  }
}

const idsRepeat = ({ storedIds }: Outcome): boolean => new Set(storedIds).size < storedIds.length

function print(title: string, outcome: Outcome): void {
  const { read, storedIds } = outcome
  const history = idsRepeat(outcome)
    ? 'IDs repeat, which the web UI rejects with "received more than one start Match"'
    : 'every ID is unique'
  console.log(`
${title}
  files read   ${read.length} of ${FILES.length}${read.length > 0 ? ` (${read.join(', ')})` : ''}
  stored IDs   ${storedIds.join(', ')}
  history      ${history}`)
}

export async function runDemo(): Promise<void> {
  const interruption = new AbortController()
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => interruption.abort())
  const scratch = {
    folder: mkdtempSync(join(tmpdir(), 'toolcall-guard-demo-')),
    signal: interruption.signal,
  }
  try {
    const dsh = await fetchDsh(scratch)
    console.log(
      `\nA scripted model asks to read ${FILES.length} files. Its server names every call "call_0".`,
    )
    print('Without the plugin', await runTask(scratch, dsh, false))
    const guarded = await runTask(scratch, dsh, true)
    print('With the plugin', guarded)
    if (idsRepeat(guarded) || guarded.read.length < FILES.length) {
      throw new GuardError(
        'The plugin did not repair the calls.',
        'Please report this, with the output above.',
      )
    }
  } finally {
    removeTree(scratch.folder)
  }
}
