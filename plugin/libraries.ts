/** Libraries that most runs must not pay for. Loaded synchronously, since a host's start-up cannot wait. */
import { createRequire } from 'node:module'

interface Libraries {
  '@cfworker/json-schema': typeof import('@cfworker/json-schema')
  acorn: typeof import('acorn')
  'acorn-walk': typeof import('acorn-walk')
  diff: typeof import('diff')
  'eventsource-parser': typeof import('eventsource-parser')
  'fast-glob': typeof import('fast-glob')
  'fast-string-width': typeof import('fast-string-width')
  'fast-wrap-ansi': typeof import('fast-wrap-ansi')
  'jsonc-parser': typeof import('jsonc-parser')
  'magic-string': typeof import('magic-string')
  semver: typeof import('semver')
  valibot: typeof import('valibot')
  which: typeof import('which')
  yaml: typeof import('yaml')
}

export function library<Name extends keyof Libraries>(name: Name): Libraries[Name] {
  return createRequire(import.meta.url)(name)
}
