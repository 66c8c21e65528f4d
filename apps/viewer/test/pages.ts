import { chromium } from "playwright-core"
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest"
import { CHROMIUM } from "./chromium.ts"

const SIZE = { width: 1280, height: 720 }

export const rowHref = (id, more = {}) => `/row?${new URLSearchParams({ id, ...more })}`

/** Makes the page ask for the server's status now, as it does when its tab comes to the front. */
export const returnToTab = (page) => page.evaluate(() => dispatchEvent(new Event("visibilitychange")))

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

// Without a GPU, Chromium would emulate one, which takes a quarter of its time.
const WITHOUT_GPU = ["--disable-gpu", "--disable-software-rasterizer"]

/**
 * Gives each test a page, which must not complain, scroll sideways, run a row's script or ask another server. Loading
 * the app takes longer than most tests do, so it stays loaded. A test that needs it new calls `page.goto`.
 */
export function eachInPage(urlOf, use) {
  let browser, page
  const complaints = []
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM, args: WITHOUT_GPU })
    // A spinner would keep the browser drawing.
    page = await (await browser.newContext({ baseURL: urlOf(), reducedMotion: "reduce" })).newPage()
    page.on("console", (message) => complaints.push(message.text()))
    page.on("pageerror", (error) => complaints.push(error.message))
    page.on("request", (request) => {
      if (/^http/.test(request.url()) && !request.url().startsWith(urlOf())) complaints.push(request.url())
    })
  })
  afterAll(() => browser?.close())

  const hasApp = () => page.url().startsWith(urlOf())
  /** As a link does, unless the app is not loaded. */
  async function goTo(href) {
    if (!hasApp()) return page.goto(href)
    await page.evaluate((to) => {
      history.pushState(null, "", to)
      dispatchEvent(new PopStateEvent("popstate"))
      scrollTo(0, 0)
    }, href)
  }

  beforeEach(async () => {
    if (page.viewportSize().width !== SIZE.width) await page.setViewportSize(SIZE)
    use(page, complaints)
  })
  afterEach(async () => {
    const state = await page.evaluate(() => {
      if (location.protocol === "http:") localStorage.clear()
      return { pwned: "pwned" in window, overflows: document.body.scrollWidth > innerWidth }
    })
    // The next test must find nothing that this one has left on screen.
    if (hasApp()) await goTo("/nowhere")
    await page.unrouteAll({ behavior: "ignoreErrors" })
    expect({ ...state, complaints: complaints.splice(0) }).toEqual({ pwned: false, overflows: false, complaints: [] })
  })

  return {
    link: (name) => page.getByRole("link", { name }),
    goTo,
    open: (id, more) => goTo(rowHref(id, more)),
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
