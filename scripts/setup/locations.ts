/** Where set-up puts things. */
import { join, resolve } from 'node:path'
import { dataFolder } from '../../plugin/paths.ts'
import { currentDshHome } from '../hosts/dsh/history/store.ts'

export const PACKAGE = 'toolcall-guard'

export const installedCopy = (): string => resolve(dataFolder(), 'package')

/** How a DSH profile's package.json names the installed copy, in pnpm's terms. */
export const linkSpec = (): string => `link:${installedCopy().replaceAll('\\', '/')}`

export const profilesFolder = (): string => join(currentDshHome(), 'profiles')

/** OpenCode loads every script in `plugins` by itself, so its config file needs no edit. */
export const loaderIn = (configFolder: string): string =>
  join(configFolder, 'plugins', `${PACKAGE}.js`)

export const LOADER_HEADING =
  '// Written by "toolcall-guard setup". "toolcall-guard setup --uninstall" removes it.\n'
