/** How large a host's first request is, before the user's own words. */
import { sum } from '../../../plugin/budget/sizing/estimate.ts'
import { HOST_TITLES } from '../../setup/hosts.ts'
import { latestRequest } from '../request-log.ts'
import type { HostState } from './hosts.ts'

/** With no skills, MCP servers or AGENTS.md, in Qwen's tokens. The end-to-end tests hold these to the real hosts. */
export const STOCK_FIRST_REQUEST = { usual: 6900, earlyOpenCode: 10_700 }

export interface FirstRequest {
  tokens: number
  /** From the user's own latest request, so with their skills and tools. */
  isLogged: boolean
}

export function firstRequestOf(
  host: Pick<HostState, 'name' | 'version'> | undefined,
): FirstRequest {
  const logged =
    host &&
    latestRequest(
      ({ host: sender, report }) =>
        sender === HOST_TITLES[host.name] &&
        report?.purpose === 'chat' &&
        report.parts.some(({ kind }) => kind === 'tool'),
    )
  const fixed = logged?.report?.parts.filter(({ kind }) => kind !== 'history' && kind !== 'message')
  if (fixed) return { tokens: sum(fixed, ({ before }) => before), isLogged: true }
  const isEarly = host?.name === 'opencode' && /^1\.[0-2]\./.test(host.version ?? '')
  return { tokens: STOCK_FIRST_REQUEST[isEarly ? 'earlyOpenCode' : 'usual'], isLogged: false }
}
