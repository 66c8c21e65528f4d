import type { RecordFiles } from "../data/readers.ts"
import { isOfFiltered, parseSlot } from "../filter.ts"
import { Refusal } from "../refusal.ts"
import { listAnswers } from "./list-answers.ts"
import { Lister } from "./lister.ts"
import type { Routes } from "./routes.ts"
import { rowAnswers } from "./row-answers.ts"

/** Answers the app's questions about one state of a dataset. `filtered` is set if its rows are those of an export. */
export function answersOf(kept: Lister, records: RecordFiles, filtered?: Lister) {
  const about = (lister: Lister) => {
    const { media, routes: ofRows } = rowAnswers(lister)
    const routes: Routes = { ...listAnswers(lister, records), ...ofRows }
    return { media, routes: new Map(Object.entries(routes)) }
  }
  const sides = [kept, ...(filtered ? [filtered] : [])].map((lister) => {
    const { dataset, search, marks } = lister
    return { dataset, marks, now: about(lister), before: dataset.before && about(new Lister(dataset.before, search)) }
  })
  const sideWith = (id: string | undefined) => sides.find(({ dataset }) => dataset.numberOf(id ?? "") !== undefined)

  /** The rows that an export keeps and those that it leaves out are lists of their own. */
  function answersTo(query: URLSearchParams) {
    const id = query.get("id") ?? parseSlot(query.get("image") ?? "")?.id
    const side = (id !== undefined && sideWith(id)) || (isOfFiltered(query) && sides[1]) || sides[0]
    const answers = query.has("before") ? side?.before : side?.now
    if (!answers) throw new Refusal(404, "No step has changed the row.")
    return answers
  }
  return {
    to: answersTo,
    marksFor: (id: string) => sideWith(id)?.marks,
    updateMarks: () => Promise.all(sides.map(({ marks }) => marks?.update())),
  }
}

export type Answers = ReturnType<typeof answersOf>
