import { isFoundEntry } from "@trajmill/model/found-keys"
import { type Message, SOME_FRAMES } from "@trajmill/model/trajectory"
import { LABEL_IS_OTHER } from "../conversation/labels.ts"
import type { Draft } from "../dialect.ts"
import { TOOLS_AS_LIST } from "../openvistool/dialect.ts"
import { IMAGES_NULL, TOOLS_EMPTY } from "../vc-tooler/dialect.ts"
import type { Meanings } from "./meanings.ts"
import { pairUp } from "./pairing.ts"

// What a revised row keeps of the way that its source wrote it.

/** For each message of the revision, the place of the one that it was, if it is unchanged. */
function originsOf(before: ReadonlyArray<Message>, meanings: Meanings): ReadonlyArray<number | undefined> {
  // Where no two messages were alike, each meaning is its message's place.
  if (meanings.before.at(-1) === before.length - 1)
    return meanings.after.map((meaning) => (meaning < before.length ? meaning : undefined))
  const inContext = (all: ReadonlyArray<number>) => all.map((meaning, at) => ({ at, meaning, previous: all[at - 1] }))
  return pairUp(
    inContext(meanings.before),
    inContext(meanings.after),
    [({ meaning, previous }) => `${meaning} ${previous}`, ({ meaning }) => `${meaning}`],
    ({ at }) => JSON.stringify(before[at]?.spelling),
  )
}

const continues = (message: Message | undefined) => message?.spelling?.[0]?.role === null

/** Gives each unchanged message its spelling. Messages that were one turn keep theirs only if all are still together. */
export function withSpellings(
  before: ReadonlyArray<Message>,
  after: ReadonlyArray<Message>,
  meanings: Meanings,
): ReadonlyArray<Message> {
  const origins = originsOf(before, meanings)
  const messages = [...after]
  for (let at = 0; at < after.length; at++) {
    const origin = origins[at]
    if (origin === undefined || continues(before[origin])) continue
    let length = 1
    while (continues(before[origin + length])) length++
    const turn = before.slice(origin, origin + length)
    if (!turn.every((_, step) => meanings.before[origin + step] === meanings.after[at + step])) continue
    for (let step = 0; step < length; step++) {
      const { role, parts, calls, loss } = after[at + step] as Message
      messages[at + step] = { role, parts, calls, loss, spelling: (turn[step] as Message).spelling }
    }
    at += length - 1
  }
  return messages
}

/** The entries of a row's `spelling` that hold for what it became. */
export function rowSpelling(
  before: Draft,
  after: Pick<Draft, "tools" | "media" | "spelling">,
): ReadonlyArray<string> | null {
  if (before.spelling === null) return after.spelling
  const holds: Readonly<Record<string, boolean>> = {
    [TOOLS_AS_LIST]: after.tools !== null,
    [LABEL_IS_OTHER]: true,
    [TOOLS_EMPTY]: after.tools === null,
    [IMAGES_NULL]: after.media.length === 0,
    // The frames that remain tell what the judge looks for, so a script cannot lose the mark by accident.
    [SOME_FRAMES]: after.media.some(({ kind, kept }) => kind !== "image" && kept !== undefined),
  }
  const entries = new Set([
    ...before.spelling.filter((entry) => holds[entry] || isFoundEntry(entry)),
    ...(after.spelling ?? []),
  ])
  return entries.size > 0 ? [...entries] : null
}
