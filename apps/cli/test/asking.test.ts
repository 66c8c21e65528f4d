import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { chatServer } from "@trajmill/testkit/servers/chat"
import { expect, it, onTestFinished, vi } from "vitest"
import { CLI, scratch, start, trajmill, writeFile, writeLines } from "./helpers.ts"

const ROWS = Array.from({ length: 30 }, (_, id) => ({ id, question: `Tide at ${id}?`, response: "Low." }))

/** A recipe in a folder of its own, and the server that it asks. */
async function project(react) {
  const server = await chatServer(react)
  onTestFinished(() => server.close())
  const cwd = dirname(writeLines(scratch("set.jsonl"), ROWS))
  const ask = { as: "judge", model: "m", prompt: "${question}", concurrency: 4 }
  const recipe = {
    sources: { set: "set.jsonl" },
    workers: 1,
    transform: [{ ask }],
    exports: [{ out: "a" }, { out: "b" }],
  }
  writeFile(join(cwd, "trajmill.yaml"), JSON.stringify(recipe))
  return { server, options: { cwd, env: { OPENAI_BASE_URL: server.endpoint } } }
}

it("ends on Ctrl-C without the requests in flight, and asks only for what is missing", async () => {
  const never = new Promise(() => {})
  const { server, options } = await project(({ number }) => (number > 10 && number <= 14 ? never : "Yes."))
  const running = start(process.execPath, [CLI, "run"], options)
  await vi.waitFor(() => expect(server.questions).toHaveLength(14), { timeout: 60_000 })
  running.child.kill("SIGINT")
  expect((await running.done).status).toBe(130)
  expect(existsSync(join(options.cwd, ".trajmill-answers"))).toBe(true)

  const { stdout: plan } = await trajmill(["run", "--dry-run"], options)
  expect(plan).toMatch(/a, ask would be asked about 20 rows\. Another 10 .*\n.*b, ask would be asked about 0 rows/)
  const { stdout } = await trajmill(["run"], options)
  expect(stdout).toMatch(
    /ask +20 requests, 10 cached answers, 200 prompt and 40 completion tokens.*ask +0 requests, 30 cached/s,
  )
  expect(server.questions).toHaveLength(34)
})

it("stops with status 3, and writes no dataset, if the server refuses the key", async () => {
  const { options } = await project(() => ({ status: 401 }))
  const { status, stderr } = await trajmill(["run"], options)
  expect([status, stderr]).toEqual([3, expect.stringContaining("Check OPENAI_API_KEY")])
  expect(existsSync(join(options.cwd, "a/manifest.json"))).toBe(false)
})
