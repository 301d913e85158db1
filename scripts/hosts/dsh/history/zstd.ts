/** What reading zstd needs beyond Node's own functions. */
import zlib from 'node:zlib'
import { ownCommand } from '../../../../plugin/command.ts'
import { GuardError } from '../../../../plugin/errors.ts'

export class NoZstd extends GuardError {}

let noZstd: NoZstd | undefined

export function requireZstd(): void {
  if (typeof zlib.zstdDecompressSync === 'function') return
  noZstd ??= new NoZstd(
    `DSH compresses conversations with zstd, which Node ${process.versions.node} cannot read.`,
    `Use Node 22.15 or newer. To fetch one for this, run: npx --yes --package node@24 ${ownCommand()} repair`,
  )
  throw noZstd
}

const MAGIC = 0xfd2fb528
const MAGIC_BYTES = 4
const BLOCK_HEADER_BYTES = 3
const CHECKSUM_BYTES = 4
const SINGLE_SEGMENT_FLAG = 0x20
const CHECKSUM_FLAG = 0x04
/** Such a block stores one byte, and its size is how often that repeats. */
const RUN_LENGTH_BLOCK = 1

function headerLength(descriptor: number): number {
  const window = descriptor & SINGLE_SEGMENT_FLAG ? 0 : 1
  const dictionaryId = [0, 1, 2, 4][descriptor & 3] ?? 0
  const contentSize = [1 - window, 2, 4, 8][descriptor >> 6] ?? 0
  return MAGIC_BYTES + 1 + window + dictionaryId + contentSize
}

/**
 * The frame at the start of `bytes`, by its headers (RFC 8878, section 3.1.1), or all that there is of a torn one.
 * Node cannot tell where a frame ends: 26 decodes all frames as one, and 22 and 24 run on into the next frame when
 * a frame's text exactly fills their buffer.
 */
export function firstFrame(bytes: Buffer): Buffer {
  const descriptor = bytes[MAGIC_BYTES]
  if (descriptor === undefined) return bytes
  if (bytes.readUInt32LE() !== MAGIC) throw new Error('it lacks the zstd signature')
  for (let end = headerLength(descriptor); end + BLOCK_HEADER_BYTES <= bytes.length; ) {
    const block = bytes.readUIntLE(end, BLOCK_HEADER_BYTES)
    const [isLast, type, size] = [block & 1, (block >> 1) & 3, block >> 3]
    end += BLOCK_HEADER_BYTES + (type === RUN_LENGTH_BLOCK ? 1 : size)
    if (isLast) return bytes.subarray(0, descriptor & CHECKSUM_FLAG ? end + CHECKSUM_BYTES : end)
  }
  return bytes
}
