import { spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setTimeout as pause } from "node:timers/promises"
import { fileURLToPath } from "node:url"
import { loadSharp } from "@trajmill/io/media/probe"
import { copySnapshot } from "@trajmill/testkit/shared-snapshots"
import { DATASETS } from "@trajmill/testkit/snapshots"
import { afterAll } from "vitest"

const CLI = fileURLToPath(new URL("../../../dist/cli.js", import.meta.url))

export const trajmill = (...words) => spawnSync(process.execPath, [CLI, ...words], { encoding: "utf8" })

export function succeed(...words) {
  const { status, stdout, stderr } = trajmill(...words)
  if (status !== 0) throw new Error(`trajmill ${words.join(" ")} gave ${status}: ${stderr}`)
  return stdout
}

export const linesOf = (file) => readFileSync(file, "utf8").split("\n").filter(Boolean).map(JSON.parse)

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "trajmill-viewer-"))
  afterAll(() => rmSync(folder, { recursive: true }))
  return (...names) => join(folder, ...names)
}

export async function writeSnapshots(folder) {
  for (const name of DATASETS) await copySnapshot(name, join(folder, name))
  return DATASETS.map((name) => join(folder, name))
}

/** Starts `trajmill view`, and waits until it has read all that it will. */
export async function startViewer(words, env = {}) {
  const child = spawn(process.execPath, [CLI, "view", "--port", "0", ...words], { env: { ...process.env, ...env } })
  const exited = once(child, "exit")
  let said = ""
  child.stderr.on("data", (text) => {
    said += text
  })
  const [line] = await Promise.race([once(child.stdout, "data"), exited.then(() => Promise.reject(new Error(said)))])
  const url = `${line}`.trim().replace(/\/$/, "")
  // A connection that is kept would time out unnoticed while a test waits for a command.
  const get = (path, query = {}, { headers } = {}) =>
    fetch(`${url}${path}?${new URLSearchParams(query)}`, { headers: { ...headers, connection: "close" } })
  async function api(name, query = {}) {
    for (; ; await pause(50)) {
      const response = await get(`/api/${name}`, query)
      if (!response.ok) throw new Error(await response.text())
      const answer = await response.json()
      if ((answer.work ?? answer.searched ?? null) === null) return answer
    }
  }
  await api("status")
  async function stop() {
    child.kill("SIGINT")
    const [status] = await exited
    return { status, said }
  }
  return { url, get, api, stop }
}

export const HOSTILE =
  '"><script>globalThis.pwned=1</script><img src=x onerror="globalThis.pwned=1"><style>*{display:none}</style>'
export const HOSTILE_ID = `a&b=#?/../${HOSTILE}`
export const BROKEN_LINE = `{"id": "cut", "messages": [${HOSTILE}`

/** A source with markup wherever a row has text, three rejects, a copied image and a file that no row names. */
export async function writeHostile(folder) {
  const sharp = await loadSharp()
  const picture = (background) => sharp({ create: { width: 200, height: 100, channels: 3, background } })
  mkdirSync(folder)
  for (const name of ["red.png", "copy.png"]) await picture("red").toFile(join(folder, name))
  await picture("blue").toFile(join(folder, "scan.tiff"))
  await picture("green").toFile(join(folder, "private.png"))
  writeFileSync(join(folder, "page.png"), `<svg xmlns="http://www.w3.org/2000/svg">${HOSTILE}</svg>`)

  const call = `{"name": ${JSON.stringify(HOSTILE)}, "arguments": {"html": ${JSON.stringify(HOSTILE)}, "angle": 90.0, "seed": 9007199254740993}}`
  const row = (id, image, text, domain = "__proto__", turns = []) => ({
    id,
    domain,
    tools: JSON.stringify([{ type: "function", function: { name: HOSTILE, description: HOSTILE, parameters: {} } }]),
    messages: [
      { role: "user", content: `<image>\n${text}` },
      ...turns,
      { role: "assistant", content: `<think>\n${text}\n</think>\n\n[link](javascript:alert(1)) <video></video>` },
    ],
    images: [image],
  })
  const exchange = [
    { role: "tool_call", content: call },
    { role: "tool_response", content: `${HOSTILE}\nÜber ΣΟΦΙΑ (a+b)*` },
  ]
  const lines = [
    JSON.stringify(row(HOSTILE_ID, "red.png", HOSTILE, `\x1b[2J${HOSTILE}`, exchange)),
    BROKEN_LINE,
    JSON.stringify(row("twin", "copy.png", "The same picture under another name.")),
    JSON.stringify(row("scan", "scan.tiff", "A format that browsers do not show.")),
    JSON.stringify(row("lost", "lost.png", "Its image is missing.")),
    JSON.stringify(row("page", "page.png", "Its image is a page.")),
  ]
  writeFileSync(join(folder, "rows.jsonl"), `${lines.join("\n")}\n`)
  return `hostile=${join(folder, "rows.jsonl")}`
}
