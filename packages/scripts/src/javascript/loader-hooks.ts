/**
 * Module hooks for a script's thread. They give each file the syntax that it has, find packages for a copy, and tell
 * of the modules that were not bundled.
 */
const HOOKS = `
import { readFileSync } from "node:fs"

let kinds, packageParents, port
export function initialize(data) {
  kinds = new Map(data.kinds)
  packageParents = data.packageParents
  port = data.port
}

export async function resolve(specifier, context, next) {
  const parents = kinds.has(context.parentURL) && !/^(\\.|\\/|file:)/.test(specifier) ? packageParents : []
  const { parentURL: importer } = context
  for (const parentURL of parents) {
    try {
      return await next(specifier, { ...context, parentURL })
    } catch {}
  }
  return next(specifier, { ...context, parentURL: importer })
}

export function load(url, context, next) {
  const kind = kinds.get(url)
  if (kind === undefined && url.startsWith("file:")) port.postMessage(url)
  const text = () => new TextDecoder().decode(readFileSync(new URL(url)))
  if (kind === "commonjs") return { format: kind, shortCircuit: true }
  if (kind === "module") return { format: kind, source: text(), shortCircuit: true }
  if (kind === undefined || !url.endsWith(".json")) return next(url, context)
  return { format: "module", source: "export default JSON.parse(" + JSON.stringify(text()) + ")", shortCircuit: true }
}
`

export const LOADER_HOOKS_URL = `data:text/javascript,${encodeURIComponent(HOOKS)}`
