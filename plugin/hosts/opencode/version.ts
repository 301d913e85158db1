/** OpenCode's binaries are compiled with `--user-agent=opencode/1.19.6` or `opencode/latest/2.2.5/cli`. */
export function binaryVersion(): string | undefined {
  return /--user-agent=opencode\/(?:[^\s/]+\/)?(\d[^\s/]*)/.exec(process.execArgv.join(' '))?.[1]
}
