import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { BOX_PLACE, writeCases } from "./cases.ts"
import { CHROMIUM } from "./chromium.ts"
import { linesOf, scratch, startViewer, succeed } from "./helpers.ts"
import { eachInPage, placeOf, rowHref, soon } from "./pages.ts"
import { writeRollouts } from "./rollouts.ts"

const at = scratch()
beforeAll(() => writeRollouts(at("runs")))

describe.skipIf(!CHROMIUM)("a recipe", () => {
  let viewer, page
  const RECIPE = `
sources: [cases/cases.jsonl]
max-rejects: 1
exports:
  - { out: first }
  - out: sft
    to: ms-swift
    format: jsonl
    columns: { origin: "\${id}" }
    exclude: { modality: text }
    transform:
      - system: Look closely.
      - coordinates: { to: 0-1000 }
`

  beforeAll(async () => {
    await writeCases(at("cases"))
    writeFileSync(at("recipe.yaml"), RECIPE)
    viewer = await startViewer([at("recipe.yaml"), "--export", "sft"])
  })
  afterAll(() => viewer?.stop())

  const { link, goTo, open, listed } = eachInPage(
    () => viewer.url,
    (own) => {
      page = own
    },
  )

  it("shows a row before and after its steps, with the differences marked", async () => {
    await open("cases/proved-1")
    const changes = page.getByRole("region", { name: "Before and after" })
    await changes.waitFor()
    expect(await changes.locator("del").allTextContents()).toEqual(["40", "60", "200", "210"])
    expect(await changes.locator("ins").allTextContents()).toEqual(["Look closely.", "100", "200", "500", "700"])

    for (const [view, basis] of [
      ["Before", "pixels, proved by this tool's crops."],
      ["After", "0-1000, stated by the row."],
    ]) {
      await link(view).click()
      await page.getByText(basis).scrollIntoViewIfNeeded()
      expect(await placeOf(page.locator(".marks rect"))).toEqual(BOX_PLACE)
    }
    const found = await viewer.api("rows", { q: "[40, 60, 200, 210]" })
    expect(found.rows.find(({ id }) => id === "cases/proved-1").preview).toMatch(/^Before the steps: /)
  })

  it("writes nothing, and has the rows, reasons and records that the run then has", async () => {
    await goTo("/")
    await page.getByText("Nothing has been written").waitFor()
    await link(/^Filtered/).click()
    await page.getByRole("checkbox", { name: "convention-unknown" }).click()
    await soon(listed).toContain("cases/centre")
    await link("cases/centre").click()
    await page.getByText("The export leaves this row out, at the step coordinates.").waitFor()
    expect([existsSync(at("sft")), existsSync(at("first"))]).toEqual([false, false])

    succeed("run", at("recipe.yaml"))
    const filtered = (await viewer.api("rows", { filtered: "yes" })).rows.map(({ id, filtered }) => ({
      id,
      ...filtered,
    }))
    expect(new Set(filtered.map(({ reason }) => reason)).size).toBeGreaterThan(1)
    expect(filtered).toEqual(linesOf(at("sft", "filtered.jsonl")))
    const { shards } = JSON.parse(readFileSync(at("sft", "manifest.json"), "utf8"))
    const { rows } = await viewer.api("rows")
    const shown = await Promise.all(rows.map(({ id }) => viewer.api("export", { id, to: "ms-swift" })))
    expect(shown.map(({ records }) => JSON.parse(records[0].json))).toEqual(
      shards.flatMap(({ path }) => linesOf(at("sft", path))),
    )
  })
})

const STEPS = `
sources: [runs/rollouts.jsonl, chats.jsonl]
exports:
  - out: sft
    to: ms-swift
    where: '!id.endsWith("unwanted")'
    max-tokens: 2000
    dedup-rows: true
    transform:
      - replace: { find: done, with: finished }
      - system: Look closely.
      - tools: { schemas: tools.json }
      - replace: { find: finished, with: complete }
      - script: watch.mjs
      - answer: "<answer>{answer}</answer>"
      - resize: { max-pixels: 30000, stale: keep }
        where: id.endsWith("picture")
`

/** Writes down each row that it gets, as a judge's server would. */
const WATCH = `
import { appendFileSync } from "node:fs"
export default function transform(row) {
  appendFileSync(${JSON.stringify(at("seen.jsonl"))}, JSON.stringify(row) + "\\n")
  return row
}
`

const chat = (id, question, turns = []) => ({
  plain: 1,
  id,
  messages: [{ role: "user", content: question }, ...turns, { role: "assistant", content: "done" }],
})
const CHATS = [
  chat("first", "Go."),
  chat("twin", "Go."),
  chat("unwanted", "Stop."),
  chat("long", "Go on and on. ".repeat(1000)),
  chat("picture", [{ type: "image", path: "runs/red.png" }]),
  chat("spinner", "Turn.", [
    { role: "assistant", content: [{ type: "tool_call", name: "rotate", arguments: {} }] },
    { role: "tool", content: "Turned." },
  ]),
]

describe.skipIf(!CHROMIUM)("a recipe's steps", () => {
  let viewer, page

  beforeAll(async () => {
    writeFileSync(at("chats.jsonl"), CHATS.map((row) => JSON.stringify(row)).join("\n"))
    writeFileSync(at("tools.json"), '[{"name": "look"}]')
    writeFileSync(at("watch.mjs"), WATCH)
    writeFileSync(at("steps.yaml"), STEPS)
    viewer = await startViewer([at("steps.yaml")])
  })
  afterAll(() => viewer?.stop())

  const { link, open, goTo } = eachInPage(
    () => viewer.url,
    (own) => {
      page = own
    },
  )
  const steps = () => page.getByRole("navigation", { name: "Steps" }).getByRole("link")
  async function editsOf(step) {
    await steps().nth(step).and(page.locator("[aria-current]")).waitFor()
    return [await page.locator(".changes del").allTextContents(), await page.locator(".changes ins").allTextContents()]
  }

  it("goes through the steps one by one, and asks no script again", async () => {
    const seen = readFileSync(at("seen.jsonl"), "utf8")
    await open("chats/first")
    await soon(() => steps().allTextContents()).toEqual([
      "All steps",
      "1. replace changed",
      "2. system changed",
      "3. tools changed",
      "4. replace changed",
      "5. watch.mjs no change",
      "6. answer changed",
      "7. resize no change",
    ])
    const edits = []
    for (let step = 1; step <= 6; step++) {
      await page.keyboard.press("]")
      edits.push(await editsOf(step))
    }
    expect(edits).toEqual([
      [["done"], ["finished"]],
      [[], ["Look closely."]],
      [[], [expect.stringContaining('"look"')]],
      [["finished"], ["complete"]],
      [[], []],
      [[], ["<answer>", "</answer>"]],
    ])
    expect(seen).toContain("complete")
    expect(readFileSync(at("seen.jsonl"), "utf8")).toBe(seen)
  })

  it("shows an image as each step had it", async () => {
    const widths = () =>
      page.locator(".changes img:visible").evaluateAll((images) => images.map(({ naturalWidth }) => naturalWidth))
    await open("chats/picture", { step: 7 })
    await soon(widths).toEqual([256, 200])
  })

  it("says what left a row out, shows the steps before that, and has no record for a trainer", async () => {
    await goTo("/findings")
    for (const [id, why] of [
      ["unwanted", 'Why: not true: !id.endsWith("unwanted")'],
      ["long", "and --max-tokens is 2000"],
      ["twin", "It repeats chats/first."],
      ["spinner", "at the step tools. Why: a call of rotate"],
    ]) {
      await goTo(`/row?id=chats/${id}&view=trainer`)
      await page.locator(`.tabs [aria-current][href*="${id}"]`).waitFor()
      await page.locator(".state h3, .record").first().waitFor()
      expect(await page.locator(".notice[data-tone=error]").textContent()).toContain(why)
      expect(await page.locator(".record").count()).toBe(0)
    }
    await link("Changes").click()
    await soon(() => steps().locator(".note").allTextContents()).toEqual([
      "changed",
      "changed",
      "left out",
      ...Array(4).fill("not reached"),
    ])
  })
})

const PAIRING = `
sources: [runs/rollouts.jsonl]
exports:
  - out: dpo
    transform:
      - group-stats: { group: extra.task, of: extra.score, as: solved }
      - pairs: { group: extra.task, by: extra.score }
`

describe.skipIf(!CHROMIUM)("a recipe that scores and pairs rollouts", () => {
  let viewer, page

  beforeAll(async () => {
    writeFileSync(at("pairing.yaml"), PAIRING)
    viewer = await startViewer([at("pairing.yaml")])
  })
  afterAll(() => viewer?.stop())

  const { link, open } = eachInPage(
    () => viewer.url,
    (own) => {
      page = own
    },
  )
  const region = (name) => page.getByRole("region", { name })

  it("shows a pair's endings side by side, each with its boxes on its own images", async () => {
    await open("rollouts/right", { view: "content" })
    await page.locator("[data-checking=false]").waitFor()
    const imagesIn = (side) =>
      region(side)
        .locator("img")
        .evaluateAll((images) => images.map(({ alt }) => alt))
    // The first call's image, its result, and the second call's image.
    expect(await imagesIn("Chosen")).toEqual(["gray.png", "green.png", "green.png"])
    expect(await imagesIn("Rejected")).toEqual(["gray.png", "red.png", "red.png"])
    const [chosen, rejected] = [await region("Chosen").boundingBox(), await region("Rejected").boundingBox()]
    expect([rejected.y, rejected.x > chosen.x + chosen.width]).toEqual([chosen.y, true])

    await link("Changes").click()
    await soon(() => page.locator(".pair:has(.absent) h3").allTextContents()).toContain("rejected side: assistant")
    const { stats } = await viewer.api("stats")
    expect([stats.kinds, stats.sequences]).toEqual([[{ name: "pair", rows: 1 }], []])
  })

  it("opens a row with what the steps found beside it, even a row that is left out", async () => {
    const found = page.getByRole("complementary", { name: "Found by the steps" })
    for (const [id, solved] of [
      ["rollouts/right", "count 2 mean 0.5 min 0 max 1"],
      ["rollouts/alone", "count 1 mean 1 min 1 max 1"],
    ]) {
      await open(id)
      await region("Conversation").waitFor()
      expect((await region("extra.solved").locator("dl").innerText()).replace(/\s+/g, " ")).toBe(solved)
      const [panel, conversation] = [await found.boundingBox(), await region("Conversation").boundingBox()]
      expect([panel.y < 300, panel.x > conversation.x + conversation.width]).toEqual([true, true])
      expect(await region("Conversation").textContent()).not.toContain("solved")
    }
  })

  it("shows an answer that is a text as prose", async () => {
    const row = await viewer.api("row", { id: "rollouts/alone" })
    const found = [{ key: "judge", json: JSON.stringify('It says "red".\n<b>Right.</b>') }]
    await page.route(/api\/row\?/, (route) => route.fulfill({ json: { ...row, found } }))
    await page.goto(rowHref("rollouts/alone"))
    expect(await region("extra.judge").locator(".prose").innerText()).toBe('It says "red".\n<b>Right.</b>')
  })
})
