import type { Data } from "apache-arrow"
import type { ByteSource } from "../storage/storage.ts"
import { arrow } from "./library.ts"

/**
 * Reads into a batch's body only what some of its rows need. `columns` are laid out over `body`, which is as yet
 * unread. Memory that is never written to is never taken, so a batch of gigabytes costs only these rows.
 */
export async function readShare(
  source: ByteSource,
  bodyStart: number,
  body: Buffer,
  columns: ReadonlyArray<Data>,
  [first, end]: readonly [number, number],
): Promise<void> {
  async function read(array: ArrayBufferView | undefined, from: number, to: number) {
    if (!array?.byteLength) return
    if (array.buffer !== body.buffer) throw new Error("a buffer of a large batch is not aligned")
    const width = (array as Uint8Array).BYTES_PER_ELEMENT
    const start = Math.max(0, from * width)
    const stop = Math.min(array.byteLength, to * width)
    if (!(stop > start)) return
    const into = Buffer.from(body.buffer, array.byteOffset + start, stop - start)
    const bytes = await source.read(bodyStart + into.byteOffset - body.byteOffset, into.length, into)
    if (bytes.buffer !== body.buffer) bytes.copy(into)
  }

  async function readRows(data: Data, from: number, to: number) {
    const { type, valueOffsets, values, stride, children } = data
    const bits = [Math.floor(from / 8), Math.ceil(to / 8)] as const
    await read(data.nullBitmap, ...bits)
    await read(valueOffsets, from, to + 1)
    const [start, stop] = valueOffsets
      ? [Number(valueOffsets[from]), Number(valueOffsets[to])]
      : [from * stride, to * stride]
    if (arrow.DataType.isBool(type)) await read(values, ...bits)
    else await read(values, start, stop)
    const isStruct = arrow.DataType.isStruct(type)
    for (const child of children) await (isStruct ? readRows(child, from, to) : readRows(child, start, stop))
  }

  for (const column of columns) await readRows(column, first, end)
}
