import { compareText, getOrAdd } from "@trajmill/engine/collections"
import type { Entries } from "../rows/entry.ts"
import { TOKEN_PARTS } from "../rows/token-parts.ts"
import { tokensOfRow } from "../rows/tokens.ts"
import type { DomainTokens, SelectionReport } from "./report.ts"
import type { Selecting } from "./selecting.ts"

function partsByDomain({ notes }: Selecting, written: Entries): DomainTokens[] {
  const totals = new Map<string, { -readonly [K in keyof DomainTokens]: DomainTokens[K] }>()
  for (const row of written) {
    const [source, { domain }] = [row.source.name, row]
    const total = getOrAdd(totals, `${source}/${domain}`, () => ({
      source,
      domain,
      rows: 0,
      loss: 0,
      otherText: 0,
      toolLists: 0,
      vision: 0,
    }))
    total.rows++
    for (const [field, part] of TOKEN_PARTS.entries()) total[part] += notes.tokenParts.get(row, field)
  }
  return [...totals.values()].sort((a, b) => compareText(a.source, b.source) || compareText(a.domain, b.domain))
}

/** Undefined unless an option had the rows measured. */
export function tokenReportOf(selecting: Selecting, written: Entries): SelectionReport["tokens"] {
  const { catalog, plan, notes, files } = selecting
  const [{ vision }, { tokenizer }] = [plan.selection, files]
  if (!vision) return undefined
  const totals = { text: 0, vision: 0, longest: 0 }
  for (const row of written) {
    const tokens = tokensOfRow(row, catalog.media, vision)
    totals.text += tokens.text
    totals.vision += tokens.vision
    totals.longest = Math.max(totals.longest, tokens.text + tokens.vision)
  }
  const measured = notes.measured.toRecord()
  const tooLong = Object.entries(notes.tooLong.toRecord()).map(([domain, rows]) => ({
    domain,
    rows,
    of: measured[domain] as number,
  }))
  const parts = partsByDomain(selecting, written)
  return {
    estimated: !tokenizer,
    tokenizerSha256: tokenizer?.sha256,
    visionModel: vision.model,
    ...totals,
    tooLong,
    parts,
  }
}
