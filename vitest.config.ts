import { availableParallelism } from "node:os"
import { fileURLToPath } from "node:url"
import { defineConfig } from "vitest/config"
import { BaseSequencer, type TestSpecification } from "vitest/node"

/** Many tests wait for a server, a timer or the disk, and one more process uses that time. */
const PROCESSES = availableParallelism() + 1

/** The command's tests take longest. Run first, they leave short files to keep every core busy at the end. */
class CommandFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => Number(!moduleId.includes("/apps/cli/"))
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b))
  }
}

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
    globalSetup: [fileURLToPath(new URL("vitest.global-setup.ts", import.meta.url))],
    // Loading the modules takes longer than most files' tests do. The setup file keeps the files apart.
    isolate: false,
    sequence: { sequencer: CommandFirst },
    maxWorkers: PROCESSES,
    // With a lower minimum, Vitest may end an idle process twice, and fails a run whose tests all passed.
    minWorkers: PROCESSES,
    // The timeouts only catch hangs: many tests start the real executable on a busy machine.
    testTimeout: 180_000,
    hookTimeout: 600_000,
  },
})
