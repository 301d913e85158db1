import type { HostEntry } from '../host.ts'

export const pi: HostEntry = {
  name: 'pi',
  title: 'pi',
  load: async () => (await import('./support.ts')).piSupport,
}
