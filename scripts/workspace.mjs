// Installs and builds the workspace, and for `test` runs its tests, on a machine that has only Node and npm.
import { spawnSync } from "node:child_process"
import { readFileSync } from "node:fs"

const root = new URL("..", import.meta.url)
const { packageManager } = JSON.parse(readFileSync(new URL("package.json", root), "utf8"))
const task = process.argv[2]

// pnpm runs `prepare` during the install that this script starts.
if (task === "prepare" && process.env.npm_config_user_agent?.startsWith("pnpm")) process.exit(0)

// `npm install -g` and `npm pack` pass their own mode down, and it must not reach this install.
const callersMode = /^npm_config_(global|location|prefix|dry_run|json|omit|production|install_links)$/i
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !callersMode.test(name)))

function pnpm(...words) {
  const { status } = spawnSync("npx", ["--yes", packageManager, ...words], {
    cwd: root,
    env: { ...env, TURBO_TELEMETRY_DISABLED: "1" },
    // `npm pack` prints the tarball's name on stdout, and scripts read it.
    stdio: ["ignore", task === "test" ? 1 : 2, 2],
    shell: process.platform === "win32",
  })
  if (status !== 0) process.exit(status ?? 1)
}

pnpm("install", "--frozen-lockfile", "--prod=false")
pnpm("exec", "turbo", "run", "build", "--output-logs=errors-only")
if (task === "test") pnpm("exec", "vitest", "run")
