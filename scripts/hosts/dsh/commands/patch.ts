import { GuardError, printable } from '../../../../plugin/errors.ts'
import { library } from '../../../../plugin/libraries.ts'
import { patchAdapter } from '../../../../plugin/patch/apply.ts'
import { print } from '../../../shared/terminal.ts'
import {
  type AdapterOption,
  chooseTargets,
  forEachTarget,
  NAME_ADAPTER,
  NO_INSTALL,
} from './adapters.ts'

function printDiff(file: string, before: string, after: string): void {
  const diff = library('diff').createPatch(printable(file), before, after, undefined, undefined, {
    context: 2,
  })
  // Tabs and line ends stay, so that the diff applies; other control characters would act on the terminal.
  process.stdout.write(diff.replace(/(?:[^\t\r\n]|\r(?!\n))+/g, printable))
}

export function patch(options: AdapterOption & { dryRun?: boolean }): void {
  const targets = chooseTargets(options)
  if (targets.length === 0) throw new GuardError(NO_INSTALL, NAME_ADAPTER)
  forEachTarget(targets, ({ file }) => {
    const { changed, before, after, notes } = patchAdapter(file, options)
    if (!changed) return print(`Already patched ${file}`)
    if (options.dryRun) printDiff(file, before, after)
    const details = options.dryRun ? notes : [...notes, 'Restart DSH if it is running.']
    print(
      `${options.dryRun ? 'Would patch' : 'Patched'} ${file}`,
      ...details.map((line) => `  ${line}`),
    )
  })
}
