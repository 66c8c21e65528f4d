import type { FrameChoice } from "@trajmill/dialects/exporter"
import { LEFT_OUT } from "@trajmill/media/table"
import type { TableOperation } from "../operations/operation.ts"
import type { MediaRole } from "../table/media-roles.ts"
import { CURRENT, type Row } from "../table/row.ts"

const LEFT_OUT_KINDS: Readonly<Record<Exclude<FrameChoice, "all">, ReadonlyArray<MediaRole["kind"]>>> = {
  targets: ["file-frame"],
  none: ["file-frame", "target-frame"],
}

/** `--frames`. It comes before any step, so that no frame is read only to be left out. */
export function chooseFrames(choice: keyof typeof LEFT_OUT_KINDS): TableOperation {
  const isLeftOut = (role: MediaRole | undefined): boolean => !!role && LEFT_OUT_KINDS[choice].includes(role.kind)
  const versionFor = ({ records, version, mediaRoles, mediaIds }: Row): number => {
    if (!mediaRoles.some(isLeftOut)) return version
    return records.addVersionWithMedia(
      version,
      mediaIds.map((mediaId, index) => (isLeftOut(mediaRoles[index]) ? LEFT_OUT : mediaId)),
    )
  }
  return { name: "frames", run: (table) => ({ table: table.with(CURRENT, versionFor) }) }
}
