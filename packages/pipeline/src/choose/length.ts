import { compareText, getOrAdd, Tally } from "@trajmill/engine/collections"
import type { VisionRules } from "@trajmill/model/vision"
import { LENGTH, type Length } from "../measures/length.ts"
import type { TableOperation } from "../operations/operation.ts"
import { keepRows } from "../operations/outcome.ts"
import type { DomainTokens, SelectionReport } from "../operations/report.ts"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"

// All of these need the column LENGTH.

export function tokensIn(row: Row): number {
  const [text, vision] = row.get(LENGTH) as Length
  return text + vision
}

export function lossTokensIn(row: Row): number {
  const [, , loss] = row.get(LENGTH) as Length
  return loss
}

export interface LengthSettings {
  readonly vision: VisionRules
  readonly tokenizerSha256?: string
  readonly minTokens?: number
  readonly maxTokens?: number
}

/** The rows that were measured, and those of them that were too long. */
interface Measured {
  readonly all: Table
  readonly tooLong: Table
}

function countByDomain(tables: ReadonlyArray<Table>): Record<string, number> {
  const tally = new Tally()
  for (const table of tables) for (const row of table) tally.add(`${row.source.name}/${row.domain}`)
  return tally.toRecord()
}

export function reportTokens(
  { vision, tokenizerSha256 }: LengthSettings,
  written: Table,
  measured: ReadonlyArray<Measured> = [],
): NonNullable<SelectionReport["tokens"]> {
  const totals = { text: 0, vision: 0, longest: 0 }
  const parts = new Map<string, { -readonly [K in keyof DomainTokens]: DomainTokens[K] }>()
  let part: ReturnType<typeof parts.get>
  for (const row of written) {
    const [text, images, loss, otherText, toolLists, trainedVision] = row.get(LENGTH) as Length
    totals.text += text
    totals.vision += images
    totals.longest = Math.max(totals.longest, text + images)
    const { domain } = row
    const source = row.source.name
    if (part?.source !== source || part.domain !== domain) {
      const none = { source, domain, rows: 0, loss: 0, otherText: 0, toolLists: 0, vision: 0 }
      part = getOrAdd(parts, `${source}/${domain}`, () => none)
    }
    part.rows++
    part.loss += loss
    part.otherText += otherText
    part.toolLists += toolLists
    part.vision += trainedVision
  }
  const tooLong = Object.entries(countByDomain(measured.map((some) => some.tooLong)))
  const all = tooLong.length > 0 ? countByDomain(measured.map((some) => some.all)) : {}
  return {
    estimated: tokenizerSha256 === undefined,
    tokenizerSha256,
    visionModel: vision.model,
    ...totals,
    tooLong: tooLong.map(([domain, rows]) => ({ domain, rows, of: all[domain] as number })),
    parts: [...parts.values()].sort((a, b) => compareText(a.source, b.source) || compareText(a.domain, b.domain)),
  }
}

/** `--min-tokens` and `--max-tokens`. It reports the export's tokens, with or without a limit. */
export const withinLength = (settings: LengthSettings): TableOperation<Measured> => ({
  name: "check the length",
  run(all) {
    const { minTokens = 0, maxTokens = Number.POSITIVE_INFINITY } = settings
    const reasonOf = (row: Row): string | undefined => {
      const tokens = tokensIn(row)
      return tokens > maxTokens ? "too-long" : tokens < minTokens ? "too-short" : undefined
    }
    const { table, leftOut = [] } = keepRows(all, reasonOf, (row, reason) => {
      const tokens = tokensIn(row)
      const limit = reason === "too-long" ? `--max-tokens is ${maxTokens}` : `--min-tokens is ${minTokens}`
      return { detail: `it has ${tokens} tokens, and ${limit}`, tokens }
    })
    const tooLong = leftOut.find(({ reason }) => reason === "too-long")?.rows ?? all.empty
    return { table, leftOut, found: { all, tooLong } }
  },
  report: (written, found) => ({ selection: { tokens: reportTokens(settings, written, found) } }),
})
