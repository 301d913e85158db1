import { afterAll } from 'vitest'
import { removeSandboxes } from './sandbox.ts'

afterAll(removeSandboxes)
