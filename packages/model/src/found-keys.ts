import type { Trajectory } from "./trajectory.ts"

// A step puts what it finds out into a row's `extra`. An entry of `spelling` tells such a key from the source's own, so
// that an export which has no place for it does not report a loss.

const PREFIX = "found:"

export const foundEntry = (key: string): string => PREFIX + key

export const isFoundEntry = (entry: string): boolean => entry.startsWith(PREFIX)

export const wasFound = ({ spelling }: Pick<Trajectory, "spelling">, key: string): boolean =>
  spelling?.includes(foundEntry(key)) ?? false
