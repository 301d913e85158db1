import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/windows/*.wine.ts'],
    // The files would race to install the same programs.
    fileParallelism: false,
    // Now and then Wine fails to start a process.
    retry: 1,
    testTimeout: 300_000,
    hookTimeout: 600_000,
  },
})
