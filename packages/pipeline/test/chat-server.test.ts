import { setImmediate } from "node:timers/promises"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { describe, expect, it, onTestFinished } from "vitest"
import { ChatClient } from "../src/asking/chat-client.ts"
import { ChatServer } from "../src/asking/chat-server.ts"
import { replyCheck } from "../src/asking/reply-check.ts"
import { serve, VERDICT } from "./asking-support.ts"

const RIGHT = '{"right": true}'

const nextTurn = Effect.promise(() => setImmediate())

/** A pause between tries takes one turn of the event loop, however busy the machine is, and moves the clock on. */
function hurriedClock() {
  let time = 0
  const pause = (milliseconds) =>
    Effect.suspend(() => {
      const end = time + milliseconds
      return Effect.map(nextTurn, () => {
        time = Math.max(time, end)
      })
    })
  return Object.assign(Object.create(Clock.make()), {
    currentTimeMillis: Effect.sync(() => time),
    sleep: (duration) => pause(Duration.toMillis(duration)),
  })
}

/** Asks about the rows "0", "1" and so on. It gives each row's answer, or the message that stopped the run. */
async function askAll(endpoint, count, { concurrency = 4, timeout = 3600 } = {}) {
  const client = new ChatClient(endpoint, timeout)
  onTestFinished(() => client.close())
  const server = new ChatServer(client, concurrency, replyCheck(VERDICT))
  const requests = Array.from({ length: count }, (_, row) => ({
    model: "m",
    messages: [{ role: "user", content: `${row}` }],
  }))
  const clock = hurriedClock()
  const all = Effect.forEach(requests, (request, row) => server.ask(`r${row}`, request), { concurrency })
  const outcome = await Effect.runPromise(
    all.pipe(
      Effect.tap(server.review),
      Effect.match({ onSuccess: (answers) => ({ answers }), onFailure: ({ message }) => ({ stop: message }) }),
      Effect.withClock(clock),
    ),
  )
  const failures = outcome.answers?.flatMap(({ failure }) => failure ?? [])
  return { ...outcome, failures, spent: server.spent, seconds: Effect.runSync(clock.currentTimeMillis) / 1000 }
}

describe("a fault that passes", () => {
  it.each([
    { status: 429 },
    { status: 500 },
    { status: 502 },
    { status: 503 },
    { down: true },
    { cutShort: "{" },
    "{}",
    "Yes",
  ])("costs no row: %j", async (fault) => {
    const seen = new Set()
    const server = await serve(({ text }) => (seen.has(text) ? RIGHT : seen.add(text) && fault))
    const done = await askAll(server.endpoint, 12)
    expect([done.failures, done.spent.requests]).toEqual([[], 24])
  })

  it("is waited out for as long as the server asks", async () => {
    const server = await serve(({ number }) =>
      number === 1 ? { status: 429, headers: { "retry-after": "120" } } : RIGHT,
    )
    const done = await askAll(server.endpoint, 1)
    expect([done.failures, Math.floor(done.seconds), done.spent.tokens]).toEqual([
      [],
      120,
      { prompt: 10, completion: 2 },
    ])
  })

  it("lowers the number in flight, which rises again", async () => {
    // In place of a server, whose count would depend on how fast requests reach it.
    const crowds = []
    let inFlight = 0
    const send = () =>
      Effect.suspend(() => {
        const isCrowded = crowds.push(++inFlight) < 100 && inFlight > 2
        const reply = { text: RIGHT, promptTokens: 0, completionTokens: 0 }
        return nextTurn.pipe(
          Effect.tap(() => inFlight--),
          Effect.andThen(isCrowded ? Effect.fail({ kind: "busy" }) : Effect.succeed(reply)),
        )
      })
    const server = new ChatServer({ send }, 8, replyCheck(VERDICT))
    const all = Effect.forEach(Array(300).keys(), (row) => server.ask(`r${row}`, {}), { concurrency: 16 })
    await Effect.runPromise(Effect.withClock(all, hurriedClock()))
    expect(Math.max(...crowds.slice(0, 20))).toBe(8)
    expect(Math.max(...crowds.slice(60, 95))).toBeLessThanOrEqual(4)
    expect(Math.max(...crowds.slice(200))).toBe(8)
  })
})

describe("a row's own fault", () => {
  it.each([
    [{ cutShort: RIGHT }, 3, /cut short \(length\)\. Raise max_tokens/],
    ['{"right": "yes"}', 3, /does not fit the schema \(#\/right: /],
    ["", 3, /is empty/],
    [{ status: 400, message: "Bad image." }, 1, /answered 400 \(Bad image\.\)/],
    [{ status: 500 }, 6, /answered 500/],
  ])("rejects that row alone: %j", async (fault, tries, message) => {
    const server = await serve(({ text }) => (text === "2" ? fault : RIGHT))
    expect((await askAll(server.endpoint, 3)).failures).toEqual([expect.stringMatching(message)])
    expect(server.questions.filter(({ text }) => text === "2").length).toBe(tries)
  })

  it.each([{ status: 504 }, { down: true }, '{"right": true, "why": "\\ud83d"}'])("may also be %j", async (fault) => {
    const server = await serve(({ text }) => (text === "2" ? fault : RIGHT))
    expect((await askAll(server.endpoint, 3)).failures.length).toBe(1)
  })

  it("may be that of all the first rows", async () => {
    const server = await serve(({ text }) => (Number(text) < 20 ? { status: 400 } : RIGHT))
    expect((await askAll(server.endpoint, 50)).failures.length).toBe(20)
  })

  it("may be that of most rows, if their prompts are too long", async () => {
    const server = await serve(() => ({ status: 400, message: "This model's maximum context length is 8192 tokens." }))
    expect((await askAll(server.endpoint, 20)).failures.length).toBe(20)
  })
})

describe("a server's own fault", () => {
  it.each([
    [{ status: 401 }, /401\. Check OPENAI_API_KEY/],
    [{ status: 404 }, /404\. Check the model's name/],
    [{ status: 307, headers: { location: "/elsewhere" } }, /answered 307/],
    [{ status: 429 }, /answered 429/],
    [{ status: 429, headers: { "retry-after": "86400" } }, /answered 429/],
    [{ status: 500 }, /answered 500/],
    [{ status: 503 }, /answered 503/],
    [{ status: 200 }, /no chat completion/],
    [{ down: true }, /cannot be reached/],
  ])("stops the run, even at its last row: %j", async (fault, message) => {
    const server = await serve(({ number }) => (number < 10 ? RIGHT : fault))
    expect((await askAll(server.endpoint, 10)).stop).toMatch(message)
  })

  it.each([{ status: 500 }, "Yes"])("stops it early if most requests end with %j", async (fault) => {
    const server = await serve(({ text }) => (Number(text) % 10 > 0 ? fault : RIGHT))
    expect((await askAll(server.endpoint, 1000)).stop).toContain("most requests fail")
    expect(server.questions.length).toBeLessThan(100)
  })

  it("stops it if no request is answered in time", async () => {
    const server = await serve(() => new Promise(() => {}))
    expect((await askAll(server.endpoint, 1, { timeout: 0.01 })).stop).toContain("no answer in time")
  })

  it("stops a small run in which nothing is answered", async () => {
    const server = await serve(() => ({ status: 400 }))
    expect((await askAll(server.endpoint, 2)).stop).toMatch(/most requests fail\. For r\d, the server answered 400/)
  })
})
