import * as fs from "node:fs"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { gzipSync } from "node:zlib"
import { describe, expect, it } from "vitest"
import { asLines, chat, embedded, fresh, linesOf, numberedPicture, put, run, zipOf } from "./inputs-support.ts"

const example = (name) => fileURLToPath(new URL(`../../../examples/reading/${name}`, import.meta.url))
const source = (rows, name = "set.jsonl") => put(join(fresh(), name), Array.isArray(rows) ? asLines(rows) : rows)
const beside = (file, path, content) => put(join(dirname(file), path), content)
const plot = ({ messages }) =>
  messages.map(({ role, parts }) => `${role}:${parts.map(({ type, name }) => name ?? type)}`).join(" ")
const codes = (findings) => findings.map(({ code }) => code)

describe("a file of bare lists", () => {
  const { messages } = chat()
  const [line, indented] = [JSON.stringify(messages), JSON.stringify(messages, null, 2)]
  const long = JSON.stringify([{ content: "x".repeat(9000), role: "user" }, messages[1]])

  it.each([
    ["lines", `${line}\n${line}\n`, 2],
    ["lines that are longer than the sniffed start", `${long}\n${long}`, 2],
    ["gzipped lines", gzipSync(`${line}\r\n${line}\r\n`), 2],
    ["one indented conversation", `\ufeff${indented}`, 1],
    ["an array of them", `[${indented},\n${indented}]`, 2],
  ])("is read as %s", async (_, text, count) => {
    const { rows } = await run(source(Buffer.from(text)))
    expect(rows.map(plot)).toEqual(Array(count).fill("user:text assistant:text"))
  })
})

it("takes no file of settings for a flat row", async () => {
  const file = source([chat()])
  beside(file, "config.json", '{"input": "raw/", "output": "clean/"}')
  const { rows, warnings } = await run(dirname(file))
  expect([rows.length, codes(warnings)]).toEqual([1, ["file-skipped"]])
})

describe("media beside the rows", () => {
  it.each([
    ["pics.zip", "pics/a.jpg"],
    ["pics.zip", "a.jpg"],
    ["pics/part1.zip", "a.jpg"],
  ])("is found in %s as %s, also by reference, whatever other archives lie there", async (archive, entry) => {
    const file = source([chat({ images: ["pics/a.jpg"] })])
    beside(file, archive, await zipOf({ [entry]: numberedPicture(1) }))
    beside(file, "broken.zip", "not one")
    const { rows, out } = await run(file, { media: "reference" })
    expect(rows[0].media[0].location).toEqual({ source: "set", file: archive, entry })
    expect((await run(out)).rows[0].media[0].sha256).toBe(rows[0].media[0].sha256)
  })

  it("is a conflict if two archives disagree, and a loose file comes first", async () => {
    const file = source([chat({ images: ["a.jpg"] })])
    for (const number of [1, 2]) beside(file, `${number}.zip`, await zipOf({ "a.jpg": numberedPicture(number) }))
    expect(codes((await run(file)).rejects)).toEqual(["media-conflict"])
    beside(file, "a.jpg", numberedPicture(3))
    expect((await run(file)).rows).toHaveLength(1)
  })

  it("gives a folder's frames in natural order, and sees a new one despite the cache", async () => {
    const file = source([
      { question: "<video><image>When?", response: "Late.", videos: ["clip"], images: [embedded(9)], fps: 4 },
    ])
    for (const name of ["f10.jpg", "f2.jpg", ".f1.jpg", "notes.txt"])
      beside(file, `clip/${name}`, numberedPicture(name.length))
    const cacheDir = fresh("cache")
    const listed = async () => (await run(file, { cacheDir })).rows[0].media.map(({ path, fps }) => `${path} ${fps}`)
    expect(await listed()).toEqual(["clip/f2.jpg 4", "clip/f10.jpg 4", "null null"])
    beside(file, "clip/f3.jpg", numberedPicture(3))
    expect(await listed()).toEqual(["clip/f2.jpg 4", "clip/f3.jpg 4", "clip/f10.jpg 4", "null null"])
    // With a limit, the embedded image is read later, by its place in the record.
    expect((await run(file, { limit: 1 })).rows).toHaveLength(1)
  })

  it("gives the frames of a folder in an archive", async () => {
    const file = source([{ question: "When?", response: "Late.", video: "clip/" }])
    beside(file, "frames.zip", await zipOf({ "clip/10.jpg": numberedPicture(1), "clip/9.jpg": numberedPicture(2) }))
    expect((await run(file)).rows[0].media.map(({ path }) => path)).toEqual(["clip/9.jpg", "clip/10.jpg"])
  })

  it.each([
    ["/mnt/far/img/a.jpg", 'path-prefix: { "/mnt/far/": "./" }'],
    ["C:\\far\\b.jpg", '"path-prefix"'],
    ["far/a.jpg", 'path-prefix: { "far/": "./img/" }'],
    ["img", "It is a folder"],
    [Buffer.alloc(900, "no picture").toString("base64"), "looks like base64"],
  ])("that is missing does not blame the download (%#)", async (path, cause) => {
    const file = source(Array(7).fill(chat({ images: [path] })))
    beside(file, "img/a.jpg", numberedPicture(1))
    const messages = (await run(file)).rejects.map(({ message }) => message)
    expect(messages[0]).toContain(cause)
    expect(messages.join()).not.toContain("download")
  })
})

describe("--read with a mapping", () => {
  const record = { meta: { topic: "kites" }, ask: "What is it?", reply: "A circle.", shot: embedded(1) }

  it("is guessed for rows of no dialect, and the guess reads them", async () => {
    const file = source([record])
    const guess = /\n\n(.*)\n\n/s.exec((await run(file)).error.message)[1]
    const { rows, manifest } = await run(file, { read: { set: beside(file, "map.yaml", guess) }, limit: 1 })
    expect([plot(rows[0]), rows[0].domain, rows[0].extra]).toEqual(["user:image,text assistant:text", "kites", null])
    expect(manifest.sources[0].takenKeys).toEqual({
      ask: "question",
      reply: "response",
      shot: "images",
      "meta.topic": "domain",
    })
  })

  it("stops at a key that no row has, unless it is only a label", async () => {
    const readWith = (mapping) => run(source([chat()]), { read: { set: mapping } })
    expect((await readWith({ system: "sytsem" })).error.message).toContain('"sytsem" for "system"')
    expect((await readWith({ domain: "topik" })).warnings).toMatchObject([{ code: "mapping-unused", field: "domain" }])
  })

  it.each([
    ["questoin: ask", 'Did you mean "question"'],
    ["roles: { bot: robot }", "roles.bot: must be system, user"],
    ["- ask", "is no mapping"],
  ])("names the mistake in %j", async (text, message) => {
    const file = source([record])
    expect((await run(file, { read: { set: beside(file, "map.yaml", text) } })).error.message).toContain(message)
  })

  it("names a source that there is not", async () =>
    expect((await run(source([chat()]), { read: { sat: {} } })).error.message).toContain('Did you mean "set"'))

  it("refuses to point to embedded media that only it can find", async () => {
    const read = { set: { question: "ask", response: "reply", images: "shot" } }
    expect((await run(source([record]), { read, media: "reference" })).error.message).toContain("--media reference")
  })
})

describe("--read with a script", () => {
  it("reads GUI episodes with the example, and accounts for those that it leaves out", async () => {
    const steps =
      '[{"screenshot": "0.jpg", "action_content": {"action": "tap", "at": [1.50, 2]}}, {"screenshot": "1.jpg", "action_content": {"action": "done"}}]'
    const file = source(
      `{"goal": "Mute it.", "steps": ${steps}}\n{"goal": "Fail.", "is_successful": false}\n{"steps": ${steps}}\n`,
    )
    for (const number of [0, 1]) beside(file, `${number}.jpg`, numberedPicture(number))
    const { rows, rejects, manifest, out } = await run(file, { read: { set: example("gui_episodes.py") } })
    expect([plot(rows[0]), rows[0].messages[1].parts[0].arguments]).toEqual([
      "user:image,text assistant:tap tool:image assistant:done",
      '{"at": [1.50, 2]}',
    ])
    expect(rejects).toMatchObject([
      { code: "step-failed", row: 3, message: expect.stringMatching(/gui_episodes.py:\d+: KeyError/) },
    ])
    expect(manifest.rows).toEqual({ read: 3, written: 1, rejected: 1, filtered: 1 })
    expect(linesOf(join(out, "filtered.jsonl"))).toEqual([
      { id: "set/2", reason: "episode-failed", step: "gui_episodes.py" },
    ])
  })

  it("reads a private syntax with the example", async () => {
    const texts = [
      "Who built it?",
      "<think>Look.</think>\n<search>pier</search>",
      "<image>",
      "<bbox>[1, 2, 3, 4]</bbox>",
      "Too dark.",
      "The guild.",
    ]
    const file = source([
      { messages: texts.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content })), images: ["a.jpg"] },
    ])
    beside(file, "a.jpg", numberedPicture(1))
    expect(codes((await run(file)).warnings)).toEqual(["private-calls"])
    const { rows, warnings } = await run(file, { read: { set: example("tagged_calls.py") } })
    expect([plot(rows[0]), warnings]).toEqual([
      "user:text assistant:reasoning,search tool:image assistant:bbox tool:text assistant:text",
      [],
    ])
  })

  it("keeps the images that it makes, and reads again when it is edited", async () => {
    const file = source([{ shot: numberedPicture(1).toString("hex") }])
    const body = (answer) =>
      `export default ({ shot }) => ({ messages: [{ role: "user", content: [{ type: "image", bytes: Buffer.from(shot, "hex") }] }, { role: "assistant", content: "${answer}" }] })`
    const options = { read: { set: beside(file, "read.mjs", body("A.")) }, cacheDir: fresh("cache") }
    await run(file, options)
    const { out } = await run(file, { ...options, to: "openai" })
    const [{ path }] = JSON.parse(fs.readFileSync(join(out, "manifest.json"))).shards
    expect(linesOf(join(out, path))[0].messages[0].content[0].image_url.url).toBe(embedded(1))
    put(options.read.set, body("Another."))
    expect((await run(file, options)).rows[0].messages[1].parts[0].text).toBe("Another.")
  })
})

describe("an unwanted answer", () => {
  const file = source([chat({ label: false }), chat({ label: true })])

  it("stays in canonical rows, and reaches no trainer from there", async () => {
    const { out, rows } = await run(file)
    expect(rows).toHaveLength(2)
    for (const to of ["ms-swift", "llama-factory", "trl", "verl", "openai", "webdataset"])
      expect((await run(out, { to })).manifest.filtered).toEqual({ "unwanted-answer": 1 })
  })

  it.each([{ label: null }, { answer: "label" }])("is no such thing under the mapping %j", async (mapping) => {
    const { out } = await run(file, { read: { set: mapping } })
    expect((await run(out, { to: "trl" })).manifest.rows.written).toBe(2)
  })
})

it("names each key of a row, a turn or a part that an export drops", async () => {
  const [asked, said] = chat().messages
  const row = {
    messages: [
      { ...asked, content: [{ type: "text", text: "?", cache: 1 }] },
      { ...said, gestures: [1], loss: true },
    ],
    score: 3,
    blank: null,
  }
  const { manifest } = await run(source([row, chat({ score: 4 })]), { to: "llama-factory" })
  expect(manifest.changedKeys).toEqual({
    "keys-dropped": { "messages[].content.cache": 1, "messages[].gestures": 1, score: 2 },
  })
  const transform = [(plain) => ({ ...plain, messages: plain.messages.map(({ role }) => ({ role, content: "New." })) })]
  expect(codes((await run(source([row]), { transform })).warnings)).toEqual(["step-keys-lost"])
})
