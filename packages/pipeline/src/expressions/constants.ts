import type { ASTNode } from "@marcbachmann/cel-js"
import { quote } from "@trajmill/model/finding"
import type { Matches } from "./patterns.ts"
import { nodesIn } from "./syntax.ts"

/** The text that a node gives for every row, if it is written out. */
function constantText(node: ASTNode | undefined): string | undefined {
  if (node?.op === "value") return typeof node.args === "string" ? node.args : undefined
  if (node?.op !== "+") return undefined
  const parts = node.args.map(constantText)
  return parts.includes(undefined) ? undefined : parts.join("")
}

function patternOf(node: ASTNode): string | undefined {
  if (node.op === "rcall" && node.args[0] === "matches") return constantText(node.args[2][0])
  if (node.op === "call" && node.args[0] === "matches") return constantText(node.args[1][1])
  return undefined
}

/** The library leaves these out of a map that an expression writes. */
const LOST_KEYS = ["__proto__", "constructor", "prototype"]

/** Throws for a constant that no row could be judged with. */
export function checkConstants(root: ASTNode, matches: Matches): void {
  for (const node of nodesIn(root)) {
    const pattern = patternOf(node)
    if (pattern !== undefined) matches("", pattern)
    const keys = node.op === "map" ? node.args.map(([key]) => constantText(key)) : []
    const lost = LOST_KEYS.find((key) => keys.includes(key))
    if (lost) throw new Error(`a map cannot have the key ${quote(lost)}. Test for that value with == and ?:`)
  }
}
