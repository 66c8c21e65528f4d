import type { ExportSettings, Placement, RowLabels, Trait, Unused } from "../exporter.ts"
import { familyOf } from "./model.ts"

// Which rows a trainer can hold, and where they go.

const trains = ({ kind, traits }: RowLabels, trait: Trait): boolean =>
  kind === "trajectory" && traits?.includes(trait) === true

/** A batch of such rows would have no loss to average. */
export const unlessAllIsMasked = (row: RowLabels): Unused | undefined =>
  trains(row, "all-masked") ? { filtered: "all-masked" } : undefined

/** For a target that has one loss for a whole turn. */
export const unlessPartsAreMasked = (row: RowLabels): Unused | undefined =>
  trains(row, "masked-parts")
    ? {
        filtered: "masked-part",
        remedy:
          "It cannot mask a part of a turn, even with --per-step. Mask whole turns in a step, or use --to ms-swift.",
      }
    : undefined

/** For a trainer that can mask only a row's history. */
export const unlessTurnsAreMasked = (row: RowLabels, { perStep }: ExportSettings): Unused | undefined =>
  !perStep && trains(row, "masked-turns")
    ? {
        filtered: "masked-turn",
        remedy:
          "This trainer cannot mask single turns. To keep the rows, add --per-step, or per-step: true in a recipe.",
      }
    : undefined

export function unlessVideoIsUnknown({ videos }: RowLabels, settings: ExportSettings): Unused | undefined {
  if (!videos) return undefined
  const { name, video } = familyOf(settings)
  return video ? undefined : { filtered: "video", remedy: `Video is not supported for ${name}.` }
}

/** Rows whose videos are lists of frames have a table of their own. */
export const tableFor = (kind: string, { videos }: RowLabels): string => (videos === "frames" ? `${kind}-frames` : kind)

/** For a trainer that takes one frame rate for a whole run. */
export const byFrameRate = (kind: string, row: RowLabels): Placement[] => [
  { table: tableFor(kind, row), frameRate: row.frameRate },
]
