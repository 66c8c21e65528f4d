import { expect, it } from "vitest"
import { fromParcel, toParcel } from "../src/parcel.ts"

it("carries bytes beside JSON, whatever they and the texts hold", () => {
  const value = {
    text: "two\nlines",
    empty: Buffer.alloc(0),
    output: { facts: Buffer.from([10, 0, 10, 255]), list: [{ a: null }], inner: { more: Buffer.from("\n") } },
  }
  const parcel = toParcel(value)
  expect(fromParcel(structuredClone(parcel, { transfer: [parcel.buffer] }))).toEqual(value)
  expect(value.output.facts.length).toBe(4)
})

it("reads plain JSON, which is what an older cache holds", () => {
  expect(fromParcel(Buffer.from('{"output":[1]}'))).toEqual({ output: [1] })
})
