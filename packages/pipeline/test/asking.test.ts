import { readdirSync, truncateSync } from "node:fs"
import { join } from "node:path"
import { inline } from "@trajmill/engine/inline"
import { readHeaders } from "@trajmill/io/media/probe"
import { Storages } from "@trajmill/io/open/storages"
import * as Effect from "effect/Effect"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import { dryRun } from "../src/dry-run.ts"
import { asking, extrasOf, hole, rollouts, serve, withOneStore } from "./asking-support.ts"
import { chosen, file } from "./choosing-support.ts"
import { asLines, fresh, numberedPicture, picture, treeOf } from "./inputs-support.ts"
import { call, image, result, says, text, user } from "./steps-support.ts"

const byReply = ({ text }) => JSON.stringify({ right: text.includes("Reply 0.") })
const allTextOf = (folder) =>
  Object.values(treeOf(folder))
    .map((bytes) => Buffer.from(bytes, "base64").toString())
    .join()

describe("a row's question", () => {
  it("is its prompt, filled once, and its answer goes into extra", async () => {
    const server = await serve(byReply)
    const rows = rollouts(3, (id) => ({ hint: id === 1 ? hole("id") : { depth: id } }))
    const step = asking(server, {
      prompt: `{"hint"}: ${hole("extra.hint")}, ${hole("reply")}`,
      options: { temperature: 0 },
    })
    const done = await withOneStore()(rows, { transform: [step] })
    expect(extrasOf(done)).toEqual([{ right: true }, { right: false }, { right: false }])
    expect(server.questions.map(({ text }) => text).sort()).toEqual([
      `{"hint"}: ${hole("id")}, Reply 1.`,
      '{"hint"}: {"depth":0}, Reply 0.',
      '{"hint"}: {"depth":2}, Reply 2.',
    ])
    expect(server.questions[0].body).toMatchObject({
      model: "m",
      temperature: 0,
      response_format: { type: "json_schema" },
    })
  })

  it("may come from a file, and be answered with text", async () => {
    const server = await serve(({ text }) => `On "${text}"`)
    const prompt = { file: file("prompt.txt", `\ufeffRate\r\n${hole("reply")}\r\n`) }
    const done = await withOneStore()(rollouts(1), { transform: [asking(server, { prompt, schema: undefined })] })
    expect(extrasOf(done)).toEqual(['On "Rate\nReply 0."'])
  })

  it("is never asked with a blank, nor for a row that is not meant", async () => {
    const server = await serve()
    const rows = rollouts(5, (id) => ({
      ground_truth: ["Low", undefined, " ", "High", "Low"][id],
      domain: id === 4 ? "x" : "y",
    }))
    const step = {
      ...asking(server, { prompt: hole("answer") + hole('extra.?hint.orValue("")') }),
      where: 'id != "set/3"',
    }
    const done = await withOneStore()(rows, { transform: [step], domain: "y" })
    expect([server.questions.length, extrasOf(done)]).toEqual([1, [{ right: true }, undefined]])
    expect(done.reasons).toEqual({ 1: "where-missing", 2: "where-missing", 4: "domain" })
    expect(done.manifest.steps[0].rows).toBe(4)
  })

  it.each([
    [undefined, [0]],
    ["all", [0, 1]],
    ["none", []],
  ])("shows the images that %s names", async (images, expected) => {
    const server = await serve()
    const messages = [
      user(image(numberedPicture(0)), text("Tide?")),
      says(call("zoom", {})),
      result(image(numberedPicture(1))),
      says(text("Low.")),
    ]
    await withOneStore()([{ plain: 1, messages }], { transform: [asking(server, { images })] })
    expect(server.questions[0].images).toEqual(expected.map(numberedPicture))
  })

  it("shows an image upright and within the limit, and no video that it cannot show", async () => {
    const server = await serve()
    const { default: sharp } = await import("sharp")
    const wide = sharp({ create: { width: 800, height: 400, channels: 3, background: "red" } })
    const sideways = await wide.jpeg().withMetadata({ orientation: 6 }).toBuffer()
    const video = { type: "video", bytes: picture("h264.mp4").toString("base64") }
    const rows = [image(sideways), video].map((shown, id) => ({
      plain: 1,
      id,
      messages: [user(shown, text("Tide?")), says(text("Low."))],
    }))
    const done = await withOneStore()(rows, { transform: [asking(server)], maxPixels: 200 * 100 })
    expect(await readHeaders(server.questions[0].images[0])).toMatchObject({ width: 96, height: 192, rotated: false })
    expect([server.questions.length, done.reasons]).toEqual([1, { 1: "video-without-frames" }])
  })

  it.each(["ms-swift", "trl", "llama-factory", "openai"])(
    "leaves no reference, answer, key or address for %s",
    async (to) => {
      vi.stubEnv("OPENAI_API_KEY", "sk-secret")
      onTestFinished(() => vi.unstubAllEnvs())
      const server = await serve(({ text }) =>
        text.includes("Reply 0.") ? { status: 400, message: "Bad key sk-secret" } : "VERDICT",
      )
      const convert = withOneStore()
      const step = asking(server, { prompt: hole("answer") + hole("reply"), schema: undefined })
      const done = await convert(
        rollouts(3, () => ({ ground_truth: "REFERENCE" })),
        { transform: [step], to, format: "jsonl" },
      )
      expect([done.records.length, server.questions[0].headers.authorization]).toEqual([2, "Bearer sk-secret"])
      expect(allTextOf(done.out)).not.toMatch(/VERDICT|REFERENCE|127\.0\.0\.1|Bad key/)
      expect(allTextOf(join(done.out, ".trajmill")) + allTextOf(convert.cacheDir)).not.toContain("sk-secret")
      expect(allTextOf(join(done.out, ".trajmill"))).toContain("Bad key [key]")
    },
  )
})

describe("an answer", () => {
  it("is asked for once, whatever the filter, the export or the server's address", async () => {
    const [first, moved] = [await serve(() => JSON.stringify({ right: Math.random() < 0.5 })), await serve()]
    const convert = withOneStore()
    const rows = [...rollouts(20), { ...rollouts(1)[0], id: "twin" }]
    const before = await convert(rows, { transform: [asking(first)] })
    await convert(rows, {
      transform: [asking(moved, { concurrency: 3 })],
      excludeIds: file("ids.txt", "3\n"),
      to: "trl",
    })
    const after = await convert(rows, { transform: [asking(moved)] })
    expect([first.questions.length, moved.questions.length]).toEqual([20, 0])
    expect(after.manifest).toEqual(before.manifest)
    rows[7].messages[1].content = "Changed."
    await convert(rows, { transform: [asking(moved)] })
    expect(moved.questions.map(({ text }) => text)).toEqual(["Tide at 7? Changed."])
  })

  it("is asked for again if its file is damaged, or if it was a failure", async () => {
    let verdict = true
    const server = await serve(({ text }) =>
      verdict && text.includes("at 3") ? { status: 400 } : `{"right": ${verdict}}`,
    )
    const convert = withOneStore()
    const source = [file("set.jsonl", asLines(rollouts(4)))]
    expect((await convert(source, { transform: [asking(server)] })).rejects).toMatchObject([
      { id: "set/3", code: "step-failed" },
    ])
    const store = join(convert.cacheDir, "trajmill-cache/answers")
    truncateSync(
      join(
        store,
        readdirSync(store, { recursive: true }).find((name) => name.endsWith(".json")),
      ),
      9,
    )
    verdict = false
    const done = await convert(source, { transform: [asking(server)] })
    expect([server.questions.length, extrasOf(done).filter(({ right }) => !right).length]).toEqual([6, 2])
  })

  it("does not wait for a slow one, and keeps the order of the rows", async () => {
    let release
    const allOthers = new Promise((resolve) => {
      release = resolve
    })
    const server = await serve(async (question) => {
      if (question.number === 80) release()
      if (question.text.includes("Reply 0.")) await allOthers
      return byReply(question)
    })
    const done = await withOneStore()(rollouts(80), { transform: [asking(server, { concurrency: 4 })] })
    expect([done.ids.slice(0, 2), extrasOf(done)[0]]).toEqual([["0", "1"], { right: true }])
    expect(server.mostInFlight).toBeLessThanOrEqual(4)
  })

  it.each([{ sample: 5 }, { limit: 5 }])("is asked for no row that %j does not need", async (options) => {
    const server = await serve(({ number }) => JSON.stringify({ right: number % 3 === 0 }))
    const transform = [{ keep: "chance < 0.3" }, asking(server)]
    const done = await withOneStore()(rollouts(300), { transform, where: "extra.judge.right", ...options })
    expect([done.ids.length, server.questions.length]).toEqual([5, 15])
  })

  it("is not asked for a held-out row that another export takes", async () => {
    const server = await serve()
    const rows = Array.from({ length: 12 }, (_, id) => ({
      plain: 1,
      id,
      messages: [user(image(numberedPicture(id)), text("Tide?")), says(text("Low."))],
    }))
    const transform = [asking(server), { keep: "extra.judge.right" }, { resize: { "max-pixels": 1024 } }]
    await withOneStore()(rows, { transform, holdout: { test: "50%" }, onlyIds: file("ids.txt", "0\n1\n") })
    expect(server.questions.length).toBe(2)
  })
})

it("a script that shows an image by a verdict leaks none that another export holds out", async () => {
  const server = await serve()
  const rows = Array.from({ length: 8 }, (_, id) => ({
    plain: 1,
    id,
    messages: [user(image(numberedPicture(id)), text("Tide?")), says(text("Low."))],
  }))
  const [convert, holdout] = [withOneStore(), { test: "50%" }]
  const { records } = await convert(rows, { holdout })
  const [train, test] = ["train", "test"].map((side) => records.find(({ split }) => split === side).id)
  const swap = (row) => {
    if (row.extra.judge.right && row.id === test)
      row.messages[0].content[0].bytes = numberedPicture(Number(train.slice(4)))
    return row
  }
  const done = await convert(rows, { holdout, transform: [asking(server), swap], excludeIds: file("ids.txt", test) })
  expect(done.reasons[train.slice(4)]).toBe("held-out-image")
})

it("a dry run counts the rows that would be asked about, and asks about none", async () => {
  const server = await serve()
  const convert = withOneStore()
  const sources = [file("set.jsonl", asLines(rollouts(10)))]
  const transform = [{ keep: 'id < "set/6"' }, asking(server), asking(server, { model: "other" })]
  await convert(sources, { transform: transform.slice(0, 2), limit: 2 })
  const exports = [{ out: fresh("out"), transform }]
  const plan = await Effect.runPromise(
    Effect.provide(dryRun({ sources, cacheDir: convert.cacheDir }, exports), inline(new Storages())),
  )
  expect([plan.questions, server.questions.length]).toMatchObject([[{ rows: 4, cached: 2 }, { rows: null }], 2])
})

it.each([
  [{ endpoint: undefined }, /name a server in endpoint or in OPENAI_BASE_URL/],
  [{ endpoint: "localhost:8000" }, /is not an address such as/],
  [{ prompt: hole("rply") }, /Did you mean "reply"/],
  [{ prompt: hole("extra.hint") }, /needs a value that no row has/],
  [{ prompt: "Is {{ reply }} right?" }, /would be sent as it stands/],
  [{ prompt: "judge.txt" }, /write { file: judge.txt }/],
  [{ options: { stream: true } }, /"stream" is the step's own/],
  [{ schema: { right: "boolean" } }, /is not a JSON Schema/],
  [{ concurrency: 0 }, /from 1 to 1024/],
])("refuses %j", async (keys, message) => {
  vi.stubEnv("OPENAI_BASE_URL", "")
  onTestFinished(() => vi.unstubAllEnvs())
  const server = await serve()
  expect((await chosen(rollouts(2), { transform: [asking(server, keys)] }, { cacheDir: fresh() })).refusal).toMatch(
    message,
  )
  expect(server.questions).toEqual([])
})
