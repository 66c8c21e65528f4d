import { parentPort } from "node:worker_threads"
import { Storages } from "@trajmill/io/open/storages"
import * as Effect from "effect/Effect"
import { runUnit } from "../units/run.ts"
import type { Unit } from "../units/unit.ts"
import { toReply } from "./replies.ts"

// The program of each thread of the pool.

const storages = new Storages()

parentPort?.on("message", (unit: string) => {
  Effect.runCallback(runUnit(storages, JSON.parse(unit) as Unit), {
    onExit: (exit) => parentPort?.postMessage(JSON.stringify(toReply(exit))),
  })
})
