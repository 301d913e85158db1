/** Runs the real pi coding agent in a sandbox. */
import { npmPackage } from './tools.ts'

export const installPi = () => npmPackage('@earendil-works/pi-coding-agent', '1.12.0')
