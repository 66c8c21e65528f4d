import { readFileSync } from "node:fs"
import { DIALECTS } from "@trajmill/dialects/registry/dialects"
import { LIMITS } from "@trajmill/io/limits"
import { SEVERITIES } from "@trajmill/model/finding"
import { expect, it } from "vitest"

const page = (name) => readFileSync(new URL(`../../../docs/${name}.md`, import.meta.url), "utf8")

const textUnder = (name, heading) =>
  page(name)
    .split(/^## /m)
    .filter((section) => heading.test(section))
    .join("")

/** The code that opens each item of the lists under the matching headings. */
const codesUnder = (name, heading) =>
  Array.from(textUnder(name, heading).matchAll(/^- `([a-z-]+)`:/gm), ([, code]) => code)

it.each([
  ["error", /^Errors/],
  ["warning", /^(Warnings|Signs)/],
])("docs/findings.md lists each %s, and no other", (severity, heading) => {
  const codes = Object.keys(SEVERITIES).filter((code) => SEVERITIES[code] === severity)
  expect(codesUnder("findings", heading).sort()).toEqual(codes.sort())
})

it("docs/sources.md lists the dialects in the order in which they are tried", () => {
  expect(codesUnder("sources", /^Dialects/)).toEqual(DIALECTS.map(({ name }) => name))
})

it("docs/manual.md states each limit", () => {
  const stated = textUnder("manual", /^Limits/).match(/\d[\d,]*\d/g)
  for (const limit of Object.values(LIMITS)) expect(stated).toContain(limit.toLocaleString("en-US"))
})
