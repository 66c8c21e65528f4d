import { setTimeout as pause } from "node:timers/promises"
import { inline } from "@trajmill/engine/inline"
import { Storages } from "@trajmill/io/open/storages"
import { convert } from "@trajmill/pipeline/convert"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { view } from "../src/commands/view.ts"

/** Converts on this thread, and gives the message of a failure. */
export function failureOf(options) {
  const converted = Effect.provide(convert({ maxRejects: { percent: 100 }, ...options }), inline(new Storages()))
  return Effect.runPromise(Effect.match(converted, { onSuccess: () => null, onFailure: ({ message }) => message }))
}

/** Serves the API on this thread while `use` runs. `exports` are a recipe's. */
export async function withViewer({ exports, ...options }, use) {
  const runtime = inline(new Storages())
  let announce
  const announced = new Promise((resolve) => {
    announce = resolve
  })
  const viewing = view({ port: 0, ...options }, { runtime, assets: import.meta.url, announce }, exports)
  const fiber = Effect.runFork(Effect.provide(viewing, runtime))
  const failed = Effect.runPromise(Fiber.join(fiber))
  const served = announced.then(async (url) => {
    const { origin } = new URL(url)
    const api = async (name, query = {}) => (await fetch(`${origin}/api/${name}?${new URLSearchParams(query)}`)).json()
    async function save(mark, seen = null) {
      const headers = { origin, "content-type": "application/json" }
      const body = JSON.stringify({ file: options.marks, mark, seen })
      return (await fetch(`${origin}/api/mark`, { method: "POST", headers, body })).status
    }
    while ((await api("status")).work) await pause(5)
    return use({ api, save })
  })
  return Promise.race([served, failed]).finally(() => Effect.runPromise(Fiber.interrupt(fiber)))
}
