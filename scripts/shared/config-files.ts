/** Reads the hosts' config files. One that does not parse is an error that names the line. */
import { existsSync, readFileSync, statSync } from 'node:fs'
import type { Document } from 'yaml'
import { parseJsonc, unparsable } from '../../plugin/jsonc.ts'
import { library } from '../../plugin/libraries.ts'

/** A missing file reads as empty. */
export const readText = (file: string): string =>
  existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : ''

export const readJson = <Shape>(file: string, { strict = false } = {}): Shape | undefined =>
  parseJsonc(readText(file), file, { strict }) as Shape | undefined

export function parseYaml(text: string, file: string): Document.Parsed {
  // YAML takes a lone CR for a line end, but this parser does not.
  const source = text.replace(/\r(?!\n)/g, '\n')
  const document = library('yaml').parseDocument(source)
  const [first] = document.errors
  if (first) throw unparsable(file, source, first.pos[0], first.code)
  return document
}

/** By their text. One command reads a file many times, and parsing is slow. */
const documents = new Map<string, Document.Parsed>()

export function readYaml(file: string): unknown {
  const text = readText(file)
  if (!text) return undefined
  const document = documents.get(text) ?? parseYaml(text, file)
  documents.set(text, document)
  return document.toJS()
}

export const asList = <Item>(value: unknown): Item[] => (Array.isArray(value) ? value : [])

/** In milliseconds. A missing file is as old as can be. */
export const changedAt = (file: string): number => (existsSync(file) ? statSync(file).mtimeMs : 0)
