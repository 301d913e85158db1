/** Reads bfloat16 weights from a safetensors file, and puts them in the forms that GGUF has. */
import { closeSync, openSync, readSync } from 'node:fs'

export interface Weights {
  /** The length of a row. A vector is one row. */
  width: number
  values: Float32Array
}

const BLOCK = 32
const BLOCK_BYTES = 2 + BLOCK

function readBytes(file: string, start: number, length: number): ArrayBuffer {
  const bytes = new Uint8Array(length)
  const handle = openSync(file, 'r')
  try {
    if (readSync(handle, bytes, 0, length, start) < length) throw new Error(`${file} is cut short.`)
  } finally {
    closeSync(handle)
  }
  return bytes.buffer
}

export function openSafetensors(file: string): (name: string) => Weights {
  const headerBytes = Number(new DataView(readBytes(file, 0, 8)).getBigUint64(0, true))
  const header = JSON.parse(Buffer.from(readBytes(file, 8, headerBytes)).toString())
  return (name) => {
    if (header[name]?.dtype !== 'BF16') throw new Error(`${file} has no bfloat16 tensor ${name}.`)
    const [first, last] = header[name].data_offsets
    const halves = new Uint16Array(readBytes(file, 8 + headerBytes + first, last - first))
    // A bfloat16 is the upper half of a 32-bit float.
    const bits = new Uint32Array(halves.length)
    for (let at = 0; at < halves.length; at++) bits[at] = Number(halves[at]) << 16
    return { width: header[name].shape.at(-1), values: new Float32Array(bits.buffer) }
  }
}

/** GGUF pairs the rotary dimensions of a head side by side. The checkpoint keeps them in halves. */
export function interleave({ width, values }: Weights, heads: number): Weights {
  const rowsPerHead = values.length / width / heads
  const paired = new Float32Array(values.length)
  for (let row = 0; row < heads * rowsPerHead; row++) {
    const inHead = row % rowsPerHead
    const source = row - inHead + (inHead % 2) * (rowsPerHead / 2) + Math.floor(inHead / 2)
    paired.set(values.subarray(source * width, (source + 1) * width), row * width)
  }
  return { width, values: paired }
}

/** The bits of the nearest 16-bit float to a number from 0 to 65,504. Node 20 has no Float16Array. */
function halfFloat(value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(value)))
  return (exponent + 14) * 1024 + Math.round(value / 2 ** (exponent - 10))
}

/** Q8_0: each block of 32 values becomes a 16-bit scale and 32 signed bytes. */
export function quantize(values: Float32Array): Int8Array {
  const bytes = new Int8Array((values.length / BLOCK) * BLOCK_BYTES)
  const view = new DataView(bytes.buffer)
  for (let from = 0, to = 0; from < values.length; from += BLOCK, to += BLOCK_BYTES) {
    let largest = 0
    for (let at = 0; at < BLOCK; at++)
      largest = Math.max(largest, Math.abs(Number(values[from + at])))
    const scale = largest / 127
    view.setUint16(to, halfFloat(scale), true)
    for (let at = 0; scale && at < BLOCK; at++)
      bytes[to + 2 + at] = Math.round(Number(values[from + at]) / scale)
  }
  return bytes
}
