import { parentPort } from "node:worker_threads"
import { fromParcel, toParcel } from "@trajmill/engine/parcel"
import { toReply } from "@trajmill/engine/replies"
import { runUnit, type Unit } from "@trajmill/engine/task"
import { Storages } from "@trajmill/io/open/storages"
import * as Effect from "effect/Effect"
import { taskNamed } from "./tasks.ts"

// The program of each thread of the pool.

const storages = new Storages()

parentPort?.on("message", (message: Uint8Array) => {
  const unit = fromParcel<Unit>(message)
  Effect.runCallback(runUnit(taskNamed(unit.task), unit, storages), {
    onExit(exit) {
      const reply = toParcel(toReply(exit))
      parentPort?.postMessage(reply, [reply.buffer])
    },
  })
})
