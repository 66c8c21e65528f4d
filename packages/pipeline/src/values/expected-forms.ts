import type { ParseIssue } from "effect/ParseResult"
import type { AST } from "effect/SchemaAST"

// Effect describes an expected value as a TypeScript type. These are the same facts in a recipe's own terms.

const MOST_KEYS_NAMED = 2

function formsOf(type: AST): string[] {
  switch (type._tag) {
    case "StringKeyword":
      return ["text"]
    case "NumberKeyword":
      return ["a number"]
    case "BooleanKeyword":
      return ["true", "false"]
    case "Literal":
      return type.literal === null ? [] : [String(type.literal)]
    case "TupleType":
      return ["a list"]
    case "TypeLiteral": {
      const keys = type.propertySignatures.slice(0, MOST_KEYS_NAMED).map(({ name }) => `${String(name)}: …`)
      return [`a map such as { ${keys.join(", ") || "NAME: VALUE"} }`]
    }
    case "Union":
      return type.types.flatMap(formsOf)
    case "Refinement":
    case "Transformation":
      return formsOf(type.from)
    default:
      return []
  }
}

function formsAt(issue: ParseIssue, path: ReadonlyArray<PropertyKey>): string[] {
  switch (issue._tag) {
    case "Type":
      return path.length === 0 ? formsOf(issue.ast) : []
    case "Pointer": {
      const keys = [issue.path].flat()
      return keys.every((key, at) => key === path[at]) ? formsAt(issue.issue, path.slice(keys.length)) : []
    }
    case "Composite":
      return [issue.issues].flat().flatMap((one) => formsAt(one, path))
    case "Refinement":
      // A value that fails the predicate has the right form.
      return issue.kind === "From" ? formsAt(issue.issue, path) : []
    case "Transformation":
      return formsAt(issue.issue, path)
    default:
      return []
  }
}

/** Such as "text or a list". It is empty unless the value at `path` has the wrong form. */
export function expectedFormsAt(issue: ParseIssue, path: ReadonlyArray<PropertyKey>): string {
  const forms = [...new Set(formsAt(issue, path))]
  const last = forms.pop() ?? ""
  return forms.length > 0 ? `${forms.join(", ")} or ${last}` : last
}
