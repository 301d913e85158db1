import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { writeAtomically } from '../../plugin/files/atomic.ts'
import { scratchHome } from '../scripts/hosts/dsh/history/scratch.ts'

const read = (file) => fs.readFileSync(file, 'utf8')

function existing() {
  const file = join(scratchHome(), 'file')
  fs.writeFileSync(file, 'old', { mode: 0o640 })
  return file
}

test('a new file is made with its folder', () => {
  const file = join(scratchHome(), 'new/file')
  writeAtomically(file, 'new')
  expect([read(file), fs.readdirSync(dirname(file))]).toEqual(['new', ['file']])
})

test('a symbolic link and the mode stay, and a hard link keeps the old content', () => {
  const file = existing()
  fs.symlinkSync(file, `${file}.soft`)
  fs.linkSync(file, `${file}.hard`)
  writeAtomically(`${file}.soft`, 'new')
  expect([read(file), read(`${file}.hard`)]).toEqual(['new', 'old'])
  expect(fs.lstatSync(`${file}.soft`).isSymbolicLink()).toBe(true)
  expect(fs.statSync(file).mode & 0o777).toBe(0o640)
})

test('a write that is called off leaves the old file and nothing else', () => {
  const file = existing()
  const beforeRename = () => {
    throw new Error('not now')
  }
  expect(() => writeAtomically(file, 'new', { beforeRename })).toThrow('not now')
  expect([read(file), fs.readdirSync(dirname(file))]).toEqual(['old', ['file']])
})
