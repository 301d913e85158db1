/** Builds dist/: this project's code only, with dependencies left external. */
import { rmSync } from 'node:fs'
import { build } from 'esbuild'

rmSync('dist', { recursive: true, force: true })

// Splitting lets each entry load the parser, the validator or a command only when it needs one.
await build({
  entryPoints: { cli: 'scripts/cli.ts', dsh: 'plugin/dsh/index.ts', opencode: 'plugin/opencode/index.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
})

// The text that the patcher appends to pi-ai's adapter.
await build({
  entryPoints: ['plugin/calls/adapter.ts'],
  outfile: 'dist/adapter-runtime.js',
  bundle: true,
  format: 'iife',
  globalName: '__toolcallGuard',
  target: 'node20.19',
  tsconfigRaw: {},
})
