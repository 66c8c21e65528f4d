import * as fc from "effect/FastCheck"
import { expect, it } from "vitest"
import { parseRange, printRange } from "../src/filter.ts"
import { histogramOf } from "../src/histogram.ts"

it("counts in each bin exactly the values that its filter selects, and every value once", () => {
  const value = fc.oneof({ weight: 50, arbitrary: fc.nat(40) }, fc.nat(5_000_000))
  const property = fc.property(fc.array(value, { maxLength: 400, size: "max" }), (values) => {
    const { bins } = histogramOf(values)
    for (const bin of bins) {
      const { from, to } = parseRange(printRange(bin))
      expect(bin.count).toBe(values.filter((one) => one >= from && (to === null || one <= to)).length)
    }
    expect(bins.reduce((sum, bin) => sum + bin.count, 0)).toBe(values.length)
    expect(bins.length).toBeLessThanOrEqual(18)
  })
  fc.assert(property, { seed: 7 })
})

it("keeps one huge value from flattening the rest", () => {
  const { bins, median, p95, max } = histogramOf([...Array.from({ length: 300 }, (_, at) => at % 3), 90_000])
  expect(bins.map(printRange)).toEqual(["0", "1", "2", "3-"])
  expect({ median, p95, max }).toEqual({ median: 1, p95: 2, max: 90_000 })
})
