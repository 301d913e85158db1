/** Installs everything before the workers start, so that no two of them race for one folder. */
import { tinyModel } from './tiny-model.ts'
import { mcpServers, OPENCODE_VERSIONS, openCodeBinary, program, stockDsh, systemProgram } from './tools.ts'

export default function setup() {
  systemProgram('chromium')
  systemProgram('tmux')
  for (const name of ['pwsh', 'ollama', 'llama-server'] as const) program(name)
  stockDsh()
  stockDsh('0.1.0-rc.6')
  for (const version of OPENCODE_VERSIONS) openCodeBinary(version)
  mcpServers()
  tinyModel('text')
  tinyModel('call')
}
