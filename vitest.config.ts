import { defineConfig } from "vitest/config"

// The timeouts only catch hangs: many tests start the real executable on a busy machine.
export default defineConfig({ test: { include: ["**/test/**/*.test.ts"], testTimeout: 180_000, hookTimeout: 600_000 } })
