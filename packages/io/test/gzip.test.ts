import { gzipSync } from "node:zlib"
import { expect, it } from "vitest"
import { Unpacker } from "../src/json/gzip.ts"
import { valuesIn } from "./support.ts"

async function unpacked(bytes, step) {
  const unpacker = new Unpacker()
  let text = ""
  for (let at = 0; at < bytes.length; at += step)
    for await (const chunk of unpacker.take(bytes.subarray(at, at + step))) text += chunk
  for await (const chunk of unpacker.take()) text += chunk
  return text
}

const zeros = (count) => Buffer.alloc(count)
const FIRST = gzipSync('{"a":1}\n')
const LAST = gzipSync('{"a":2}\n')

it.each([1, 2, 7, FIRST.length, FIRST.length + 1, 10_000])(
  "passes over padding, in reads of %i bytes",
  async (step) => {
    const file = Buffer.concat([FIRST, zeros(1), gzipSync(""), zeros(40), LAST, FIRST, zeros(9)])
    expect(await unpacked(file, step)).toBe('{"a":1}\n{"a":2}\n{"a":1}\n')
  },
)

it("gives all of a large member that padding follows", async () => {
  const text = "x".repeat(3_000_000)
  const file = Buffer.concat([gzipSync(text), zeros(512), gzipSync(text)])
  expect((await unpacked(file, 1 << 20)).length).toBe(2 * text.length)
})

it.each([
  ["other bytes", Buffer.from("not gzip")],
  ["a member that is cut short", LAST.subarray(0, -5)],
])("refuses %s after padding", async (_, tail) => {
  await expect(valuesIn(Buffer.concat([FIRST, zeros(512), tail]))).rejects.toThrow(/gzipped JSONL/)
})
