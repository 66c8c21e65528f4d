import { spawnSync } from "node:child_process"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { expect, it } from "vitest"

it("the compiler refuses to hand a row's targets to code that writes prompts", () => {
  const compiler = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc")
  const { stdout, status } = spawnSync(process.execPath, [compiler, "-p", join(import.meta.dirname, "types")])
  expect({ errors: stdout.toString(), status }).toEqual({ errors: "", status: 0 })
})
