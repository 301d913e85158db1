/** Looks at a DSH home's conversations from a test, which may itself run on a Node without zstd. */
import { execFileSync } from 'node:child_process'
import glob from 'fast-glob'
import type { Sandbox } from './sandbox.ts'
import { program } from './tools.ts'

/** Evaluates a function's text on Node 24, with `node:zlib` and standard input as its arguments. */
export function withZstd(transform: string, input: Buffer | string) {
  const script = `process.stdout.write((${transform})(require('node:zlib'), require('node:fs').readFileSync(0)))`
  return execFileSync(program('node'), ['-e', script], { input, maxBuffer: 2 ** 28 })
}

export const decompress = (bytes: Buffer) =>
  withZstd(
    `(zlib, bytes) => {
      const texts = []
      for (let start = 0; start < bytes.length; ) {
        const { buffer, engine } = zlib.zstdDecompressSync(bytes.subarray(start), { info: true })
        texts.push(buffer)
        start += engine.bytesWritten
      }
      return Buffer.concat(texts)
    }`,
    bytes,
  ).toString()

export const storedFiles = (box: Sandbox, pattern = 'session*.jsonl.zstd') =>
  glob.sync(`sessions/*/*/${pattern}`, { cwd: box.dshHome, absolute: true }).sort()

/** Runs `toolcall-guard repair --json`. */
export async function repair(box: Sandbox, ...args: string[]) {
  const { code, stdout } = await box.cli(['repair', '--json', ...args])
  return { code, ...JSON.parse(stdout) }
}
