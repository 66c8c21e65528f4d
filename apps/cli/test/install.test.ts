import { cpSync, existsSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { pathToFileURL } from "node:url"
import { beforeAll, expect, it } from "vitest"
import { parse } from "yaml"
import { manifestOf, ROOT, scratch, snapshot, start, writeFile } from "./helpers.ts"

// The test run's own package manager settings must not reach a user's npm.
const env = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) =>
      /^(npm_(package|lifecycle|command|execpath)|npm_config_(user_agent|local_prefix|frozen)|TURBO_HASH)/i.test(name),
    )
    .map((name) => [name, undefined]),
)

// The registry may have a private authority.
env.NODE_EXTRA_CA_CERTS = process.env.TRAJMILL_TEST_CA_CERTS

// `npm test` has just built the same files. A checkout that differs from them is built anew.
env.TURBO_CACHE_DIR = join(ROOT, ".turbo/cache")

const run = (cwd, program, ...words) => runWith({}, cwd, program, words)

async function runWith(variables, cwd, program, words) {
  const { status, stdout, stderr } = await start(program, words, { cwd, env: { ...env, ...variables } }).done
  expect(status, stdout + stderr).toBe(0)
  return stdout.trim()
}

/** A git repository of the working tree, which has no build and no packages. */
async function freshCheckout() {
  const checkout = scratch("checkout")
  const files = (await run(ROOT, "git", "ls-files", "-co", "--exclude-standard")).split("\n")
  for (const file of files.filter((file) => existsSync(join(ROOT, file))))
    cpSync(join(ROOT, file), join(checkout, file))
  for (const words of [
    ["init", "-q"],
    ["add", "-A"],
    ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-qm", "Test"],
  ]) {
    await run(checkout, "git", ...words)
  }
  return checkout
}

let checkout
beforeAll(async () => {
  checkout = await freshCheckout()
})

// The example's own step packs a git URL and installs the tarball.
// `npm install -g GIT_URL` is neither advised nor tested: it races with npm's own inner install.
it("installs from a git URL, and converts a snapshot", { timeout: 600_000 }, async () => {
  const [prefix, out] = [scratch("prefix"), scratch()]
  const { jobs } = parse(readFileSync(join(ROOT, "examples/workflows/re-export.yml"), "utf8"))
  const script = jobs.export.steps.find(({ name }) => name === "Install").run
  const folder = dirname(prefix)
  const variables = { PACKAGE: `git+${pathToFileURL(checkout)}`, RUNNER_TEMP: folder, npm_config_prefix: prefix }
  await runWith(variables, folder, "bash", ["-eo", "pipefail", "-c", script])
  const trajmill = (...words) => run(dirname(prefix), join(prefix, "bin/trajmill"), ...words)
  expect(await trajmill("--version")).toBe(JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version)
  await trajmill("convert", await snapshot("vc-tooler"), "--out", out, "--check-media", "decode")
  expect(manifestOf(out).rows.written).toBe(40)
})

const PROGRAM = `import { type ConvertReport, convert, read, type Trajectory } from "trajmill"

const report: ConvertReport = await convert({ sources: [SOURCE], out: "out", shardSize: "1MB", transform: [(row) => ({ ...row, domain: row.domain.trim() })] })
const rows: Trajectory[] = []
for await (const row of read("out")) rows.push(row)
console.log(report.rows.written, rows.length)

// @ts-expect-error
export const wrong = () => convert({ sources: [], out: "out", media: "flies" })
`

it("packs a checkout, as the README says, into a command and a library with types", { timeout: 600_000 }, async () => {
  const project = dirname(writeFile(scratch("package.json"), '{ "type": "module" }'))
  const tarball = join(checkout, await run(checkout, "npm", "pack", "--silent"))
  await run(project, "npm", "install", tarball)
  const out = scratch()
  const source = await snapshot("vc-tooler")
  await run(
    project,
    join(project, "node_modules/.bin/trajmill"),
    "convert",
    source,
    "--out",
    out,
    "--check-media",
    "decode",
  )
  expect(manifestOf(out).rows.written).toBe(40)
  writeFile(join(project, "main.ts"), PROGRAM.replace("SOURCE", JSON.stringify(await snapshot("onesearch"))))
  await run(
    project,
    join(ROOT, "node_modules/.bin/tsc"),
    "main.ts",
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "esnext",
  )
  expect(await run(project, process.execPath, "main.js")).toBe("16 16")
})
