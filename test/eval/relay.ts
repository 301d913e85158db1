/**
 * The first program inside the jail, which has no network but its own loopback. It offers the
 * evaluation's proxy on a port there, through a socket file, and runs the host.
 */
import { spawn } from 'node:child_process'
import { connect, createServer } from 'node:net'
import { pipeline } from 'node:stream'

const [socketFile = '', port, command = '', ...args] = process.argv.slice(2)

createServer({ noDelay: true }, (client) =>
  pipeline(client, connect(socketFile), client, () => {}),
).listen(Number(port), '127.0.0.1', () => {
  spawn(command, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1))
})
