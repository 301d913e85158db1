/**
 * Takes the lock that DSH, since 0.1.5, holds on a conversation that it may write: flock(2) on session.lock.
 * On Windows DSH uses a semaphore instead, and there any running DSH already stops a write.
 */
import { spawnSync } from 'node:child_process'
import { closeSync, constants, existsSync, openSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { GuardError } from '../../../../plugin/errors.ts'

/** macOS and the BSDs take the lock while opening. Node has no name for the flag. */
const O_EXLOCK = 0x20

const held = (): GuardError =>
  new GuardError('DSH holds the lock on this conversation.', 'Stop DSH and run the command again.')

/** Node cannot call flock. The lock belongs to the open file, so it outlasts the program that takes it for us. */
function lockOnLinux(file: string): number {
  const descriptor = openSync(file, 'r+')
  const { status, stderr, error } = spawnSync('flock', ['-n', '3'], {
    stdio: ['ignore', 'ignore', 'pipe', descriptor],
    encoding: 'utf8',
  })
  if (status === 0) return descriptor
  closeSync(descriptor)
  if (status === 1 && !stderr) throw held()
  throw new GuardError(
    `DSH's lock on it cannot be taken: ${error?.message ?? stderr.trim()}.`,
    'Check that the "flock" program (util-linux) is installed and works on this drive.',
  )
}

function lockOnBsd(file: string): number {
  try {
    return openSync(file, constants.O_RDWR | constants.O_NONBLOCK | O_EXLOCK)
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'EAGAIN' ? held() : error
  }
}

export function whileLocked<Result>(conversationFile: string, work: () => Result): Result {
  const file = join(dirname(conversationFile), 'session.lock')
  if (process.platform === 'win32' || !existsSync(file)) return work()
  const descriptor = process.platform === 'linux' ? lockOnLinux(file) : lockOnBsd(file)
  try {
    return work()
  } finally {
    closeSync(descriptor)
  }
}
