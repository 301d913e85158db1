import { existsSync } from 'node:fs'
import { dataFolder, settingsFile, stateFolder } from '../../plugin/paths.ts'
import { print } from '../commands/adapters.ts'
import { removeCommand } from './command.ts'
import { installedCopy } from './locations.ts'
import { Receipt, type Target } from './receipt.ts'
import { attempt } from './report.ts'
import { howToRemove, otherRoute, REGISTRARS } from './targets.ts'
import { removeTree } from './trees.ts'

function removeCopy(receipt: Receipt): void {
  removeCommand()
  if (!existsSync(dataFolder())) return
  for (const folder of [dataFolder(), stateFolder()]) removeTree(folder)
  receipt.undo()
  print(`Removed ${installedCopy()}.`)
  if (existsSync(settingsFile())) print(`Kept your settings in ${settingsFile()}.`)
}

/** `lastUseOfCopy` runs once the targets are free, before the files that this very process may run from are deleted. */
export function uninstall(targets: Target[], lastUseOfCopy?: () => void): void {
  const receipt = new Receipt()
  for (const target of targets) {
    const { title, has, remove } = REGISTRARS[target.host]
    attempt(title(target.folder), () => {
      if (!has(target.folder)) return undefined
      remove(target.folder)
      receipt.undo(target)
      return 'removed.'
    })
    attempt(title(target.folder), () => {
      const other = otherRoute(target)
      return (
        other && `still registered, though not by set-up. To remove that, ${howToRemove(other)}.`
      )
    })
  }
  lastUseOfCopy?.()
  // DSH does not start without a registered plugin's files, and another DSH_HOME may still use them.
  const users = receipt.targets.filter(({ host, folder }) => REGISTRARS[host].has(folder))
  if (users.length === 0) removeCopy(receipt)
  else
    print(
      `Kept ${installedCopy()}, which is still used by ${users.map(({ folder }) => folder).join(' and ')}.`,
    )
}
