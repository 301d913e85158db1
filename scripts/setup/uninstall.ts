import { existsSync, lstatSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { removeLeftovers } from '../../plugin/files/atomic.ts'
import { dataFolder, settingsFile, stateFolder } from '../../plugin/paths.ts'
import { hostNamed } from '../hosts/index.ts'
import { removeStaging } from '../shared/copy.ts'
import { installedCopy } from '../shared/locations.ts'
import { Receipt, receiptFile } from '../shared/receipt.ts'
import { print } from '../shared/terminal.ts'
import { removeTree } from '../shared/trees.ts'
import { removeCommand } from './command.ts'
import { lock, unlock } from './lock.ts'
import { otherRoute, type Place, targetOf } from './places.ts'
import { attempt } from './report.ts'

const OWN_STATE = /^(?:requests(?:\.old)?\.jsonl|requests|hosts|raise\.json|\w+-installs\.txt)$/

const isLink = (path: string): boolean =>
  lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false

/** The user made a link, so it stays, with whatever else they keep behind it. */
function removeFolders(): void {
  if (!isLink(dataFolder())) removeTree(dataFolder())
  if (!isLink(stateFolder())) removeTree(stateFolder())
  for (const name of existsSync(stateFolder()) ? readdirSync(stateFolder()) : [])
    if (OWN_STATE.test(name)) removeTree(join(stateFolder(), name))
}

/** The receipt goes last, so that a killed run can be finished by another. */
function removeCopy(receipt: Receipt): void {
  removeCommand()
  if (!existsSync(dataFolder())) return
  const wasThere = existsSync(installedCopy())
  receipt.undo()
  removeStaging(installedCopy())
  removeTree(installedCopy())
  removeLeftovers(receiptFile())
  removeTree(receiptFile())
  removeFolders()
  // The folders above the data folder are empty only now.
  receipt.undo()
  if (wasThere) print(`Removed ${installedCopy()}.`)
  if (existsSync(settingsFile())) print(`Kept your settings in ${settingsFile()}.`)
}

function unregister(place: Place, receipt: Receipt): void {
  const { host, folder } = place
  const title = host.registrar.title(folder)
  attempt(title, () => {
    const wasThere = host.registrar.has(folder)
    host.registrar.remove(folder)
    if (!wasThere) return
    receipt.undo(targetOf(place))
    print(`${title}: removed.`)
  })
  attempt(title, () => {
    const other = otherRoute(place)
    if (other)
      print(
        `${title}: still registered, though not by set-up. To remove that, ${other.howToRemove}.`,
      )
  })
}

export async function uninstall(places: Place[]): Promise<void> {
  if (existsSync(dataFolder())) await lock()
  try {
    const receipt = new Receipt()
    for (const place of places) unregister(place, receipt)
    // This very process may run from the copy, so the hosts finish first.
    for (const host of new Set(places.map((place) => place.host))) host.registrar.afterUninstall?.()
    // A host may not start without a registered plugin's files, and another of its homes may still use them.
    const users = receipt.targets
      .filter(({ host, folder }) => hostNamed(host)?.registrar.has(folder) ?? true)
      .map(({ folder }) => folder)
    if (users.length)
      print(`Kept ${installedCopy()}, which is still used by ${users.join(' and ')}.`)
    else removeCopy(receipt)
  } finally {
    unlock()
  }
}
