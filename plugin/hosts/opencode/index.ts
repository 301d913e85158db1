/** The OpenCode plugin. Version 1 takes every export for a plugin, so there must be no other. */
import { NAME } from './start.ts'
import { server } from './v1/server.ts'
import { setup } from './v2/setup.ts'
import { binaryVersion } from './version.ts'

/** 1.2.27 takes only a function, and version 2 only an object. The releases between take either. */
export default binaryVersion()?.startsWith('1.') ? server : { id: NAME, server, setup }
