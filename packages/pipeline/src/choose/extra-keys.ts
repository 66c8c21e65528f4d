import { attempt } from "@trajmill/engine/errors"
import { quote } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import { MOST_SIBLINGS, measureReaches, REACHES, type Reach } from "../measures/extra-keys.ts"
import type { TableOperation } from "../operations/operation.ts"
import { measure } from "../pass/answers.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { didYouMean } from "../values/values.ts"

const KEYS_LISTED = 20
/** Nearly always these rows have every key that was meant, and then no others are read. */
const FIRST_ROWS = 256

/** Looks for one path in rows' `extra`, and remembers how far into it some row leads. */
class KeySearch {
  private depth = 0
  private siblings = new Set<string>()

  constructor(readonly keys: ReadonlyArray<string>) {}

  get isFound(): boolean {
    return this.depth === this.keys.length
  }

  add([depth, siblings]: Reach): void {
    if (depth > this.depth) this.siblings = new Set()
    this.depth = Math.max(this.depth, depth)
    if (depth === this.depth && this.siblings.size < MOST_SIBLINGS) for (const key of siblings) this.siblings.add(key)
  }

  get problem(): string {
    const key = this.keys[this.depth] as string
    const known = [...this.siblings]
    const parent = ["extra", ...this.keys.slice(0, this.depth)].join(".")
    const listed = known.slice(0, KEYS_LISTED).map(quote).join(", ") + (known.length > KEYS_LISTED ? " and more" : "")
    return `no row has ${quote(`${parent}.${key}`)}.${didYouMean(key, known) || ` The keys of ${parent} are ${listed || "none"}.`}`
  }
}

/** Refuses a key of `extra` that no row has. One that the expression tests for gets only a warning. */
export const checkExtraKeys = (run: ExportRun): TableOperation => ({
  name: "check the keys of extra",
  run: (table) => ({ table }),
  check: ({ known, refuse, warn }) =>
    Effect.gen(function* () {
      const tables = known.filter(({ length }) => length > 0).toReversed()
      if (tables.length === 0) return
      let searches = run.files.expressions.all.flatMap(({ place, references }) =>
        references
          .filter(({ path }) => path[0] === "extra")
          .map(({ path }) => ({
            place,
            search: new KeySearch(path.slice(1)),
            isTested: references.some((other) => other.isTested && other.path.every((key, at) => key === path[at])),
          })),
      )
      const firsts = tables.map((table) => table.slice(0, FIRST_ROWS))
      for (const rows of firsts.concat(tables.map((table) => table.slice(FIRST_ROWS)))) {
        searches = searches.filter(({ search }) => !search.isFound)
        if (searches.length === 0) return
        for (const row of yield* measure(run, rows, measureReaches(searches.map(({ search }) => search.keys))))
          for (const [at, reach] of (row.get(REACHES) ?? []).entries()) searches[at]?.search.add(reach)
      }
      yield* attempt(() => {
        for (const { place, search, isTested } of searches)
          if (!search.isFound) (isTested ? warn : refuse)(`${place}: ${search.problem}`)
      })
    }),
})
