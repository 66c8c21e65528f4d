import { fileError } from "../../errors.ts"
import type { Cancellation } from "../cancellation.ts"
import type { Storage } from "../storage.ts"
import { isCommit, parseHubAddress } from "./address.ts"
import { HubClient } from "./client.ts"
import { Commit } from "./commit.ts"
import { headOf } from "./head.ts"
import { hubSettings } from "./settings.ts"
import { HubStorage } from "./storage.ts"

/** The Hub as one thread sees it: storages of one commit share its listings, and all share a wait for the quota. */
export class Hub {
  private readonly client: HubClient
  private readonly pinned = new Map<string, Promise<string | undefined>>()
  private readonly commits = new Map<string, Commit>()

  constructor(environment: NodeJS.ProcessEnv, cancellation: Cancellation) {
    this.client = new HubClient(hubSettings(environment, "read"), cancellation)
  }

  async commitOf(repository: string, revision: string): Promise<string> {
    if (isCommit(revision)) return revision
    const name = `hf://datasets/${repository}@${revision}`
    const commit = this.pinned.get(name) ?? headOf(this.client, name, repository, revision)
    this.pinned.set(name, commit)
    return (await commit) ?? Promise.reject(fileError(name, "the dataset has no files."))
  }

  open(uri: string): Storage {
    const { repository, revision, path } = parseHubAddress(uri)
    const key = `${repository}@${revision}`
    const commit = this.commits.get(key) ?? new Commit(this.client, repository, revision)
    this.commits.set(key, commit)
    return new HubStorage(uri, commit, decodeURIComponent(path))
  }
}
