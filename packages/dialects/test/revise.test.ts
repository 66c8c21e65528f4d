import * as fc from "effect/FastCheck"
import { describe, expect, it } from "vitest"
import { CHAT_STYLES } from "../src/chat/dialects.ts"
import { spell } from "../src/conversation/spelling.ts"
import { mediaIndexOf } from "../src/plain/media.ts"
import { printPlain } from "../src/plain/print.ts"
import { revise } from "../src/plain/revise.ts"
import { DIALECTS } from "../src/registry/dialects.ts"
import { MODES, named, scripted } from "./support/plain.ts"
import { argumentsOf, BIG, callAt, EXACT, episode, faultOf, ROWS, rowOf, SEEDED } from "./support/plain-rows.ts"
import { exported, problemOf, trajectory } from "./support/rows.ts"

describe.each(Object.keys(ROWS))("%s", (name) => {
  it.each(MODES)("comes back from %s numbers as the very same row", (numbers) => {
    const before = rowOf(name)
    expect(printPlain(before)).not.toContain("\n")
    const reversed = (row) => {
      row.messages = row.messages.map((message) => Object.fromEntries(Object.entries(message).reverse()))
    }
    for (const edit of [undefined, reversed]) {
      const { row, changed } = scripted(before, edit, numbers)
      expect([row === before, changed]).toEqual([true, false])
    }
  })

  it.each(MODES)("keeps all else when a script with %s numbers changes its domain", (numbers) => {
    const before = rowOf(name)
    const { row, changed } = scripted(before, (plain) => Object.assign(plain, { domain: "new" }), numbers)
    const media = before.media.map((item, kept) => ({ ...item, kept }))
    const messages =
      name === "results out of order" ? [0, 1, 3, 2, 4].map((at) => before.messages[at]) : before.messages
    expect([changed, row]).toEqual([true, { ...before, domain: "new", media, messages }])
  })

  it("means the same after --to plain", async () => {
    const [line] = (await exported("plain", trajectory(...ROWS[name]))).lines
    expect(DIALECTS.find((dialect) => dialect.recognises(JSON.parse(line))).name).toBe("plain")
    expect(printPlain(named("plain", line))).toBe(printPlain(rowOf(name)))
  })
})

describe.each(MODES)("source text, with %s numbers,", (numbers) => {
  const edited = (calls, edit) => argumentsOf(scripted(named("ms-swift", episode(...calls)), edit, numbers))

  it("survives beside a changed argument, and under a new name", () => {
    const [text] = edited([EXACT], (row) => {
      const { level, ...others } = callAt(row, 2).arguments
      Object.assign(callAt(row, 2), { name: "other", arguments: { scale: level, ...others, say: "new" } })
      others.box.push(7)
    })
    expect(text).toBe(`{"scale": 2.0, "node": ${BIG}, "box": [1e2, 1.50, -0, 7], "say": "new"}`)
  })

  it("follows a value to another place", () => {
    const move = (row) => Object.assign(row, { node: callAt(row, 2).arguments.node })
    expect(scripted(rowOf("openvistool"), move, numbers).row.extra).toBe(`{"node": ${BIG}}`)
  })

  it("survives any deletion, order and edit of steps, though doubles cannot tell their numbers apart", () => {
    const calls = [0, 1, 2, 3].map(
      (at) => `{"node": ${BIG.slice(0, -1)}${at}, "level": 2.${"0".repeat(at + 1)}, "n": 1}`,
    )
    const steps = fc.shuffledSubarray([0, 1, 2, 3])
    fc.assert(
      fc.property(steps, fc.subarray([0, 1, 2, 3]), (order, changed) => {
        const got = edited(calls, (row) => {
          for (const step of changed) callAt(row, 2 + 2 * step).arguments.n = 5
          row.messages.splice(2, 8, ...order.flatMap((step) => row.messages.slice(2 + 2 * step, 4 + 2 * step)))
        })
        expect(got).toEqual(
          order.map((at) => (changed.includes(at) ? calls[at].replace('"n": 1', '"n": 5') : calls[at])),
        )
      }),
      SEEDED,
    )
  })

  it("survives in any JSON when one member is added", () => {
    const scalar = fc.constantFrom("2.0", "2", "1e2", "1.50", "-0.0", BIG, '"\\u00e9"', '"a\\"b"', "null", "true")
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        scalar,
        fc.array(tie("value"), { maxLength: 3 }).map((items) => `[ ${items.join(" ,")}]`),
        fc.array(tie("value"), { maxLength: 3 }).map((items) => `{${items.map((item, at) => `"${9 - at}" :${item}`)}}`),
      ),
    }))
    fc.assert(
      fc.property(value, (text) => {
        const add = (row) => Object.assign(callAt(row, 2).arguments.in, { added: 1 })
        expect(edited([`{"in": {"old": ${text}}}`], add)).toEqual([`{"in": {"old": ${text}, "added": 1}}`])
      }),
      SEEDED,
    )
  })

  it("stays for a tool, with its wrapper, and a new tool is wrapped as the others are", () => {
    const { row } = scripted(
      rowOf("ms-swift"),
      ({ tools }) => tools.splice(0, 2, { name: "new" }, tools[1], { ...tools[0], description: "Zoom." }),
      numbers,
    )
    expect(row.tools).toBe(
      '[{"type": "function", "function": {"name": "new"}}, {"function": {"name": "crop"}}, {"type":"function","function":{"name":"zoom","parameters":{"maximum":1.0},"description":"Zoom."},"x":1}]',
    )
  })
})

describe("a revised row", () => {
  it("takes Python's word that 2.0 became 2", () => {
    const before = named("ms-swift", episode('{"level": 2.0}'))
    const answer = printPlain(before).replace("2.0", "2")
    expect(argumentsOf(revise(before, answer, "exact", []))).toEqual(['{"level": 2}'])
    expect(revise(before, answer, "doubles", []).changed).toBe(false)
  })

  it("is rejected if a rounded integer could be either of two", () => {
    const before = named("ms-swift", episode(`{"ids": [${BIG}, ${BIG.replace(/0$/, "1")}]}`))
    expect(faultOf(before, (row) => callAt(row, 2).arguments.ids.pop()).message).toContain("JavaScript rounds both")
  })

  it("knows media that is moved, copied or replaced, though the paths are the same", () => {
    const blob = Buffer.from([9])
    const edit = ({ messages: [{ content }] }) => {
      const [first, second] = content
      expect([first, second, content[2]].map(mediaIndexOf)).toEqual([0, 1, undefined])
      content.splice(0, 2, second, first, second, { ...first, bytes: { $bytes: 0 } }, { ...first, path: "new.png" })
    }
    const { media } = scripted(rowOf("vc-tooler"), edit, "doubles", [blob]).row
    expect(media.map(({ kept, path, bytes }) => [kept, path, bytes?.[0]])).toEqual([
      [1, "same.png", 2],
      [0, "same.png", 1],
      [1, "same.png", 2],
      [undefined, null, 9],
      [undefined, "new.png", undefined],
    ])
  })

  it("can show a frame as an image, and then no longer promises that the frames match the video", () => {
    const { row } = scripted(rowOf("a video and its frames"), ({ messages: [{ content }] }) => {
      content.unshift(content[0].frames.pop())
    })
    expect(row.media.map(({ kind, kept, video }) => [kind, kept, video])).toEqual([
      ["image", 3, null],
      ["video", 0, null],
      ["frame", 1, 1],
      ["frame", 2, 1],
    ])
  })

  it("loses the spelling of a changed message, and of those that shared its turn", () => {
    const before = rowOf("two results in one turn")
    const written = (edit) =>
      spell(scripted(before, edit).row.messages, CHAT_STYLES.sharegpt).map((turn) => turn.content)
    const [, calls, results] = spell(before.messages, CHAT_STYLES.sharegpt).map((turn) => turn.content)
    expect(written((row) => row.messages.unshift({ role: "system", content: "S" }))).toEqual([
      "S",
      "?",
      calls,
      results,
      "!",
    ])
    expect(written((row) => Object.assign(row.messages[3], { content: "C" }))).toEqual(["?", calls, "A", "C", "!"])
    expect(written((row) => row.messages.splice(2, 2, row.messages[3], row.messages[2]))).toEqual([
      "?",
      calls,
      "B",
      "A",
      "!",
    ])
  })

  it("loses the row's spelling that no longer holds", () => {
    expect(scripted(rowOf("vc-tooler"), (row) => row.tools.push({ name: "zoom" })).row.spelling).toBeNull()
  })

  it.each(["id", "source", "split"])("keeps its %s, and warns", (field) => {
    const before = rowOf("ms-swift")
    const { row, problems } = scripted(before, (row) => Object.assign(row, { [field]: "other", domain: "New" }))
    expect([row[field], row.domain]).toEqual([before[field], "New"])
    expect(problems).toMatchObject([{ code: "step-label-kept", field }])
  })

  it.each([
    ["row-shape", "plain must be 1", (row) => Object.assign(row, { plain: 2 })],
    ["row-shape", 'messages[0] has the unknown key "text"', (row) => Object.assign(row.messages[0], { text: "" })],
    ["row-shape", 'content[1] has the unknown key "args"', (row) => Object.assign(callAt(row, 2), { args: {} })],
    ["row-shape", "has the ref 9", (row) => row.messages[1].content.push({ type: "image", ref: 9 })],
    ["row-shape", "extra holds bytes", (row) => Object.assign(row.extra, { mask: { $bytes: 0 } })],
    ["role-unknown", "messages[1].role", (row) => Object.assign(row.messages[1], { role: "human" })],
    ["result-without-call", "messages[2] is a tool result", (row) => row.messages.splice(2, 1)],
    ["call-unanswered", "before messages[3]", (row) => row.messages.splice(3, 1)],
    ["call-invalid", "arguments is missing", (row) => Object.assign(callAt(row, 2), { arguments: undefined })],
    ["placeholder-count", "lists 1 image", (row) => Object.assign(callAt(row, 2), { images: ["b.png"] })],
    ["media-wrong-kind", "an image as a video", (row) => Object.assign(row.messages[1].content[0], { type: "video" })],
    ["tools-invalid", 'no "name"', (row) => row.tools.push({})],
    ["turn-order", "task ends on the assistant", (row) => Object.assign(row, { kind: "task" })],
    ["text-not-unicode", "surrogate", (row) => Object.assign(row.messages[0], { content: "\ud800" })],
    ["limit-exceeded", "nested", (row) => Object.assign(row, { deep: JSON.parse("[".repeat(200) + "]".repeat(200)) })],
    [
      "limit-exceeded",
      "media items",
      (row) => row.messages[1].content.push(...Array(10_000).fill({ type: "image", ref: 0 })),
    ],
  ])("is rejected with %s: %s", (code, words, edit) => {
    const problem = faultOf(rowOf("ms-swift"), edit, "doubles", [Buffer.of(1)])
    expect(problem).toMatchObject({ code, message: expect.stringContaining(words) })
  })

  it("is rejected for Python's NaN", () => {
    expect(problemOf(() => revise(rowOf("verl"), '{"messages": [], "x": NaN}', "exact", [])).code).toBe("json-invalid")
  })
})
