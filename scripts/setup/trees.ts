export * from '../shared/trees.ts'
