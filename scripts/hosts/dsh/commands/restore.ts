import { restoreAdapter } from '../../../../plugin/patch/restore.ts'
import { print } from '../../../shared/terminal.ts'
import {
  type AdapterOption,
  chooseTargets,
  forEachTarget,
  NAME_ADAPTER,
  NO_INSTALL,
} from './adapters.ts'

const PLUGIN_PATCHES_AGAIN =
  '  If the plugin is installed, it patches the file again when DSH starts.'

export function restore(options: AdapterOption): void {
  const targets = chooseTargets(options)
  if (targets.length === 0) print(NO_INSTALL, NAME_ADAPTER)
  forEachTarget(targets, ({ file }) => {
    if (restoreAdapter(file)) print(`Restored ${file}`, PLUGIN_PATCHES_AGAIN)
    else print(`Nothing to restore in ${file}`)
  })
}
