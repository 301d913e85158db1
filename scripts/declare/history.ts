import type { Command } from 'commander'

export function declareHistory(_program: Command): void {}
