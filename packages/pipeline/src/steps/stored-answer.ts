import * as Schema from "effect/Schema"

/** What a step that waits was told of one row. Users keep these in their stores, so a change must read the old ones. */
export const StoredAnswer = Schema.Union(
  /** A model's reply, or the JSON that a script returned, with the bytes that it names in base64. */
  Schema.Struct({ text: Schema.String, blobs: Schema.optional(Schema.Array(Schema.String)) }),
  Schema.Struct({ reason: Schema.String }),
  /** It holds for one run. `published` leaves out whatever a script or a server has said. */
  Schema.Struct({ failure: Schema.String, published: Schema.String }),
)
export type StoredAnswer = typeof StoredAnswer.Type

/** By the row's whole id. */
export type StoredAnswers = ReadonlyMap<string, StoredAnswer>

export function answerFor(answers: StoredAnswers, id: string): StoredAnswer {
  const answer = answers.get(id)
  if (!answer) throw new Error(`${id} has reached its step without an answer`)
  return answer
}
