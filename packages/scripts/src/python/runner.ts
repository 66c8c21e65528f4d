import type { Socket } from "node:net"
import { basename } from "node:path"
import { type Report, type Runner, type RunnerOptions, withinGrace } from "../common/runner.ts"
import { frameReader, writeFrame } from "./frames.ts"
import { spawnPython, unusableInterpreter } from "./interpreter.ts"

const HAS_PROCESS_GROUPS = process.platform !== "win32"

/** UTF-8 cannot carry a lone surrogate, but a JSON escape can. */
const wellFormed = (json: string) =>
  json.isWellFormed() ? json : json.replace(/\p{Surrogate}/gu, (unit) => `\\u${unit.charCodeAt(0).toString(16)}`)

function replyReader(report: (report: Report) => void) {
  const blobs: Uint8Array[] = []
  return frameReader((kind, call, payload) => {
    if (kind === "b") blobs.push(new Uint8Array(payload))
    else if (kind === "r") report({ type: "answer", call, answer: { row: payload.toString(), blobs: blobs.splice(0) } })
    else if (kind === "s") report({ type: "answer", call, answer: { reason: payload.toString() } })
    else if (kind === "f") report({ type: "answer", call, answer: JSON.parse(payload.toString()) })
    else if (kind === "m") report({ type: "read", call, partJson: payload.toString() })
    else if (kind === "u") report({ type: "files", events: JSON.parse(payload.toString()) })
    else if (kind === "v") report({ type: "review", call, signs: JSON.parse(payload.toString()) })
    else if (kind === "l") report({ type: "loaded" })
    else if (kind === "x") report({ type: "mistake", message: payload.toString() })
    else report({ type: "ended", how: "wrote to a descriptor that is not its own" })
  })
}

export function startPython(
  entry: string,
  { functionName, watchesMemory, concurrency = 0 }: RunnerOptions,
  report: (report: Report) => void,
): Runner {
  const child = spawnPython("serve", [entry, functionName, watchesMemory ? "watch" : "trust", String(concurrency)], {
    outputs: [2, 2, "pipe", "pipe", "pipe"],
    // In a group of its own, it can be ended with its subprocesses, and Ctrl-C prints no traceback for each worker.
    detached: HAS_PROCESS_GROUPS,
  })
  const pipes = child.stdio.slice(3) as [Socket, Socket, Socket]
  const [requests, replies, lifeline] = pipes
  for (const pipe of pipes) {
    // A broken pipe means that the process ended, and its exit says how.
    pipe.on("error", () => pipe.destroy()).unref()
  }
  child.unref()
  replies.on("data", replyReader(report))
  const drained = new Promise((resolve) => replies.once("close", resolve))

  let running = child.pid !== undefined
  const ended = new Promise<void>((resolve) => {
    child.on("error", (cause: NodeJS.ErrnoException) => {
      const problem = cause.code === "ENOENT" ? "not found" : cause.message
      report({ type: "mistake", message: unusableInterpreter(basename(entry), problem).message })
      resolve()
    })
    child.once("exit", async (status, signal) => {
      running = false
      lifeline.destroy()
      // Answers that are still in the pipe belong to rows before the one that it died on.
      await withinGrace(drained)
      report({ type: "ended", how: signal === null ? `exited with status ${status}` : `was ended by ${signal}` })
      resolve()
    })
  })

  function kill() {
    if (!running || child.pid === undefined) return
    try {
      process.kill(HAS_PROCESS_GROUPS ? -child.pid : child.pid, "SIGKILL")
    } catch {
      child.kill("SIGKILL")
    }
  }

  return {
    call(call, json) {
      // A batch of rows then takes one write, and wakes the process once.
      if (requests.writableCorked === 0) {
        requests.cork()
        process.nextTick(() => requests.uncork())
      }
      writeFrame(requests, "c", call, wellFormed(json))
    },
    review: (call) => writeFrame(requests, "v", call, ""),
    giveMedia: (call, reply) =>
      "bytes" in reply ? writeFrame(requests, "b", call, reply.bytes) : writeFrame(requests, "e", call, reply.error),
    async stop(state) {
      requests.destroy()
      if (state === "idle") await withinGrace(ended)
      kill()
      await withinGrace(ended)
      for (const pipe of pipes) pipe.destroy()
    },
  }
}
