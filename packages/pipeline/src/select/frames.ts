import type { FrameChoice } from "@trajmill/dialects/exporter"
import { LEFT_OUT } from "@trajmill/media/table"
import type { ExportPlan } from "../options/export-plan.ts"
import type { Entries } from "../rows/entry.ts"
import type { MediaRole } from "../rows/media-roles.ts"
import type { SelectionStep } from "./selecting.ts"

const LEFT_OUT_KINDS: Readonly<Record<FrameChoice, ReadonlyArray<MediaRole["kind"]>>> = {
  all: [],
  targets: ["file-frame"],
  none: ["file-frame", "target-frame"],
}

export function withChosenFrames({ settings }: ExportPlan, rows: Entries): Entries {
  const kinds = LEFT_OUT_KINDS[settings.frames]
  const isLeftOut = (role: MediaRole | undefined) => role && kinds.includes(role.kind)
  if (kinds.length === 0) return rows
  return rows.map((row) =>
    row.mediaRoles.some(isLeftOut)
      ? row.with({ mediaIds: row.mediaIds.map((id, index) => (isLeftOut(row.mediaRoles[index]) ? LEFT_OUT : id)) })
      : row,
  )
}

/** `--frames`. It comes before any step, so that no frame is read only to be left out. */
export const chosenFrames: SelectionStep = {
  needs: "source",
  isWanted: () => true,
  apply: ({ plan }, rows) => withChosenFrames(plan, rows),
}
