import { isMainThread, Worker } from "node:worker_threads"
import { bundleScript } from "../src/bundle.ts"
import { hostFor } from "../src/host.ts"

// A program that calls a script once and never closes its host. With "thread", it does so on a worker thread.
const [path = "", place] = process.argv.slice(2)

if (isMainThread && place === "thread") {
  const thread = new Worker(new URL(import.meta.url), { argv: [path] })
  process.stdin.once("data", () => thread.terminate().then(() => console.log("terminated")))
} else {
  const { script, files } = await bundleScript(path, [])
  const host = await hostFor(script, files, { functionName: "transform", timeoutSeconds: 600 })
  console.log(JSON.stringify(await host.call("{}", "set/a", async () => Uint8Array.of())))
}
