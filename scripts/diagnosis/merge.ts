export * from '../shared/merge.ts'
