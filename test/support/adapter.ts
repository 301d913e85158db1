/** A small adapter with the two anchors, written for the tests, and installs of DSH that hold nothing else. */
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'

export const ADAPTER = `// 适配器 — a decoy: client.chat.completions.create(params), for await (const chunk of reply)
export async function run(client, params) {
    const { data: reply } = await client.chat.completions
        .create(params, {})
        .withResponse();
    const ids = [];
    for await (const chunk of reply) {
        for (const call of chunk.choices[0].delta.tool_calls ?? []) {
            ids.push(call.id);
        }
    }
    return ids;
}
//# sourceMappingURL=adapter.js.map`

/** The kind of edit that dsh-ollama-call-id-auto makes. */
export const withEarlierEdits = (text: string) =>
  text
    .replace(
      'const ids = [];',
      '$&\n// IDs repeat.\nconst toolCallIdPrefix = "dsh_";\nconst normalizeToolCallId = (id) => toolCallIdPrefix + id;',
    )
    .replace('ids.push(call.id)', 'ids.push(normalizeToolCallId(call.id))')

export const read = (file: string) => readFileSync(file, 'utf8')

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'toolcall-guard-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

export function put(file: string, content: string | Uint8Array) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, content)
  return file
}

export function link(target: string, path: string) {
  mkdirSync(dirname(path), { recursive: true })
  symlinkSync(target, path, 'junction')
}

export function putPackage(project: string, name: string, version = '0.1.0-rc.8') {
  const folder = join(project, 'node_modules', name)
  put(join(folder, 'package.json'), JSON.stringify({ name, version, type: 'module' }))
  return folder
}

/** Returns the adapter's path. */
export function putPiAi(
  project: string,
  { text = ADAPTER, version = '0.82.1', folder = 'api' } = {},
) {
  return put(
    join(
      putPackage(project, '@earendil-works/pi-ai', version),
      'dist',
      folder,
      'openai-completions.js',
    ),
    text,
  )
}

/** Laid out as npm lays out a global install. */
export function putDsh(project: string) {
  const folder = putPackage(project, '@deepseek-ai/dsh')
  const plugin = putPackage(folder, '@deepseek-ai/dsh-llm-pi-ai')
  return { folder, plugin, entry: put(join(folder, 'lib/bin.js'), ''), adapter: putPiAi(folder) }
}
