import type { ASTNode } from "@marcbachmann/cel-js"

export const isNode = (value: unknown): value is ASTNode => typeof value === "object" && value !== null && "op" in value

export const childrenOf = ({ op, args }: ASTNode): ASTNode[] => (op === "value" ? [] : [args].flat(3).filter(isNode))

/** A node and all below it, parents first. */
export const nodesIn = (node: ASTNode): ASTNode[] => [node, ...childrenOf(node).flatMap(nodesIn)]

/** What the type checker notes on a node. The library's declarations leave it out. */
export interface CheckedType {
  readonly name: string
  /** Only a row's values tell the type, or that of its elements. */
  readonly hasDynType: boolean
}

export const typeOf = (node: ASTNode): CheckedType | undefined => (node as { checkedType?: CheckedType }).checkedType

/** Functions by their CEL signatures. The library has checked the arguments' types before it calls one. */
export type Functions = Readonly<Record<string, (...values: never[]) => unknown>>
