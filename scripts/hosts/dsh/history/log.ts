/**
 * Reads DSH's conversation files: JSON lines under a header line, either plain or as one zstd frame for each append.
 * Frames and lines come one at a time, so that no caller holds a whole parsed conversation.
 */
import { readFileSync, statSync } from 'node:fs'
// A named import of the zstd functions would fail to link on Node 20.
import zlib from 'node:zlib'
import { GuardError } from '../../../../plugin/errors.ts'
import { requireKnown, versionOf } from './formats.ts'
import { firstFrame, requireZstd } from './zstd.ts'

const MAX_MIB = 256
const MAX_BYTES = MAX_MIB * 2 ** 20
const NEWLINE = 0x0a

export interface Log {
  bytes: Buffer
  compressed: boolean
}

export interface Frame {
  stored: Buffer
  /** Each with its newline. */
  lines: Buffer[]
  /** What a crash left of a last line. DSH discards it. */
  torn: Buffer
}

/** The header, an event or a packed run of stream chunks. */
export interface Row {
  type: string
  seq?: number
  time?: number
  // biome-ignore lint/suspicious/noExplicitAny: each of DSH's event types, and any plugin's, has its own payload
  data?: any
  sourceEventSeqs?: number[]
  surfaceOp?: 'append' | object
  [headerField: string]: unknown
}

const damaged = (cause: string): GuardError =>
  new GuardError(cause, 'This is not an ID fault; restore the file from a copy if you have one.')

const tooLarge = (): GuardError =>
  new GuardError(
    `It holds more than ${MAX_MIB} MiB of text, which is the limit.`,
    'Start a new conversation instead.',
  )

export const isCompressed = (file: string): boolean => file.endsWith('.zstd')

export function readLog(file: string): Log {
  requireKnown(versionOf(file) ?? 0)
  if (isCompressed(file)) requireZstd()
  const stats = statSync(file)
  if (!stats.isFile()) throw damaged('It is not a regular file.')
  if (stats.size > MAX_BYTES) throw tooLarge()
  return { bytes: readFileSync(file), compressed: isCompressed(file) }
}

function splitLines(stored: Buffer, text: Buffer): Frame {
  const lines: Buffer[] = []
  let start = 0
  for (let end = text.indexOf(NEWLINE); end >= 0; end = text.indexOf(NEWLINE, start)) {
    lines.push(text.subarray(start, end + 1))
    start = end + 1
  }
  return { stored, lines, torn: text.subarray(start) }
}

/** A torn frame yields what it can. */
function decompressFrame(
  bytes: Buffer,
  start: number,
  room: number,
): { text: Buffer; end: number } {
  const options = { maxOutputLength: Math.max(room, 1), finishFlush: zlib.constants.ZSTD_e_flush }
  try {
    const stored = firstFrame(bytes.subarray(start))
    return { text: zlib.zstdDecompressSync(stored, options), end: start + stored.length }
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge()
    throw damaged(`The zstd frame at byte ${start} is damaged (${(error as Error).message}).`)
  }
}

export function* framesOf({ bytes, compressed }: Log): Generator<Frame> {
  if (!compressed) return yield splitLines(bytes, bytes)
  for (let start = 0, room = MAX_BYTES; start < bytes.length; ) {
    const { text, end } = decompressFrame(bytes, start, room)
    const frame = splitLines(bytes.subarray(start, end), text)
    if (start === 0 && frame.lines.length > 1)
      throw damaged('Its first zstd frame holds more than the header.')
    if (frame.torn.length > 0 && end < bytes.length)
      throw damaged(`The zstd frame at byte ${start} ends mid-line.`)
    yield frame
    room -= text.length
    start = end
  }
}

/** The frame for `lines`. A torn zstd frame is closed after its last whole line, as DSH's own recovery does. */
export function encodeFrame({ compressed }: Log, lines: Buffer[], torn: Buffer): Buffer {
  if (!compressed) return Buffer.concat([...lines, torn])
  return zlib.zstdCompressSync(Buffer.concat(lines), {
    params: { [zlib.constants.ZSTD_c_checksumFlag]: 1 },
  })
}

function parseRow(line: Buffer): Row | undefined {
  try {
    const row = JSON.parse(line.toString())
    return typeof row.type === 'string' ? row : undefined
  } catch {
    return undefined
  }
}

function badLine(line: Buffer, number: number): GuardError {
  if (!line.toString().startsWith('\uFEFF'))
    return damaged(`Line ${number} is not a DSH record in UTF-8 JSON.`)
  return new GuardError(
    'It starts with a byte order mark, which DSH rejects.',
    'Save it as UTF-8 without one.',
  )
}

function checkHeader({ type, version }: Row): void {
  if (type !== 'session') throw damaged('It does not start with the header of a DSH conversation.')
  requireKnown(version)
}

/** One row for each line that DSH would read, the header first. */
export function* rowsOf(log: Log): Generator<Row> {
  let number = 0
  for (const { lines } of framesOf(log)) {
    for (const line of lines) {
      const row = parseRow(line)
      number++
      if (!row) {
        // In a plain file, DSH takes a bad line for the start of a torn tail unless a turn ends after it.
        const mayBeTail = !log.compressed && number > 1
        if (mayBeTail && !lines.slice(number).some((later) => parseRow(later)?.type === 'turn/end'))
          return
        throw badLine(line, number)
      }
      if (number === 1) checkHeader(row)
      yield row
    }
  }
  if (number === 0) throw damaged('It has no header line.')
}
