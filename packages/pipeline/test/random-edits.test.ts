import { join } from "node:path"
import { Random } from "@trajmill/testkit/random/random"
import { expect, it } from "vitest"
import { asLines, fresh, numberedPicture, put, run } from "./inputs-support.ts"
import { call, result, row, says, schema, text, user } from "./steps-support.ts"
import { hashesOf } from "./watched-storage.ts"

const STEPS = [
  { system: "Look first." },
  { "mask-calls": { result: "^Error" } },
  { "rename-tool": { from: "look", to: "zoom" } },
  { answer: "<answer>{answer}</answer>" },
  { replace: { find: "tide", with: "wave" }, where: "calls > 0" },
  (given) => (given.id.endsWith("7") ? "unlucky" : given),
]
const OPTIONS = [
  { holdout: { test: 30 } },
  { dedupRows: true },
  { shuffle: true },
  { where: ["turns > 2"] },
  { maxTokens: 90 },
  { limit: 9 },
  { to: "ms-swift" },
  { shardSize: 4000 },
]
const PICTURES = 6

function randomRow(random, id) {
  const shown = random.between(0, 1) ? [{ type: "image", path: `${random.between(1, PICTURES)}.jpg` }] : []
  const question = user(...shown, text(`How high is the tide at ${random.between(1, 9)}?`))
  const looks = [says(call("look", { hour: random.between(1, 2) })), result(text(random.pick(["Error", "High."])))]
  return row(`r${id}`, [question, ...(random.between(0, 2) ? looks : [])], { tools: [schema("look")] })
}

const toggled = (list, item) => (list.includes(item) ? list.filter((one) => one !== item) : [...list, item])

it.each([1, 2, 3, 4, 5, 6])("writes a clean run's bytes after each random edit, seed %i", async (seed) => {
  const random = new Random(`edits ${seed}`)
  const folder = fresh()
  const out = fresh("out")
  let made = 0
  const paint = (name) => put(join(folder, `${name}.jpg`), numberedPicture(made++))
  for (let name = 1; name <= PICTURES; name++) paint(name)
  const rows = Array.from({ length: 24 }, () => randomRow(random, made++))
  let steps = STEPS.filter(() => random.between(0, 1))
  let options = OPTIONS.filter(() => random.between(0, 2) === 0)
  const anyPlace = () => random.between(0, rows.length - 1)
  const edits = [
    () => rows.splice(anyPlace(), 0, randomRow(random, made++)),
    () => rows.splice(anyPlace(), 1),
    () => rows.push(...rows.splice(anyPlace(), 1)),
    () => Object.assign(rows[anyPlace()], { messages: randomRow(random, 0).messages }),
    () => paint(random.between(1, PICTURES)),
    () => {
      steps = toggled(steps, random.pick(STEPS))
    },
    () => {
      options = toggled(options, random.pick(OPTIONS))
    },
  ]

  for (let round = 0; round < 10; round++) {
    const source = put(join(folder, "set.jsonl"), asLines(rows))
    const all = Object.assign({ transform: steps }, ...options)
    const clean = await run(source, all)
    const again = await run(source, { ...all, out })
    expect([clean.error, again.error], `round ${round}`).toEqual([undefined, undefined])
    expect(hashesOf(out), `round ${round}`).toEqual(hashesOf(clean.out))
    for (let count = random.between(1, 2); count > 0; count--) random.pick(edits)()
  }
})
