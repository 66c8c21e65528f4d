import { readFileSync, utimesSync } from "node:fs"
import { dirname, join } from "node:path"
import { describe, expect, it } from "vitest"
import { extrasOf, rollouts, withOneStore } from "./asking-support.ts"
import { file } from "./choosing-support.ts"
import { numberedPicture, put } from "./inputs-support.ts"
import { image, says, text, user } from "./steps-support.ts"

const PICTURED = Array.from({ length: 12 }, (_, id) => ({
  plain: 1,
  id,
  messages: [user(image(numberedPicture(id)), text("Tide?")), says(text("Low."))],
}))

// Each of these answers only when four rows are in flight, and fails with a fifth.
const MEETING = {
  "threads.py": `
import threading
meeting, places = threading.Barrier(4, timeout=20), threading.BoundedSemaphore(4)
def transform(row, media):
    assert places.acquire(blocking=False)
    meeting.wait()
    row["extra"]["seen"] = int(media.read(row["messages"][0]["content"][0])[6:14])
    places.release()
    return row`,
  "coroutines.py": `
import asyncio
waiting = []
async def transform(row, media):
    met = asyncio.get_running_loop().create_future()
    waiting.append(met)
    if len(waiting) == 4:
        for one in waiting[:]:
            waiting.remove(one), one.set_result(None)
    await met
    row["extra"]["seen"] = int(media.read(row["messages"][0]["content"][0])[6:14])
    return row`,
  "promises.mjs": `
const waiting = []
export default async (row, media) => {
  await new Promise((resolve) => waiting.push(resolve) === 4 && waiting.splice(0).reverse().forEach((go) => go()))
  const bytes = await media.read(row.messages[0].content[0])
  return { ...row, extra: { seen: Number(bytes.toString("latin1", 6, 14)) } }
}`,
}

describe("a script with concurrency", () => {
  it.each(Object.keys(MEETING))("has that many rows in flight, each with its own media: %s", async (name) => {
    const done = await withOneStore()(PICTURED, {
      transform: [{ script: file(name, MEETING[name]), concurrency: 4, timeout: 20 }],
    })
    expect(extrasOf(done, "seen")).toEqual(PICTURED.map(({ id }) => id))
  })

  /** Its log has a line for each call. */
  function logging(body) {
    const script = file(
      "ask.py",
      `import os\nhere = os.path.dirname(__file__)\ndef transform(row):\n    print(row["id"], file=open(here + "/calls.log", "a"), flush=True)\n    ${body}\n`,
    )
    const beside = (name) => join(dirname(script), name)
    const newCalls = () => {
      const calls = readFileSync(beside("calls.log"), "utf8").split("\n").filter(Boolean).sort()
      put(beside("calls.log"), "")
      return calls
    }
    return { transform: [{ script, concurrency: 3 }], beside, newCalls }
  }

  it("is asked once about each row, unless it failed", async () => {
    const { transform, newCalls } = logging(
      'return {"set/0": "dull", "set/1": [row, row]}.get(row["id"]) or 1 / (row["id"] != "set/2") and row',
    )
    const convert = withOneStore()
    const first = await convert(rollouts(4), { transform })
    expect([first.ids, first.reasons, first.rejects.length]).toEqual([["1/0", "1/1", "3"], { 0: "dull" }, 1])
    expect(newCalls()).toEqual(["set/0", "set/1", "set/2", "set/3"])
    expect((await convert(rollouts(5), { transform, limit: 9 })).ids).toEqual([...first.ids, "4"])
    expect(newCalls()).toEqual(["set/2", "set/4"])
  })

  it("keeps the images that it makes, and is asked again about a row with another image", async () => {
    const { transform, beside, newCalls } = logging(
      'row["messages"][0]["content"][0]["bytes"] = open(here + "/new.jpg", "rb").read()\n    return row',
    )
    put(beside("new.jpg"), numberedPicture(99))
    const convert = withOneStore()
    const first = await convert(PICTURED.slice(0, 2), { transform })
    newCalls()
    const again = await convert([PICTURED[0], { ...PICTURED[5], id: 1 }], { transform })
    expect([newCalls(), again.records, first.manifest.media.distinct]).toEqual([["set/1"], first.records, 1])
  })

  it("is asked again when a file that it read has other content, and not for its own files", async () => {
    const { transform, beside, newCalls } = logging(
      'os.path.exists(here + "/own.txt")\n    row["id"] == "set/4" and open(here + "/own.txt", "a").write("x")\n    return {**row, "extra": {"said": open(here + "/prompt.txt").read()}}',
    )
    const convert = withOneStore()
    const said = async () => [extrasOf(await convert(rollouts(5), { transform }), "said")[0], newCalls().length]
    put(beside("prompt.txt"), "one")
    expect(await said()).toEqual(["one", 5])
    utimesSync(beside("prompt.txt"), 1, 1)
    expect(await said()).toEqual(["one", 0])
    put(beside("prompt.txt"), "two")
    expect(await said()).toEqual(["two", 5])
  })

  it("is asked again if a file changed while it worked with the old content", async () => {
    const { transform, beside } = logging(
      'said = open(here + "/prompt.txt").read()\n    os.system("echo newer > " + here + "/prompt.txt")\n    return {**row, "extra": {"said": said.strip()}}',
    )
    const convert = withOneStore()
    put(beside("prompt.txt"), "old")
    const said = async () => extrasOf(await convert(rollouts(1), { transform }), "said")
    expect([await said(), await said()]).toEqual([["old"], ["newer"]])
  })

  it.each([
    ["def transform(row): raise SystemExit(7)", {}, /exited with status 7 on row set\/\d/],
    ["import time\ndef transform(row): time.sleep(60)", { timeout: 0.2 }, /gave no answer within 0.2 s on row set\/\d/],
    ["remembers_rows = True\ndef transform(row): return row", {}, /Remove its concurrency/],
    ["def transform(rows): return rows", { group: "id" }, /both group and concurrency/],
  ])("stops the run: %s", async (code, keys, message) => {
    const done = await withOneStore()(rollouts(3), {
      transform: [{ script: file("ask.py", code), concurrency: 2, ...keys }],
    })
    expect(done.error.message).toMatch(message)
  })
})
