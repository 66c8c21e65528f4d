import { cpSync, existsSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { pathToFileURL } from "node:url"
import { beforeAll, expect, it } from "vitest"
import { manifestOf, ROOT, scratch, snapshot, start, writeFile } from "./helpers.ts"

// The test run's own package manager settings must not reach a user's npm.
const env = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) =>
      /^(npm_(package|lifecycle|command|execpath)|npm_config_(user_agent|local_prefix|frozen)|TURBO_HASH)/i.test(name),
    )
    .map((name) => [name, undefined]),
)

async function run(cwd, program, ...words) {
  const { status, stdout, stderr } = await start(program, words, { cwd, env }).done
  expect(status, stdout + stderr).toBe(0)
  return stdout.trim()
}

let checkout
let tarball
beforeAll(async () => {
  checkout = scratch("checkout")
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
  tarball = join(
    dirname(checkout),
    await run(checkout, "npm", "pack", "--silent", "--pack-destination", dirname(checkout)),
  )
})

it.each([
  ["a tarball", () => tarball],
  ["a git URL", () => `git+${pathToFileURL(checkout)}`],
])("installs from %s, and converts a snapshot", { timeout: 600_000 }, async (_, address) => {
  const [prefix, out] = [scratch("prefix"), scratch()]
  await run(dirname(prefix), "npm", "install", "-g", "--install-links", "--prefix", prefix, address())
  const trajmill = (...words) => run(dirname(prefix), join(prefix, "bin/trajmill"), ...words)
  expect(await trajmill("--version")).toBe(JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version)
  await trajmill("convert", await snapshot("vc-tooler"), "--out", out, "--check-media", "decode")
  expect(manifestOf(out).rows.written).toBe(40)
})

const PROGRAM = `import { type ConvertReport, convert, read, type Trajectory } from "trajmill"

const report: ConvertReport = await convert({ sources: [SOURCE], out: "out", shardSize: "1MB" })
const rows: Trajectory[] = []
for await (const row of read("out")) rows.push(row)
console.log(report.rows.written, rows.length)

// @ts-expect-error
export const wrong = () => convert({ sources: [], out: "out", media: "flies" })
`

it("has a library with types", { timeout: 600_000 }, async () => {
  const project = dirname(writeFile(scratch("package.json"), '{ "type": "module" }'))
  await run(project, "npm", "install", tarball)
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
