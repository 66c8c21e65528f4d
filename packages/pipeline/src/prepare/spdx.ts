import { usageError } from "@trajmill/engine/errors"
import { quote } from "@trajmill/model/finding"
import type { Info } from "spdx-expression-parse"
import { didYouMean } from "../values/values.ts"

export const UNKNOWN_LICENCE = "unknown"

const NON_COMMERCIAL = /-NC\b|non-?commercial|^NCGL-/i
// Families whose terms allow commercial use, most of them on conditions. A licence outside both lists is unknown.
const COMMERCIAL =
  /^(CC0|CC-PDDC|CC-PDM|CC-BY|ODC-By|ODbL|PDDL|CDLA|O-UDA|OGL|DL-DE|etalab|GFDL|Apache|MIT|MIT-0|0BSD|BSD-[1-4]-Clause|ISC|Zlib|Unlicense|WTFPL|BSL|MPL|EPL|EUPL|AFL|OSL|Artistic|[AL]?GPL)($|-(\d|SA|ND|Permissive|Sharing|UK|Canada|BY|ZERO))/

/** From the least free to the most. */
const USES = ["non-commercial", "unknown", "commercial"] as const
export type Use = (typeof USES)[number]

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

export async function loadSpdx() {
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
