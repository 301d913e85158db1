/** The newest release of each real host, behind one interface. */
import { DSH } from './dsh.ts'
import { OPENCODE, OPENCODE_2 } from './opencode.ts'
import { PI } from './pi.ts'

export const HOSTS = [DSH, OPENCODE_2, OPENCODE, PI]
