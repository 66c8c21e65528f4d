import { dirname, join } from "node:path"
import { Random } from "@trajmill/testkit/random/random"
import sharp from "sharp"
import { beforeAll, expect, it } from "vitest"
import { asLines, fresh, linesOf, put, run } from "./inputs-support.ts"
import { call, image, result, row, says, text, user } from "./steps-support.ts"

const HOLDOUT = { holdout: { test: 30 } }
const RESIZE = { resize: { "max-pixels": 1024 } }

const noise = (seed) => {
  const random = new Random(`leak ${seed}`)
  const levels = Buffer.from(Array.from({ length: 8 * 6 * 3 }, () => random.between(0, 255)))
  return sharp(levels, { raw: { width: 8, height: 6, channels: 3 } })
    .resize(64, 48)
    .png()
    .toBuffer()
}

let pictures
beforeAll(async () => {
  pictures = await Promise.all(Array.from({ length: 40 }, (_, seed) => noise(seed)))
})

const sourceOf = (name, rows) => put(join(fresh(), `${name}.jsonl`), asLines(rows))
const asks = (id, bytes, more = []) => row(id, [user(image(bytes), text(`What is ${id} here?`)), ...more])
const returning = (bytes) => [says(call("search", {})), result(image(bytes))]
const queryHashes = ({ messages, media }) =>
  messages.flatMap(({ role, parts }) =>
    parts.filter(({ type }) => role === "user" && type === "image").map((part) => media[part.media].sha256),
  )
const onSide = ({ rows }, side) => rows.filter(({ split }) => split === side)
const reasonsOf = ({ out }) => linesOf(join(out, "filtered.jsonl")).map(({ reason }) => reason)

/** The train rows of one export that show the query image of a test row of another. */
function leaksBetween(train, test) {
  const heldOut = new Set(onSide(test, "test").flatMap(queryHashes))
  expect(heldOut.size).toBeGreaterThan(0)
  const leaking = onSide(train, "train").filter(({ media }) => media.some(({ sha256 }) => heldOut.has(sha256)))
  return leaking.map(({ id }) => id)
}

it("leaves out a train row whose tool returns a held-out query image, and moves no row", async () => {
  const queries = pictures.slice(0, 20)
  const source = sourceOf(
    "set",
    queries.map((bytes, at) => asks(`r${at}`, bytes, returning(queries[(at + 1) % 20]))),
  )
  const apart = sourceOf(
    "set",
    queries.map((bytes, at) => asks(`r${at}`, bytes)),
  )
  const done = await run(source, HOLDOUT)
  const testIds = (one) => onSide(one, "test").map(({ id }) => id)
  expect(leaksBetween(done, done)).toEqual([])
  expect(testIds(done)).toEqual(testIds(await run(apart, HOLDOUT)))
  expect(new Set(reasonsOf(done))).toEqual(new Set(["held-out-image"]))
  expect(done.manifest.selection.warnings.join()).toMatch(/set\/r\d+ shows an image of set\/r\d+/)

  const onlyTrain = await run(source, { ...HOLDOUT, onlySplit: ["train"] })
  expect(onlyTrain.rows).toEqual(onSide(done, "train"))
})

it("knows what resize makes of held-out rows of a source that the export leaves out", async () => {
  const tasks = sourceOf(
    "tasks",
    pictures.slice(0, 20).map((bytes, at) => asks(`r${at}`, bytes)),
  )
  const first = await run(tasks, { to: "plain", transform: [RESIZE] })
  const resized = first.manifest.shards.flatMap(({ path }) => linesOf(join(first.out, path)))
  const rollouts = put(
    join(first.out, "rollouts.jsonl"),
    asLines(resized.map(({ source: _, ...one }) => ({ ...one, id: one.id.replace("/", "-") }))),
  )
  const options = { ...HOLDOUT, transform: [RESIZE] }
  const train = await run([tasks, `rollouts=${rollouts}`], { ...options, source: ["rollouts"] })
  const test = await run([tasks, `rollouts=${rollouts}`], { ...options, source: ["tasks"] })
  expect(onSide(train, "train").length).toBeGreaterThan(0)
  expect(leaksBetween(train, test)).toEqual([])
})

it("a flat image links nothing, and a near copy does with --near-duplicates", async () => {
  const black = await sharp({ create: { width: 64, height: 48, channels: 3, background: "black" } })
    .png()
    .toBuffer()
  const flat = pictures.slice(0, 20).map((bytes, at) => asks(`r${at}`, at % 2 ? black : bytes, returning(black)))
  expect((await run(sourceOf("set", flat), HOLDOUT)).rows).toHaveLength(20)

  const copies = await Promise.all(pictures.map((bytes) => sharp(bytes).jpeg({ quality: 98 }).toBuffer()))
  const rows = pictures.slice(0, 20).map((bytes, at) => asks(`r${at}`, bytes, returning(copies[(at + 1) % 20])))
  expect(reasonsOf(await run(sourceOf("set", rows), HOLDOUT))).toEqual([])
  expect(reasonsOf(await run(sourceOf("set", rows), { ...HOLDOUT, nearDuplicates: true }))).toContain("held-out-image")
})

it("draws from a source's train rows only, and keeps its test images from other sources' train rows", async () => {
  const own = pictures.slice(0, 20).map((bytes, at) => ({ ...asks(`r${at}`, bytes), split: at < 5 ? "test" : "train" }))
  const retold = { ...asks("retold", pictures[0]), split: "train" }
  const others = pictures.slice(0, 5).map((bytes, at) => asks(`o${at}`, bytes))
  const done = await run([sourceOf("own", [...own, retold]), sourceOf("other", others)], { holdout: { dev: 20 } })
  expect(onSide(done, "test").map(({ id }) => id)).toEqual(own.slice(0, 5).map(({ id }) => `own/${id}`))
  expect(onSide(done, "dev").length).toBeGreaterThan(0)
  expect(done.rows.map(({ id }) => id)).toContain("own/retold")
  expect(leaksBetween(done, done).filter((id) => id.startsWith("other/"))).toEqual([])
})

it("--dedup-rows keeps the test row of two that are equal", async () => {
  const twice = ["train", "test"].map((split) => ({ ...asks("same", pictures[0]), id: split, split }))
  expect((await run(sourceOf("set", twice), { dedupRows: true })).rows.map(({ id }) => id)).toEqual(["set/test"])
})

it("--decontaminate finds a benchmark's image in a tool's result", async () => {
  const benchmark = dirname(put(join(fresh("bench"), "a.png"), pictures[1]))
  const rows = [asks("a", pictures[0], returning(pictures[1])), asks("b", pictures[2])]
  expect((await run(sourceOf("set", rows), { decontaminate: [benchmark] })).rows.map(({ id }) => id)).toEqual(["set/b"])
})

it("gives the steps only the rows that --sample takes", async () => {
  const asked = new Set()
  const source = sourceOf(
    "set",
    pictures.map((bytes, at) => asks(`r${at}`, bytes)),
  )
  const watch = (one) => asked.add(one.id) && one
  const done = await run(source, { ...HOLDOUT, sample: { rows: 5 }, transform: [watch] })
  expect([done.rows.length, asked.size]).toEqual([5, 5])
})

it.each([1, 2, 3, 4, 5, 6, 7, 8])("no held-out query image is in train under random steps, seed %i", async (seed) => {
  const random = new Random(`steps ${seed}`)
  const any = () => pictures[random.between(0, pictures.length - 1)]
  const rowsOf = (count) =>
    Array.from({ length: count }, (_, at) => ({
      ...(random.between(0, 3) === 0
        ? row(`r${at}`, [user(text(`What is number ${at} here?`))])
        : asks(`r${at}`, any(), random.between(0, 2) === 0 ? returning(any()) : [])),
      extra: { pick: random.between(0, pictures.length - 1) },
    }))
  const sources = [sourceOf("a", rowsOf(20)), sourceOf("b", rowsOf(20))]
  const picked = (one, offset) => ({ type: "image", bytes: pictures[(one.extra.pick + offset) % pictures.length] })
  const question = (one) => one.messages.find(({ role }) => role === "user")
  const steps = [
    RESIZE,
    { ...RESIZE, where: "extra.pick < 20" },
    { system: "Be brief." },
    (one) => question(one).content.push(picked(one, 0)) && one,
    (one) => Object.assign(question(one), { content: [picked(one, 7), text("And this?")] }) && one,
    (one) => one.messages.splice(-1, 0, says(call("search", {})), result(picked(one, 13))) && one,
    (one) => (one.extra.pick % 9 === 0 ? "unlucky" : one),
  ]
  const transform = Array.from({ length: random.between(1, 3) }, () => steps[random.between(0, steps.length - 1)])
  const options = { ...HOLDOUT, holdoutSeed: seed }

  const before = await run(sources, options)
  const after = await run(sources, { ...options, transform })
  const narrow = await run(sources, { ...options, transform, source: ["b"], onlySplit: ["train"] })
  for (const train of [after, narrow]) {
    expect(leaksBetween(train, before)).toEqual([])
    expect(leaksBetween(train, after)).toEqual([])
  }
  const sides = new Map(before.rows.map(({ id, split }) => [id, split]))
  expect(after.rows.filter(({ id, split }) => (sides.get(id) ?? split) !== split)).toEqual([])
})
