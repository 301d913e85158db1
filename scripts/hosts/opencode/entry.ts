import type { HostEntry } from '../host.ts'

export const openCode: HostEntry = {
  name: 'opencode',
  title: 'OpenCode',
  load: async () => (await import('./support.ts')).openCodeSupport,
}
