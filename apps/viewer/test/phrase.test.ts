import { expect, it } from "vitest"
import { phraseOf } from "../src/phrase.ts"

it.each([
  ["café", "CAFE\u0301"],
  ["cafe\u0301", "Café"],
  ["CAFÉ", "caf\\u00e9"],
  ["café", "cafe\\u0301"],
  ["北京", "\\\\u5317\\\\u4eac"],
  ["📈", "\\ud83d\\udcc8"],
  ["<b>", "\\u003cb\\u003e"],
  ['said "yes"', 'said \\"yes\\"'],
  ["it's a=b", "it\\u0027s a\\u003db"],
  ["http://a.test/b", "http:\\/\\/a.test\\/b"],
  ["C:\\new", "C:\\\\new"],
  ["two lines", "two\\r\\nlines"],
  ["서울", "서울".normalize("NFD")],
  ["서울".normalize("NFD"), "서울"],
  ["σοφος", "ΣΟΦΟΣ"],
  ["\u0958", "\u0958"],
])("matches %s with %s", (typed, text) => expect(phraseOf(typed).exec(`a ${text}.`)?.[0]).toBe(text))

it("gives up on a long near miss", () => expect(phraseOf(`${"я".repeat(400)}!`).test("Я".repeat(400))).toBe(false))
