import { piProfile } from '../../../plugin/hosts/pi/profile.ts'
import { versionOnPath } from '../../shared/programs.ts'
import type { HostSupport } from '../host.ts'
import { piRegistrar, piRegistrationsIn } from './registrar.ts'
import { hasPiAskedSince } from './requests.ts'
import { CHAT_API, piRoutes } from './routes.ts'
import { piSnippet, selectInPi } from './selection.ts'
import { piFolder, settingsFolders } from './settings.ts'

export const piSupport: HostSupport = {
  profile: piProfile,
  tested: ['1.12.0'],
  traceFolder: piFolder,
  findVersion: () => versionOnPath('pi', /\/pi-coding-agent$/),
  registrar: piRegistrar,
  registrations: () => settingsFolders().flatMap(piRegistrationsIn),
  routes: piRoutes,
  hasAskedSince: hasPiAskedSince,
  selectModel: selectInPi,
  advice: {
    install: 'npm install -g @earendil-works/pi-coding-agent',
    restart: 'restart it or type /reload',
    windowKey: '"contextWindow"',
    guardedApi: `"api": "${CHAT_API}"`,
    stockFirstRequest: () => 1300,
    leastFirstRequest: () => 600,
    mcpPrefix: /^mcp__(.+?)__/,
    turnOffMcpServer: 'set "enabled": false on it in mcp.json',
    switchModel: (_provider, model) =>
      `To switch a running conversation in pi, type /model and choose ${model}.`,
    snippet: piSnippet,
  },
}
