import { writeFileSync } from "node:fs"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { CHROMIUM } from "./chromium.ts"
import { scratch, startViewer } from "./helpers.ts"
import { eachInPage, soon } from "./pages.ts"
import { writeRollouts } from "./rollouts.ts"

const at = scratch()

const RECIPE = `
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
    await writeRollouts(at("runs"))
    writeFileSync(at("recipe.yaml"), RECIPE)
    viewer = await startViewer([at("recipe.yaml")])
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
    await open("rollouts/alone")
    expect(await region("extra.judge").locator(".prose").innerText()).toBe('It says "red".\n<b>Right.</b>')
  })
})
