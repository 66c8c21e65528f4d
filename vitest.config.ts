import { availableParallelism } from "node:os"
import { fileURLToPath } from "node:url"
import { defineConfig } from "vitest/config"

export default defineConfig({
  plugins: [
    {
      // As esbuild does for `with { type: "text" }`.
      name: "python-as-text",
      transform: (source, path) => (path.endsWith(".py") ? `export default ${JSON.stringify(source)}` : undefined),
    },
  ],
  test: {
    include: ["**/test/**/*.test.ts"],
    setupFiles: [fileURLToPath(new URL("vitest.setup.ts", import.meta.url))],
    // Vitest would leave a core free, which on two cores runs one file at a time.
    maxWorkers: availableParallelism(),
    // The timeouts only catch hangs: many tests start the real executable on a busy machine.
    testTimeout: 180_000,
    hookTimeout: 600_000,
  },
})
