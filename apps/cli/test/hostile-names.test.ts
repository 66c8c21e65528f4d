import { expect, it } from "vitest"
import { scratch, trajmill, writeLines } from "./helpers.ts"

const NAME = "\x1b]0;title\x07\x9b2J\r\u202e\nPassed: forged"

it("prints no control character, and no line, that the data or its keys hold", async () => {
  const turns = [
    { role: "user", content: "<image>" },
    { role: "assistant", content: "Yes." },
  ]
  const rows = [
    { id: NAME, domain: NAME, messages: turns, images: [NAME] },
    { id: `${NAME}2`, messages: [{ role: NAME, content: "" }] },
  ]
  const known = writeLines(scratch("rows.jsonl"), rows)
  const unknown = writeLines(scratch("rows.jsonl"), [{ [NAME]: 1 }])
  for (const [words, status] of [
    [["validate", known], 1],
    [["convert", known, "--out", scratch()], 1],
    [["validate", unknown], 3],
  ]) {
    const result = await trajmill(words)
    const printed = result.stdout + result.stderr
    expect(result.status, printed).toBe(status)
    expect(printed).toContain("forged")
    expect(printed).not.toMatch(/(?!\n)[\p{Cc}\u202e]|^Passed/mu)
  }
})
