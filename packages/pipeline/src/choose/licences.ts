import { getOrAdd, Tally } from "@trajmill/engine/collections"
import { type Names, scopesOf, unchecked } from "../operations/names.ts"
import type { TableOperation } from "../operations/operation.ts"
import { keepRows } from "../operations/outcome.ts"
import type { Report } from "../operations/report.ts"
import type { SelectionFiles } from "../prepare/selection-files.ts"
import { loadSpdx, UNKNOWN_LICENCE, type Use } from "../prepare/spdx.ts"
import { JOINT_LICENCE, LICENCE, type Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"

type Declared = SelectionFiles["licences"]

const scopesIn = (declared: Declared, names: Names): ((row: Row) => string | undefined) =>
  scopesOf("--licence", [...declared.keys()], names)

/** Gives a row's licence, once `--licence` has had its say. */
export function licenceLookup(declared: Declared, known: ReadonlyArray<Table>): (row: Row) => string | null {
  const scopeOf = scopesIn(declared, unchecked(declared.size > 0 ? known : []))
  return (row) => {
    const name = scopeOf(row)
    return name === undefined || row.get(JOINT_LICENCE) !== undefined ? row.licence : (declared.get(name) ?? null)
  }
}

function reportLicences(written: Table): Report {
  const licences = new Tally()
  for (const row of written) if (!row.isRepeat) licences.add(row.licence ?? UNKNOWN_LICENCE)
  return { selection: { licences: licences.toRecord() } }
}

/** Gives rows the licences that the user has established. */
export const declareLicences = (declared: Declared): TableOperation => ({
  name: "licence",
  run(given, { known }) {
    const scopeOf = scopesIn(declared, unchecked(known))
    const warnings = new Set<string>()
    const table = given.with(LICENCE, (row) => {
      const name = row.get(JOINT_LICENCE) === undefined ? scopeOf(row) : undefined
      const licence = name === undefined ? undefined : declared.get(name)
      if (licence !== undefined && licence !== row.licence && row.licence !== null)
        warnings.add(`--licence ${name} replaces ${row.licence}, which ${row.source.name} declares.`)
      return licence
    })
    return { table, warnings: [...warnings] }
  },
  check: (names) => void scopesIn(declared, names),
  report: reportLicences,
})

export const commercialOnly: TableOperation = {
  name: "commercial",
  async run(table) {
    const spdx = await loadSpdx()
    const uses = new Map<string | null, Use>()
    const reasonOf = ({ licence }: Row): string | undefined => {
      const use = getOrAdd(uses, licence, () => spdx.useOf(licence))
      return use === "commercial" ? undefined : `licence-${use}`
    }
    return keepRows(table, reasonOf, ({ licence }) => ({ detail: `its licence is ${licence ?? UNKNOWN_LICENCE}` }))
  },
  report: reportLicences,
}
