import { lstatSync, realpathSync, statSync } from "node:fs"
import { basename, dirname, join } from "node:path"

// Where paths on a disk really lead. What cannot be looked at counts as absent, and fails by name when it is used.

function unlessHidden<A>(look: () => A): A | undefined {
  try {
    return look()
  } catch {
    return undefined
  }
}

export const isLink = (file: string): boolean =>
  unlessHidden(() => lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) ?? false

/** Also for a path whose last names do not exist yet. */
function realPath(file: string): string {
  const real = unlessHidden(() => realpathSync.native(file))
  return real ?? (dirname(file) === file ? file : join(realPath(dirname(file)), basename(file)))
}

/** A folder that is mounted twice has two real paths, and one inode. Some file systems number none. */
function identify(real: string) {
  const stats = unlessHidden(() => statSync(real, { bigint: true }))
  return stats?.ino ? `${stats.dev}:${stats.ino}` : real
}

function isWithin(folder: string, file: string) {
  const top = realPath(folder)
  const identity = identify(realPath(folder))
  for (let place = realPath(file); ; place = dirname(place)) {
    if (place === top || identify(place) === identity) return true
    if (place === dirname(place)) return false
  }
}

/** Tells whether a path really is `folder` or lies in it. A plain file costs one system call, once its folder is known. */
export function containment(folder: string): (file: string) => boolean {
  const known = new Map<string, boolean>()
  return (file) => {
    const place = unlessHidden(() => lstatSync(file, { throwIfNoEntry: false })?.isFile()) ? dirname(file) : file
    if (!known.has(place)) known.set(place, isWithin(folder, place))
    return known.get(place) as boolean
  }
}
