import { createHash } from "node:crypto"
import { expect, it } from "vitest"
import { FileError } from "../src/errors.ts"
import { childUri, Storages } from "../src/open/storages.ts"
import { listFiles, readAll, type Storage, withSource, writeAll } from "../src/storage/storage.ts"

/** Bytes in which no stretch repeats, so that a read from the wrong place shows. */
export const noise = (length: number, seed = "") =>
  createHash("shake128", { outputLength: length }).update(seed).digest()

const ODD_NAMES = ["a b+c.txt", "100%.txt", "a%20b.txt", "q?x=1&y#z.txt", "图 表/é.txt", "<a>'.txt"]
const paths = async (storage: Storage, folder: string) => (await listFiles(storage, folder)).map(({ path }) => path)

/** What every storage must do. `holding` gives one with these files in it and no others. */
export function readsAsStorage(holding: (files: Record<string, Buffer | string>) => Promise<Storage>) {
  it("lists folders and files, and tells a folder from a name that starts like it", async () => {
    const storage = await holding({
      "top.txt": "12345",
      "data/a": "a",
      "data/deep/b": "b",
      "data-2/c": "c",
      "data.txt": "",
    })
    expect(await storage.children("")).toEqual(["data-2/", "data.txt", "data/", "top.txt"])
    expect(await storage.children("data")).toEqual(["a", "deep/"])
    expect(await paths(storage, "data")).toEqual(["data/a", "data/deep/b"])
    expect(await paths(storage, "")).toEqual(["data-2/c", "data.txt", "data/a", "data/deep/b", "top.txt"])
    expect(await storage.stat("top.txt")).toMatchObject({ path: "top.txt", size: 5 })
    expect(await storage.stat("./data//a")).toMatchObject({ size: 1 })
    expect(await storage.stat("data/a")).toEqual((await listFiles(storage, "data"))[0])
  })

  it("takes what is absent for absent", async () => {
    const storage = await holding({ "data/a": "a" })
    for (const path of ["", "data", "nothing", "data/a/b", "no/thing", "a\0b", "x".repeat(2000)]) {
      expect(await storage.stat(path), path).toBeUndefined()
    }
    for (const folder of ["nothing", "dat", "data/a"]) {
      expect([await storage.children(folder), await paths(storage, folder)]).toEqual([[], []])
    }
    const failure = await storage.open("data/b").catch((cause) => cause)
    expect(failure).toBeInstanceOf(FileError)
    expect(failure.message).toMatch(/data\/b: no such file/)
  })

  it("keeps odd names as they are", async () => {
    const storage = await holding(Object.fromEntries(ODD_NAMES.map((name) => [`odd #1/${name}`, name])))
    const inner = await new Storages().open(childUri(storage.uri, "odd #1"))
    expect(await paths(inner, "")).toEqual(ODD_NAMES.toSorted())
    for (const name of ODD_NAMES) expect((await readAll(inner, name)).toString()).toBe(name)
  })

  it("lists more files than one page holds", async () => {
    const names = Array.from({ length: 1203 }, (_, index) => String(index).padStart(4, "0"))
    const storage = await holding(Object.fromEntries(names.map((name) => [`many/${name}`, name])))
    expect(await storage.children("many")).toEqual(names)
    expect(await paths(storage, "")).toEqual(names.map((name) => `many/${name}`))
  })

  it("reads exact ranges, from a storage that has listed nothing", async () => {
    const content = noise(3_000_000)
    const { uri } = await holding({ "large.bin": content, "large.txt": content, empty: "", "empty.bin": "" })
    const storage = await new Storages().open(uri)
    for (const name of ["large.bin", "large.txt"]) {
      await withSource(storage, name, async (source) => {
        expect(source.size).toBe(content.length)
        for (const [offset, length] of [
          [0, 1],
          [5, 0],
          [1_048_570, 20],
          [2_999_999, 1],
          [3_000_000, 0],
          [0, 3_000_000],
        ]) {
          const bytes = await source.read(offset, length, Buffer.alloc(100))
          expect(bytes.equals(content.subarray(offset, offset + length))).toBe(true)
        }
        await expect(source.read(2_999_999, 2)).rejects.toThrow(/ends too early/)
      })
    }
    for (const name of ["empty", "empty.bin"]) expect(await readAll(storage, name)).toHaveLength(0)
  })
}

export async function filled(storage: Storage, files: Record<string, Buffer | string>) {
  const waiting = Object.entries(files)
  const write = async () => {
    for (let file = waiting.pop(); file; file = waiting.pop()) await writeAll(storage, ...file)
  }
  await Promise.all(Array.from({ length: storage.requestsAtOnce }, write))
  return storage
}

/** What every storage that takes an output must do. */
export function writesAsStorage(empty: () => Promise<Storage>) {
  const text = async (storage: Storage, path: string) => (await readAll(storage, path)).toString()

  it.each([0, 1000, 8 << 20, 16 << 20, 35_000_001])("shows a file of %i bytes only once it is whole", async (size) => {
    const [storage, content] = [await empty(), noise(size)]
    const sink = await storage.create("a/file")
    const reused = Buffer.alloc(3_000_000)
    for (let at = 0; at < size; at += reused.length) await sink.write(reused.subarray(0, content.copy(reused, 0, at)))
    reused.fill(0)
    expect(await storage.stat("a/file")).toBeUndefined()
    await sink.finish()
    await sink.abort()
    expect((await readAll(storage, "a/file")).equals(content)).toBe(true)
  })

  it.each([10, 20_000_000])("keeps the old file when a write of %i bytes is aborted", async (size) => {
    const storage = await filled(await empty(), { "a/file": "old" })
    const sink = await storage.create("a/file")
    await sink.write(noise(size))
    await sink.abort()
    expect(await text(storage, "a/file")).toBe("old")
    expect(await paths(storage, "")).toEqual(["a/file"])
  })

  it("writes content once, and again if what has its name is damaged", async () => {
    const storage = await empty()
    expect(await storage.putOnce("media/ab", Buffer.from("right"))).toBe(true)
    expect(await storage.putOnce("media/ab", Buffer.from("right"))).toBe(false)
    await writeAll(storage, "media/ab", "wrong")
    expect(await storage.putOnce("media/ab", Buffer.from("right"))).toBe(true)
    expect(await text(storage, "media/ab")).toBe("right")
  })

  it("keeps all that several writers append to a log", async () => {
    const storage = await empty()
    const other = await new Storages().open(storage.uri)
    await Promise.all([storage.append("log", "a"), other.append("log", "b"), storage.append("log", "c")])
    const texts = await Promise.all((await paths(storage, "log")).map((path) => text(storage, path)))
    expect([...texts.join("")].sort()).toEqual(["a", "b", "c"])
  })

  it("holds itself and what lies below it, and not a name that starts like it", async () => {
    const storage = await empty()
    const held = await Promise.all(["", "/a/b", "2", "2/a"].map((rest) => storage.holds(storage.uri + rest)))
    expect(held).toEqual([true, true, false, false])
  })

  it("replaces a file only if nobody else has", async () => {
    const storage = await empty()
    const replace = (content: string, version?: string) => storage.replace("manifest", Buffer.from(content), version)
    expect([await replace("first"), await replace("rival")]).toEqual([true, false])
    const first = (await storage.stat("manifest"))?.version
    expect([await replace("second", first), await replace("rival", first)]).toEqual([true, false])
    expect(await text(storage, "manifest")).toBe("second")
    const second = (await storage.stat("manifest"))?.version
    const raced = await Promise.all(["a", "b", "c", "d"].map((content) => replace(content, second)))
    expect(raced.filter(Boolean)).toHaveLength(1)
    expect(await text(storage, "manifest")).toBe("abcd"[raced.indexOf(true)])
    const last = (await storage.stat("manifest"))?.version
    await storage.remove(["manifest"])
    expect(await replace("late", last)).toBe(false)
  })

  it("moves a file over another, and removes files whether or not they are there", async () => {
    const storage = await filled(await empty(), { "staged/图 +%41?": "new", "data/a": "old", "data/b": "b", keep: "" })
    await storage.move("staged/图 +%41?", "data/a")
    expect(await text(storage, "data/a")).toBe("new")
    await expect(storage.move("staged/none", "data/c")).rejects.toThrow(FileError)
    await storage.remove(["data/b", "data/never"])
    await storage.remove([])
    await storage.flush(() => ["data/a"])
    expect(await paths(storage, "")).toEqual(["data/a", "keep"])
  })
}
