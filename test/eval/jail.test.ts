import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, it, onTestFinished } from 'vitest'
import { packageRoot } from '../../plugin/package.ts'
import { say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'
import { createSandbox, removeSandboxes } from '../support/sandbox.ts'
import { openJail, whyNoJail } from './jail.ts'

afterAll(removeSandboxes)

it.skipIf(whyNoJail())('shows a command its project, the build and the proxy only', async () => {
  const box = createSandbox()
  const [proxy, other] = await Promise.all([1, 2].map(() => startScriptedServer(() => say(''))))
  const dist = join(box.root, 'dist')
  mkdirSync(dist)
  writeFileSync(join(dist, 'mark'), 'another build\n')
  writeFileSync(join(box.root, 'private'), '')
  const jail = await openJail(box, { port: Number(new URL(proxy.url).port), dist })
  onTestFinished(() => Promise.all([jail.close(), proxy.close(), other.close()]))

  const script = `
    pwd; echo "$HOME"; echo made > new.txt; cat "$1/dist/mark"
    test -e "$2/private" || echo "no other folder"
    test -e "$1/test" || echo "no solutions"
    test -w "$1/dist/mark" || echo "read-only build"
    node -e '(async () => {
      for (const url of process.argv.slice(1))
        console.log(await fetch(url).then(({ status }) => status, () => "unreachable"))
    })()' "$3" "$4"`
  const args = ['-c', script, 'sh', packageRoot, box.root, proxy.url, other.url]
  const { stdout } = await jail.start('sh', args).finished
  expect(stdout.trim().split('\n')).toEqual([
    '/scratch/work',
    '/scratch/home',
    'another build',
    'no other folder',
    'no solutions',
    'read-only build',
    '404',
    'unreachable',
  ])
  expect(readFileSync(join(box.work, 'new.txt'), 'utf8')).toBe('made\n')
})
