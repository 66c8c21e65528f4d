import type { Manifest } from "@trajmill/store/manifest"
import type { Table } from "../table/table.ts"

// What the Hub finds a dataset by. It refuses a card whose licence is not on its own list.

/** Those on the Hub's list that SPDX has too. */
const LICENCES = new Set(
  `afl-3.0 agpl-3.0 apache-2.0 artistic-2.0 bsd-2-clause bsd-3-clause bsd-3-clause-clear bsl-1.0 c-uda cc-by-2.0 cc-by-2.5
  cc-by-3.0 cc-by-4.0 cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0 cc-by-nc-sa-2.0
  cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cc-by-nd-4.0 cc-by-sa-3.0 cc-by-sa-4.0 cc0-1.0 cdla-permissive-1.0 cdla-permissive-2.0
  cdla-sharing-1.0 ecl-2.0 epl-1.0 epl-2.0 etalab-2.0 eupl-1.1 eupl-1.2 gfdl gpl-2.0 gpl-3.0 isc lgpl-2.1 lgpl-3.0
  lppl-1.3c mit mpl-2.0 ms-pl ncsa odbl odc-by ofl-1.1 osl-3.0 pddl postgresql unlicense wtfpl zlib unknown`.split(
    /\s+/,
  ),
)

/** The Hub's name for each licence in an SPDX expression. */
export const hubLicencesOf = (expression: string): string[] =>
  expression
    .toLowerCase()
    .split(/\s+(?:and|or)\s+/)
    .map((term) =>
      term
        .replace(/[()]/g, "")
        .trim()
        .replace(/(-only|-or-later|\+)$/, ""),
    )
    .map((id) => id.replace(/^(c-uda|gfdl|odbl|odc-by|pddl)-1\.\d$/, "$1"))
    .map((id) => (LICENCES.has(id) ? id : "other"))

const SIZES = ["1K", "10K", "100K", "1M", "10M", "100M", "1B", "10B"]

export function sizeCategoryOf(records: number): string {
  const digits = String(records).length
  return digits <= 3 ? "n<1K" : `${SIZES[digits - 4]}<n<${SIZES[digits - 3]}`
}

const TASKS = {
  text: "text-generation",
  single_image: "image-text-to-text",
  multi_image: "image-text-to-text",
  video: "video-text-to-text",
} as const

const distinct = (names: ReadonlyArray<string>) => [...new Set(names)].sort()

export function hubLabelsOf({ sources, shards, target }: Manifest, rows: Table) {
  const modalities = new Set<keyof typeof TASKS>()
  let hasTasks = false
  for (const row of rows) {
    modalities.add(row.modality)
    hasTasks ||= row.kind === "task"
  }
  const licences = distinct(sources.flatMap(({ licences }) => Object.keys(licences).flatMap(hubLicencesOf)))
  const tasks = distinct([...[...modalities].map((one) => TASKS[one]), ...(hasTasks ? ["reinforcement-learning"] : [])])
  // The Hub cannot tell the modality of media that lies in packs, or beside the shards.
  const media = [...modalities].map((one) => one.replace(/^(single|multi)_/, ""))
  return {
    license: licences.length > 1 ? licences : licences[0],
    task_categories: tasks.length > 0 ? tasks : undefined,
    size_categories: [sizeCategoryOf(shards.reduce((sum, shard) => sum + shard.rows, 0))],
    tags: distinct(["agent", "trajmill", ...media, ...(target === "canonical" ? [] : [target])]),
  }
}
