// A DSH plugin that copies the package tree out of the single executable. Only plain reads work on its file system.
import fs from 'node:fs'
import { dirname, join } from 'node:path'

export const name = 'unpack'

function copy(from, to) {
  if (!fs.statSync(from).isDirectory()) return fs.writeFileSync(to, fs.readFileSync(from))
  fs.mkdirSync(to, { recursive: true })
  for (const entry of fs.readdirSync(from)) copy(join(from, entry), join(to, entry))
}

export function apply(_context, { to }) {
  copy(dirname(process.argv[1]), to)
  process.exit(0)
}
