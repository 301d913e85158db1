import type { Command } from 'commander'

export function declarePatching(_program: Command): void {}
