import { runOwn } from '../../shared/finding.ts'

export * from '../../shared/finding.ts'

export const RUN_SETUP: string = runOwn('setup')
