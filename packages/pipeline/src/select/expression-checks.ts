import { attempt } from "@trajmill/engine/errors"
import { isObject } from "@trajmill/io/json/values"
import { counted, quote } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import { namesAny } from "../expressions/expression.ts"
import { isUsersCode } from "../steps/step.ts"
import { didYouMean } from "../values/values.ts"
import { visitValues } from "./row-values.ts"
import type { Selecting, SelectionStep } from "./selecting.ts"

const MOST_KEYS = 1000
const KEYS_LISTED = 20
/** Nearly always these rows have every key that was meant, and then no others are read. */
const FIRST_ROWS = 256

/** Looks for one path in rows' `extra`, and remembers how far into it some row leads. */
class KeySearch {
  private depth = 0
  private siblings = new Set<string>()

  constructor(private readonly keys: ReadonlyArray<string>) {}

  get isFound() {
    return this.depth === this.keys.length
  }

  look(value: unknown, depth = 0): void {
    if (depth > this.depth) [this.depth, this.siblings] = [depth, new Set()]
    if (depth === this.keys.length || !isObject(value)) return
    if (depth === this.depth && this.siblings.size < MOST_KEYS)
      for (const key of Object.keys(value)) this.siblings.add(key)
    const key = this.keys[depth] as string
    if (Object.hasOwn(value, key)) this.look(value[key], depth + 1)
  }

  get problem() {
    const [key, known] = [this.keys[this.depth] as string, [...this.siblings]]
    const parent = ["extra", ...this.keys.slice(0, this.depth)].join(".")
    const listed = known.slice(0, KEYS_LISTED).map(quote).join(", ") + (known.length > KEYS_LISTED ? " and more" : "")
    return `no row has ${quote(`${parent}.${key}`)}.${didYouMean(key, known) || ` The keys of ${parent} are ${listed || "none"}.`}`
  }
}

/** Refuses a key of `extra` that none of these rows has. One that the expression tests for gets only a warning. */
const checkExtraKeys = (run: Selecting, { rows, refuse, warn } = run.names) =>
  Effect.gen(function* () {
    const { all } = run.files.expressions
    if (rows.length === 0) return
    let searches = all.flatMap(({ place, references }) =>
      references
        .filter(({ path }) => path[0] === "extra")
        .map(({ path }) => ({
          place,
          search: new KeySearch(path.slice(1)),
          isTested: references.some((other) => other.isTested && other.path.every((key, at) => key === path[at])),
        })),
    )
    for (const some of [rows.slice(0, FIRST_ROWS), rows]) {
      yield* visitValues(run, all, some, (_, values) => {
        const due = searches.filter(({ search }) => !search.isFound)
        const extra: unknown = due.length > 0 && JSON.parse(values.extra())
        for (const { search } of due) search.look(extra)
      })
      searches = searches.filter(({ search }) => !search.isFound)
      if (searches.length === 0 || rows.length <= FIRST_ROWS) break
    }
    yield* attempt(() => {
      for (const { place, search, isTested } of searches) (isTested ? warn : refuse)(`${place}: ${search.problem}`)
    })
  })

/** The check comes before any media is read, unless a script may yet add the key. */
export const knownExtraKeys = (needs: "source" | "labels"): SelectionStep => ({
  needs,
  isWanted: (_, { expressions }) => namesAny(expressions.all, "extra"),
  apply: (run, rows) =>
    run.steps.some(isUsersCode) === (needs === "labels") ? Effect.as(checkExtraKeys(run), rows) : rows,
})

/** An expression that no row has a value for would empty the export. */
export const warnOfMissingValues: SelectionStep = {
  needs: "all rows",
  isWanted: (_, { expressions }) => expressions.all.length > 0,
  apply({ notes, names }, rows) {
    for (const [{ place, text }, { rows: tried, missing, example }] of notes.evaluations) {
      const start = `${place}: ${quote(text)} needs a value that`
      if (missing === tried) names.refuse(`${start} no row has, of ${counted(tried, "row")} such as ${example}.`)
      else if (missing > 0)
        notes.warn(
          `${start} is missing in ${counted(missing, "row")}, such as ${example}. They are left out as where-missing.`,
        )
    }
    return rows
  },
}
