import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { scratchFolder } from '../scratch-folder.ts'
import { download } from './download.ts'
import { interleave, openSafetensors, quantize } from './weights.ts'

describe('weights', () => {
  it('are read from bfloat16', () => {
    const header = Buffer.from('{"w":{"dtype":"BF16","shape":[1,2],"data_offsets":[2,6]}}')
    const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer)
    const data = Buffer.from(Uint16Array.of(0, 0x3f80, 0xc020).buffer)
    const file = join(scratchFolder(), 'model.safetensors')
    writeFileSync(file, Buffer.concat([length, header, data]))
    expect(openSafetensors(file)('w')).toEqual({ width: 2, values: Float32Array.of(1, -2.5) })
    expect(() => openSafetensors(file)('other')).toThrow('has no bfloat16 tensor other')
  })

  it('have the halves of each head paired', () => {
    const values = Float32Array.of(0, 1, 2, 3, 4, 5, 6, 7)
    expect([...interleave({ width: 1, values }, 2).values]).toEqual([0, 2, 1, 3, 4, 6, 5, 7])
  })

  it('come back from Q8_0 within a step of the scale', () => {
    const value = fc.float({ min: -64, max: 64, noNaN: true })
    const block = fc.array(value, { minLength: 32, maxLength: 32 })
    const property = fc.property(block, (values) => {
      const bytes = quantize(Float32Array.from(values))
      const bits = new DataView(bytes.buffer).getUint16(0, true)
      const [exponent, fraction] = [bits >> 10, (bits & 1023) / 1024]
      const scale = exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14
      const tolerance = Math.max(...values.map(Math.abs)) / 200 + 2 ** -17
      return values.every((value, at) => Math.abs(bytes[2 + at] * scale - value) <= tolerance)
    })
    fc.assert(property, { seed: 1 })
  })
})

describe('download', () => {
  async function startHub(answer) {
    const hub = createServer(answer)
    await once(hub.listen(0, '127.0.0.1'), 'listening')
    const folder = scratchFolder()
    vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${hub.address().port}/`)
    vi.stubEnv('HF_HUB_CACHE', join(folder, 'hub'))
    vi.stubEnv('HF_HUB_OFFLINE', '0')
    onTestFinished(() => {
      vi.unstubAllEnvs()
      hub.close().closeAllConnections()
    })
    return folder
  }

  it('gets a file from HF_ENDPOINT, and needs no network for it again', async () => {
    const folder = await startHub(({ url }, response) => response.end(url))
    const file = await download('a/b', 'config.json', folder)
    expect(readFileSync(file, 'utf8')).toBe('/a/b/resolve/main/config.json')
    vi.stubEnv('HF_HUB_OFFLINE', '1')
    expect(await download('a/b', 'config.json', folder)).toBe(file)
    await expect(download('a/b', 'other.json', folder)).rejects.toThrow('not on this machine')
  })

  it("uses a file that the hub's own client has", async () => {
    const folder = await startHub((_request, response) => response.writeHead(404).end())
    const model = join(folder, 'hub/models--a--b')
    for (const part of ['refs', 'snapshots/abc']) mkdirSync(join(model, part), { recursive: true })
    writeFileSync(join(model, 'refs/main'), 'abc')
    writeFileSync(join(model, 'snapshots/abc/config.json'), '{}')
    expect(await download('a/b', 'config.json', folder)).toContain('snapshots/abc')
    await expect(download('a/b', 'other.json', folder)).rejects.toThrow('status 404')
  })

  it('never takes a stalled download for the file', async () => {
    const folder = await startHub((_request, response) => response.write('half'))
    vi.stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', '0.05')
    await expect(download('a/b', 'weights', folder)).rejects.toThrow('HF_HUB_DOWNLOAD_TIMEOUT')
    expect(existsSync(join(folder, 'weights'))).toBe(false)
  })
})
