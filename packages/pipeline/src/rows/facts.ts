import { hash } from "node:crypto"
import type { Draft } from "@trajmill/dialects/dialect"
import { previewOf, questionWords } from "@trajmill/dialects/question"
import { Trajectory } from "@trajmill/model/trajectory"
import { callsOf, modalityOf, videoFormOf } from "@trajmill/model/views"
import * as Schema from "effect/Schema"
import { countText, estimateTokens } from "./estimate-tokens.ts"
import type { FragmentWriter } from "./fragment.ts"
import { findRoles, RoleRuns } from "./media-roles.ts"

const { kind, domain, modality, dialect, licence } = Trajectory.fields

/** The little that selection needs to know of a valid row. The row itself waits in a fragment. */
export const RowFacts = Schema.Struct({
  ...{ kind, domain, modality, dialect, licence },
  /** Where the row lies in its fragment. */
  offset: Schema.Number,
  length: Schema.Number,
  /** About the bytes that the row takes in a shard, without media. */
  weight: Schema.Number,
  /** Short hashes of the messages, the tools, the targets and all else, joined. */
  digests: Schema.String,
  preview: Schema.String,
  /** The number of messages. */
  turns: Schema.Number,
  /** The names of the tools called, in order. */
  calls: Schema.Array(Schema.String),
  /** The tokens of the tool list and the messages, estimated without a tokenizer. */
  textTokens: Schema.Number,
  /** 48 bits of a hash of the question's words, or 0 if they are too few to tell one question from another. */
  question: Schema.Number,
  roleRuns: RoleRuns,
  videos: Schema.optional(Schema.Literal("files", "frames", "both")),
  /** The rate that the video's file must have, with as many frames as the row lists. */
  videoFps: Schema.optional(Schema.Number),
})
export type RowFacts = typeof RowFacts.Type

const FEWEST_WORDS = 4

const hashQuestion = (words: ReadonlyArray<string>): number =>
  words.length < FEWEST_WORDS ? 0 : Number.parseInt(hash("sha256", words.join(" ")).slice(0, 12), 16)

/** Adds a valid row to a fragment, and gives its facts. */
export async function keepRow(draft: Draft, fragment: FragmentWriter): Promise<RowFacts> {
  const { kind, domain, dialect, licence, messages, media } = draft
  const { offset, length, digests, weight } = await fragment.add(draft)
  // Each field is named: spreads would take longer than all else here.
  return {
    kind,
    domain,
    modality: modalityOf(messages),
    dialect,
    licence,
    offset,
    length,
    weight,
    digests,
    preview: previewOf(messages),
    turns: messages.length,
    calls: callsOf(messages).map((call) => call.name),
    textTokens: countText(draft, estimateTokens),
    question: hashQuestion(questionWords(messages)),
    roleRuns: findRoles(draft),
    videos: videoFormOf(media),
    videoFps: draft.framesMatchVideo ? (media.find((item) => item.kind === "frame")?.fps ?? undefined) : undefined,
  }
}
