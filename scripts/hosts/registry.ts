/** The one list of hosts. A further host is a folder beside this file and a line here. */
import { dsh } from './dsh/entry.ts'
import type { HostEntry } from './host.ts'
import { openCode } from './opencode/entry.ts'
import { pi } from './pi/entry.ts'

export const HOST_ENTRIES: HostEntry[] = [dsh, openCode, pi]

export const HOST_NAMES: string[] = HOST_ENTRIES.map(({ name }) => name)

/** Such as "A, B or C". Intl.ListFormat would cost `--help` milliseconds. */
export const titlesOf = (hosts: HostEntry[], conjunction: 'and' | 'or'): string =>
  hosts
    .map(({ title }) => title)
    .join(', ')
    .replace(/, (?=[^,]*$)/, ` ${conjunction} `)
