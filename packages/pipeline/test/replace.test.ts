import { expect, it } from "vitest"
import { mapWithinPatternTime, regexOf } from "../src/values/patterns.ts"
import { picture } from "./inputs-support.ts"
import { image, row, says, text, transformed, user } from "./steps-support.ts"

const shown = ({ content }) => content.map((part) => part.text ?? "<image>")

it.each([
  ["$", " Be brief.", ["Look:\n", "<image>", "\nWhat? Be brief."]],
  ["^", "Q: ", ["Q: Look:\n", "<image>", "\nWhat?"]],
  ["\n\n", " ", ["Look:\n", "<image>", "\nWhat?"]],
  ["[^a-zA-Z]", "_", ["Look__", "<image>", "_What_"]],
  ["^(.+)$", "<q>\\1</q>", ["<q>Look:\n", "<image>", "\nWhat?</q>"]],
  ["^.+$", "Name it.", ["Name it.", "<image>"]],
])("%j to %j takes a turn's parts as one text", async (find, replacement, expected) => {
  const rows = [row("a", [user(text("Look:\n"), image(picture()), text("\nWhat?"))])]
  const done = await transformed(rows, [{ replace: { find, with: replacement, in: "user" } }])
  expect(shown(done.rows[0].messages[0])).toEqual(expected)
})

it("inserts once in a turn with reasoning, and replaces in both", async () => {
  const rows = [
    { plain: 1, messages: [user(text("Tide?")), says({ type: "reasoning", text: "So low" }, text("So low"))] },
  ]
  const steps = [{ replace: { find: "$", with: ".", in: "assistant" } }, { replace: { find: "^So ", with: "" } }]
  expect(shown((await transformed(rows, steps)).rows[0].messages[1])).toEqual(["low", "low."])
})

const ENDLESS = { pattern: "(a+)+$", text: `${"a".repeat(60)}!` }

it("gives up on a pattern that backtracks without end", () => {
  const match = () => ENDLESS.text.search(regexOf(ENDLESS.pattern))
  expect(() => mapWithinPatternTime(ENDLESS.pattern, [0], match, 0.05)).toThrow(/"\(a\+\)\+\$" took over/)
})

it("then stops the run at the first such row", async () => {
  const rows = Array.from({ length: 100 }, (_, id) => row(String(id), [user(text(ENDLESS.text))]))
  const { error } = await transformed(rows, [{ replace: { find: ENDLESS.pattern, with: "" } }])
  expect(error).toMatchObject({ _tag: "UsageError", message: expect.stringContaining(ENDLESS.pattern) })
})
