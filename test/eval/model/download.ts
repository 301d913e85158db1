/** Gets a model's files from the Hugging Face hub, as its own client's environment variables direct. */
import { createWriteStream, existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { describeError, GuardError, printable } from '../../../plugin/errors.ts'

const DEFAULT_STALL_SECONDS = 60
const LONGEST_STALL_SECONDS = 3600

/** The file, if the hub's own client has already downloaded it. */
function inHubCache(repository: string, file: string): string | undefined {
  const { HF_HUB_CACHE, HF_HOME, XDG_CACHE_HOME } = process.env
  const home = HF_HOME || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface')
  const folder = join(HF_HUB_CACHE || join(home, 'hub'), `models--${repository.replace('/', '--')}`)
  const reference = join(folder, 'refs/main')
  if (!existsSync(reference)) return undefined
  const path = join(folder, 'snapshots', readFileSync(reference, 'utf8').trim(), file)
  return existsSync(path) ? path : undefined
}

function stallMs(variable: string): number {
  const seconds = Number(process.env[variable]) || DEFAULT_STALL_SECONDS
  return Math.min(seconds, LONGEST_STALL_SECONDS) * 1000
}

async function save(url: string, target: string): Promise<void> {
  const stalled = new AbortController()
  let timer: NodeJS.Timeout | undefined
  const allow = (variable: string): void => {
    clearTimeout(timer)
    const reason = new Error(`it was silent for longer than ${variable} allows`)
    timer = setTimeout(() => stalled.abort(reason), stallMs(variable))
  }
  async function* watched(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of body) {
      allow('HF_HUB_DOWNLOAD_TIMEOUT')
      yield chunk
    }
  }
  try {
    allow('HF_HUB_ETAG_TIMEOUT')
    const { ok, status, body } = await fetch(url, { signal: stalled.signal })
    if (!ok || !body) throw new Error(`status ${status}`)
    await pipeline(watched(body), createWriteStream(`${target}.part`))
    renameSync(`${target}.part`, target)
  } finally {
    clearTimeout(timer)
  }
}

/** Returns the file's path. `folder` takes it unless it is on this machine already. */
export async function download(repository: string, file: string, folder: string): Promise<string> {
  const target = inHubCache(repository, file) ?? join(folder, file)
  if (existsSync(target)) return target
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) {
    throw new GuardError(
      `${file} of ${repository} is not on this machine.`,
      'Unset HF_HUB_OFFLINE to download it.',
    )
  }
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '')
  const url = `${hub}/${repository}/resolve/main/${file}`
  console.error(`Downloading ${file} of ${repository}`)
  mkdirSync(folder, { recursive: true })
  await save(url, target).catch((error) => {
    throw new GuardError(
      `Cannot download ${printable(url)}: ${describeError(error.cause ?? error)}.`,
      'Run the command again, or set HF_ENDPOINT to a mirror.',
    )
  })
  return target
}
