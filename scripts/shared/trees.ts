/**
 * On Windows, cpSync and rmSync of Node 22 and 24 crash or do nothing in a path that is not ASCII, such as a home
 * with a Chinese name (nodejs/node#61878, #61067). The calls used here are not affected.
 */
import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmdirSync,
  statSync,
  unlinkSync,
} from 'node:fs'
import { dirname, join } from 'node:path'

/** Follows links, and leaves out node_modules. */
export function copyTree(source: string, target: string): void {
  if (statSync(source).isDirectory()) {
    for (const name of readdirSync(source))
      if (name !== 'node_modules') copyTree(join(source, name), join(target, name))
  } else {
    mkdirSync(dirname(target), { recursive: true })
    copyFileSync(source, target)
  }
}

/** Never follows a link. A missing path is no fault. */
export function removeTree(path: string): void {
  const stats = existsSync(dirname(path)) ? lstatSync(path, { throwIfNoEntry: false }) : undefined
  if (stats?.isDirectory()) {
    for (const name of readdirSync(path)) removeTree(join(path, name))
    rmdirSync(path)
  } else if (stats) unlinkSync(path)
}
