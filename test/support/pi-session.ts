/** Conversations of several turns in real pi: through its RPC mode, and in its TUI under tmux. */
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { PI_OFFLINE, piEntry } from './pi.ts'
import { type Sandbox, waitFor } from './sandbox.ts'
import { program, systemProgram } from './tools.ts'

const optionsIn = (box: Sandbox) => ({ cwd: box.work, env: { ...box.env, ...PI_OFFLINE } })

export function piSession(box: Sandbox) {
  const child = spawn(program('node'), [piEntry(), '--approve', '--mode', 'rpc'], optionsIn(box))
  const closed = once(child, 'close')
  const events = []
  let stderr = ''
  child.stderr.on('data', (text) => {
    stderr += text
  })
  createInterface(child.stdout).on('line', (line) => {
    const event = JSON.parse(line)
    if (event.type !== 'message_update') events.push(event)
  })

  async function ask(type: string, fields = {}) {
    const id = crypto.randomUUID()
    child.stdin.write(`${JSON.stringify({ id, type, ...fields })}\n`)
    const answer = await waitFor(`pi to answer ${type}`, () => events.find((own) => own.id === id))
    if (!answer.success) throw new Error(`${type}: ${answer.error}`)
    return answer.data
  }
  const notices = () => events.filter(({ method }) => method === 'notify').map((e) => e.message)
  const isIdle = async () => !(await ask('get_state')).isStreaming

  return {
    events,
    ask,
    notices,
    async send(text: string, reply: string) {
      await waitFor('the session to fall idle', isIdle)
      const start = events.length
      const shown = () =>
        JSON.stringify(
          events
            .slice(start)
            .filter(({ message, method }) => method === 'notify' || message?.role === 'assistant'),
        )
      await ask('prompt', { message: text })
      await waitFor('the turn to end', isIdle, 400_000)
      if (!shown().includes(reply))
        throw new Error(`pi did not show "${reply}": ${shown().slice(-2000)}`)
      return shown()
    },
    compact: () => ask('compact'),
    abort: () => ask('abort'),
    async close() {
      child.kill('SIGKILL')
      await closed
      return { stdout: '', stderr: [stderr, ...notices()].join('\n') }
    },
  }
}

export async function openPiTui(box: Sandbox) {
  const tmux = (...args) =>
    execFileSync(systemProgram('tmux'), ['-u', '-S', join(box.root, 'tmux'), ...args], {
      ...optionsIn(box),
      encoding: 'utf8',
    })
  tmux('new-session', '-d', '-x', '140', '-y', '60', program('node'), piEntry(), '--approve')
  const screen = () => tmux('capture-pane', '-p')
  const screenWith = (wanted: RegExp) =>
    waitFor(String(wanted), () => wanted.exec(screen())?.input, 60_000).catch((error) => {
      throw new Error(`${error.message} in\n${screen()}`)
    })
  return {
    screen,
    screenWith,
    /** Types a line, and returns the screen once it shows `wanted`. */
    async enter(line: string, wanted: RegExp) {
      await screenWith(/\[Extensions\]|\(auto\)/)
      // The space closes the list of completions, which would take the Enter key.
      tmux('send-keys', '-l', `${line} `)
      await screenWith(new RegExp(`^ ?${line}`, 'm'))
      tmux('send-keys', 'Enter')
      return screenWith(wanted)
    },
    close: () => void tmux('kill-server'),
  }
}
