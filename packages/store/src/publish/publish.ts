import { sumOf } from "@trajmill/engine/collections"
import { attempt, usageError } from "@trajmill/engine/errors"
import { Notice, Progress, type ProgressReport, StorageAccess } from "@trajmill/engine/services"
import { fileError, reasonOf } from "@trajmill/io/errors"
import { displayUri } from "@trajmill/io/open/storages"
import type { Cancellation } from "@trajmill/io/storage/cancellation"
import { isCommit, parseHubAddress } from "@trajmill/io/storage/hub/address"
import {
  type Change,
  FILES_IN_SMALL_COMMIT,
  HubBranch,
  Outdated,
  Overloaded,
  type Visibility,
} from "@trajmill/io/storage/hub/branch"
import { counted } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import { MANIFEST } from "../manifest.ts"
import { FILES_PER_COMMIT } from "./commits.ts"
import { type Dataset, gatherDataset } from "./dataset.ts"
import { noticesBeforeSending } from "./notices.ts"
import { type Plan, planPublish } from "./plan.ts"

const MOST_VAIN_TRIES = 5

export interface PublishRequest {
  readonly folder: string
  readonly to: string
  /** For a repository that does not exist yet. */
  readonly public?: boolean
  readonly dryRun?: boolean
}

export interface PublishReport {
  readonly ok: true
  readonly out: string
  readonly to: string
  readonly dryRun: boolean
  /** Set if the repository is new. */
  readonly created?: Visibility
  /** The commit that has the dataset. A dry run has one only if nothing is to be done. */
  readonly commit?: string
  readonly commits: number
  /** The dataset's files, and those of them that the repository lacked. */
  readonly files: number
  readonly sent: ReadonlyArray<{ readonly path: string; readonly bytes: number }>
  readonly removed: ReadonlyArray<string>
}

/** Refuses an address that cannot be published to, and the lack of a token. It makes no request. */
export function branchAt(to: string, cancellation: Cancellation, dryRun = false): HubBranch {
  let address: ReturnType<typeof parseHubAddress>
  try {
    address = parseHubAddress(to)
  } catch (cause) {
    throw usageError(reasonOf(cause).replace("[@REVISION][/PATH]", "[@BRANCH]"))
  }
  if (address.path) throw usageError(`${to}: a dataset lies at the top of its repository, so leave out the path.`)
  if (isCommit(address.revision)) throw usageError(`${to}: a commit cannot be changed. Name a branch.`)
  const branch = new HubBranch(address, cancellation)
  if (branch.hasToken || dryRun) return branch
  throw usageError(`${to}: publishing needs a token that may write. Set HF_TOKEN, or run \`hf auth login\`.`)
}

const bytesOf = (files: Change["add"]) => sumOf(files, (file) => ("bytes" in file ? file.bytes : 0))

/** Makes the plan's commits, each on the one before. */
async function carryOut(
  branch: HubBranch,
  { send, commits }: Plan,
  state: { commit?: string; commits: number },
  progress: (report: ProgressReport) => void,
) {
  const total = bytesOf(send)
  let done = 0
  const advanceTo = (bytes: number) => {
    done = Math.min(total, bytes)
    progress({ step: "send", done, total })
  }
  for (const change of commits) {
    const end = done + bytesOf(change.add)
    advanceTo(done)
    state.commit = await branch.commit(state.commit, change, (bytes) => advanceTo(done + bytes))
    state.commits++
    advanceTo(end)
  }
}

/** Plans against the branch as it is, and anew whenever it has moved, be it by a commit of ours whose answer was lost. */
async function bringUpToDate(
  branch: HubBranch,
  dataset: Dataset,
  request: PublishRequest,
  progress: (report: ProgressReport) => void,
  notice: (message: string) => void,
) {
  const state: { created?: PublishReport["created"]; commit?: string; commits: number } = { commits: 0 }
  let first: Plan | undefined
  let least = { work: Number.POSITIVE_INFINITY, vainTries: 0 }
  let filesPerCommit = FILES_PER_COMMIT
  for (;;) {
    const found = await branch.look()
    const remote = typeof found === "string" ? undefined : found
    const plan = await planPublish(branch.name, dataset, remote, filesPerCommit)
    if (found === "absent") state.created = request.public ? "public" : "private"
    if (!first && plan.send.length > 0) {
      const visibility = state.created ?? (await branch.visibility())
      for (const message of noticesBeforeSending(branch.name, dataset, plan, visibility)) notice(message)
    }
    first ??= plan
    if (plan.replaces !== first.replaces && !plan.isCurrent)
      throw fileError(branch.name, `someone else replaced ${MANIFEST} in the meantime, so this run stops.`)
    if (request.dryRun) {
      const commits = plan.commits.length
      return { plan, ...state, commits, commit: commits === 0 ? remote?.revision : undefined }
    }
    const work = plan.send.length + plan.remove.length
    least = work < least.work ? { work, vainTries: 0 } : { ...least, vainTries: least.vainTries + 1 }
    try {
      if (found === "absent") {
        await branch.create(request.public ? "public" : "private")
        throw new Outdated("the new repository cannot be found")
      }
      state.commit = remote?.revision
      await carryOut(branch, plan, state, progress)
      return { plan: first, ...state }
    } catch (cause) {
      if (!(cause instanceof Outdated)) throw cause
      if (cause instanceof Overloaded) filesPerCommit = Math.max(FILES_IN_SMALL_COMMIT / 2, filesPerCommit >> 1)
      if (least.vainTries >= MOST_VAIN_TRIES)
        throw fileError(branch.name, `the upload makes no headway (${cause.message}). Run the same command later.`)
    }
  }
}

/** Makes a repository on the Hub hold a dataset. A reader of any commit sees the previous dataset or this one. */
export const publish = (request: PublishRequest) =>
  Effect.gen(function* () {
    const [storages, progress, notice] = yield* Effect.all([StorageAccess, Progress, Notice])
    const branch = yield* attempt(() => branchAt(request.to, storages.cancellation, request.dryRun))
    const dataset = yield* attempt(async () =>
      gatherDataset(await storages.open(await storages.resolve(request.folder)), branch.address),
    )
    const { plan, ...outcome } = yield* attempt(() => bringUpToDate(branch, dataset, request, progress, notice))
    if (plan.strays.length > 0) {
      const found = `${counted(plan.strays.length, "file")} in data/ that the dataset does not name, such as ${plan.strays[0]}`
      notice(`warning: ${branch.name} has ${found}. Whoever lists that folder would read them too.`)
    }
    return {
      ok: true,
      out: displayUri(dataset.storage.uri),
      to: branch.name,
      dryRun: request.dryRun ?? false,
      ...outcome,
      files: dataset.contents.length + dataset.fronts.length,
      sent: plan.send.map(({ path, bytes }) => ({ path, bytes })),
      removed: plan.remove,
    } satisfies PublishReport
  })
