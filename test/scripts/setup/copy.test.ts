import { execFileSync } from 'node:child_process'
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { copyPackage } from '../../../scripts/shared/copy.ts'
import { scratchHome, snapshot } from './home.ts'

/** Hoisted as npm leaves a package, with two versions of `b` and a cycle between `a` and `c`. */
function writePackages(write) {
  const add = (path, dependencies, code) => {
    const manifest = {
      files: ['index.js'],
      dependencies: Object.fromEntries(dependencies.map((name) => [name, '*'])),
    }
    write(`project/node_modules/${path}/package.json`, manifest)
    write(`project/node_modules/${path}/index.js`, code)
  }
  add('main', ['a', 'b'], 'console.log(require("a"), require("b"))')
  add('a', ['b', 'c'], 'module.exports = require("b") + "," + require("c")')
  add('a/node_modules/b', [], 'module.exports = "old b"')
  add('b', [], 'module.exports = "new b"')
  add('c', ['a', 'b'], 'module.exports = require("b")')
  add('unrelated', [], '')
  write('data/keep', '')
}

test('the copy resolves each dependency as the original did, with the original gone', () => {
  const { home, write } = scratchHome()
  writePackages(write)
  const copy = join(home, 'data/package')
  copyPackage(join(home, 'project/node_modules/main'), copy)
  rmSync(join(home, 'project'), { recursive: true })
  expect(execFileSync(process.execPath, [copy], { encoding: 'utf8' })).toBe('old b,new b new b\n')
  expect(readdirSync(join(copy, 'node_modules'))).toEqual(['a', 'b'])
})

test('an upgrade that fails leaves the older copy whole', () => {
  const { home, write } = scratchHome()
  writePackages(write)
  const upgrade = () =>
    copyPackage(join(home, 'project/node_modules/main'), join(home, 'data/package'))
  upgrade()
  const before = snapshot(join(home, 'data'))
  rmSync(join(home, 'project/node_modules/c'), { recursive: true })
  expect(upgrade).toThrow('lacks its dependency c')
  expect(snapshot(join(home, 'data'))).toEqual(before)
})
