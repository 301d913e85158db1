import type { Command } from 'commander'

export function declareDiagnosis(_program: Command): void {}
