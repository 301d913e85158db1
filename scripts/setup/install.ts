import { describeError, GuardError } from '../../plugin/errors.ts'
import { packageRoot } from '../../plugin/package.ts'
import { copyPackage } from '../shared/copy.ts'
import { printFindings } from '../shared/finding.ts'
import { installedCopy } from '../shared/locations.ts'
import { Receipt } from '../shared/receipt.ts'
import { print } from '../shared/terminal.ts'
import { installCommand } from './command.ts'
import { lock, unlock } from './lock.ts'
import { otherRoute, type Place, targetOf } from './places.ts'
import { attempt } from './report.ts'

async function installCopy(): Promise<Receipt> {
  try {
    const madeFolders = await lock()
    const receipt = new Receipt()
    receipt.adoptFolders(madeFolders)
    copyPackage(packageRoot, installedCopy())
    return receipt
  } catch (error) {
    if (error instanceof GuardError) throw error
    throw new GuardError(
      `Could not install to ${installedCopy()}: ${describeError(error)}.`,
      'Make room or allow writing there, or set XDG_DATA_HOME to another folder.',
    )
  }
}

function register(place: Place, receipt: Receipt): void {
  const { host, folder } = place
  const { registrar } = host
  const title = registrar.title(folder)
  const other = otherRoute(place)
  const isKnown = registrar.has(folder)
  if (other) {
    // What set-up changed besides stays, since the host needs it for a plugin from any route.
    if (isKnown) registrar.remove(folder)
    print(
      `${title}: already registered in ${other.file}, and left so. To use this copy, ${other.howToRemove} and run this again.`,
    )
    return
  }
  const findings = receipt.record(targetOf(place), () => registrar.add(folder, receipt))
  print(`${title}: ${isKnown ? 'already registered' : 'registered'} in ${folder}.`)
  printFindings(findings)
}

export async function install(places: Place[]): Promise<void> {
  try {
    const receipt = await installCopy()
    print(`Installed to ${installedCopy()}.`)
    for (const place of places)
      attempt(place.host.registrar.title(place.folder), () => register(place, receipt))
    attempt('Command', () => print(`Command: ${installCommand(receipt)}`))
  } finally {
    unlock()
  }
}
