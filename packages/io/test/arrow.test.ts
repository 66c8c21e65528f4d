import { expect, it } from "vitest"
import { fixture, valuesIn } from "./support.ts"

const LONG = "more than twelve bytes 图"
const bytes = (hex) => Buffer.from(hex, "hex")

/** The first and last value of each column that `arrow_types` in fixtures/make.py writes. */
const COLUMNS = {
  int8: [-128, 127],
  int16: [-32_768, 32_767],
  int32: [-(2 ** 31), 2 ** 31 - 1],
  int64: [-(2n ** 63n), 2n ** 63n - 1n],
  uint8: [0, 255],
  uint16: [0, 65_535],
  uint32: [0, 2 ** 32 - 1],
  uint64: [0n, 2n ** 64n - 1n],
  float16: [-1.5, Number.POSITIVE_INFINITY],
  float32: [0.25, Number.NaN],
  float64: [0.1, -0],
  bool: [true, false],
  decimal32: [-1.25, 999.99],
  decimal64: ["-0.1", "12345678901234567.8"],
  decimal128: [-1200n, 100n],
  decimal256: [-(10n ** 75n), 7n],
  // What lies beyond the calendar of `Date` stays a count.
  date32: ["1969-12-31", 2 ** 31 - 1],
  date64: ["1970-01-02", 2 ** 30],
  seconds: ["1970-01-01T00:00:01", 2n ** 62n],
  millis: ["1969-12-31T23:59:59.999Z", "1970-01-01T00:00:00.001Z"],
  nanos: ["1970-01-01T00:00:00.000000001", "2262-04-11T23:47:16.854775807"],
  time32: [0, 86_399_999],
  time64: [0n, 86_399_999_999_999n],
  duration: [-1n, 2n ** 63n - 1n],
  string: ["", LONG],
  largeString: ["\ufeffa", LONG],
  stringView: ["twelve bytes", LONG],
  binary: [bytes(""), bytes("ff00")],
  largeBinary: [bytes(""), bytes("ff00")],
  binaryView: [bytes("ff"), bytes("fe".repeat(13))],
  fixedBinary: [bytes("6162"), bytes("ff00")],
  list: [[], [1n, null]],
  largeList: [[LONG, null], ["a"]],
  fixedList: [
    [true, null],
    [false, true],
  ],
  map: [{}, { 1: null, 2: ["a"] }],
  struct: [
    { tag: "a", at: "1970-01-01T00:00:00" },
    { tag: null, at: null },
  ],
  dictionary: ["a", "b"],
}
const rowOf = (pick) => Object.fromEntries(Object.entries(COLUMNS).map(([name, values]) => [name, pick(values)]))
const ROWS = [rowOf(([first]) => first), rowOf(() => null), rowOf(([, last]) => last)]

it.each(["plain", "lz4", "zstd"])("reads every type from a %s file", async (codec) => {
  expect(await valuesIn(fixture(`arrow/all-${codec}.arrow`))).toStrictEqual(ROWS)
})

it("reads bytes that lie at an odd address", async () => {
  const shifted = Buffer.concat([bytes("00"), fixture("arrow/all-plain.arrow")]).subarray(1)
  expect(await valuesIn(shifted)).toStrictEqual(ROWS)
})

it("follows a dictionary that grows and is then replaced", async () => {
  expect((await valuesIn(fixture("arrow/deltas.arrow"))).map(({ word }) => word).join("")).toBe("aabadc")
})

it("loses only the rows whose text is not UTF-8", async () => {
  expect(await valuesIn(fixture("arrow/latin-1.arrow"))).toEqual([
    ...Array(3).fill("text-not-unicode"),
    { large: "good", view: "good", dictionary: "good" },
  ])
})

it.each(["Interval", "Union"])("refuses a column of type %s by name", async (type) => {
  await expect(valuesIn(fixture(`arrow/${type.toLowerCase()}.arrow`))).rejects.toThrow(
    `a column of type ${type}, which`,
  )
})

// Each pattern is found last in the batch's body: two offsets, or a view's length, prefix, buffer and offset.
it.each([
  ["text that ends after its buffer", "0000000023010000", "0000000023020000"],
  ["text that starts before its buffer", "0000000023010000", "ffffffff23010000"],
  ["a list that ends after its items", "0000000047010000", "0000000048010000"],
  ["a list that ends before it starts", "0000000047010000", "0200000001000000"],
  ["a view that ends after its buffer", "3501000076767676", "3502000076767676"],
  ["a view of negative length", "3501000076767676", "ffffffff76767676"],
  ["a view that starts before its buffer", "35010000767676760000000000000000", "200000007676767600000000c0ffffff"],
  ["a view into no buffer", "350100007676767600000000", "350100007676767601000000"],
])("refuses %s", async (_, whole, damaged) => {
  const file = fixture("arrow/spans.arrow")
  bytes(damaged).copy(file, file.lastIndexOf(bytes(whole)))
  await expect(valuesIn(file)).rejects.toThrow(/cannot be read as Arrow \(.*(outside|before it starts|missing)/)
})
