// Fails on an import cycle between packages, or between the folders of a package, and on a wildcard in `exports`.
// It checks the workspace in the current folder.
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { posix } from "node:path"
import { parse } from "@babel/parser"

const { dirname, join } = posix
const SOURCE_FOLDERS = ["src", "app"]

const packages = ["packages", "apps"]
  .flatMap((parent) => readdirSync(parent).map((name) => join(parent, name)))
  .filter((folder) => existsSync(join(folder, "package.json")))
  .map((folder) => ({ ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")), folder }))

/** What a file imports or re-exports: statically, lazily or as a type. */
function specifiersIn(file) {
  const plugins = file.endsWith("x") ? ["typescript", "jsx"] : ["typescript"]
  const pending = [parse(readFileSync(file, "utf8"), { sourceType: "module", createImportExpressions: true, plugins })]
  const specifiers = []
  for (const node of pending) {
    const source = node.type === "TSImportType" ? node.argument : node.source
    if (source?.type === "StringLiteral") specifiers.push(source.value)
    for (const child of Object.values(node).flat()) if (child?.type) pending.push(child)
  }
  return specifiers
}

/** For each package or folder, the others that it imports, each with one import as evidence. */
const graph = new Map()
function link(from, to, evidence) {
  if (from !== to) graph.set(from, (graph.get(from) ?? new Map()).set(to, evidence))
}

/** Two files as their nearest common folder sees them: each is in one of its subfolders, or among its own files. */
function siblingsHolding(...files) {
  const folders = files.map((file) => dirname(file).split("/"))
  const shared = folders[0].findIndex((part, depth) => part !== folders[1][depth])
  const depth = shared < 0 ? folders[0].length : shared
  return folders.map((parts) => (parts.length > depth ? parts.slice(0, depth + 1) : [...parts, "*"]).join("/"))
}

const sourcesIn = (folder) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true }) : [])
    .map((file) => join(folder, file.replaceAll("\\", "/")))
    .filter((file) => /\.[cm]?[jt]sx?$/.test(file))

for (const { folder } of packages) {
  for (const file of SOURCE_FOLDERS.flatMap((name) => sourcesIn(join(folder, name)))) {
    for (const specifier of specifiersIn(file)) {
      const named = packages.find(({ name }) => `${specifier}/`.startsWith(`${name}/`))
      const path = specifier.startsWith(".") ? join(dirname(file), specifier) : named && `${named.folder}/`
      const owner = packages.find((other) => path?.startsWith(`${other.folder}/`))
      if (!owner) continue
      const [from, to] = owner.folder === folder ? siblingsHolding(file, path) : [folder, owner.folder]
      link(from, to, `${file} imports ${specifier}`)
    }
  }
}

/** The imports along the shortest way from `start` back to itself, if there is one. */
function cycleThrough(start) {
  const ways = new Map([[start, []]])
  for (const [node, way] of ways) {
    for (const [next, evidence] of graph.get(node) ?? []) {
      if (next === start) return [...way, evidence]
      if (!ways.has(next)) ways.set(next, [...way, evidence])
    }
  }
  return undefined
}

const cycles = [...graph.keys()].map(cycleThrough).filter(Boolean)
const distinctCycles = new Map(cycles.map((cycle) => [cycle.toSorted().join(), cycle]))
const problems = [
  ...[...distinctCycles.values()].map((cycle) => ["Import cycle:", ...cycle].join("\n  ")),
  ...packages
    .filter(({ exports = {} }) => JSON.stringify(exports).includes("*"))
    .map(
      ({ folder }) => `${folder}/package.json has a wildcard in "exports". Name each module that others may import.`,
    ),
]
for (const problem of problems) console.error(problem)
process.exitCode = problems.length > 0 ? 1 : 0
