import { fileError } from "../../errors.ts"
import type { Cancellation } from "../cancellation.ts"
import { discard } from "../remote/ranges.ts"
import type { Storage } from "../storage.ts"
import { isCommit, parseHubAddress } from "./address.ts"
import { HubClient, type Reply } from "./client.ts"
import { Commit, fileUrl } from "./commit.ts"
import { pagesOf } from "./listing.ts"
import { refusal } from "./refusals.ts"
import { hubSettings } from "./settings.ts"
import { HubStorage } from "./storage.ts"

/** The Hub as one thread sees it: storages of one commit share its listings, and all share a wait for the quota. */
export class Hub {
  private readonly client: HubClient
  private readonly pinned = new Map<string, Promise<string>>()
  private readonly commits = new Map<string, Commit>()

  constructor(environment: NodeJS.ProcessEnv, cancellation: Cancellation) {
    this.client = new HubClient(hubSettings(environment), cancellation)
  }

  async commitOf(repository: string, revision: string): Promise<string> {
    if (isCommit(revision)) return revision
    const name = `hf://datasets/${repository}@${revision}`
    const commit = this.pinned.get(name) ?? this.pin(name, repository, revision)
    this.pinned.set(name, commit)
    return commit
  }

  /** The answer for any file names the commit. */
  private async pin(name: string, repository: string, revision: string) {
    const { settings } = this.client
    const url = fileUrl(settings.endpoint, repository, revision, await this.anyFile(name, repository, revision))
    const commitIn = (reply: Reply) => reply.header("x-repo-commit") ?? ""
    const stopAt = (reply: Reply) => isCommit(commitIn(reply))
    const reply = await this.client.retrying(name, () => this.client.ask(name, url, { method: "HEAD", stopAt }))
    if (reply.status >= 400) throw refusal(name, reply, repository, settings)
    discard(reply.body)
    if (stopAt(reply)) return commitIn(reply)
    throw fileError(name, `${settings.endpoint} does not say which commit this is. Check HF_ENDPOINT.`)
  }

  private async anyFile(name: string, repository: string, revision: string) {
    for await (const page of pagesOf(this.client, name, { repository, revision, folder: "", recursive: true })) {
      const file = page.find(({ type }) => type === "file")
      if (file) return file.path
    }
    throw fileError(name, "the dataset has no files.")
  }

  open(uri: string): Storage {
    const { repository, revision, path } = parseHubAddress(uri)
    const key = `${repository}@${revision}`
    const commit = this.commits.get(key) ?? new Commit(this.client, repository, revision)
    this.commits.set(key, commit)
    return new HubStorage(uri, commit, decodeURIComponent(path))
  }
}
