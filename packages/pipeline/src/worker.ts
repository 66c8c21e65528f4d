import { parentPort } from "node:worker_threads"
import { toReply } from "@trajmill/engine/replies"
import { runUnit, type Unit } from "@trajmill/engine/task"
import { Storages } from "@trajmill/io/open/storages"
import * as Effect from "effect/Effect"
import { taskNamed } from "./tasks.ts"

// The program of each thread of the pool.

const storages = new Storages()

parentPort?.on("message", (message: string) => {
  const unit: Unit = JSON.parse(message)
  Effect.runCallback(runUnit(taskNamed(unit.task), unit, storages), {
    onExit: (exit) => parentPort?.postMessage(JSON.stringify(toReply(exit))),
  })
})
