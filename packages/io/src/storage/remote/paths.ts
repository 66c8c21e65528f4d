import { posix } from "node:path"

/** A path below `root`, as a file system would read it: "./a//b" is "a/b". Undefined if it leaves the root. */
export function below(root: string, path: string): string | undefined {
  const names = posix
    .normalize(`./${path}`)
    .split("/")
    .filter((name) => name !== "" && name !== ".")
  if (names[0] === ".." || path.includes("\0") || !path.isWellFormed()) return undefined
  return (root === "" ? names : [root, ...names]).join("/")
}

/** What the paths in a folder start with. */
export const prefixOf = (folder: string): string => (folder === "" ? "" : `${folder}/`)

export const isAtOrBelow = (top: string, uri: string): boolean => `${uri}/`.startsWith(`${top}/`)

export const encodePath = (path: string): string => path.split("/").map(encodeURIComponent).join("/")

/** `top` with the names of a typed path after it, in the one spelling that URIs have. */
export function uriBelow(top: string, typedPath: string): string | undefined {
  const path = below("", typedPath)
  return path ? `${top}/${encodePath(path)}` : path === undefined ? undefined : top
}
