import { fileURLToPath } from 'node:url'

/** Both this file and its compiled form in dist/ sit one level below the package. */
export const packageRoot: string = fileURLToPath(new URL('..', import.meta.url))
