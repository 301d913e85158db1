import { dshProfile } from '../../../plugin/hosts/dsh/profile.ts'
import { isAtLeast } from '../../shared/programs.ts'
import type { HostSupport } from '../host.ts'
import { checkDsh, isPatched } from './checks.ts'
import { adaptersStatus } from './commands/status.ts'
import { dshRegistrar } from './registrar.ts'
import { dshRegistrations, profilesFolder } from './registrations.ts'
import { hasDshAskedSince } from './requests.ts'
import { CHAT_API, dshRoutes } from './routes.ts'
import { dshSnippet, selectInDsh } from './selection.ts'
import { dshVersion } from './version.ts'

export const dshSupport: HostSupport = {
  profile: dshProfile,
  tested: ['0.1.0-rc.6', '0.1.0-rc.8', '0.1.5-rc.1', '0.2.1-rc.2'],
  traceFolder: profilesFolder,
  findVersion: dshVersion,
  registrar: dshRegistrar,
  registrations: dshRegistrations,
  routes: dshRoutes,
  hasAskedSince: hasDshAskedSince,
  selectModel: selectInDsh,
  repairsAlone: isPatched,
  checks: checkDsh,
  status: adaptersStatus,
  advice: {
    install: 'npm install -g @deepseek-ai/dsh',
    restart: 'restart it',
    windowKey: '"contextWindow"',
    guardedApi: `"api: ${CHAT_API}"`,
    stockFirstRequest: (version) => (isAtLeast(version, '0.2.0') ? 5100 : 6900),
    leastFirstRequest: () => 1100,
    mcpPrefix: /^mcp__(.+?)__/,
    turnOffMcpServer: 'set "disabled: true" on its entry in cordis.patch.yml',
    switchModel: (_provider, model) =>
      `To switch a running conversation in DSH, type /model and choose ${model}.`,
    snippet: dshSnippet,
  },
}
