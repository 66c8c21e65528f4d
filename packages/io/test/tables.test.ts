import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { parquetMetadata } from "hyparquet"
import { ByteWriter } from "hyparquet-writer"
import { writeMetadata } from "hyparquet-writer/src/metadata.js"
import { extract } from "tar-stream"
import { afterAll, describe, expect, it } from "vitest"
import { widestColumns } from "../src/json/inferred.ts"
import { loadContainer, recordsOf } from "../src/open/containers.ts"
import { loadFormat } from "../src/open/formats.ts"
import { plainValues } from "../src/parquet/plain-values.ts"
import { TextBounds } from "../src/parquet/statistics.ts"
import { MeasuredSink } from "../src/storage/writing.ts"
import { arrowSchemaOf, chunksOf, footerOf, readElsewhere, rowsWhere, sqlTypesOf } from "./other-readers.ts"
import { sourceOf } from "./support.ts"

const folder = mkdtempSync(join(tmpdir(), "trajmill-tables-"))
afterAll(() => rmSync(folder, { recursive: true, force: true }))

function saved(bytes, extension) {
  const file = join(mkdtempSync(join(folder, "t")), `table.${extension}`)
  writeFileSync(file, bytes)
  return file
}

async function written(name, columns, records, write = async () => {}) {
  const chunks = []
  const sink = new MeasuredSink({
    write: (chunk) => write(chunks.push(Buffer.from(chunk))),
    finish: async () => {},
    abort: async () => {},
  })
  const format = await loadFormat(name)
  const writer = await format.open(sink, columns)
  let promised = format.overhead(columns)
  for (const record of records) {
    const weight = format.weigh(record, columns)
    promised += weight
    await writer.add(record, weight)
  }
  const found = await writer.end()
  await sink.finish()
  return { bytes: Buffer.concat(chunks), promised, found }
}

async function readHere(bytes) {
  const source = {
    name: "table",
    size: bytes.length,
    requestCost: 4096,
    read: async (start, length) => bytes.subarray(start, start + length),
    close: async () => {},
  }
  const values = []
  for await (const { value } of recordsOf(source)) values.push(structuredClone(value))
  return values
}

const COLUMNS = {
  id: "int64",
  text: "string",
  grid: { list: { list: "float64" } },
  turns: { list: { struct: { loss: "bool", calls: { list: "json" } } } },
  images: { list: "image" },
}
const RECORDS = [
  { id: 1n, text: "", grid: [], turns: [], images: [] },
  { id: null, text: null, grid: null, turns: null, images: null },
  {
    id: 2n ** 63n - 1n,
    text: "图表📈",
    grid: [[0.5, 1], [], null],
    turns: [
      { loss: false, calls: ['{"x": 1.0}'] },
      { loss: null, calls: null },
    ],
    images: [
      { bytes: new Uint8Array([0xff, 0, 0xd8]), path: null },
      { bytes: null, path: "a.png" },
    ],
  },
]

describe.each([
  ["parquet", "our reader", readHere],
  ["parquet", "DuckDB", (bytes) => readElsewhere(saved(bytes, "parquet"))],
  ["arrow", "our reader", readHere],
  ["arrow", "Flechette", (bytes) => readElsewhere(saved(bytes, "arrow"))],
])("%s, read by %s", (name, _, readBack) => {
  it("gives back nested values, nulls and empty lists as they were", async () => {
    const { bytes, promised } = await written(name, COLUMNS, RECORDS)
    expect(await readBack(bytes)).toEqual(RECORDS)
    expect(bytes.length).toBeLessThanOrEqual(promised)
  })

  it("holds columns of many pages, whose text outgrows a dictionary in the middle of a row", async () => {
    const records = Array.from({ length: 30_000 }, (_, at) => ({
      id: BigInt(at % 2 ? -at : at * 2 ** 18),
      text: at % 7 ? "the same" : null,
      grid: [[at / 3, -0]],
      turns: Array.from({ length: at % 4 }, (_, turn) => ({
        loss: (at + turn) % 3 === 0,
        calls: [`"${at}"`, `"${"图".repeat(at % 50)}${turn}"`, null],
      })),
      images: null,
    }))
    // A row group has few rows, so it takes long texts to fill pages.
    for (const record of records.slice(0, 1500)) record.turns[1]?.calls.push(`"${record.id}${"x".repeat(6000)}"`)
    const numbered = records.map((record) => ({ ...record, id: Number(record.id) }))
    const { bytes, promised } = await written(name, COLUMNS, numbered)
    expect(await readBack(bytes)).toEqual(records)
    expect(bytes.length).toBeLessThanOrEqual(promised)
  })

  it("holds records of many groups", async () => {
    const images = (at) => [{ bytes: new Uint8Array(7_000_000).fill(at), path: null }]
    const records = [1, 2, 3, 4, 5].map((at) => ({ images: images(at) }))
    const { bytes, promised } = await written(name, { images: COLUMNS.images }, records)
    const read = (await readBack(bytes)).map(({ images: [image] }) => [image.bytes.length, image.bytes.at(-1)])
    expect(read).toEqual([1, 2, 3, 4, 5].map((at) => [7_000_000, at]))
    expect(bytes.length).toBeLessThanOrEqual(promised)
  })
})

describe.each(["parquet", "arrow"])("the schema of %s", (name) => {
  const value = (dtype) => ({ dtype, _type: "Value" })

  it("has Arrow's JSON type, nullable fields, and the features for `datasets`", async () => {
    const { bytes } = await written(name, { ...COLUMNS, 图: "binary" }, RECORDS)
    expect(await arrowSchemaOf(saved(bytes, name))).toEqual({
      types: { ...COLUMNS, images: { list: { struct: { bytes: "binary", path: "string" } } }, 图: "binary" },
      features: {
        id: value("int64"),
        text: value("string"),
        grid: [[value("float64")]],
        turns: [{ loss: value("bool"), calls: [{ _type: "Json" }] }],
        images: [{ _type: "Image" }],
        图: value("binary"),
      },
    })
  })

  it("counts towards the promised size", async () => {
    const columns = Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`${"name".repeat(40)}${at}`, "json"]))
    const { bytes, promised } = await written(name, columns, [{}])
    expect(bytes.length).toBeLessThanOrEqual(promised)
  })
})

it("Parquet has its types and features for readers that know no Arrow", async () => {
  const file = saved((await written("parquet", COLUMNS, RECORDS)).bytes, "parquet")
  expect(await sqlTypesOf(file)).toEqual({
    id: "BIGINT",
    text: "VARCHAR",
    grid: "DOUBLE[][]",
    turns: "STRUCT(loss BOOLEAN, calls JSON[])[]",
    images: "STRUCT(bytes BLOB, path VARCHAR)[]",
  })
  expect(JSON.parse((await footerOf(file)).huggingface).info.features).toEqual((await arrowSchemaOf(file)).features)
})

const metadataOf = (bytes) => parquetMetadata(new Uint8Array(bytes).buffer)

describe("Parquet for query engines", () => {
  const columns = { label: "string", text: "string", inner: { struct: { tag: "string" } }, list: { list: "string" } }
  // By UTF-16, the emoji would be less than U+FFFD.
  const labels = ["a label of more than sixteen bytes", "\ufffd", "📈", null, ""]
  const records = Array.from({ length: 2500 }, (_, at) => ({
    label: labels[Math.floor(at / 500)],
    text: at === 1200 ? "z" : `${at}${"long ".repeat(600)}`,
    inner: at % 2 ? null : { tag: `${at + 1000}` },
    list: ["x"],
  }))
  const made = written("parquet", columns, records).then(({ bytes }) => ({ bytes, file: saved(bytes, "parquet") }))

  it("has no page index that only some chunks have, and names its writer in the specification's form", async () => {
    const { row_groups, created_by } = metadataOf((await made).bytes)
    const chunks = row_groups.flatMap((group) => group.columns)
    expect(new Set(chunks.map((chunk) => chunk.offset_index_offset === undefined)).size).toBe(1)
    expect(created_by).toMatch(/^trajmill version \d+\.\d+\.\d+ \(build \w+\)$/)
  })

  it("has groups of at most 1,000 rows, with the bounds of short texts", async () => {
    const chunks = await chunksOf((await made).file)
    const statistics = (path) =>
      chunks
        .filter((chunk) => chunk.path_in_schema === path)
        .map((chunk) => [
          chunk.row_group_num_rows,
          chunk.stats_min_value,
          chunk.stats_max_value,
          chunk.stats_null_count,
        ])
    expect(statistics("label")).toEqual([
      [1000n, labels[0], "\ufffd", 0n],
      [1000n, "📈", "📈", 500n],
      [500n, "", "", 0n],
    ])
    expect(statistics("inner, tag")[1]).toEqual([1000n, "2000", "2998", 500n])
    expect(statistics("text")[1]).toEqual([1000n, null, null, 0n])
  })

  it("orders bounds by UTF-8, over several pages", async () => {
    const texts = [...Array.from({ length: 999 }, (_, at) => `\ufffd${at}`), "📈"]
    const bounds = new TextBounds()
    for (const some of [texts.slice(0, 500), texts.slice(500)]) {
      const values = plainValues("string")
      for (const text of some) values.add(text)
      bounds.add(values.take()[0])
    }
    expect(Object.values(bounds.take()).map(String)).toEqual(["\ufffd0", "📈"])
  })

  it.each([
    ["label = '📈'", 500],
    ["label = ''", 500],
    ["label is null", 500],
    [`label = '${labels[0]}'`, 500],
    ["\"inner\".tag = '2998'", 1],
    ["text = 'z'", 1],
  ])("loses no row where %s", async (condition, rows) => {
    expect(await rowsWhere((await made).file, condition)).toHaveLength(rows)
  })

  it("goes on without a dictionary that saved nothing, and tries one again later", async () => {
    const many = Array.from({ length: 17_001 }, (_, at) => ({ text: at < 1000 ? `text ${at}` : "the same" }))
    const { bytes } = await written("parquet", { text: "string" }, many)
    const groups = metadataOf(bytes).row_groups.map(({ columns }) =>
      Number(!!columns[0].meta_data.dictionary_page_offset),
    )
    expect(groups.join("")).toBe(`1${"0".repeat(15)}11`)
    expect(await rowsWhere(saved(bytes, "parquet"), "text = 'the same'")).toHaveLength(16_001)
  })

  it("keeps its promised size with many groups of empty rows", async () => {
    const wide = { struct: Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`member${at}`, "string"])) }
    const { bytes, promised } = await written("parquet", { wide }, Array(12_000).fill({}))
    expect(bytes.length).toBeLessThanOrEqual(promised)
  })
})

describe("Parquet of old writers", () => {
  async function withFooter(change) {
    const { bytes } = await written("parquet", { keys: { list: "int64" } }, [{ keys: [1, 2] }, { keys: [] }, {}])
    const [footer, writer] = [metadataOf(bytes), new ByteWriter()]
    change(footer, footer.schema[1])
    writeMetadata(writer, footer)
    return Buffer.concat([bytes.subarray(0, -8 - footer.metadata_length), writer.getBytes(), bytes.subarray(-4)])
  }
  const columnsIn = async (bytes) => (await loadContainer("parquet")).columns(sourceOf(bytes))

  it("gives a map without values as the list of its keys", async () => {
    const bytes = await withFooter((_, keys) => Object.assign(keys, { converted_type: "MAP", logical_type: undefined }))
    expect(await readHere(bytes)).toEqual([{ keys: [1n, 2n] }, { keys: [] }, { keys: null }])
    expect(await columnsIn(bytes)).toEqual({ keys: { list: "int64" } })
  })

  it("gives a bare repeated field as a list, in a file whose own row count is 0", async () => {
    const bytes = await withFooter((footer, keys) => {
      footer.num_rows = 0n
      keys.converted_type = keys.logical_type = undefined
    })
    const list = [{ element: 1n }, { element: 2n }]
    expect(await readHere(bytes)).toEqual([{ keys: { list } }, { keys: { list: [] } }, { keys: null }])
    expect(await columnsIn(bytes)).toEqual({ keys: { struct: { list: { list: { struct: { element: "int64" } } } } } })
    await expect(readHere(await withFooter((footer) => footer.num_rows++))).rejects.toThrow("row counts disagree")
  })
})

describe("jsonl", () => {
  it("escapes what some readers take for a line's end", async () => {
    const text = "a\u2028b\u2029c\u0085"
    const { bytes, promised } = await written("jsonl", { text: "string", raw: "json" }, [{ text, raw: `["${text}"]` }])
    expect(bytes.toString()).toBe('{"text":"a\\u2028b\\u2029c\\u0085","raw":["a\\u2028b\\u2029c\\u0085"]}\n')
    expect(bytes.length).toBe(promised)
  })

  const found = async (...texts) =>
    (
      await written(
        "jsonl",
        { tools: "json" },
        texts.map((tools) => ({ tools })),
      )
    ).found

  it("writes integers exactly, floats as floats, and JSON as it was", async () => {
    const { images, ...columns } = COLUMNS
    expect((await written("jsonl", columns, RECORDS.slice(2))).bytes.toString()).toBe(
      '{"id":9223372036854775807,"text":"图表📈","grid":[[0.5,1.0],[],null],' +
        '"turns":[{"loss":false,"calls":[{"x": 1.0}]},{"loss":null,"calls":null}]}\n',
    )
  })

  it("tells the shape of a JSON column, over all its files", async () => {
    const files = [await found(null, '[{"a": 1, "b": []}]'), await found('[{"a": 0.5}, {"b": ["x"], "c": true}]')]
    expect(widestColumns(files)).toEqual({
      tools: { list: { struct: { a: "float64", b: { list: "string" }, c: "bool" } } },
    })
  })

  it("leaves a column as JSON if its values share no shape", async () => {
    expect(await found('[{"a": 1}]', '[{"a": "one"}]')).toEqual({ tools: "json" })
  })
})

describe("tar", () => {
  const columns = { __key__: "string", json: { struct: { id: "string" } } }
  const sample = (key, size) => ({
    __key__: key,
    json: { id: key },
    "0.png": new Uint8Array(size),
    "1.mp4": new Uint8Array(1),
  })

  it("writes each record as neighbouring files with no clock in them, and tells its fields", async () => {
    const { bytes, promised, found } = await written("tar", columns, [sample("a", 513), sample("b", 3_000_000)])
    const entries = []
    const reader = extract()
    reader.end(bytes)
    for await (const entry of reader) {
      entries.push([entry.header.name, entry.header.size, entry.header.mtime.getTime()].join(" "))
      entry.resume()
    }
    expect(entries).toEqual([
      "a.json 10 0",
      "a.0.png 513 0",
      "a.1.mp4 1 0",
      "b.json 10 0",
      "b.0.png 3000000 0",
      "b.1.mp4 1 0",
    ])
    expect(bytes.length).toBe(promised)
    expect(found).toEqual({ __url__: "string", "0.png": "image", "1.mp4": "binary" })
  })

  it.each([1, 3, 8])("fails with the cause when write %i fails", async (failing) => {
    const full = async (count) => {
      if (count >= failing) throw new Error("The disk is full")
    }
    const samples = [..."abcdef"].map((key) => sample(key, 2_000_000))
    await expect(written("tar", columns, samples, full)).rejects.toThrow("The disk is full")
  })
})
