import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { BOX_PLACE, DEEP, writeCases } from "./cases.ts"
import { CHROMIUM } from "./chromium.ts"
import { scratch, startViewer, succeed, writeSnapshots } from "./helpers.ts"
import { eachInPage, holdBack, placeOf, rowHref, soon } from "./pages.ts"

const at = scratch()

function spoilSecondBox(snapshot) {
  const file = join(snapshot, "evgr_gt", "single_image.jsonl")
  const [first, second, ...others] = readFileSync(file, "utf8").split("\n")
  const { id, claim_facts } = JSON.parse(second)
  const spoiled = JSON.stringify({ id, claim_facts, gt_bboxes: [[700, 0, 100, 1400]] })
  writeFileSync(file, [first, "", spoiled, ...others].join("\n"))
}

describe.skipIf(!CHROMIUM)("what the viewer shows", () => {
  let viewer, page, complaints, vcTooler, cases

  beforeAll(async () => {
    const snapshots = await writeSnapshots(at("snapshots"))
    spoilSecondBox(snapshots[2])
    vcTooler = snapshots[1]
    cases = await writeCases(at("cases"))
    viewer = await startViewer([...snapshots, ...cases])
  })
  afterAll(() => viewer?.stop())

  const { link, open, goTo, listed, allowFailedRequests } = eachInPage(
    () => viewer.url,
    (own, logged) => {
      page = own
      complaints = logged
    },
  )
  const idsOf = async (query) => (await viewer.api("rows", query)).rows.map(({ id }) => id)
  async function turnTo(id, more = "") {
    await goTo(`/row?id=${id}${more}`)
    await page.locator(`.tabs [aria-current][href*="${id}"]`).waitFor()
    await soon(() => page.locator("[data-checking=true]").count()).toBe(0)
  }

  it("draws each box where it belongs, and says how its convention is known", async () => {
    for (const [id, image, basis] of [
      ["cases/recalled", "photo.png", "pixels, only read from the schema's wording."],
      ["cases/xywh", "photo.png", "pixels xywh, only read from the schema's wording."],
      ["cases/yxyx", "photo.png", "0-1000 yxyx, only read from the schema's wording."],
      ["cases/denied", "photo.png", "pixels, only read from the schema's wording, which gives no order"],
      ["cases/spaces", "photo.png", "pixels, only read"],
      ["cases/turned", "turned.jpg", "pixels, proved by this tool's crops."],
      ["cases/proved-1", "photo.png", "pixels, proved by this tool's crops."],
      ["rewritten/in-pixels", "photo.png", "pixels, only read"],
      ["rewritten/as-published", "photo.png", "0-1000, stated by the dataset."],
    ]) {
      await turnTo(id)
      const call = page.locator(".call").last()
      await call.scrollIntoViewIfNeeded()
      expect([id, await placeOf(call.locator(".marks rect")), await call.locator("img").getAttribute("alt")]).toEqual([
        id,
        BOX_PLACE,
        image,
      ])
      expect(await call.locator(".basis").textContent()).toContain(basis)
    }
    await turnTo("cases/centre")
    expect(await page.locator(".basis").textContent()).toMatch(/^Not drawn: .* a centre and two sides/)
    expect(await page.locator(".marks").count()).toBe(0)
    await turnTo("cases/outside")
    expect(await page.locator(".basis").textContent()).toContain("a box lies outside its image")
  })

  it("says beside each crop whether its box gives it, and which turns carry loss", async () => {
    const verdicts = () => page.locator(".result .verdict").allInnerTexts()
    await turnTo("cases/proved-2")
    expect(await verdicts()).toEqual(["The box gives this crop."])
    await turnTo("cases/mismatch")
    expect(await verdicts()).toEqual(["The box does not give this crop."])

    await turnTo("cases/losses")
    const turns = await page.locator(".turn").all()
    expect(await Promise.all(turns.map((turn) => turn.locator(".loss").allTextContents()))).toEqual([
      [],
      ["masked from the loss"],
      ["carries loss by part", "masked from the loss", "carries loss"],
      ["carries loss"],
    ])
  })

  it("opens a long screenshot at its own width, and zooms it", async () => {
    await open("cases/tall")
    await page.getByTitle("Enlarge").click()
    const size = () => page.locator(".stage img").boundingBox()
    await soon(size).toMatchObject({ width: 600, height: 9000 })
    await page.keyboard.press("+")
    await soon(size).toMatchObject({ width: 900 })
    await page.getByRole("button", { name: "Fit" }).click()
    expect((await size()).height).toBeLessThan(720)
    await page.getByRole("button", { name: "Actual size" }).click()
    const { width, y } = await size()
    // The middle stays in the middle.
    expect([width, Math.round(-y / 1000)]).toEqual([600, 4])
  })

  it("lists shared images, and marks them in their rows", async () => {
    await goTo("/?source=cases")
    await link(/^Shared/)
      .first()
      .click()
    const items = page.getByRole("navigation", { name: "Shared media" }).getByRole("link")
    await soon(() => items.allTextContents()).toEqual(["14 rowscases + rewritten", "5 rowscases", "3 rowscases"])
    await items.last().click()
    await soon(listed).toEqual(["cases/recalled", "cases/spaces", "cases/mismatch"])
    await page.locator(".row-link", { hasText: "2 shared" }).last().click()
    await page.locator(".result").getByText("also in 2 other rows").waitFor()
    expect(await idsOf({ source: "cases", sharing: "rows" })).not.toContain("cases/tall")
  })

  it("keeps the filter when a bar is clicked", async () => {
    const bar = (plot, name) => page.getByRole("figure", { name: plot }).getByRole("link", { name }).first()
    const overview = () =>
      page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: "Overview" }).click()
    await goTo("/")
    await bar("Calls by tool", /^rotate \d/).click()
    const rotating = await idsOf({ tool: "rotate" })
    await soon(listed).toEqual(rotating)
    await overview()
    await bar("Calls by tool", "crop 9 ").click()
    await soon(listed).toEqual(rotating)

    await goTo("/?source=cases&size=9000")
    await bar("by longer side", /^9,000/).click()
    await soon(listed).toEqual(["cases/tall"])
    await goTo("/?source=rewritten")
    await bar("shared between sources", "cases + rewritten").click()
    await soon(listed).toEqual(["rewritten/in-pixels", "rewritten/as-published"])
    await goTo("/?source=cases")
    await bar("Findings by code", "arguments-schema 1 ").click()
    await soon(() => page.locator(".finding .id").allTextContents()).toEqual(["cases/deep"])
  })

  it("finds text as the page shows it, and none across two messages", async () => {
    await goTo("/rows?source=cases")
    await page.getByRole("searchbox").fill('show "/mnt/data/crop_1.jpg"')
    await soon(listed).toEqual(["cases/texts"])
    await page.locator(".row-link").click()
    expect(await page.locator(".call mark").textContent()).toBe('show "/mnt/data/crop_1.jpg"')
    for (const q of [
      "東京タワー",
      "wide\u3000space and hard\u00a0space",
      "wide space",
      "[1, 2], [3,4]",
      "walrus",
      "narwhal",
    ])
      expect(await idsOf({ q }), q).toEqual(["cases/texts"])
    expect(await idsOf({ q: "walrus narwhal" })).toEqual([])
  })

  it("finds any text of a row's page", async () => {
    const ids = [
      "cases/texts",
      "cases/deep",
      "openvistool/web_to_html-00000004",
      "vc-tooler/1",
      "onesearch/single_image-000000",
      "onesearch/video-000000",
    ]
    const ofTheRow = "h1.id, .chips > .chip:not([data-tone]), .notice > *, .prose, .code, .call code.grow, .judge code"
    let searches = 0
    for (const id of ids) {
      for (const view of ["", "&view=tools"]) {
        await turnTo(id, view)
        await page.locator("main details").evaluateAll((folds) => folds.map((fold) => fold.setAttribute("open", "")))
        const more = page.getByRole("button", { name: /^Show .* more/ })
        while ((await more.count()) > 0) await more.evaluateAll((buttons) => buttons.map((button) => button.click()))
        const texts = await page.locator(`main :is(${ofTheRow}):not(.basis *)`).allInnerTexts()
        // Of many schemas, the first and the last.
        for (const text of view ? new Set([texts.at(-1), texts.find((one) => one.startsWith("{")) ?? id]) : texts) {
          for (const q of text.match(/\S.{0,399}/gsu) ?? []) {
            expect(
              (await viewer.api("place", { id, q, ...(view && { schemas: "yes" }) })).position,
              `${id}: ${q}`,
            ).not.toBeNull()
            searches++
          }
        }
      }
    }
    expect(searches).toBeGreaterThan(60)
  })

  it("shows JSON that is too deep as text, and survives a row that it cannot lay out", async () => {
    await goTo("/findings?code=limit-exceeded")
    await page.locator(".code", { hasText: DEEP }).waitFor()
    await turnTo("cases/deep")
    await page.locator(".call", { hasText: DEEP }).waitFor()
    await turnTo("cases/nearly-deep", "&view=trainer&to=trl")
    await page.getByRole("region", { name: "Record" }).getByText("bottom").waitFor()

    const row = await viewer.api("row", { id: "cases/xywh" })
    await page.route("**/api/row?id=cases/xywh", (route) => route.fulfill({ json: { ...row, messages: "No list." } }))
    await page.goto("/row?id=cases/xywh")
    await page.locator(".code", { hasText: "No list." }).waitFor()
    expect(complaints.splice(0)).toEqual([expect.stringContaining("TypeError")])
    await page.keyboard.press("ArrowRight")
    await page.getByText("Not drawn").waitFor()
    // The app would keep the false row for the next test.
    await page.goto("about:blank")
  })

  it("shows a bad target at its own file, line and record", async () => {
    await goTo("/findings?code=box-invalid")
    await page.getByText("onesearch · evgr_gt/single_image.jsonl · line 3 · gt_bboxes").waitFor()
    await page.locator(".code", { hasText: "[700, 0, 100, 1400]" }).waitFor()
  })

  it("is legible at 375 pixels, as is the page of stats, whose text tokens leave out embedded images", async () => {
    const stats = JSON.parse(succeed("stats", vcTooler, cases[0], "--skip-media", "--json", "--html", at("stats.html")))
    const withMedia = (await viewer.api("stats", { source: "vc-tooler" })).stats.histograms.tokens
    // The needs count each source's text in another way.
    const [embedding, loose] = stats.needs.map(({ tokens }) => tokens)
    expect(embedding).toBeLessThan(withMedia.sum)
    expect([stats.tokensCount, stats.histograms.tokens.sum]).toEqual(["text", embedding + loose])

    await page.setViewportSize({ width: 375, height: 700 })
    const flaws = () =>
      page.evaluate(() => {
        const shown = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility())
        const ticks = shown(".columns text")
          .map((tick) => tick.getBoundingClientRect())
          .filter(({ width }) => width > 0)
        const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
        return {
          sideways: document.documentElement.scrollWidth - innerWidth > 0,
          tiny: ticks.filter(({ height }) => height < 11).length,
          overlapping: ticks.filter((tick) => ticks.some((other) => meet(tick, other))).length,
          cut: shown(".label").filter((label) => label.scrollWidth > label.clientWidth).length,
        }
      })
    for (const [href, ready] of [
      ["/", ".columns"],
      ["/rows?source=cases", ".row-link"],
      ["/row?id=onesearch/video-000000", "video"],
      ["/row?id=vc-tooler/1&view=trainer", ".record"],
      ["/findings", ".finding"],
      [pathToFileURL(at("stats.html")).href, ".columns"],
    ]) {
      await (href.startsWith("/") ? goTo(href) : page.goto(href))
      await page.locator(ready).first().waitFor()
      expect({ href, ...(await flaws()) }).toEqual({ href, sideways: false, tiny: 0, overlapping: 0, cut: 0 })
    }
    await page.getByText("Text tokens per row").waitFor()
  })

  it("loses no key, however fast they come and wherever the focus is", async () => {
    const ids = await idsOf({})
    await page.goto(rowHref(ids[0]))
    await page.getByText(/^1 of/).waitFor()
    // No answer comes until all the keys have been pressed.
    const release = await holdBack(page, "**/api/place*")
    for (let presses = 0; presses < 10; presses++) await page.keyboard.press("ArrowRight")
    release()
    await page.getByText(/^11 of/).waitFor()
    expect(await page.locator("h1").textContent()).toBe(ids[10])

    for (const href of [page.url(), "/"]) {
      await goTo(href)
      await page.keyboard.type("/walrus")
      await soon(listed).toEqual(["cases/texts"])
    }

    await goTo("/row?id=onesearch/video-000000")
    const video = page.locator("video")
    await soon(() => video.evaluate((player) => player.readyState)).toBeGreaterThan(1)
    // The player's own Play button.
    await video.click({ position: { x: 24, y: 272 } })
    await soon(() => video.evaluate((player) => player.currentTime)).toBeGreaterThan(0)
    await page.keyboard.press("Escape")
    await page.waitForURL(/\/rows/)
  })

  it("does not keep a first answer that comes after the media has been read", async () => {
    const [status, { stats }] = [await viewer.api("status"), await viewer.api("stats")]
    const reading = { ...status, revision: 1, mediaRead: false, work: { label: "Reading media", share: null } }
    let isReading = true
    await page.route("**/api/status", (route) => route.fulfill({ json: isReading ? reading : status }))
    let asked = 0
    const early = { json: { stats: { ...stats, media: null }, searched: null } }
    const release = await holdBack(page, "**/api/stats", (route) =>
      asked++ === 0 ? route.fulfill(early) : route.continue(),
    )
    await Promise.all([page.waitForRequest("**/api/stats"), page.goto("/")])
    isReading = false
    await page.getByText("Reading media").waitFor({ state: "hidden" })
    release()
    await page.locator(".headlines").getByText("deduplicated").waitFor()
  })

  it("goes on with the arrow keys after Try again", async () => {
    await page.route(/api\/(row|place)\?/, (route) => route.abort())
    await page.goto(rowHref("cases/xywh"))
    await page.getByRole("button", { name: "Try again" }).waitFor()
    await page.unrouteAll()
    await page.getByRole("button", { name: "Try again" }).click()
    await page.getByText("Where?").waitFor()
    await page.locator("[title='Next row'][href]").waitFor()
    await page.keyboard.press("ArrowRight")
    await page.getByRole("heading", { name: "cases/centre" }).waitFor()
    allowFailedRequests()
  })
})
