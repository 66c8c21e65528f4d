import { createCipheriv, hash } from "node:crypto"
import { parquetWriteBuffer } from "hyparquet-writer"
import { compressSync } from "snappy"
import { expect, it } from "vitest"
import { recordsOf } from "../src/open/containers.ts"

const noise = (seed) =>
  new Uint8Array(
    createCipheriv("aes-128-ctr", Buffer.alloc(16, seed), Buffer.alloc(16)).update(Buffer.alloc(700_000 + seed * 999)),
  )

it.each([
  ["SNAPPY", "PLAIN"],
  ["SNAPPY", "RLE_DICTIONARY"],
  ["UNCOMPRESSED", "PLAIN"],
])("gives each value of large %s %s pages, whose memory is used again", async (codec, encoding) => {
  const blobs = Array.from({ length: 45 }, (_, seed) => noise(seed))
  const rows = blobs.map((blob, row) => [blob, blobs.at(-row)])
  const file = Buffer.from(
    parquetWriteBuffer({
      columnData: [0, 1].map((at) => ({
        name: `c${at}`,
        type: "BYTE_ARRAY",
        data: rows.map((row) => row[at]),
        encoding,
      })),
      codec,
      compressors: { SNAPPY: (page) => compressSync(page) },
      pageSize: 5 << 20,
      rowGroupSize: 20,
      statistics: false,
    }),
  )
  const read = async (offset, length, into = Buffer.alloc(length)) =>
    into.subarray(0, file.copy(into, 0, offset, offset + length))
  const found = []
  for await (const { value } of recordsOf({ name: "large", size: file.length, requestCost: 16_384, read }, "parquet")) {
    found.push([value.c0, value.c1].map((blob) => hash("sha256", blob)))
  }
  expect(found).toEqual(rows.map((row) => row.map((blob) => hash("sha256", blob))))
})
