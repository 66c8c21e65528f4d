import { gzipSync } from "node:zlib"
import { pack } from "tar-stream"
import { describe, expect, it } from "vitest"
import { outlineOf } from "../src/json/members.ts"
import { recordsOf, sniffContainer } from "../src/open/containers.ts"

const sourceOf = (content, name = "set") => {
  const bytes = Buffer.from(content)
  return { name, size: bytes.length, requestCost: 0, read: async (at, length) => bytes.subarray(at, at + length) }
}

async function read(content, name?, container?) {
  const records = []
  for await (const record of recordsOf(sourceOf(content, name), container)) records.push(record)
  return records
}
const valuesOf = async (...given) => (await read(...given)).map(({ value, damage }) => value ?? damage.message)

describe("a sheet", () => {
  const ROWS = [
    { question: "Teal, or red?", answer: "None", score: 0.5 },
    { question: '"Yes" is right', answer: "1,250", score: 2 },
  ]

  it.each([
    ["Excel's CSV", '\ufeffquestion,answer,score\r\n"Teal, or red?",None,0.5\r\n"""Yes"" is right","1,250",2\r\n'],
    ["a title", 'My set;;\nquestion;answer;score\nTeal, or red?;None;0.5\n\n"Yes" is right;1,250;2\n;;\n'],
    ["pandas' index", ',question,answer,score\n0,"Teal, or red?",None,0.5\n1,"""Yes"" is right","1,250",2'],
    ["tabs and no quoting", 'question\tanswer\tscore\nTeal, or red?\tNone\t0.5\n"Yes" is right\t1,250\t2\n'],
    ["spaces that were typed", 'question, answer, score\n"Teal, or red?" , None, 0.5\n"Yes" is right, "1,250", 2\n'],
  ])("gives the same rows with %s", async (_, text) => {
    expect(await valuesOf(text, "set.csv")).toEqual(ROWS)
    expect(await valuesOf(gzipSync(text), "set.csv.gz")).toEqual(ROWS)
  })

  it("keeps a cell's spaces and spelling, and reads a list of files", async () => {
    const [{ text }] = await read(`code,price,images\n  pass,3.50,"['a.png', 'b.png']"\n`, "set.csv")
    expect(text).toBe('{"code":"  pass","price":3.50,"images":["a.png","b.png"]}')
  })

  it("rejects only the row that has too many or too few cells", async () => {
    const [long, short, whole] = await valuesOf("q,a\nred, or blue,x\nalone\nwhy,so\n", "set.csv")
    expect([long, short, whole]).toEqual([
      expect.stringContaining("Row 2 of the sheet has 3 cells"),
      expect.stringContaining("has 1 of the header's 2"),
      { q: "why", a: "so" },
    ])
  })

  it.each([
    ['q\ta\n"Open\tx\nSay "hi" now\ty\n', "row 2 opens a quote that runs on"],
    ['q,a\nwhy,"cut sho', "row 2 opens a quote that is never closed"],
    [Buffer.from("q,a\ncaf\xe9,x\n", "latin1"), "is not UTF-8"],
    ["q,q\n1,2\n", 'two columns named "q"'],
  ])("is refused if it is %j", (text, message) => expect(read(text, "set.csv")).rejects.toThrow(message))
})

describe("a tar", () => {
  async function tarOf(...entries) {
    const archive = pack()
    for (const [name, content] of entries) archive.entry({ name }, content)
    archive.finalize()
    const chunks = []
    for await (const chunk of archive) chunks.push(chunk)
    return Buffer.concat(chunks)
  }

  it("gives a record for each run of files with one key", async () => {
    const tar = await tarOf(
      ["./a.b/0.json", '{"score": 2.0}'],
      ["./a.b/._0.png", "macOS"],
      ["./a.b/0.left.png", "pixels"],
      ["./a.b/1.txt.gz", gzipSync("A kite.\n")],
    )
    for (const bytes of [tar, gzipSync(tar)]) {
      const [first, second] = await read(bytes)
      expect(first.text).toBe('{"__key__":"a.b/0","left.png":"a.b/0.left.png","score":2.0}')
      expect([String(first.held.get("a.b/0.left.png")), second.value.txt]).toEqual(["pixels", "A kite."])
    }
  })

  it.each([
    [["0.json", "1.json", "0.png"], '"0" apart'],
    [["0.json", "0.json"], "twice"],
    [["set/rows.jsonl"], "Unpack it"],
  ])("of %j is refused", async (names, message) => {
    await expect(read(await tarOf(...names.map((name) => [name, "{}"])))).rejects.toThrow(message)
  })

  it.each([1024, 1300, 1600])("is refused if it ends after %d bytes", async (length) => {
    const tar = await tarOf(["0.json", "{}"], ["0.png", "x".repeat(400)])
    await expect(read(tar.subarray(0, length))).rejects.toThrow("cut short")
  })
})

describe("the list under a key", () => {
  const rows = Array.from({ length: 9000 }, (_, at) => ({ at, text: '"data": [\\ }], é', list: [[], {}] }))
  const whole = { about: { data: [1] }, 'a"b': "x", data: rows, after: [] }

  it.each([
    ["on one line", JSON.stringify(whole)],
    ["indented", `\ufeff${JSON.stringify(whole, null, 2)}\n`],
  ])("is read from an object %s", async (_, text) => {
    const outline = await outlineOf(sourceOf(text), 2)
    expect(outline.map(({ key, first }) => `${key} ${first.length}`)).toEqual(["about 1", 'a"b 1', "data 2", "after 0"])
    expect(await valuesOf(text, "set", "under:data")).toEqual(rows)
  })

  it.each(['{"data": [{}]}\n{"data": []}', '{"data": [{}', "[{}]"])("is not looked for in %j", async (text) => {
    expect(await outlineOf(sourceOf(text), 2)).toBeUndefined()
  })

  it.each([
    ['{"data": [\n{"a": 1},\n{"a": 2}\n]}', "json"],
    ['{"version": 1,\n "data": []}', "json"],
    ['{"cut": [\n{"a": 1}\n{"a": 2}\n', "jsonl"],
    ['{"cut": 1,\n{"a": 1}\n', "jsonl"],
  ])("leaves %j to be read as %s", async (text, kind) => expect(await sniffContainer(sourceOf(text))).toBe(kind))
})

it("says how to read the whole records of a list that is cut short, and that works", async () => {
  const whole = '[\n{"a": 1},\n'
  await expect(read(`${whole}{"a": "cut sho`)).rejects.toThrow(
    /record 2, which begins on line 3.*end the file with "\]"/,
  )
  expect(await valuesOf(`${whole}]`)).toEqual([{ a: 1 }])
})

it("names the samples of Inspect's ZIP, since its other files are no rows", () =>
  expect(read(`PK\x03\x04${"\x01".repeat(26)}_journal/start.json`)).rejects.toThrow("samples/*.json"))
