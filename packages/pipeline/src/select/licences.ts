import { Dictionary, getOrAdd } from "@trajmill/engine/collections"
import { usageError } from "@trajmill/engine/errors"
import { quote } from "@trajmill/model/finding"
import type { Info } from "spdx-expression-parse"
import type { CatalogEntry } from "../rows/entry.ts"
import { didYouMean } from "../values/values.ts"
import { UNKNOWN_LICENCE } from "./filters.ts"
import { scopesOf } from "./names.ts"
import type { SelectionStep } from "./selecting.ts"

const NON_COMMERCIAL = /-NC\b|non-?commercial|^NCGL-/i
// Families whose terms allow commercial use, most of them on conditions. A licence outside both lists is unknown.
const COMMERCIAL =
  /^(CC0|CC-PDDC|CC-PDM|CC-BY|ODC-By|ODbL|PDDL|CDLA|O-UDA|OGL|DL-DE|etalab|GFDL|Apache|MIT|MIT-0|0BSD|BSD-[1-4]-Clause|ISC|Zlib|Unlicense|WTFPL|BSL|MPL|EPL|EUPL|AFL|OSL|Artistic|[AL]?GPL)($|-(\d|SA|ND|Permissive|Sharing|UK|Canada|BY|ZERO))/

/** From the least free to the most. */
const USES = ["non-commercial", "unknown", "commercial"] as const
type Use = (typeof USES)[number]

function useOf(terms: Info): Use {
  if ("license" in terms)
    return NON_COMMERCIAL.test(terms.license)
      ? "non-commercial"
      : COMMERCIAL.test(terms.license)
        ? "commercial"
        : "unknown"
  const ranks = [terms.left, terms.right].map((side) => USES.indexOf(useOf(side)))
  return USES[terms.conjunction === "and" ? Math.min(...ranks) : Math.max(...ranks)] as Use
}

async function loadSpdx() {
  const { default: parse } = await import("spdx-expression-parse")
  const { default: current } = await import("spdx-license-ids/index.json", { with: { type: "json" } })
  const { default: older } = await import("spdx-license-ids/deprecated.json", { with: { type: "json" } })
  const spellings = new Map([...current, ...older, "AND", "OR", "WITH"].map((id) => [id.toLowerCase(), id]))
  const termsOf = (expression: string) => {
    try {
      return parse(expression)
    } catch {
      return undefined
    }
  }
  return {
    /** SPDX ignores case, and dataset cards write ids in small letters. */
    spell(typed: string): string | null {
      if (typed.toLowerCase() === UNKNOWN_LICENCE) return null
      const expression = typed.replace(/[\w.-]+/g, (word) => spellings.get(word.toLowerCase()) ?? word)
      if (termsOf(expression)) return expression
      const dashed = typed.replaceAll(" ", "-")
      const hint = didYouMean(spellings.get(dashed.toLowerCase()) ?? dashed, current)
      throw usageError(
        `--licence: ${quote(typed)} is not an SPDX licence.${hint} For other terms, write LicenseRef-NAME.`,
      )
    },
    useOf(licence: string | null): Use {
      const terms = licence === null ? undefined : termsOf(licence)
      return terms ? useOf(terms) : "unknown"
    },
  }
}

/** Gives rows the licences that the user has established. */
export const declaredLicences: SelectionStep = {
  needs: "labels",
  isWanted: ({ licence }) => licence,
  async apply({ plan, names, notes }, rows) {
    const { spell } = await loadSpdx()
    const licences = new Map(Object.entries(plan.selection.licence ?? {}).map(([name, typed]) => [name, spell(typed)]))
    const scopeOf = scopesOf("--licence", [...licences.keys()], names)
    const licenceOf = (row: CatalogEntry) => {
      const name = scopeOf(row)
      return name === undefined ? row.licence : (licences.get(name) ?? null)
    }
    notes.licenceOf = licenceOf
    const changes = new Dictionary<{ licence: string | null }>()
    return rows.map((row) => {
      const licence = licenceOf(row)
      if (licence === row.licence) return row
      if (row.licence !== null)
        notes.warn(`--licence ${scopeOf(row)} replaces ${row.licence}, which ${row.source.name} declares.`)
      return row.with(changes.shared({ licence }, licence))
    })
  },
}

export const commercialOnly: SelectionStep = {
  needs: "labels",
  isWanted: ({ commercial }) => commercial,
  async apply({ ledger }, rows) {
    const spdx = await loadSpdx()
    const uses = new Map<string | null, Use>()
    return ledger.keep(rows, ({ licence }) => {
      const use = getOrAdd(uses, licence, () => spdx.useOf(licence))
      return use === "commercial" ? undefined : `licence-${use}`
    })
  },
}
