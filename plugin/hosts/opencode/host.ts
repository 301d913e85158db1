export type { ProviderConfig } from './providers.ts'
