import { readFileSync } from "node:fs"
import { expect, it } from "vitest"

it("installs all of Temporal's packages at one version, as its SDK requires", () => {
  const lock = readFileSync(new URL("../../../pnpm-lock.yaml", import.meta.url), "utf8")
  const versions = Array.from(lock.matchAll(/@temporalio\/[\w-]+@([\d.]+)/g), ([, version]) => version)
  expect([...new Set(versions)]).toHaveLength(1)
})
