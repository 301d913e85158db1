import { dirname } from 'node:path'
import { describeError, GuardError } from '../../plugin/errors.ts'
import { packageRoot } from '../../plugin/package.ts'
import { print } from '../commands/adapters.ts'
import { installCommand } from './command.ts'
import { copyPackage } from './copy.ts'
import { installedCopy } from './locations.ts'
import { Receipt, type Target } from './receipt.ts'
import { attempt } from './report.ts'
import { howToRemove, otherRoute, REGISTRARS } from './targets.ts'

function installCopy(receipt: Receipt): void {
  try {
    receipt.createFolder(dirname(installedCopy()))
    copyPackage(packageRoot, installedCopy())
  } catch (error) {
    if (error instanceof GuardError) throw error
    throw new GuardError(
      `Could not install to ${installedCopy()}: ${describeError(error)}.`,
      'Make room or allow writing there, or set XDG_DATA_HOME to another folder.',
    )
  }
}

function register(target: Target, receipt: Receipt): string {
  const { host, folder } = target
  const registrar = REGISTRARS[host]
  const other = otherRoute(target)
  const known = registrar.has(folder)
  if (other) {
    // What set-up changed besides stays: OpenCode stalls for a plugin from any route.
    if (known) registrar.remove(folder)
    return `already registered in ${other.file}, and left so. To use this copy, ${howToRemove(other)} and run this again.`
  }
  receipt.record(target, () => registrar.add(folder, receipt))
  return `${known ? 'already registered' : 'registered'} in ${folder}.`
}

export function install(targets: Target[]): void {
  const receipt = new Receipt()
  installCopy(receipt)
  print(`Installed to ${installedCopy()}.`)
  for (const target of targets)
    attempt(REGISTRARS[target.host].title(target.folder), () => register(target, receipt))
  attempt('Command', () => installCommand(receipt))
  receipt.save()
}
