import type { TableOperation } from "../operations/operation.ts"
import { pass } from "../pass/pass.ts"
import type { RowOperation } from "../pass/row-operation.ts"
import type { PassContext } from "../pass/sent-rows.ts"

/** Keeps two row operations out of one pass. */
export const END_OF_PASS = Symbol("end of pass")

/** What a plan can list. Anything false stands for an operation that the options do not ask for. */
export type Listed = TableOperation | RowOperation | typeof END_OF_PASS | undefined | false | ReadonlyArray<Listed>

function* flattened(listed: Listed): Generator<TableOperation | RowOperation | typeof END_OF_PASS> {
  if (Array.isArray(listed)) for (const one of listed) yield* flattened(one)
  else if (listed) yield listed as TableOperation | RowOperation | typeof END_OF_PASS
}

/** Makes one pass of each run of cheap row operations, and one of each other one. */
export function fuse(context: PassContext, listed: Listed): TableOperation[] {
  const operations: TableOperation[] = []
  let neighbours: RowOperation[] = []
  const endPass = (): void => {
    if (neighbours.length > 0) operations.push(pass(context, neighbours))
    neighbours = []
  }
  for (const one of flattened(listed)) {
    if (one === END_OF_PASS) endPass()
    else if ("run" in one) {
      endPass()
      operations.push(one)
    } else if (one.isDear || one.reshapes) {
      endPass()
      operations.push(pass(context, [one]))
    } else neighbours.push(one)
  }
  endPass()
  return operations
}
