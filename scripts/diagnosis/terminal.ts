export * from '../shared/terminal.ts'
