import type { DraftMedia } from "@trajmill/dialects/dialect"
import type { NamedDraft } from "@trajmill/dialects/plain/print"
import { groupBy } from "@trajmill/engine/collections"
import type { Part } from "@trajmill/model/trajectory"
import type { RowMedia } from "../table/opened.ts"
import type { MediaOwner, PassingRow } from "./passing-row.ts"

/** The rows that a step gets at once. A batch holds only whole groups. */
export const groupsIn = (rows: ReadonlyArray<PassingRow>): Iterable<PassingRow[]> =>
  groupBy(rows, (row) => row.group ?? row).values()

/** Gives the rows of a group one list of media, so that a row which a step makes can show that of any of them. */
export function poolMedia(rows: ReadonlyArray<PassingRow>): void {
  if (rows.length < 2 || rows.every(({ draft }) => draft.media.length === 0)) return
  const items: DraftMedia[] = []
  const owners: MediaOwner[] = []
  const ownMedia = new Map(rows.map((row) => [row, row.media]))
  const shared: RowMedia = {
    factsOf(index) {
      const owner = owners[index]
      return owner && ownMedia.get(owner.row)?.factsOf(owner.item)
    },
    read(index) {
      const owner = owners[index]
      return owner && ownMedia.get(owner.row)?.read(owner.item)
    },
  }
  for (const row of rows) {
    const first = items.length
    for (const [item, own] of row.draft.media.entries()) {
      items.push({ ...own, video: own.video === null ? null : first + own.video })
      owners.push({ row, item })
    }
    const moved = (part: Part): Part =>
      "text" in part || part.media === null ? part : { ...part, media: first + part.media }
    const messages = row.draft.messages.map((message) => ({ ...message, parts: message.parts.map(moved) }))
    row.draft = { ...row.draft, messages, media: items } satisfies NamedDraft
    row.media = shared
    row.owners = owners
  }
}
