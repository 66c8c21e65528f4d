import type { ASTNode, Environment, ParseResult } from "@marcbachmann/cel-js"
import { asDouble, isRowValue } from "./arithmetic.ts"
import { CALENDAR_FUNCTIONS } from "./calendar.ts"
import { CONVERSION_GUARDS } from "./conversions.ts"
import type { Matches } from "./patterns.ts"
import { type Functions, nodesIn, typeOf } from "./syntax.ts"
import { sortKeyOf, TEXT_FUNCTIONS } from "./text-functions.ts"

// The library gives JavaScript's answer where CEL defines another, and lets none of its functions be replaced. So ours
// get names of their own, and the parsed expression is changed to call them.

const OWN = "corrected_"

export const withoutOwnNames = (message: string): string => message.replaceAll(OWN, "")

/** What an operand can be passed through before the library gets it. */
const FILTERS: Functions = { ...CONVERSION_GUARDS, asDouble, sortKeyOf }

const methodsWith = (matches: Matches): Functions => ({
  ...TEXT_FUNCTIONS,
  ...CALENDAR_FUNCTIONS,
  "string.matches(string): bool": matches,
})

const METHOD = /(\w+)\((.*)\)/

/** Its name, and the number of its arguments. */
function methodOf(signature: string): string {
  const [, name, parameters] = METHOD.exec(signature) ?? []
  return `${name}/${parameters ? parameters.split(",").length : 0}`
}

const mayBeText = (node: ASTNode): boolean => ["string", "dyn"].includes(typeOf(node)?.name ?? "")

/** For each operand of a checked node, the name of its filter if it needs one. */
function filtersFor(node: ASTNode): ReadonlyArray<string | undefined> {
  switch (node.op) {
    case "/":
      // Between two ints, CEL rounds a quotient down, which would make half of the score 1 a 0.
      return node.args.map((operand) => (isRowValue(operand) ? "asDouble" : undefined))
    case "<":
    case "<=":
    case ">":
    case ">=":
      return node.args.every(mayBeText) ? ["sortKeyOf", "sortKeyOf"] : []
    case "call":
      return Object.hasOwn(CONVERSION_GUARDS, node.args[0]) ? [node.args[0]] : []
    default:
      return []
  }
}

const operandsOf = (node: ASTNode): ASTNode[] => (node.op === "call" ? node.args[1] : (node.args as ASTNode[]))

/** Adds our functions to an environment, and makes expressions that use them. */
export class Corrections {
  private readonly methods = new Set<string>()

  constructor(
    private readonly environment: Environment,
    matches: Matches,
  ) {
    for (const [signature, handler] of Object.entries(methodsWith(matches))) {
      this.register(signature.replace(METHOD, `${OWN}$&`), handler)
      this.methods.add(methodOf(signature))
    }
    for (const [name, handler] of Object.entries(FILTERS)) this.register(`${OWN}${name}(dyn): dyn`, handler)
    this.register("matches(string, string): bool", matches)
  }

  private register(signature: string, handler: Functions[string]): void {
    this.environment.registerFunction(signature, handler as (...values: unknown[]) => unknown, { async: false })
  }

  private filtered(operand: ASTNode, filter: string): ASTNode {
    const call = this.environment.parse(`${OWN}${filter}(null)`).ast
    operandsOf(call)[0] = operand
    return call
  }

  /** The check ties a tree to the library's functions. So the checked one tells the types, and a twin is changed. */
  applyTo(checked: ASTNode): ParseResult {
    const twin = this.environment.parse(checked.input)
    const originals = nodesIn(checked)
    for (const [place, node] of nodesIn(twin.ast).entries()) {
      if (node.op === "rcall" && this.methods.has(`${node.args[0]}/${node.args[2].length}`))
        node.args[0] = OWN + node.args[0]
      for (const [at, filter] of filtersFor(originals[place] as ASTNode).entries()) {
        const operands = operandsOf(node)
        if (filter) operands[at] = this.filtered(operands[at] as ASTNode, filter)
      }
    }
    return twin
  }
}
