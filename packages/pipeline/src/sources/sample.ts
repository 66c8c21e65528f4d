import type { SampleRecord } from "@trajmill/dialects/advice/trial"
import { isObject } from "@trajmill/io/json/values"
import { recordsOf } from "@trajmill/io/open/containers"
import { type Storage, withSource } from "@trajmill/io/storage/storage"
import { withFacts } from "./facts.ts"
import type { DataFile } from "./source-plan.ts"

const FIRST_RECORDS = 20

export type SampledFile = Pick<DataFile, "path" | "size" | "container" | "beside" | "facts">

/** A record that a run found fault with. */
export interface Troubled {
  readonly file: string
  readonly row: number
  readonly isRepeat: boolean
}

/** A typed file's bytes last only until its next batch is read. */
function lasting(value: unknown): unknown {
  if (value instanceof Uint8Array) return Buffer.from(value)
  if (Array.isArray(value)) return value.map(lasting)
  return isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, own]) => [key, lasting(own)])) : value
}

/** The first records of some files, and the troubled ones. Those that do not parse say nothing of a mapping. */
export async function sampleOf(
  storage: Storage,
  files: ReadonlyArray<SampledFile>,
  troubled: ReadonlyArray<Troubled> = [],
): Promise<SampleRecord[]> {
  const sample: SampleRecord[] = []
  let wanted = FIRST_RECORDS
  for (const { path, container, beside, facts } of files) {
    const faults = troubled.filter(({ file }) => file === path)
    const last = Math.max(wanted, ...faults.map(({ row }) => row))
    if (last === 0) continue
    await withSource(storage, path, async (source) => {
      let row = 0
      for await (const record of recordsOf(source, container)) {
        const fault = faults.find((one) => one.row === row + 1)
        if ((wanted > 0 || fault) && !record.damage) {
          const own = record.isTyped ? { ...record, value: lasting(record.value) } : withFacts(record, { facts })
          sample.push({ beside, ...own, file: path, isRepeat: fault?.isRepeat })
        }
        wanted = Math.max(0, wanted - 1)
        if (++row === last) break
      }
    })
  }
  return sample
}
