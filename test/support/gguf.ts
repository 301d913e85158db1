/** Writes GGUF version 3 files. A tensor is of 32-bit floats unless it gives another of GGML's types. */
const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer)
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer)
const string = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)])
const padding = (length: number) => Buffer.alloc(-length & 31)

export type Tensor = { name: string; shape: number[]; data: ArrayBufferView; type?: number }

/** Whole numbers are written unsigned; wrap one that must be a float as `{ float }`. */
function typed(value) {
  if (typeof value === 'string') return [u32(8), string(value)]
  if (typeof value === 'boolean') return [u32(7), Buffer.of(Number(value))]
  if (typeof value === 'number') return [u32(4), u32(value)]
  if (!Array.isArray(value)) return [u32(6), Buffer.from(Float32Array.of(value.float).buffer)]
  const [type, encode] = typeof value[0] === 'string' ? [8, string] : [5, u32]
  return [u32(9), u32(type), u64(value.length), Buffer.concat(value.map((item) => encode(item)))]
}

export function encodeGguf(metadata: object, tensors: Tensor[]) {
  const fields = Object.entries(metadata)
  const head = [Buffer.from('GGUF'), u32(3), u64(tensors.length), u64(fields.length)]
  for (const [key, value] of fields) head.push(string(key), ...typed(value))
  const body = []
  let offset = 0
  for (const { name, shape, data, type = 0 } of tensors) {
    head.push(string(name), u32(shape.length), ...shape.map(u64), u32(type), u64(offset))
    body.push(Buffer.from(data.buffer, data.byteOffset, data.byteLength), padding(data.byteLength))
    offset += data.byteLength + padding(data.byteLength).length
  }
  const header = Buffer.concat(head)
  return Buffer.concat([header, padding(header.length), ...body])
}
