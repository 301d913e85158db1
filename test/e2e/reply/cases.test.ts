import { describe, expect, test } from 'vitest'
import { HOSTS } from '../../support/hosts.ts'
import { casesFor, play } from './play.ts'

describe.each(HOSTS)('$name', (host) => {
  test.concurrent.each(casesFor(host))('$name', async (listed) => {
    const { faults, output, requests } = await play(host, listed)
    expect(faults, output).toEqual([])
    // A host that retries an error by itself would multiply the requests.
    if (listed.forever && listed.kind !== 'loop') expect(requests).toHaveLength(3)
  })
})
