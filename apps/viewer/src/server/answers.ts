import type { RecordFiles } from "../data/readers.ts"
import { listAnswers } from "./list-answers.ts"
import type { Lister } from "./lister.ts"
import type { Routes } from "./routes.ts"
import { rowAnswers } from "./row-answers.ts"

/** Answers the app's questions about one state of a dataset. */
export function answersOf(lister: Lister, records: RecordFiles) {
  const { media, routes: ofRows } = rowAnswers(lister)
  const routes: Routes = { ...listAnswers(lister, records), ...ofRows }
  const isRow = (id: string) => lister.dataset.numberOf(id) !== undefined
  return { media, isRow, routes: new Map(Object.entries(routes)) }
}

export type Answers = ReturnType<typeof answersOf>
