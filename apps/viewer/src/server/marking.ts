import { quote } from "@trajmill/model/finding"
import { Mark } from "@trajmill/model/marks"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { LONGEST_NOTE, type MarkRequest } from "../api.ts"
import type { MarkFile } from "../data/mark-file.ts"
import type { RowMarks } from "../data/row-marks.ts"
import { Refusal } from "../refusal.ts"

const Request: Schema.Schema<MarkRequest> = Schema.Struct({
  file: Schema.String,
  mark: Mark,
  seen: Schema.NullOr(Mark),
})
const decode = Schema.decodeUnknownOption(Schema.parseJson(Request))

/** The server's only write. */
export async function saveMark(
  body: string,
  marks: MarkFile | undefined,
  marksFor: (id: string) => RowMarks | undefined,
): Promise<void> {
  if (!marks) throw new Refusal(400, "Start trajmill view with --marks FILE to mark rows.")
  const { file, mark, seen } = Option.getOrThrowWith(decode(body), () => new Refusal(400, "This is not a mark."))
  if (file !== marks.path) throw new Refusal(400, `The mark is for ${file}, and this viewer writes ${marks.path}.`)
  const rowMarks = marksFor(mark.id)
  if (!rowMarks) throw new Refusal(404, `No row has the id ${quote(mark.id)}.`)
  if (mark.note && mark.note !== seen?.note && mark.note.length > LONGEST_NOTE)
    throw new Refusal(400, `A note can have at most ${LONGEST_NOTE} characters.`)
  await rowMarks.save(mark, seen)
}
