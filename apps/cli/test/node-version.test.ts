import { expect, it } from "vitest"
import { CLI, scratch, start, writeFile, writeLines } from "./helpers.ts"

it("says which Node it needs, on one that has no zlib.crc32", async () => {
  const olderNode = writeFile(scratch("older-node.cjs"), 'delete require("node:zlib").crc32')
  const { status, stderr } = await start(process.execPath, ["--require", olderNode, CLI, "validate", scratch()]).done
  expect([status, stderr]).toEqual([
    3,
    `trajmill: needs Node ^20.15.0 or >=22.2.0, and this is Node ${process.versions.node}. Install a newer one.\n`,
  ])
})

it("runs under V8 flags that the build's bytecode does not fit", async () => {
  const file = writeLines(scratch("a.jsonl"), [{ instruction: "Count.", output: "One." }])
  const { status, stdout } = await start(process.execPath, ["--no-opt", CLI, "validate", file]).done
  expect([status, stdout]).toEqual([0, expect.stringContaining("0 of 1 row rejected")])
})
