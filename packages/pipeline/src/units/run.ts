import type { Storages } from "@trajmill/io/open/storages"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { attempt, type RunError } from "../errors.ts"
import { requireUnchanged } from "../plan/inputs.ts"
import { runCopy, runDirectory, runHash, runMedia, runPack } from "./media.ts"
import { runPictures } from "./pictures.ts"
import { runRows } from "./rows.ts"
import { runShard } from "./shard.ts"
import { runConversations, runTokens } from "./texts.ts"
import type { ResultOf, Unit } from "./unit.ts"

type Runner<U extends Unit> = (storages: Storages, unit: U) => Effect.Effect<ResultOf<U>, RunError, Scope.Scope>

const RUNNERS: { readonly [U in Unit as U["type"]]: Runner<U> } = {
  rows: runRows,
  directory: runDirectory,
  media: runMedia,
  shard: runShard,
  copy: runCopy,
  pack: runPack,
  tokens: runTokens,
  conversations: runConversations,
  pictures: runPictures,
  hash: runHash,
}

/** Does a unit's work on this thread. Every executor ends here. */
export const runUnit = <U extends Unit>(storages: Storages, unit: U): Effect.Effect<ResultOf<U>, RunError> =>
  Effect.scoped((RUNNERS[unit.type] as unknown as Runner<U>)(storages, unit)).pipe(
    Effect.exit,
    // After a failure too, since a file that changes under its reader looks damaged.
    Effect.tap(() => attempt(() => requireUnchanged(storages, "inputs" in unit ? unit.inputs : []))),
    Effect.flatten,
  )
