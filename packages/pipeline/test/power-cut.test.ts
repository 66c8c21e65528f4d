import { keyOf, sha256 } from "@trajmill/engine/digest"
import { Random } from "@trajmill/testkit/random/random"
import { expect, it } from "vitest"
import { forgetfulStorages, writeFiles } from "./forgetful-storage.ts"
import { contains, sourceVersions } from "./versions.ts"
import { convertWith, hashesOf, scratch, watchedStorages } from "./watched-storage.ts"

const isReceipt = (path) => String(path).includes("receipts/")
const random = new Random("power cuts")

/** The ways in which a disk may have ordered the writes that nobody flushed. */
const FATES = {
  "all are undone": () => "undone",
  "names without their content": (path) => (path.includes("/cache/") ? "kept" : "zeroed"),
  "only the manifest is kept": (path) => (path === "manifest.json" ? "kept" : "undone"),
  "only the manifest is undone": (path) => (path === "manifest.json" ? "undone" : "kept"),
  "only the bookkeeping is kept": (path) => (path.startsWith(".trajmill/") ? "kept" : "undone"),
  "only the bookkeeping is undone": (path) => (path.startsWith(".trajmill/") ? "undone" : "kept"),
  "by chance": () => random.pick(["kept", "undone", "zeroed"]),
}

it.each([
  [{ media: "files" }, "a fresh cache"],
  [{ media: "files" }, "media that the cache knows"],
  [{ media: "pack", format: "jsonl" }, "a fresh cache"],
  [{ to: "openvistool" }, "a fresh cache"],
])(
  "has a whole dataset after a power cut at any time, and goes on to a clean run's bytes: %j, %s",
  async (options, cache) => {
    const { earlier, edited: later } = await sourceVersions()
    const run = (source, out, storages = watchedStorages()) =>
      convertWith(storages, { ...options, sources: [source], out })
    const [out, clean] = [scratch("out"), scratch("clean")]
    await run(later, clean)
    // The media is then copied by a step of its own, which leaves no receipt.
    if (cache === "a fresh cache") await run(earlier, out)
    else await convertWith(watchedStorages(), { sources: [later], out, media: "reference" })
    const [old, expected] = [hashesOf(out), hashesOf(clean)]

    const states = new Map()
    const cut = (when) => {
      for (const [fate, fateOf] of Object.entries(FATES)) {
        const files = disk.afterPowerCut(fateOf)
        const state = keyOf([...files].map(([path, content]) => [path, sha256(content)]).sort(), when === "the end")
        if (!states.has(state)) states.set(state, { files, when, label: `at ${when}, ${fate}` })
      }
    }
    let last
    const disk = forgetfulStorages(out, (step, path) => {
      // A run of like steps only adds to what is at risk, so its end stands for it.
      const kind = isReceipt(path) ? "receipt" : step === "finish" || step === "putOnce" ? "append" : step
      if (kind !== last) cut(`${step} ${path ?? ""}`)
      last = kind
    })
    await run(later, out, disk.storages)
    cut("the end")

    expect(states.size).toBeGreaterThan(20)
    for (const { files, when, label } of states.values()) {
      const crashed = writeFiles(scratch("crashed"), files)
      const left = hashesOf(crashed)
      if (when === "the end") expect(left, label).toEqual(expected)
      // A layout's files have fixed names, so it has no manifest while they are replaced.
      const withdrawn = options.to && !files.has("manifest.json")
      expect(withdrawn || contains(left, old) || contains(left, expected), label).toBe(true)
      expect(await run(later, crashed), label).toMatchObject({ rows: { written: 3 } })
      expect(hashesOf(crashed), label).toEqual(expected)
    }
  },
)
