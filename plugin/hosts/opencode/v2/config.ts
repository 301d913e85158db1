/** Where OpenCode keeps its config. */
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { library } from '../../../libraries.ts'
import { configHome } from '../../../paths.ts'
import { decodeText } from '../../../text.ts'

const configsIn = (folder: string): string[] =>
  ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name))

const ancestorsOf = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [...ancestorsOf(dirname(folder)), folder]

/** The later ones overrule the earlier. */
function configFiles(directory: string): string[] {
  const { OPENCODE_CONFIG: custom, OPENCODE_CONFIG_DIR: customFolder } = process.env
  const project = ancestorsOf(directory)
  return [
    ...configsIn(customFolder ?? join(configHome(), 'opencode')),
    ...(custom ? [custom] : []),
    ...[...project, ...project.map((folder) => join(folder, '.opencode'))].flatMap(configsIn),
  ].filter(existsSync)
}

/** OpenCode 2 gives plugins no way to read its config. */
export function allowsAutoCompaction(directory: string): boolean {
  const texts = configFiles(directory).map((file) => decodeText(readFileSync(file), file))
  const choices = [...texts, process.env.OPENCODE_CONFIG_CONTENT ?? ''].map(
    (text) => library('jsonc-parser').parse(text)?.compaction?.auto,
  )
  return choices.findLast((auto) => auto !== undefined) !== false
}
