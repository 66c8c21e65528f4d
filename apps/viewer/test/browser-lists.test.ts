import { mkdirSync, renameSync, writeFileSync } from "node:fs"
import { loadSharp } from "@trajmill/io/media/probe"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { BOX, BOX_PLACE } from "./cases.ts"
import { CHROMIUM } from "./chromium.ts"
import { scratch, startViewer } from "./helpers.ts"
import { failureOf } from "./in-process.ts"
import { eachInPage, holdBack, placeOf, soon } from "./pages.ts"

const at = scratch()

const TOOLS = [
  {
    name: "look",
    description: "It may raise an Error.",
    parameters: { properties: { box: { description: "[x1, y1, x2, y2] in pixels." } } },
  },
]
const row = (id, images, result = "Seen.", more = {}) => ({
  plain: 1,
  id,
  tools: TOOLS,
  messages: [
    { role: "user", content: [...images.map((path) => ({ type: "image", path })), { type: "text", text: "Where?" }] },
    { role: "assistant", content: [{ type: "tool_call", name: "look", arguments: { box: BOX } }] },
    { role: "tool", content: result },
    { role: "assistant", content: "There." },
  ],
  ...more,
})
const SOURCES = {
  a: [row("both", ["x.png", "y.png"], '{"city": "\\u5317\\u4EAC"}'), row("one", ["y.png"], "Error: no cafe\u0301")],
  b: [row("x", ["x.png"]), row("turned", ["turned.webp"]), row("lost", ["lost.png"])],
  many: Array.from({ length: 230 }, (_, place) => row(`${229 - place}`, [], "Seen.", { domain: `d${1000 + place}` })),
}

async function exportAnew(sources, colour) {
  const sharp = await loadSharp()
  const picture = (background, width, height) => sharp({ create: { width, height, channels: 3, background } })
  await picture(colour, 40, 30).toFile(at("in", "x.png"))
  await picture("blue", 40, 30).toFile(at("in", "y.png"))
  await picture("gray", 300, 400).withMetadata({ orientation: 6 }).toFile(at("in", "turned.webp"))
  for (const [name, rows] of Object.entries(sources))
    writeFileSync(at("in", `${name}.jsonl`), rows.map((one) => JSON.stringify(one)).join("\n"))
  const files = Object.keys(sources).map((name) => at("in", `${name}.jsonl`))
  expect(await failureOf({ sources: files, out: at("out") })).toBeNull()
}

describe.skipIf(!CHROMIUM)("lists and figures", () => {
  let viewer, page

  beforeAll(async () => {
    mkdirSync(at("in"))
    await exportAnew(SOURCES, "red")
    viewer = await startViewer([at("out")])
  })
  afterAll(() => viewer?.stop())

  const { link, open, goTo, listed, allowFailedRequests } = eachInPage(
    () => viewer.url,
    (own) => {
      page = own
    },
  )
  const plot = (name) => page.getByRole("figure", { name })
  const tab = (name) => page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name })
  const headline = () => page.locator(".headlines > div").first().innerText()
  async function search(text) {
    await page.getByRole("searchbox").fill(text)
    await page.waitForURL((url) => url.searchParams.get("q") === text)
    await page.locator("[aria-busy=false]").waitFor()
    await page.getByText("of the rows searched").waitFor({ state: "hidden" })
    return listed()
  }

  it("lists under Shared only the images that the chosen sources share", async () => {
    await goTo("/")
    await plot("shared between sources").getByRole("link", { name: "a + b" }).click()
    await tab("Shared").click()
    await page.locator(".gallery").waitFor()
    expect(await page.locator(".gallery a").allTextContents()).toEqual(["2 rowsa + b"])
  })

  it("gives both numbers for a bar that counts images", async () => {
    await goTo("/")
    expect(await plot("shared between sources").getByRole("link").textContent()).toMatch(/, in 2 rows$/)
    const bar = plot("by longer side").getByRole("link").first()
    expect(await bar.textContent()).toMatch(/: 2 \(67%, in 3 rows\)$/)
    await bar.click()
    await page.getByText(/^2 images with a longer side of .*, in 3 rows\.$/).waitFor()
  })

  it("counts a source's rejects in its overview, and claims nothing of rejects under another filter", async () => {
    await goTo("/?source=b")
    expect(await headline()).toContain("and 1 rejected")
    await plot("Findings by code").getByRole("link", { name: "media-missing" }).click()
    await soon(() => page.locator(".finding .id").allTextContents()).toEqual(["b/lost"])
    await goTo("/?source=a")
    await soon(() => plot("Findings by code").textContent()).toContain("No errors and no warnings.")
    await goTo("/?source=b&modality=text")
    await soon(() => plot("Findings by code").textContent()).toMatch(/without rejects.*No warnings\.$/)
  })

  it.each([
    ["北京", "a/both", "\\u5317\\u4EAC"],
    ["CAFÉ", "a/one", "cafe\u0301"],
  ])("finds %s however a row spells it, and picks it out", async (text, id, spelled) => {
    await goTo("/rows")
    expect(await search(text)).toEqual([id])
    await page.locator(".row-link").click()
    expect(await page.locator(".result mark").textContent()).toBe(spelled)
  })

  it("searches tool schemas only if asked to", async () => {
    await goTo("/rows")
    expect(await search("Error")).toEqual(["a/one"])
    await page.getByRole("checkbox", { name: "Also in tool schemas" }).click()
    await page.getByText("1–50 of 234").waitFor()
  })

  it("lists an exact id first, and walks on from it", async () => {
    await goTo("/rows")
    expect((await search("many/22")).slice(0, 2)).toEqual(["many/22", "many/229"])
    await page.locator(".row-link").first().click()
    await page.getByText("1 of 11").waitFor()
    await page.keyboard.press("ArrowRight")
    await page.getByRole("heading", { name: "many/229" }).waitFor()
  })

  it("opens no row of the old list on a quick Enter", async () => {
    await page.goto("/rows")
    await soon(listed).toHaveLength(50)
    const release = await holdBack(page, /api\/rows\?/)
    await page.keyboard.type("/b/turned\n\n")
    await page.waitForURL(/q=|id=/)
    expect(page.url()).toContain("/rows?q=b/turned")
    release()
    await page.locator(".row-link:focus").waitFor()
    await page.keyboard.press("Enter")
    await page.getByRole("heading", { name: "b/turned" }).waitFor()
  })

  it("shows a WebP upright, with its box on it", async () => {
    await open("b/turned")
    await page.locator(".call").scrollIntoViewIfNeeded()
    expect(await placeOf(page.locator(".marks rect"))).toEqual(BOX_PLACE)
    expect(await page.locator(".call img").evaluate(({ naturalWidth }) => naturalWidth)).toBe(400)
  })

  it("says where a list of values stops, and filters by one beyond it", async () => {
    await goTo("/rows")
    const domains = page.getByRole("group", { name: "domain" })
    await domains.getByRole("button", { name: /^Show/ }).click()
    expect(await domains.textContent()).toContain("31 rarer values are not listed.")
    await domains.getByRole("textbox").fill("d1229")
    await page.keyboard.press("Enter")
    await soon(listed).toEqual(["many/0"])
  })

  it("reads a dataset anew when it is exported again, and says so", async () => {
    await goTo("/")
    expect(await headline()).toContain("234")
    await exportAnew({ b: [row("x", ["x.png"]), row("new", ["y.png"])] }, "green")
    await page.getByText(/^out was written again at .*, and has been read anew\.$/).waitFor()
    await link("Rows 2").click()
    const widths = () => page.locator(".cover img").evaluateAll((all) => all.map(({ naturalWidth }) => naturalWidth))
    await soon(widths).toEqual([40, 40])

    renameSync(at("out"), at("away"))
    await page.getByText("out has been removed").waitFor()
    allowFailedRequests()
  })
})
