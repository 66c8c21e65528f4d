import { chromium } from "playwright-core"
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest"
import { CHROMIUM } from "./chromium.ts"

export const soon = (read) => expect.poll(read, { timeout: 30_000 })

/** Where a shape lies on its image, from 0 to 1000. */
export async function placeOf(shape) {
  await shape.waitFor()
  return shape.evaluate((element) => {
    const { x, y, width, height } = element.getBBox()
    const image = element.closest(".marked").querySelector("img").getBoundingClientRect()
    return [x / image.width, y / image.height, (x + width) / image.width, (y + height) / image.height].map((share) =>
      Math.round(1000 * share),
    )
  })
}

/**
 * Gives each test an empty page, which must not complain, scroll sideways, run a row's script or ask another server.
 * It is the same one each time, since a new one takes longer than most tests.
 */
export function eachInPage(urlOf, use) {
  let browser, page
  const complaints = []
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM })
    page = await (await browser.newContext({ baseURL: urlOf() })).newPage()
    page.on("console", (message) => complaints.push(message.text()))
    page.on("pageerror", (error) => complaints.push(error.message))
    page.on("request", (request) => {
      if (/^http/.test(request.url()) && !request.url().startsWith(urlOf())) complaints.push(request.url())
    })
  })
  afterAll(() => browser?.close())

  beforeEach(async () => {
    await Promise.all([page.setViewportSize({ width: 1280, height: 720 }), page.emulateMedia({ colorScheme: "light" })])
    use(page, complaints)
  })
  afterEach(async () => {
    const state = await page.evaluate(() => {
      if (location.protocol === "http:") localStorage.clear()
      return { pwned: "pwned" in window, overflows: document.body.scrollWidth > innerWidth }
    })
    await page.goto("about:blank")
    await page.unrouteAll({ behavior: "ignoreErrors" })
    expect({ ...state, complaints: complaints.splice(0) }).toEqual({ pwned: false, overflows: false, complaints: [] })
  })

  return {
    link: (name) => page.getByRole("link", { name }),
    open: (id, more = {}) => page.goto(`/row?${new URLSearchParams({ id, ...more })}`),
    /** Without loading the app anew. */
    goTo: (href) =>
      page.evaluate((to) => {
        history.pushState(null, "", to)
        dispatchEvent(new PopStateEvent("popstate"))
      }, href),
    listed: () => page.locator(".row-link").evaluateAll((rows) => rows.map((row) => row.dataset.id)),
    /** The browser itself logs each request that fails. */
    allowFailedRequests: () =>
      complaints.splice(0, complaints.length, ...complaints.filter((one) => !/^Failed to load resource/.test(one))),
  }
}

/** Holds the page's requests back, and gives the function that lets them go to `answer`. */
export async function holdBack(page, pattern, answer = (route) => route.continue()) {
  let release
  const released = new Promise((resolve) => {
    release = resolve
  })
  await page.route(pattern, (route) => released.then(() => answer(route)))
  return release
}
