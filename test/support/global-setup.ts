/** Installs everything before the workers start, so that no two of them race for one folder. */
import { installDsh } from './dsh.ts'
import { installOpenCode } from './opencode.ts'
import { installPi } from './pi.ts'
import { installServers } from './servers.ts'
import { mcpServers, program, systemProgram } from './tools.ts'

export default function setup() {
  systemProgram('chromium')
  systemProgram('tmux')
  program('pwsh')
  installServers()
  installDsh()
  installOpenCode()
  installPi()
  mcpServers()
}
