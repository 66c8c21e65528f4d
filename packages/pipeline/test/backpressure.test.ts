import { setImmediate } from "node:timers/promises"
import { writeSnapshot } from "@trajmill/testkit/snapshots"
import { expect, it } from "vitest"
import { convertWith, scratch, watchedStorages } from "./watched-storage.ts"

// Reads and writes are synchronous calls, so a pipeline that could go on does so within these turns.
async function letItRun() {
  for (let turn = 0; turn < 2000; turn++) await setImmediate()
}

it.each(["onesearch", "vc-tooler", "openvistool"])("stops reading %s while the sink is stalled", async (name) => {
  const source = scratch(name)
  const { rows } = await writeSnapshot(name, source, { preset: "bench", scale: 0.2 })
  const gate = deferred()
  const stalled = deferred()
  let read = 0
  const storages = watchedStorages({
    onRead: (file, length) => {
      if (file.startsWith(source)) read += length
    },
    onWrite: (step, path) => {
      if (step !== "write" || !path.startsWith("media/")) return
      stalled.resolve()
      return gate.promise
    },
  })
  const running = convertWith(storages, { sources: [source], out: scratch("out") }, 2)
  await stalled.promise
  await letItRun()
  const whileStalled = read
  await letItRun()
  expect(read).toBe(whileStalled)

  gate.resolve()
  expect((await running).rows.written).toBe(rows)
  expect(whileStalled).toBeLessThan(read / 2)
})

function deferred() {
  let resolve
  const promise = new Promise((given) => {
    resolve = given
  })
  return { promise, resolve }
}
