import { rankOfText } from "@trajmill/engine/cut"
import { FACT, FACT_WORDS } from "../src/table/facts.ts"
import { Records } from "../src/table/records.ts"
import { Table } from "../src/table/table.ts"

const PROFILE = {
  kind: "trajectory",
  domain: "unknown",
  modality: "text",
  dialect: "plain",
  licence: null,
  turns: 2,
  calls: [],
  roleRuns: [],
}

/**
 * A table of invented rows, each `{ id, source, split, media, target, ...labels }`. `columns` lists each column with a
 * function that gives its value for such a row.
 */
export function tableOf(rows, columns = []) {
  const records = new Records()
  const sources = new Map()
  for (const [ordinal, { id, source: name = "set", split = null, media = [], target = 0, ...rest }] of rows.entries()) {
    if (!sources.has(name)) sources.set(name, { name })
    const labels = Object.entries(rest).filter(([key]) => key in PROFILE)
    const facts = new Uint32Array(FACT_WORDS)
    // The third of the four digests, at two words each.
    facts[FACT.digests + 4] = target
    const kept = {
      facts: new Uint8Array(facts.buffer),
      profiles: [{ ...PROFILE, ...Object.fromEntries(labels) }],
      fragment: {},
    }
    records.addVersion(records.receive(kept, {}), 0, media)
    const group = records.groups.push({ source: sources.get(name), file: "rows.jsonl", split, ids: id }) - 1
    records.addRow({ group, ordinal, row: ordinal + 1, line: 0, idStart: 0, idEnd: id.length, rank: rankOfText(id) })
  }
  return columns.reduce(
    (table, [column, valueFor]) => table.with(column, (row) => valueFor(rows[row.number], row)),
    new Table(records, Uint32Array.from(rows.keys())),
  )
}

export const idsIn = (table) => Array.from(table, ({ ownId }) => ownId)

/** By id. */
export const reasonsIn = ({ leftOut = [] }) =>
  Object.fromEntries(leftOut.flatMap(({ rows, reason }) => idsIn(rows).map((id) => [id, reason])))

export const numbered = (count, more = () => ({})) =>
  Array.from({ length: count }, (_, at) => ({ id: `r${at}`, ...more(at) }))
