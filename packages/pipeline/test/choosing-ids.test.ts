import { createHash } from "node:crypto"
import { join } from "node:path"
import { describe, expect, test } from "vitest"
import { chats, chosen, file } from "./choosing-support.ts"
import { asLines, linesOf, tableOf } from "./inputs-support.ts"

const ROWS = chats(["007", "7", "b", "c"])

describe("lists of ids", () => {
  test.each([
    ["whole and short, from Windows", "\ufeffset/007\r\n\r\n b \r\n"],
    ["from an old Mac, with one twice", "007\rb\rset/b"],
    ["quoted by a spreadsheet", '"007";\n"b";\n'],
    ["as a table", 'Bad rows\nnote;ID\nblurred;="007"\n;b\n'],
    ["as filtered.jsonl has them", asLines([{ id: "set/007", reason: "x" }, { id: "set/b" }])],
    ["of a mix's extra copies", "set/007#1\nset/007#2\nb#1\n"],
  ])("%s", async (_, text) => {
    const { ids, reasons, told } = await chosen(ROWS, { excludeIds: file("bad.txt", text) })
    expect({ ids, reasons, told }).toEqual({
      ids: ["7", "c"],
      reasons: { "007": "exclude-ids", b: "exclude-ids" },
      told: "",
    })
  })

  test("of the viewer's marks, the last for a row counts", async () => {
    const mark = (id, mark) => ({ id: `set/${id}`, mark })
    const lines = [mark("b", "good"), mark("b", "bad"), mark("c", "bad"), mark("c", null), mark("7", "good")]
    const marks = file("marks.jsonl", asLines(lines))
    expect((await chosen(ROWS, { excludeIds: marks })).ids).toEqual(["007", "7", "c"])
    expect((await chosen(ROWS, { onlyIds: marks })).ids).toEqual(["7"])
    const odd = file("marks.jsonl", asLines([mark("b", "maybe")]))
    expect((await chosen(ROWS, { excludeIds: odd })).refusal).toMatch(/line 1 is not a mark/)
  })

  test("an id that no row has is named, and the file's hash is recorded", async () => {
    const text = "b\ntypo\nbroken\n"
    const { told, out, manifest } = await chosen([...ROWS, { id: "broken", messages: [] }], {
      onlyIds: file("ids.txt", text),
    })
    expect(told).toMatch(/has 1 id that no row has: "typo"/)
    expect(linesOf(join(out, "unmatched-ids.jsonl"))).toEqual([{ file: "ids.txt", id: "typo" }])
    const sha256 = createHash("sha256").update(text).digest("hex")
    expect(manifest.selection.files).toEqual([{ option: "--only-ids", file: "ids.txt", sha256, ids: 3, unmatched: 1 }])
  })

  test("an empty list excludes nothing, and cannot be all that is kept", async () => {
    expect((await chosen(ROWS, { excludeIds: file("none.txt", "") })).ids).toHaveLength(4)
    expect((await chosen(ROWS, { onlyIds: file("none.txt", "") })).refusal).toMatch(/names none of the rows/)
  })

  test("a short id that two sources have must be written in full", async () => {
    const sources = ["one", "two"].map((name) => file(`${name}.jsonl`, asLines(chats(["a", name]))))
    expect((await chosen(sources, { excludeIds: file("x.txt", "a") })).refusal).toMatch(
      /"a" is an id in both one and two/,
    )
    expect((await chosen(sources, { excludeIds: file("x.txt", "two/a\none") })).ids).toEqual(["one/a", "two/two"])
  })
})

describe("joined tables", () => {
  const scored = async (name, content, more = {}) => {
    const columns = { score: "${judge.score}" }
    const done = await chosen(ROWS, { join: { judge: file(name, content) }, to: "ms-swift", columns, ...more })
    return done.refusal ?? Object.fromEntries(done.records.map(({ score }, at) => [done.ids[at], score]))
  }
  const SCORES = { "007": 0.25, 7: 1234.5, b: 1 }

  test.each([
    ["commas", "id,score\n007,0.25\n7,1234.5\nb,1\nc,\n"],
    ["a byte order mark, quotes and CRLF", '\ufeff"id","score"\r\n"007","0.25"\r\n"7","1,234.5"\r\n"b","1"\r\n'],
    ["semicolons and decimal commas", "sep=;\nID;score\n007;0,25\n7;1.234,5\nb;1\nc;#DIV/0!\n"],
    ["decimal commas in quotes", 'id,score\n007,"0,25"\n7,"1\u00a0234,5"\nb,1\n'],
    ["tabs, a title and empty rows", "Scores, by id\t\n\t\nscore\tid\n25%\t007\n\t\n1.2345E+3\t7\n1\tb\n\t\n"],
    ["the index of pandas", ",id,score\n0,007,.25\n1,7,1234.5\n2,set/b,1.0\n3,c,NaN\n"],
    ["two files end to end", "id, score\n007, 0.25\nid, score\n7, 1234.5\nb, 1"],
    [
      "JSON lines",
      '{"id":"007","score":0.25}\n{"id":7,"score":1234.5}\n{"id":"b","score":1}\n{"id":"c","score":null}\n',
    ],
  ])("%s", async (_, content) => expect(await scored("scores.csv", content)).toEqual(SCORES))

  test("Parquet", async () => {
    const records = Object.entries({ ...SCORES, c: Number.NaN }).map(([id, score]) => ({ id, score }))
    expect(await scored("scores.parquet", await tableOf({ id: "string", score: "float64" }, records))).toEqual(SCORES)
  })

  test.each([
    ["id,score\nb,1\nb,2\n", /has the id "b" twice/],
    ["id,score\nb,1\nset/b,2\n", /has both "b" and "set\/b"/],
    ["id,score\nb,0,5\n", /row 2 has 3 cells.*decimal comma/],
    ["id;score\nb;1,250\n", /row 2 has "1,250", whose mark may be/],
    ["id,score\nb,1\n,7\n", /row 3 has no id/],
    ["name,score\nb,1\n", /no header with a column named "id"/],
    ["id,score,score\nb,1,2\n", /two columns named "score"/],
    ["id,SCORE\nb,1\n", /"judge.score".*Did you mean "SCORE"/],
    [Buffer.from("id,score,note\nb,1,café\n", "latin1"), /not UTF-8/],
    [Buffer.from("\ufeffid\tscore\nb\t1\n", "utf16le"), /UTF-16/],
    [Buffer.from("PK\x03\x04workbook"), /Save the sheet as CSV/],
  ])("%j is refused", async (content, message) => expect(await scored("scores.csv", content)).toMatch(message))

  test("another column shows what a doubtful mark means", async () => {
    expect(await scored("s.csv", "id;score;other\nb;1,250;0,5\n")).toEqual({ b: 1.25 })
    expect(await scored("s.csv", "id;score;other\nb;1.250;0,5\n")).toEqual({ b: 1250n })
  })

  test("a warning names the cell that makes a column of numbers text", async () => {
    const join = { judge: file("s.csv", "id,score\n7,0.5\nb,(1)\n") }
    const { ids, told } = await chosen(ROWS, { join, where: "judge.score == '0.5'" })
    expect([ids, told]).toEqual([["7"], expect.stringMatching(/"score" .* read as text, since row 3 has "\(1\)"/)])
  })

  test("a step's where reads it, and runs again when it changes", async () => {
    const transform = [{ system: "Be brief.", where: "has(judge.long) && judge.long" }]
    const cacheDir = file("x", "").replace(/x$/, "cache")
    const source = [file("set.jsonl", asLines(ROWS))]
    for (const [id, roles] of [
      ["b", [2, 2, 3, 2]],
      ["c", [2, 2, 2, 3]],
    ]) {
      const { records } = await chosen(
        source,
        { join: { judge: file("j.csv", `id,long\n${id},TRUE\n`) }, transform },
        { cacheDir },
      )
      expect(records.map(({ messages }) => messages.length)).toEqual(roles)
    }
  })
})
