/** Builds dist/: one file for each entry, with this project's code only. */
import { rmSync } from 'node:fs'
import { build, type Plugin } from 'esbuild'
import glob from 'fast-glob'

const common = { bundle: true, target: 'node20.19', outdir: 'dist' } as const
const forNode = { ...common, format: 'esm', platform: 'node' } as const

/** A bundle hoists its imports. Required in place, each library loads only with a command that uses it. */
const lazyLibraries: Plugin = {
  name: 'lazy-libraries',
  setup(bundler) {
    bundler.onResolve({ filter: /^[@\w]/ }, ({ path, kind }) =>
      kind === 'entry-point' ? undefined : { path, namespace: 'library' },
    )
    bundler.onLoad({ filter: /./, namespace: 'library' }, ({ path }) => ({
      contents: `module.exports = requireLibrary(${JSON.stringify(path)})`,
    }))
  },
}

rmSync('dist', { recursive: true, force: true })

await build({
  ...forNode,
  entryPoints: glob.sync('plugin/hosts/*/index.ts'),
  outbase: 'plugin/hosts',
  entryNames: '[dir]',
  packages: 'external',
})

await build({
  ...forNode,
  entryPoints: ['scripts/cli.ts'],
  plugins: [lazyLibraries],
  banner: {
    js: "const requireLibrary = process.getBuiltinModule('node:module').createRequire(import.meta.url);",
  },
})

// The plugin's half in DSH's web page.
await build({
  ...common,
  entryPoints: { 'dsh-client': 'plugin/hosts/dsh/web/client.ts' },
  format: 'iife',
  target: 'es2022',
})

// The text that the patcher appends to pi-ai's adapter.
await build({
  ...common,
  entryPoints: { 'adapter-runtime': 'plugin/patch/runtime.ts' },
  format: 'iife',
  globalName: '__toolcallGuard',
  tsconfigRaw: {},
})
