import * as Either from "effect/Either"
import * as Schema from "effect/Schema"

/** A line of a marks file: what a reviewer thought of a row. A null mark takes an earlier one back. */
export const Mark = Schema.Struct({
  id: Schema.NonEmptyString,
  mark: Schema.NullOr(Schema.Literal("good", "bad")),
  note: Schema.optional(Schema.String),
  /** The source digest of the row that was marked. */
  digest: Schema.optional(Schema.String.pipe(Schema.pattern(/^[\da-f]{16}(?:\+[\da-f]{16})?(?:@[\da-f]{8})?$/))),
})
export type Mark = typeof Mark.Type

const decodeLine = Schema.decodeUnknownEither(Schema.parseJson(Mark))

/** Each marked row's last mark, by its id. It throws for a line that is no mark. */
export function parseMarks(text: string): Map<string, Mark> {
  const marks = new Map<string, Mark>()
  for (const [at, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim() === "") continue
    const mark = Either.getOrThrowWith(
      decodeLine(line),
      () => new Error(`line ${at + 1} is not a mark such as {"id": "source/7", "mark": "bad"}`),
    )
    if (mark.mark === null) marks.delete(mark.id)
    else marks.set(mark.id, mark)
  }
  return marks
}
