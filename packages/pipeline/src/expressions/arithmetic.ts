import type { ASTNode, Environment } from "@marcbachmann/cel-js"
import { nodesIn, typeOf } from "./syntax.ts"

const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => number>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
}

/** A score is 1 in one row and 0.5 in the next, and CEL by itself does no arithmetic between those two types. */
export function addMixedArithmetic(environment: Environment): void {
  for (const [sign, apply] of Object.entries(ARITHMETIC))
    for (const types of [`int ${sign} double`, `double ${sign} int`])
      environment.registerOperator(`${types}: double`, (a, b) => apply(Number(a), Number(b)))
  environment.registerOperator("double % double: double", (a, b) => a % b)
}

/**
 * Whether a checked node is a value of `extra` or a table, or is worked out from one. Only those variables leave the
 * type open. A count, `size()` and `int()` are ints whatever the row holds.
 */
export const isRowValue = (node: ASTNode): boolean =>
  typeOf(node)?.name === "dyn" && nodesIn(node).some((inner) => inner.op === "id" && typeOf(inner)?.hasDynType)

export const asDouble = (value: unknown): unknown => (typeof value === "bigint" ? Number(value) : value)
