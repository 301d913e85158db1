/** OpenCode's real TUI under tmux, and version 2's background service. */
import { execFileSync } from 'node:child_process'
import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { NO_INSTALLS, OPENCODE_2, openCodeBinary, runOpenCode } from './opencode.ts'
import { freePort, waitFor } from './sandbox.ts'

/** Wide enough for the sidebar. */
const SIZE = ['-x', '160', '-y', '45']

export function openTui(box, version: string, args: string[]) {
  const options = { cwd: box.work, env: { ...box.env, ...NO_INSTALLS }, encoding: 'utf8' }
  const socket = join(mkdtempSync(join(box.root, 'tmux-')), 'socket')
  const tmux = (...words) => execFileSync('tmux', ['-u', '-S', socket, ...words], options)
  tmux('new-session', '-d', ...SIZE, openCodeBinary(version), ...args)
  const pid = Number(tmux('display-message', '-p', '#{pane_pid}'))
  const screen = () => tmux('capture-pane', '-p')

  /** Waits for a text, a pattern or a condition, and returns the screen. */
  async function shows(wanted) {
    const holds = typeof wanted === 'function' ? wanted : (text: string) => text.match(wanted)
    try {
      return await waitFor(String(wanted), () => [screen()].find(holds))
    } catch (error) {
      throw new Error(`${error.message}. The screen:\n${screen()}`)
    }
  }
  return {
    screen,
    shows,
    /** A space after a command closes the list of completions, which would take the Enter. */
    async enter(text: string) {
      tmux('send-keys', '-l', `${text} `)
      await shows(new RegExp(`┃ +${text} *(?: {3}.*)?$`, 'm'))
      tmux('send-keys', 'Enter')
    },
    /** 1.2.27 outlives the hang-up that closing its pane would send. tmux ends with its only pane. */
    close: () => void process.kill(-pid, 'SIGKILL'),
  }
}

/** Starts the sandbox's own service, on a free port. Returns what stops it. */
export async function startService(box) {
  const service = (...args) => runOpenCode(box, OPENCODE_2.version, ['service', ...args])
  await service('set', 'port', String(await freePort()))
  const { code, stderr } = await service('start')
  if (code !== 0) throw new Error(`The service did not start: ${stderr}`)
  return () => service('stop')
}
