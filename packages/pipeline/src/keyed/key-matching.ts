import { usageError } from "@trajmill/engine/errors"
import { TextIndex } from "@trajmill/engine/packed-texts"
import { quote } from "@trajmill/model/finding"
import { isTrouble, type Trouble } from "../measures/expressions.ts"
import type { Column } from "../table/columns.ts"
import type { KeyedFile } from "./keyed-file.ts"
import type { Match } from "./matching.ts"

/** For a table that is joined on an expression, whose value for each row is in `keys`. Throws `UsageError`. */
export function matchKeys({ ids, option, typed }: KeyedFile, keys: Column<string | Trouble>): Match {
  const numbers = new TextIndex(ids.length, (number) => ids.get(number))
  for (let number = 0; number < ids.length; number++)
    if (!numbers.add(number))
      throw usageError(
        `${option}: ${typed}: has the id ${quote(ids.get(number))} twice. A table has one record for each key.`,
      )
  return {
    numberOf(row) {
      const key = row.get(keys)
      if (typeof key === "string") return numbers.find(key)
      if (isTrouble(key) && key.failure !== undefined)
        throw usageError(`${option}: "on" fails for ${row.id}: ${key.failure}.`)
      return undefined
    },
    numberOfId: (id) => numbers.find(id),
    leadsTo: () => false,
    // Such a table may well describe more than this run has.
    unmatched: new Uint32Array(),
    awaited: new Uint32Array(),
  }
}
