import { extname } from "node:path"
import { type AnyNode, type Program, parse } from "acorn"
import { simple } from "acorn-walk"
import { ScriptMistake } from "../common/errors.ts"

export type Syntax = "module" | "commonjs"

export interface Import {
  readonly specifier: string
  readonly line: number
  readonly by: "declaration" | "import()" | "require()"
}

type ParseError = SyntaxError & { pos: number; loc?: { line: number } }

const SYNTAXES: Readonly<Record<string, ReadonlyArray<Syntax>>> = { ".mjs": ["module"], ".cjs": ["commonjs"] }

function literalText(node: AnyNode | null | undefined): string | undefined {
  if (node?.type === "Literal" && typeof node.value === "string") return node.value
  if (node?.type === "TemplateLiteral" && node.expressions.length === 0)
    return node.quasis[0]?.value.cooked ?? undefined
  return undefined
}

function importsIn(program: Program): Import[] {
  const imports: Import[] = []
  const note = (source: AnyNode | null | undefined, by: Import["by"]) => {
    const specifier = literalText(source)
    if (specifier !== undefined) imports.push({ specifier, by, line: source?.loc?.start.line ?? 1 })
  }
  simple(program, {
    ImportDeclaration: ({ source }) => note(source, "declaration"),
    ExportAllDeclaration: ({ source }) => note(source, "declaration"),
    ExportNamedDeclaration: ({ source }) => note(source, "declaration"),
    ImportExpression: ({ source }) => note(source, "import()"),
    CallExpression: ({ callee, arguments: [first] }) => {
      if (callee.type === "Identifier" && callee.name === "require") note(first, "require()")
    },
  })
  return imports
}

/** A `.js` file's own text decides its syntax, whatever a package.json above it says. */
export function analyse(name: string, content: Buffer): { syntax: Syntax; imports: Import[] } {
  const source = new TextDecoder().decode(content)
  let furthest: ParseError | undefined
  for (const syntax of SYNTAXES[extname(name)] ?? (["commonjs", "module"] as const)) {
    try {
      return {
        syntax,
        imports: importsIn(parse(source, { ecmaVersion: "latest", sourceType: syntax, locations: true })),
      }
    } catch (cause) {
      if (!(cause instanceof SyntaxError)) throw cause
      const error = cause as ParseError
      if (furthest === undefined || error.pos >= furthest.pos) furthest = error
    }
  }
  const message = furthest?.message.replace(/ \(\d+:\d+\)$/, "")
  throw new ScriptMistake(`${name}:${furthest?.loc?.line ?? 1}: SyntaxError: ${message}`)
}
