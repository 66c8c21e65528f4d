import { setImmediate as letOthersRun } from "node:timers/promises"
import { keyOf } from "@trajmill/engine/digest"
import { type MeasuredSink, writeMeasured } from "@trajmill/io/storage/writing"
import type { Product } from "@trajmill/store/commit"
import { contentNamed, STAGED } from "@trajmill/store/layout"
import type { Output } from "@trajmill/store/output"

const BATCH_CHARACTERS = 1 << 16

/** Writes a file where it waits for the commit. */
export async function stage(
  output: Output,
  pathOf: (sha256: string) => string,
  write: (sink: MeasuredSink) => Promise<void>,
): Promise<Product> {
  const staged = `${STAGED}/${keyOf(pathOf(""))}`
  const file = await writeMeasured(output.storage, staged, write)
  return { path: pathOf(file.sha256), ...file, staged }
}

/** This thread also hands out units, and must not keep them waiting while it writes a long file. */
export async function writeInTurn(sink: MeasuredSink, content: Uint8Array | string): Promise<void> {
  await sink.write(content)
  await letOthersRun()
}

export async function writeTexts(sink: MeasuredSink, texts: Iterable<string>): Promise<void> {
  let batch = ""
  for (const text of texts) {
    batch += text
    if (batch.length < BATCH_CHARACTERS) continue
    await writeInTurn(sink, batch)
    batch = ""
  }
  await sink.write(batch)
}

export const stageIndex = (output: Output, name: string, write: (sink: MeasuredSink) => Promise<void>) =>
  stage(output, (sha256) => contentNamed(`index/${name}`, sha256, "jsonl"), write)

/** A cover can be longer than any string, so its text may come in pieces. */
export const stageCover = (output: Output, path: string, text: string | Iterable<string>): Promise<Product> =>
  stage(
    output,
    () => path,
    (sink) => writeTexts(sink, typeof text === "string" ? [text] : text),
  )

/** Whether a file that a receipt names is in its place, or still waits for the commit. */
export const isAtHand = async (output: Output, product: Product): Promise<boolean> =>
  (await output.has(product)) || (await output.storage.stat(product.staged))?.size === product.bytes
