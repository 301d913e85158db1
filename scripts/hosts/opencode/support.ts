import { openCodeProfile } from '../../../plugin/hosts/opencode/profile.ts'
import { isAtLeast } from '../../shared/programs.ts'
import type { HostSupport } from '../host.ts'
import { openCodeFolder, openCodeVersion } from './config.ts'
import { openCodeRegistrar, openCodeRegistrations } from './registrar.ts'
import { hasOpenCodeAskedSince } from './requests.ts'
import { COMPATIBLE, openCodeRoutes } from './routes.ts'
import { openCodeSnippet, selectInOpenCode } from './selection.ts'

function stockFirstRequest(version: string | undefined): number {
  if (isAtLeast(version, '2.0.0')) return 4800
  return !version || isAtLeast(version, '1.3.0') ? 6900 : 10_700
}

export const openCodeSupport: HostSupport = {
  profile: openCodeProfile,
  tested: ['1.2.27', '1.19.5', '1.19.6', '2.2.5'],
  traceFolder: openCodeFolder,
  findVersion: openCodeVersion,
  registrar: openCodeRegistrar,
  registrations: openCodeRegistrations,
  routes: openCodeRoutes,
  hasAskedSince: hasOpenCodeAskedSince,
  selectModel: selectInOpenCode,
  advice: {
    install: 'npm install -g opencode-ai',
    // Version 2's background service outlives its windows, and keeps the code that it loaded.
    restart: 'restart it (from version 2, with "opencode service restart")',
    windowKey: '"limit.context"',
    guardedApi: `"npm": "${COMPATIBLE}"`,
    stockFirstRequest,
    leastFirstRequest: (version) => (isAtLeast(version, '2.0.0') ? 1200 : 1050),
    mcpPrefix: /^([^_]+)_/,
    turnOffMcpServer:
      'set "enabled": false on it in opencode.json, or "disabled": true under mcp.servers',
    switchModel: (_provider, model) =>
      `To switch a conversation in OpenCode, restart it with "opencode --continue", type /models and choose ${model}.`,
    snippet: openCodeSnippet,
  },
}
