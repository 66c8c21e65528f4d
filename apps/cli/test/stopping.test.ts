import { readdirSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { s3Environment } from "@trajmill/testkit/servers/external"
import { listen } from "@trajmill/testkit/servers/listen"
import { describe, expect, it, onTestFinished } from "vitest"
import { CLI, ROOT, scratch, snapshot, start } from "./helpers.ts"
import { startHub } from "./hub-helpers.ts"

// Each server asks for a longer wait than a test may take, so a wait that goes on fails by the test's timeout.

/** A server that meets every request alike. `asked` resolves at the first. */
async function serverThat(answer) {
  let onRequest
  const asked = new Promise((resolve) => (onRequest = resolve))
  const server = await listen((_, response) => {
    answer(response)
    onRequest()
  })
  onTestFinished(() => server.close())
  const { env } = await startHub()
  return { asked, env: { ...env, ...s3Environment(server.url), AWS_MAX_ATTEMPTS: "1000", HF_ENDPOINT: server.url } }
}

function started(words, env) {
  const run = start(process.execPath, words, { env })
  onTestFinished(() => void run.child.kill("SIGKILL"))
  return run
}

const ANSWERS = {
  "asks to wait": (response) => response.writeHead(503, { "retry-after": "3000" }).end(),
  "is silent": () => {},
  "stalls in its answer": (response) => response.writeHead(200, { "content-length": 1000 }).write("["),
}

const LIBRARY = `
  const { convert } = await import(${JSON.stringify(pathToFileURL(join(ROOT, "dist/library.js")))})
  const stop = new AbortController()
  process.once("SIGTERM", () => stop.abort("enough"))
  const [source, out] = process.argv.slice(1)
  console.log(await convert({ sources: [source], out }, { signal: stop.signal }).catch((reason) => reason))
  process.exit()`

describe.each(["hf://datasets/lab/set", "s3://bucket/set"])("waiting for %s", (source) => {
  async function stopped(answer, words) {
    const { asked, env } = await serverThat(answer)
    const run = started(words, env)
    await asked
    run.child.kill("SIGTERM")
    return run.done
  }

  it.each(Object.entries(ANSWERS))("ends on SIGTERM when the server %s", async (_, answer) => {
    const result = await stopped(answer, [CLI, "convert", source, "--out", scratch()])
    expect(result).toMatchObject({ status: 143, stderr: expect.stringContaining("Stopped.") })
  })

  it.each(["validate", "verify", "stats", "diff"])("ends on SIGTERM in %s", async (command) => {
    const words = [CLI, command, source, ...(command === "diff" ? [source] : [])]
    expect((await stopped(ANSWERS["asks to wait"], words)).status).toBe(143)
  })

  it("ends on the library's signal", async () => {
    const words = ["--input-type=module", "-e", LIBRARY, source, scratch()]
    expect((await stopped(ANSWERS["asks to wait"], words)).stdout).toBe("enough\n")
  })
})

it.each([
  ["a thread", ({ kind, path }) => kind === "resolve" && path.startsWith("images/")],
  ["the main thread", ({ kind, path }) => kind === "api" && path === "images"],
])("frees its lock when it is stopped while %s waits for the quota", async (_, isHeld) => {
  const { hub, env, publish } = await startHub()
  const [{ source }, out] = [publish("set", await snapshot("openvistool")), scratch()]
  hub.fault = (request) => (isHeld(request) ? { status: 429, headers: { "retry-after": "3000" } } : undefined)
  const run = started([CLI, "convert", source, "--out", out], env)
  await new Promise((waiting) => run.child.stderr.on("data", (text) => text.includes("Waiting 50 min") && waiting()))
  expect(readdirSync(join(out, ".trajmill"))).toContain("locks")
  run.child.kill("SIGTERM")
  expect((await run.done).status).toBe(143)
  expect(readdirSync(join(out, ".trajmill"))).not.toContain("locks")
})
