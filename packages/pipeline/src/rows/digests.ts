import type { Draft } from "@trajmill/dialects/dialect"
import { sha256 } from "@trajmill/engine/digest"
import { quoted } from "@trajmill/io/remembering"

// Stored row indexes hold a row's digests, and a holdout draws by one of them. So the texts that they hash are frozen:
// after any change, `diff` would find every row changed.

export const DIGEST_FIELDS = ["messages", "tools", "targets", "other"] as const
export const DIGEST_LENGTH = 16

export const digest = (content: string | Uint8Array): string => sha256(content).slice(0, DIGEST_LENGTH)

/** The text that each digest hashes. That of the messages is what `writeMessages` writes. */
export function digestedTexts(row: Draft): Record<"tools" | "targets" | "other", string> {
  const media = row.media.map((item) => [item.kind, item.path, item.video, item.frame_index, item.fps])
  const listed = media.length === 0 ? "[]" : JSON.stringify(media)
  return {
    tools: row.tools ?? "null",
    targets: row.targets === null ? "null" : JSON.stringify(row.targets),
    other: `,[${listed},${quoted(row.dialect)},${row.spelling && JSON.stringify(row.spelling)},${quoted(row.extra)}],`,
  }
}
