import type { ASTNode } from "@marcbachmann/cel-js"
import { childrenOf, isNode } from "./syntax.ts"

/** A variable, and the keys that an expression follows into it. */
export interface Reference {
  readonly path: ReadonlyArray<string>
  /** The expression asks whether it is there, as with `has()`. */
  readonly isTested: boolean
}

function referenceAt(node: ASTNode): Reference | undefined {
  if (node.op === "id") return { path: [node.args], isTested: false }
  if (![".", ".?", "[]", "[?]"].includes(node.op)) return undefined
  const [parent, given] = node.args as [ASTNode, ASTNode | string]
  const key = isNode(given) ? given.op === "value" && given.args : given
  const outer = referenceAt(parent)
  if (!outer || typeof key !== "string") return undefined
  return { path: [...outer.path, key], isTested: outer.isTested || node.op.includes("?") }
}

export function referencesIn(node: ASTNode, isTested = false): Reference[] {
  const reference = referenceAt(node)
  if (reference) return [isTested ? { ...reference, isTested } : reference]
  return childrenOf(node).flatMap((child) => referencesIn(child, node.op === "call" && node.args[0] === "has"))
}
