import { readFileSync, writeFileSync } from "node:fs"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { CHROMIUM } from "./chromium.ts"
import { scratch, startViewer } from "./helpers.ts"
import { eachInPage, soon } from "./pages.ts"
import { writeRollouts } from "./rollouts.ts"

const at = scratch()

const RECIPE = `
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
    await writeRollouts(at("runs"))
    writeFileSync(at("chats.jsonl"), CHATS.map((row) => JSON.stringify(row)).join("\n"))
    writeFileSync(at("tools.json"), '[{"name": "look"}]')
    writeFileSync(at("watch.mjs"), WATCH)
    writeFileSync(at("recipe.yaml"), RECIPE)
    viewer = await startViewer([at("recipe.yaml")])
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
    await page.goto("/findings")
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
