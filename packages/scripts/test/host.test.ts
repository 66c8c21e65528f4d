import { existsSync, readFileSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import { describe, expect, it } from "vitest"
import { bundleScript } from "../src/bundle.ts"
import { closeHosts, hostFor, ScriptStopped } from "../src/host.ts"
import { ask, folderWith, hostAt, hostOf, noMedia, OPTIONS, rowAnswer, scriptIn, write } from "./support.ts"

const PYTHON = `import atexit, os, sys
from helper import WORD
def transform(row, media):
    act = row.get("act")
    if act == "exit": sys.exit(3)
    if act == "crash": os.kill(os.getpid(), 9)
    while act == "loop": pass
    if act == "read": return {"twice": [media.read(row["part"]), media.read(row["part"])]}
    if act == "swallow":
        try: media.read({})
        except Exception: return "swallowed"
    if act == "farewell": atexit.register(lambda: open(row["path"], "w").write("bye"))
    if act == "where": return {"file": __file__, "data": open(os.path.dirname(__file__) + "/data.txt").read()}
    return WORD if act == "word" else row
`
const JAVASCRIPT = `import { readFileSync, writeFileSync } from "node:fs"
import { WORD } from "./helper.mjs"
export default async (row, media) => {
  const { act } = row
  if (act === "exit") process.exit(3)
  if (act === "crash") await new Promise(() => setTimeout(() => { throw new Error("late") }))
  while (act === "loop");
  if (act === "read") return { twice: [media.read(row.part), await media.read(row.part)] }
  if (act === "swallow") try { media.read({}) } catch { return "swallowed" }
  if (act === "farewell") process.on("exit", () => writeFileSync(row.path, "bye"))
  if (act === "where") return { file: import.meta.filename, data: readFileSync(new URL("data.txt", import.meta.url), "utf8") }
  return act === "word" ? WORD : row
}
`

describe.each([
  { name: "fix.py", source: PYTHON, helper: "helper.py", declare: "", crash: "was ended by SIGKILL" },
  {
    name: "fix.mjs",
    source: JAVASCRIPT,
    helper: "helper.mjs",
    declare: "export const ",
    crash: "left an error uncaught (fix.mjs:6: Error: late)",
  },
])("$name", ({ name, source, helper, declare, crash }) => {
  const saying = (word: string) => ({ [helper]: `${declare}WORD = "${word}"` })
  const FILES = { [name]: source, ...saying("old"), "data.txt": "data" }

  it("answers concurrent calls in order, large ones and those that read media among them", async () => {
    const host = await hostOf(FILES)
    const image = (n: number) => new Uint8Array(n * 3000).fill(n)
    const rows = Array.from({ length: 60 }, (_, n) =>
      n % 7 ? { text: "é📈".repeat(n * 500) } : { act: "read", part: n },
    )
    const answers = await Promise.all(rows.map((row) => ask(host, row, async (part) => image(Number(part)))))
    for (const [n, row] of rows.entries()) {
      const answer = answers[n] as { row: string; blobs: Uint8Array[] }
      expect(answer.row).toBe(JSON.stringify(row.act ? { twice: [{ $bytes: 0 }, { $bytes: 1 }] } : row))
      expect(Buffer.concat(answer.blobs).equals(Buffer.concat(row.act ? [image(n), image(n)] : []))).toBe(true)
    }
  })

  it("raises a media error in the script only if it is for the script", async () => {
    const host = await hostOf(FILES)
    const forScript = Object.assign(new Error("not an image"), { forScript: true })
    expect(await ask(host, { act: "read", part: 1 }, () => Promise.reject(forScript))).toMatchObject({
      failure: `${name}:8: MediaError: not an image`,
    })
    const fault = new Error("the disk is gone")
    await expect(ask(host, { act: "swallow" }, () => Promise.reject(fault))).rejects.toBe(fault)
    expect(await ask(host, { n: 1 })).toEqual(rowAnswer({ n: 1 }))
  })

  it.each([
    ["exit", "exited with status 3", 600],
    ["crash", crash, 600],
    ["loop", "gave no answer within 1 s", 1],
  ])("names the row on which it stops by %s, and can be started again", async (act, how, timeoutSeconds) => {
    const { script, files } = await bundleScript(scriptIn(FILES), [])
    const start = () => hostFor(script, files, { ...OPTIONS, timeoutSeconds })
    const host = await start()
    const outcomes = await Promise.allSettled(
      [{}, {}, { act }, {}].map((row, n) => host.call(JSON.stringify(row), `set/${n}`, noMedia)),
    )
    const answered = { status: "fulfilled", value: rowAnswer({}) }
    const stopped = { status: "rejected", reason: new ScriptStopped(`${name} ${how} on row set/2.`) }
    expect(outcomes).toEqual([answered, answered, stopped, stopped])
    expect(await ask(await start())).toEqual(rowAnswer({}))
  })

  it("is shared until it is closed, and then runs the script's exit handlers", async () => {
    const path = scriptIn(FILES)
    const [host, again] = await Promise.all([hostAt(path), hostAt(path)])
    expect(again).toBe(host)
    await ask(host, { act: "farewell", path: `${path}.log` })
    await closeHosts()
    expect(readFileSync(`${path}.log`, "utf8")).toBe("bye")
    await expect(ask(host)).rejects.toThrow(ScriptStopped)
  })

  it("notices an edit even if it is undone, and loads the edited script anew", async () => {
    const path = scriptIn(FILES)
    const host = await hostAt(path)
    await host.requireUnchanged()
    expect(await ask(host, { act: "where" })).toEqual(rowAnswer({ file: path, data: "data" }))
    write(dirname(path), saying("new"))
    expect(await ask(await hostAt(path), { act: "word" })).toEqual({ reason: "new" })
    write(dirname(path), saying("old"))
    await expect(host.requireUnchanged()).rejects.toThrow(`${helper} changed while ${name} was running`)
  })

  it("runs from a copy where the files are missing, and removes it", async () => {
    const folder = folderWith(FILES)
    const { script, files } = await bundleScript(join(folder, name), [join(folder, "data.txt")])
    rmSync(folder, { recursive: true })
    const host = await hostFor(script, JSON.parse(JSON.stringify(files)), OPTIONS)
    const { file, data } = JSON.parse(((await ask(host, { act: "where" })) as { row: string }).row)
    expect([data, existsSync(file), await ask(host, { act: "word" })]).toEqual(["data", true, { reason: "old" }])
    await host.requireUnchanged()
    await closeHosts()
    expect(existsSync(file)).toBe(false)
  })

  it("runs what was bundled where the files differ, but does not vouch for a differing dependency", async () => {
    const folder = folderWith(FILES)
    const { script, files } = await bundleScript(join(folder, name), [join(folder, "data.txt")])
    write(folder, saying("new"))
    const host = await hostFor(script, files, OPTIONS)
    expect(await ask(host, { act: "word" })).toEqual({ reason: "old" })
    await host.requireUnchanged()
    write(folder, { "data.txt": "other" })
    await expect(host.requireUnchanged()).rejects.toThrow("data.txt changed")
  })
})
