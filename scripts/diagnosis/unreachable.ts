/** Says why a server gave no answer, and what to do about it on this system. */
import { GuardError } from '../../plugin/errors.ts'
import { settingsFile } from '../../plugin/paths.ts'
import { TimedOut, Unreachable } from '../../plugin/servers/client.ts'
import { LOOPBACK } from '../../plugin/servers/cloud.ts'
import { SERVER_KINDS } from '../../plugin/servers/kinds.ts'

function howToStart(url: string, platform: NodeJS.Platform): string {
  const { port, hostname } = new URL(url)
  const kind = SERVER_KINDS.find(({ usualPort }) => usualPort === port)
  if (LOOPBACK.test(`${url}/`))
    return kind?.howToStart?.(platform) ?? 'Start the server, or correct the port in the URL.'
  const setting = kind?.howToListenOnNetwork ? ` (${kind.howToListenOnNetwork})` : ''
  return `Start the server on ${hostname}, let it listen on the network${setting}, and check the firewall.`
}

function codeOf(error: unknown): string | undefined {
  const { code, cause, message } = error as NodeJS.ErrnoException
  return cause ? codeOf(cause) : (code ?? message)
}

/** Any other error is returned as it is. */
export function explained(error: unknown, url: string, platform = process.platform): unknown {
  if (!(error instanceof Unreachable)) return error
  const { host, hostname } = new URL(url)
  if (error instanceof TimedOut) {
    return new GuardError(
      `${host} gave no answer in time.`,
      `Check the address and the server's log. If a model was loading, raise "loadTimeoutSeconds" in ${settingsFile()}.`,
    )
  }
  const code = codeOf(error) ?? ''
  if (code === 'ECONNREFUSED')
    return new GuardError(`Nothing is listening at ${host}.`, howToStart(url, platform))
  if (['ENOTFOUND', 'EAI_AGAIN'].includes(code)) {
    return new GuardError(
      `The name ${hostname} does not resolve.`,
      'Correct it in the URL, or use the IP address.',
    )
  }
  if (/CERT|SIGNATURE/.test(code)) {
    return new GuardError(
      `The certificate of ${host} is not trusted (${code}).`,
      "Set NODE_EXTRA_CA_CERTS to its authority's file, here and for the host.",
    )
  }
  const remedy = code.startsWith('ERR_SSL')
    ? 'Try http:// in the URL.'
    : "Check the URL and the server's log."
  return new GuardError(`The connection to ${host} failed (${code}).`, remedy)
}
