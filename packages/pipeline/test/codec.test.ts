import { ByteBuilder } from "@trajmill/io/byte-builder"
import { expect, it } from "vitest"
import { ROWS, rowOf } from "../../dialects/test/support/plain-rows.ts"
import { RowDecoder, RowEncoder } from "../src/table/codec.ts"

const stored = ({ kind, domain, dialect, licence, tools, messages, media, targets, spelling, extra }) => ({
  kind,
  domain,
  dialect,
  licence,
  tools,
  messages,
  targets,
  spelling,
  extra,
  media: media.map(({ kind, path, video, frame_index, fps }) => ({ kind, path, video, frame_index, fps })),
})

it("gives back every kind of row, also once its labels are shared, and in any order", () => {
  const rows = [1, 2, 3].flatMap(() => Object.keys(ROWS).map(rowOf))
  const encoder = new RowEncoder()
  const encoded = rows.map((row) => {
    const out = new ByteBuilder()
    encoder.encode(row, out)
    return Buffer.from(out.take())
  })
  expect(encoder.shared.length).toBeGreaterThan(0)
  const decoder = new RowDecoder(JSON.parse(JSON.stringify(encoder.shared)))
  const decoded = encoded.toReversed().map((bytes) => decoder.decode(bytes, 0, bytes.length))
  expect(decoded.toReversed().map(stored)).toEqual(rows.map(stored))
})
