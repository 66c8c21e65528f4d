import { readFileSync, renameSync, writeFileSync } from "node:fs"
import { request } from "node:http"
import { parseMarks } from "@trajmill/model/marks"
import { copySnapshot } from "@trajmill/testkit/shared-snapshots"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { READING_HEADER } from "../src/api.ts"
import { CHROMIUM } from "./chromium.ts"
import { linesOf, scratch, startViewer, succeed } from "./helpers.ts"
import { eachInPage, holdBack, returnToTab, rowHref, soon } from "./pages.ts"

const at = scratch()

describe.skipIf(!CHROMIUM)("marking rows", () => {
  let viewer, page, sources
  const file = at("marks.jsonl")

  beforeAll(async () => {
    sources = [at("openvistool"), at("onesearch")]
    for (const name of ["openvistool", "onesearch"]) await copySnapshot(name, at(name))
    viewer = await startViewer([...sources, "--marks", file])
  })
  afterAll(() => viewer?.stop())

  const { link, goTo, listed, allowFailedRequests } = eachInPage(
    () => viewer.url,
    (own) => {
      page = own
      writeFileSync(file, "")
    },
  )
  const idsOf = async (query) => (await viewer.api("rows", query)).rows.map(({ id }) => id)
  const marks = () => [...parseMarks(readFileSync(file, "utf8")).values()].map(({ digest: _, ...mark }) => mark)
  /** With none of the last test's marks to undo. */
  const open = (id, more) => page.goto(rowHref(id, more))
  /** The row itself, and not only its id. */
  const drawn = (id, tab = page) => tab.locator(`.tabs [aria-current][href*="${id}"]`).waitFor()
  /** Moves the page's clock on, as if the reviewer had looked at the row for a second. */
  async function showing(id, tab = page) {
    await drawn(id, tab)
    await tab.evaluate(() => {
      const now = performance.now.bind(performance)
      performance.now = () => now() + 1000
    })
  }
  const lastMarked = () => page.getByRole("log", { name: "Last marked" })

  it("saves a note with its mark, walks the unmarked rows, and takes a mark back", async () => {
    const [first, second, third] = await idsOf({})
    await open(first, { mark: "unmarked" })
    await showing(first)
    await page.keyboard.type("nbig <b>bug</b>\nb")
    await showing(second)
    await page.keyboard.press("g")
    await showing(third)
    expect(marks()).toEqual([
      { id: first, mark: "bad", note: "big <b>bug</b>" },
      { id: second, mark: "good" },
    ])

    await goTo("/rows")
    await page.getByRole("checkbox", { name: /^bad/ }).click()
    await soon(listed).toEqual([first])
    await page.getByText("bad: big <b>bug</b>").click()
    await page.getByRole("button", { name: "Bad", pressed: true }).waitFor()
    expect(await idsOf({ q: "big <b>" })).toEqual([first])
    await page.keyboard.press("u")
    await soon(marks).toEqual([{ id: second, mark: "good" }])
  })

  /** An arrow key waits its turn, so whatever came before it is done once it has moved. */
  async function settleOn(id) {
    await page.keyboard.press("ArrowRight")
    await page.waitForURL((url) => url.searchParams.get("id") !== id)
  }

  it("marks one row for a click and Space, and one for a double click", async () => {
    const [first, second, third, fourth] = await idsOf({})
    const bad = page.getByRole("button", { name: "Bad" })
    await open(first)
    await showing(first)
    await bad.click()
    await showing(second)
    await page.keyboard.press("Space")
    await settleOn(second)
    expect(marks()).toEqual([{ id: first, mark: "bad" }])

    await showing(third)
    await bad.click()
    await showing(fourth)
    // The second click of a double click that is slower than the page.
    await page.mouse.down({ clickCount: 2 })
    await page.mouse.up({ clickCount: 2 })
    await settleOn(fourth)
    expect(marks().map(({ id }) => id)).toEqual([first, third])
  })

  it("marks no row that is still loading, and says so", async () => {
    const [first, second] = await idsOf({})
    const release = await holdBack(page, (url) => url.pathname === "/api/row" && url.searchParams.get("id") === second)
    await open(first)
    await showing(first)
    await page.keyboard.type("gb")
    await page.getByRole("heading", { name: second }).waitFor()
    await page.keyboard.press("b")
    const said = await lastMarked().allTextContents()
    await settleOn(second)
    expect(marks()).toEqual([{ id: first, mark: "good" }])
    expect(said).toEqual([expect.stringContaining("Nothing was marked")])
    release()
  })

  it("marks one row for a key that is pressed twice, and none that has failed to load", async () => {
    const [first, second, third] = await idsOf({})
    await page.route(
      (url) => url.pathname === "/api/row" && url.searchParams.get("id") === third,
      (route) => route.abort(),
    )
    await open(first)
    await showing(first)
    await page.evaluate(() => {
      const stopped = performance.now()
      performance.now = () => stopped
    })
    await page.keyboard.press("b")
    await drawn(second)
    await page.keyboard.press("b")
    expect(await lastMarked().textContent()).toContain("only just appeared")

    await settleOn(second)
    await page.getByRole("button", { name: "Try again" }).waitFor()
    await page.keyboard.press("g")
    await settleOn(third)
    expect(marks()).toEqual([{ id: first, mark: "bad" }])
    allowFailedRequests()
  })

  it("shows the last mark, and undoes marks one by one under the filter mark=unmarked", async () => {
    const [first, second, third] = await idsOf({})
    await open(first, { mark: "unmarked" })
    for (const [id, key] of [
      [first, "g"],
      [second, "b"],
    ]) {
      await showing(id)
      await page.keyboard.press(key)
    }
    await showing(third)
    expect(await lastMarked().textContent()).toContain(`Last marked: ${second} as bad`)
    await page.keyboard.press("z")
    await showing(second)
    expect(marks()).toEqual([{ id: first, mark: "good" }])
    await page.keyboard.press("z")
    await showing(first)
    expect(marks()).toEqual([])
  })

  it("gives a note after a mark to the row that was marked, and drops a note on Escape", async () => {
    const [first, second, third] = await idsOf({})
    await open(first)
    await showing(first)
    await page.keyboard.press("b")
    await showing(second)
    await page.keyboard.type("nblurred\n")
    await soon(marks).toEqual([{ id: first, mark: "bad", note: "blurred" }])

    const release = await holdBack(page, "**/api/mark")
    await page.keyboard.type("gnbefore the page")
    release()
    await showing(third)
    await page.keyboard.type(" moved on\n")
    await soon(() => marks()[1]).toEqual({ id: second, mark: "good", note: "before the page moved on" })

    await page.keyboard.press("ArrowLeft")
    await page.getByRole("button", { name: "Good", pressed: true }).waitFor()
    await page.keyboard.type("n, or not")
    await page.keyboard.press("Escape")
    expect(await page.getByLabel("Note").inputValue()).toBe("before the page moved on")
    await settleOn(second)
    expect(marks()[1].note).toBe("before the page moved on")
  })

  it("gives a note to the row on screen once the reviewer has scrolled through it", async () => {
    const [first, second] = await idsOf({})
    await open(first)
    await showing(first)
    await page.keyboard.press("g")
    await showing(second)
    await page.evaluate(() => new Promise((done) => addEventListener("scroll", done) ?? scrollTo(0, 100)))
    await page.keyboard.type("nblurred\nb")
    await soon(marks).toHaveLength(2)
    expect(marks()).toEqual([
      { id: first, mark: "good" },
      { id: second, mark: "bad", note: "blurred" },
    ])
  })

  it("lets a note be typed to its end before new rows load the page anew", async () => {
    const [first] = await idsOf({})
    await open(first)
    await showing(first)
    await page.keyboard.type("nit is ")
    const status = { json: await viewer.api("status"), headers: { [READING_HEADER]: "another" } }
    await page.route("**/api/status", (route) => route.fulfill(status), { times: 1 })
    await Promise.all([page.waitForResponse((one) => one.headers()[READING_HEADER] === "another"), returnToTab(page)])
    await page.keyboard.type("bad")
    expect(await page.getByLabel("Note").inputValue()).toBe("it is bad")
    await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")])
    expect(marks()).toEqual([])
  })

  it("tells of a mark that was made for another row, and takes it back", async () => {
    const [first, second] = await idsOf({})
    const { digest } = await viewer.api("place", { id: second })
    writeFileSync(file, JSON.stringify({ id: first, mark: "bad", digest }))
    await page.goto("/rows?mark=stale")
    await page.getByText("stale mark").click()
    await page.getByRole("status").getByRole("link", { name: second }).waitFor()
    await page.getByRole("button", { name: "Bad", pressed: false }).waitFor()
    await page.getByRole("button", { name: "Unmark" }).click()
    await soon(marks).toEqual([])
  })

  it("loses no mark to a second tab", async () => {
    const [first, second] = await idsOf({})
    const other = await page.context().newPage()
    const status = await viewer.api("status")
    // This tab has not heard of the other's marks when its key is pressed.
    await page.route("**/api/status", (route) => route.fulfill({ json: status }))
    await Promise.all([open(first), other.goto(`/row?id=${first}`)])
    await page.getByText(/^1 of/).waitFor()
    await Promise.all([showing(first), showing(first, other)])
    await other.keyboard.type("nblurred\nb")
    await showing(second, other)
    await other.keyboard.press("b")
    await soon(marks).toHaveLength(2)
    await other.close()

    await page.keyboard.press("g")
    await page.getByRole("alert").getByText("Meanwhile it was marked bad elsewhere: blurred").waitFor()
    expect(marks()[0]).toEqual({ id: first, mark: "bad", note: "blurred" })
    await page.unrouteAll()
    await returnToTab(page)
    await page.getByRole("button", { name: "Bad", pressed: true }).waitFor()
    await page.getByRole("button", { name: "Save it" }).click()
    await soon(marks).toEqual([
      { id: first, mark: "good" },
      { id: second, mark: "bad" },
    ])
    allowFailedRequests()
  })

  it("keeps a mark that cannot be saved, stays on its row, and drops the keys that followed", async () => {
    const [first] = await idsOf({})
    await open(first)
    await page.getByText(/^1 of/).waitFor()
    await showing(first)
    renameSync(file, at("away"))
    const release = await holdBack(page, "**/api/mark")
    await page.keyboard.type("nkeep me\nbg")
    release()
    await page.getByText("cannot take the mark").waitFor()
    await page.reload()
    await showing(first)
    await page.getByRole("alert").getByText("as bad (keep me)").waitFor()
    renameSync(at("away"), file)
    await page.getByRole("button", { name: "Save it" }).click()
    await page.getByRole("alert").waitFor({ state: "hidden" })
    expect(marks()).toEqual([{ id: first, mark: "bad", note: "keep me" }])
    allowFailedRequests()
  })

  it("takes a mark only from its own pages, for its own rows and file", async () => {
    const [id] = await idsOf({})
    const post = (headers, body = {}) =>
      new Promise((resolve) => {
        const options = { method: "POST", headers: { "content-type": "application/json", ...headers } }
        const sent = request(`${viewer.url}/api/mark`, options, (response) => resolve(response.resume().statusCode))
        sent.end(JSON.stringify({ file, mark: { id, mark: "bad" }, seen: null, ...body }))
      })
    const own = { origin: viewer.url }
    for (const origin of ["null", "http://site.invalid", "http://127.0.0.1:9", `${viewer.url}.site.invalid`])
      expect(await post({ origin }), origin).toBe(403)
    expect(await post({})).toBe(403)
    expect(await post({ ...own, "sec-fetch-site": "same-site", "sec-fetch-dest": "document" })).toBe(403)
    expect(await post({ ...own, "content-type": "text/plain" })).toBe(415)
    expect(await post(own, { file: at("other.jsonl") })).toBe(400)
    expect(await post(own, { mark: { id, mark: "so-so" } })).toBe(400)
    expect(await post(own, { mark: { id: "no/row", mark: "bad" } })).toBe(404)
    expect(marks()).toEqual([])
    expect(await post(own)).toBe(200)
    expect(marks()).toEqual([{ id, mark: "bad" }])
  })

  it("leaves exactly ten marked rows out of an export, which the open tab then shows with the figures of stats", async () => {
    const ids = [...(await idsOf({})), ...(await idsOf({ page: 2 }))]
    await open(ids[0])
    for (const [place, key] of [..."bbbbbgbbbbb"].entries()) {
      await showing(ids[place])
      await page.keyboard.press(key)
    }
    await showing(ids[11])
    const bad = ids.slice(0, 11).toSpliced(5, 1)
    succeed("convert", ...sources, "--exclude-ids", file, "--to", "ms-swift", "--out", at("swift"))
    expect(linesOf(at("swift", "filtered.jsonl"))).toEqual(bad.map((id) => ({ id, reason: "exclude-ids" })))

    await link("Overview").click()
    await page.locator(".headlines").getByText(`${ids.length}`, { exact: true }).waitFor()
    await viewer.stop()
    viewer = await startViewer([at("swift"), "--marks", file, "--port", new URL(viewer.url).port])
    await returnToTab(page)
    const kept = ids.filter((id) => !bad.includes(id))
    await page.locator(".headlines").getByText(`${kept.length}`, { exact: true }).waitFor()
    await link(`Rows ${kept.length}`).waitFor()
    expect([...(await idsOf({})), ...(await idsOf({ page: 2 }))].sort()).toEqual(kept.sort())
    expect(await idsOf({ mark: "good" })).toEqual([ids[5]])

    expect({ ...(await viewer.api("stats")).stats, needs: [] }).toEqual(
      JSON.parse(succeed("stats", at("swift"), "--json")),
    )
    await page.getByRole("figure", { name: "Rows by domain" }).getByRole("link", { name: "Table" }).click()
    await page.locator(".row-link").first().click()
    await soon(() =>
      page
        .locator(".marked img")
        .first()
        .evaluate((image) => image.naturalWidth),
    ).toBeGreaterThan(0)
    await link("As the trainer sees it").click()
    await page.getByText("These are the records that the export holds.").waitFor()
    allowFailedRequests()
  })
})
