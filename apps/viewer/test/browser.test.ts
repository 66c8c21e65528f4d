import { pathToFileURL } from "node:url"
import { EXPORTERS } from "@trajmill/dialects/registry/exporters"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { CHROMIUM } from "./chromium.ts"
import {
  BROKEN_LINE,
  HOSTILE,
  HOSTILE_ID,
  scratch,
  startViewer,
  succeed,
  writeHostile,
  writeSnapshots,
} from "./helpers.ts"
import { eachInPage, placeOf, soon } from "./pages.ts"

const at = scratch()

describe.skipIf(!CHROMIUM)("in Chromium", () => {
  let viewer, page, sources, complaints

  beforeAll(async () => {
    // Our own output and raw snapshots, side by side.
    const [openVisTool, ...raw] = await writeSnapshots(at("snapshots"))
    succeed("convert", openVisTool, await writeHostile(at("hostile")), "--out", at("out"), "--max-rejects", "3")
    sources = [at("out"), ...raw]
    viewer = await startViewer(sources)
  })
  afterAll(() => viewer?.stop())

  const { link, goTo, open, listed } = eachInPage(
    () => viewer.url,
    (own, logged) => {
      page = own
      complaints = logged
    },
  )
  const focused = () => page.evaluate("document.activeElement.dataset.id")
  const widthOf = (image) => image.evaluate((element) => element.naturalWidth)

  it("filters the list by a click on a bar, and gives the filter an address", async () => {
    await goTo("/")
    await page.getByRole("figure", { name: "Rows by domain" }).getByRole("link", { name: "Table" }).click()
    await soon(listed).toHaveLength(6)
    await soon(() => widthOf(page.locator(".cover img").first())).toBeGreaterThan(0)
    await page.reload()
    await soon(() => page.getByRole("checkbox", { name: "Table" }).isChecked()).toBe(true)
    await page.getByRole("checkbox", { name: "Visual Search" }).click()
    await soon(listed).toHaveLength(11)

    await goTo("/")
    await page.getByRole("figure", { name: "Calls per row" }).getByRole("link", { name: /^5: / }).click()
    await page.waitForURL("/rows?calls=5")
    await soon(listed).toHaveLength(2)
  })

  it("is searched and walked by keyboard", async () => {
    await goTo("/rows")
    await soon(listed).toHaveLength(50)
    await page.keyboard.press("/")
    await page.keyboard.type("fact-video")
    await soon(listed).toHaveLength(5)
    expect(await page.locator("mark").first().textContent()).toBe("FACT-video")
    for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key)
    await page.getByText("2 of 5 filtered").waitFor()
    await page.keyboard.press("ArrowRight")
    await page.getByText("ANSWER-video-000002").waitFor()
    await page.keyboard.press("Escape")
    await soon(focused).toBe("onesearch/video-000002")

    await page.getByRole("searchbox").fill("nothing has these words")
    await link("Show all rows").click()
    await soon(listed).toHaveLength(50)
    await page.locator(".row-link").last().focus()
    await page.keyboard.press("ArrowDown")
    await soon(focused).toBe((await viewer.api("rows", { page: 2 })).rows[0].id)
  })

  it("shows each call beside its result, with its box or point on the image", async () => {
    const id = "openvistool/gui_grounding-00000000"
    const { messages } = await viewer.api("row", { id })
    const calls = messages.flatMap(({ parts }) => parts.filter((part) => part.type === "tool_call"))
    const [, { crop }, { coordinate }] = calls.map((call) => JSON.parse(call.arguments))
    await open(id)
    const [second, last] = [1, 2].map((place) => page.locator(".exchange").nth(place))
    await second.scrollIntoViewIfNeeded()
    expect(await placeOf(second.locator(".marks rect"))).toEqual(crop)
    expect(await second.locator(".result").textContent()).toContain("crop_2")
    const [call, result] = await Promise.all([".call", ".result"].map((side) => second.locator(side).boundingBox()))
    expect([result.y, Math.round(result.x)]).toEqual([call.y, Math.round(call.x + call.width)])
    await last.scrollIntoViewIfNeeded()
    const [x1, y1, x2, y2] = await placeOf(last.locator(".marks circle"))
    expect(Math.hypot((x1 + x2) / 2 - coordinate[0], (y1 + y2) / 2 - coordinate[1])).toBeLessThan(1)

    const reasoning = page.locator("[data-role=assistant] .fold .prose").first()
    expect(await reasoning.isVisible()).toBe(false)
    await page.keyboard.press("r")
    await reasoning.waitFor()
    await second.getByRole("button", { name: "Schema" }).click()
    await page.getByRole("dialog").getByText("Cut out a region").waitFor()
    await page.keyboard.press("Escape")
    await link("Tool schemas").click()
    await soon(() => page.locator(".schemas details").count()).toBe(23)
  })

  it("plays a task's video, and keeps its targets in the judge's panel", async () => {
    const id = "onesearch/video-000000"
    const { targets } = await viewer.api("row", { id })
    await open(id)
    const judge = page.getByRole("complementary", { name: "Judge only" })
    await judge.getByText(targets.answer).waitFor()
    expect(await page.getByRole("region", { name: "Conversation" }).textContent()).not.toMatch(/ANSWER|FACT/)
    const marked = page.getByRole("button", { name: /, a target$/ })
    expect(await marked.count()).toBe(targets.frames.length)

    const video = page.locator("video")
    await page.getByRole("button", { name: "Go to 3" }).click()
    await soon(() => video.evaluate((player) => !player.seeking && player.readyState > 1 && player.currentTime)).toBe(
      3.5,
    )
    await video.evaluate((player) => player.play())
    await page.getByRole("button", { name: /^Frame 6/, pressed: true }).waitFor()

    await open("onesearch/single_image-000000")
    const { boxes } = (await viewer.api("row", { id: "onesearch/single_image-000000" })).targets
    expect(await placeOf(judge.locator(".marks rect").first())).toEqual(boxes[0])
    await open("onesearch/multi_image-000000")
    await page
      .getByText(/^Frame \d+ · target$/)
      .first()
      .waitFor()
  })

  it("shows a row as each trainer sees it, with what the export changes", async () => {
    await open("openvistool/web_to_html-00000004")
    await link("As the trainer sees it").click()
    const targets = page.getByRole("navigation", { name: "Targets" })
    for (const { name } of EXPORTERS) {
      await targets.getByRole("link", { name, exact: true }).click()
      await page.getByText(`--to ${name} `).waitFor()
    }
    await targets.getByRole("link", { name: "ms-swift" }).click()
    const { changes } = await viewer.api("export", { id: "openvistool/web_to_html-00000004", to: "ms-swift" })
    await page.getByRole("complementary", { name: "Changes" }).getByText(changes[0].detail).waitFor()
    await page.getByLabel("A record per step").click()
    await soon(() => page.getByRole("region", { name: "Record" }).count()).toBe(3)
  })

  it("shows rejects with their source rows", async () => {
    await goTo("/")
    await link("Rejects").click()
    await page.getByText(BROKEN_LINE, { exact: true }).waitFor()
    await link("media-missing").click()
    await page.getByText('"lost.png" is missing').waitFor()
    await page.getByText("Its image is missing.").first().waitFor()
    await link("arguments-schema").click()
    await link("openvistool/gui_grounding").click()
    await page.locator(".notice", { hasText: "arguments-schema" }).waitFor()
  })

  it("finds the other rows that use an image, and shows a TIFF", async () => {
    await open("hostile/twin")
    await page.getByTitle("Enlarge").click()
    await page.getByText("Also used by 1 other row").waitFor()
    expect(await listed()).toEqual([`hostile/${HOSTILE_ID}`])
    await open("hostile/scan")
    await soon(() => widthOf(page.locator(".marked img"))).toBe(200)
  })

  it("keeps a hostile row as text in every view", async () => {
    const expectText = async (least) => {
      await soon(() => page.getByText(HOSTILE).count()).toBeGreaterThanOrEqual(least)
      expect(await page.locator("main :is(script, style, video, [onerror], [href^=javascript])").count()).toBe(0)
    }
    await goTo("/?source=hostile")
    await expectText(3)
    await page.getByRole("figure", { name: "Calls by tool" }).getByRole("link").click()
    await soon(listed).toEqual([`hostile/${HOSTILE_ID}`])
    await expectText(5)
    await page.locator(".row-link").click()
    await page.getByText("9007199254740993").waitFor()
    expect(await page.locator(".call .scalar").first().textContent()).toBe("90.0")
    await expectText(7)
    for (const view of ["As the trainer sees it", "Tool schemas"]) {
      await link(view).click()
      await expectText(4)
    }
    succeed("stats", ...sources, "--html", at("page.html"))
    await page.goto(pathToFileURL(at("page.html")).href)
    await expectText(1)
    expect(await page.locator(".columns").count()).toBe(5)
  })

  it("follows the system's theme until the user chooses one", async () => {
    const brightness = () => page.evaluate("+getComputedStyle(document.documentElement).backgroundColor.match(/\\d+/)")
    await page.emulateMedia({ colorScheme: "dark" })
    await page.goto("/")
    expect(await brightness()).toBeLessThan(50)
    await page.getByRole("button", { name: "Use the light theme" }).click()
    await page.reload()
    await soon(brightness).toBeGreaterThan(200)
  })

  it("says why a row cannot be shown", async () => {
    await open("hostile/lost")
    await page.getByRole("alert").getByText('The row was rejected: "lost.png" is missing').waitFor()
    // The browser itself logs a response that is an error.
    expect(complaints.splice(0)).toEqual([expect.stringContaining("404")])
  })
})
