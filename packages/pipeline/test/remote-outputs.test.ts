import { readFileSync } from "node:fs"
import { join } from "node:path"
import { Storages } from "@trajmill/io/open/storages"
import { localProvider } from "@trajmill/io/storage/local"
import { filesIn } from "@trajmill/testkit/hub/repository"
import { beforeAll, describe, expect, it } from "vitest"
import { noise } from "../../io/test/storage-suite.ts"
import { useHub } from "./hub-support.ts"
import { asLines, chat, edit, fresh, put } from "./inputs-support.ts"
import { convertWith, hashesOf, watchedStorages } from "./watched-storage.ts"

/** Storages in which one folder is as far away as S3, whose listings have no SHA-256. */
function withDistant(folder) {
  const spent = { bytes: 0 }
  const open = async (uri) => {
    const storage = await localProvider.open(uri)
    if (!uri.endsWith(folder)) return storage
    return Object.assign(Object.create(storage), {
      requestsAtOnce: 16,
      async open(path) {
        const source = await storage.open(path)
        const read = (offset, length) => {
          spent.bytes += length
          return source.read(offset, length)
        }
        return { ...source, requestCost: 1 << 20, read }
      },
    })
  }
  return { spent, storages: new Storages([{ ...localProvider, open }]) }
}

// Enough for several slices in each format.
const rows = Array.from({ length: 100 }, (_, id) =>
  chat({ id: `${id}`, note: noise(200_000, `${id}`).toString("base64") }),
)
const source = put(join(fresh(), "rows.jsonl"), asLines(rows))

describe.each(["parquet", "jsonl", "arrow"])("one of our %s outputs as a source", (format) => {
  const dataset = fresh("dataset")
  const convert = async (storages, from, out = fresh("out")) => ({
    out,
    ...(await convertWith(storages, { sources: [from], out, format })),
  })
  const shardsOf = (out) => Object.entries(hashesOf(out)).filter(([path]) => path.startsWith("data/"))
  let size
  beforeAll(async () => {
    size = (await convert(watchedStorages(), source, dataset)).shardBytes
  })

  // The listing has the hash, whatever the format.
  if (format === "parquet")
    it("is fetched once from the Hub", async () => {
      const hub = await useHub()
      hub.repository("lab/set").commit(filesIn(dataset))
      const { out } = await convert(new Storages(), "hf://datasets/lab/set")
      expect(shardsOf(out)).toEqual(shardsOf(dataset))
      expect(hub.requests.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThan(size * 1.1)
    })

  it("is fetched once from a bucket, and still checked", async () => {
    const { storages, spent } = withDistant(dataset)
    expect(shardsOf((await convert(storages, dataset)).out)).toEqual(shardsOf(dataset))
    expect(spent.bytes).toBeLessThan(size * 1.1)

    const [{ path }] = JSON.parse(readFileSync(join(dataset, "manifest.json"))).shards
    edit(join(dataset, path), (bytes) => bytes.fill("A", size >> 1, (size >> 1) + 8))
    const failure = await convertWith(withDistant(dataset).storages, { sources: [dataset], out: fresh("out") })
    expect(failure.message).toContain(`${path}: does not match its checksum`)
  })
})
