export { print } from '../shared/terminal.ts'
