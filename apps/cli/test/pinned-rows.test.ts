// After a change that is meant to alter rows, run this file with UPDATE_PINS=1, and review the fixture's diff.

import * as fs from "node:fs"
import { EXPORTERS } from "@trajmill/dialects/registry/exporters"
import { DATASETS } from "@trajmill/testkit/snapshots"
import { afterAll, expect, it } from "vitest"
import { convert } from "../../../dist/library.js"
import { scratch, snapshot } from "./helpers.ts"
import { differences, pinOf, tablesOf } from "./pins.ts"

const FIXTURE = new URL("./fixtures/pinned-rows.json", import.meta.url)
const updating = process.env.UPDATE_PINS === "1"
const pins = JSON.parse(fs.readFileSync(FIXTURE, "utf8"))
const renewed = new Set()
afterAll(() => updating && fs.writeFileSync(FIXTURE, `${JSON.stringify(pins, null, 2)}\n`))

const sources = Object.fromEntries(await Promise.all(DATASETS.map(async (name) => [name, await snapshot(name)])))

/** Every format and media mode that a target accepts, and its steps once. */
function casesOf(target) {
  const [format] = target.formats
  const [media] = target.mediaModes
  const all = target.formats.flatMap((format) => target.mediaModes.map((media) => ({ format, media, perStep: false })))
  const prefixFor = ({ media }) => (target.name === "openai" && media === "files" ? "https://example.org/" : "")
  return [...all, ...(target.layout ? [] : [{ format, media, perStep: true }])]
    .map((settings) => ({ ...settings, frames: "all", mediaPrefix: prefixFor(settings) }))
    .filter((settings) => !target.objection?.(settings))
    .map(({ format, media, perStep, mediaPrefix }) => ({
      target,
      // Parquet and Arrow share a pin, and Arrow is cut into many shards, so neither container nor cut can matter.
      pin: [target.name, media, format === "jsonl" && target.formats.length > 1 && format, perStep && "per-step"]
        .filter(Boolean)
        .join(" "),
      options: {
        to: target.name,
        format,
        media,
        ...(format === "arrow" && { shardSize: "300kB" }),
        ...(perStep && { perStep }),
        ...(mediaPrefix && { mediaPrefix }),
      },
    }))
}

const CASES = EXPORTERS.flatMap(casesOf)

it.each(CASES.map((one) => [`${one.pin}, as ${one.options.format},`, one]))(
  "%s gives the pinned rows",
  async (_, one) => {
    const from = one.target.layout ? [sources[one.target.name]] : Object.values(sources)
    const out = scratch()
    // A video cannot be embedded for most trainers, and those rejects are pinned too.
    await convert({ sources: from, out, workers: 1, maxRejects: 10, ...one.options })
    const tables = await tablesOf(out)
    if (updating && !renewed.has(one.pin)) pins[one.pin] = pinOf(tables)
    renewed.add(one.pin)
    expect(differences(tables, pins[one.pin])).toEqual([])
  },
)

it("every pin is still for something that a target accepts", () => {
  expect(Object.keys(pins).sort()).toEqual([...new Set(CASES.map(({ pin }) => pin))].sort())
})

it("a failure says what differs", () => {
  const [a, b] = ["a", "b"].map((id) => ({ id, step: 1n, image: new Uint8Array([1]) }))
  const against = (tables) => differences(tables, pinOf({ sft: [a, b] }))
  expect(against({ sft: [a, { ...b, image: new Uint8Array([2]) }] })).toEqual([
    "sft: other values in image",
    "sft: 1 new or changed, such as b",
  ])
  expect(against({ sft: [b, a] })).toEqual(["sft: the same rows are in another order"])
  expect(against({ sft: [a] })).toContain("sft: 1 rows, and 2 are pinned")
  expect(against({ grpo: [a, b] })).toEqual(["sft: missing", "grpo: not pinned"])
})
