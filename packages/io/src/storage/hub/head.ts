import { fileError } from "../../errors.ts"
import { discard } from "../remote/ranges.ts"
import { isCommit } from "./address.ts"
import type { HubClient, Reply } from "./client.ts"
import { fileUrl } from "./commit.ts"
import { pagesOf } from "./listing.ts"
import { refusal } from "./refusals.ts"

async function anyFile(client: HubClient, name: string, repository: string, revision: string) {
  for await (const page of pagesOf(client, name, { repository, revision, folder: "", recursive: true })) {
    const file = page.find(({ type }) => type === "file")
    if (file) return file.path
  }
  return undefined
}

/** The commit that a revision names now, which the answer for any file tells. Undefined if it has no files. */
export async function headOf(client: HubClient, name: string, repository: string, revision: string) {
  const { settings } = client
  const path = await anyFile(client, name, repository, revision)
  if (path === undefined) return undefined
  const url = fileUrl(settings.endpoint, repository, revision, path)
  const commitIn = (reply: Reply) => reply.header("x-repo-commit") ?? ""
  const stopAt = (reply: Reply) => isCommit(commitIn(reply))
  const reply = await client.retrying(name, () => client.ask(name, url, { method: "HEAD", stopAt }))
  // A push may just have removed the file.
  const isGone = reply.header("x-error-code") === "EntryNotFound" && stopAt(reply)
  if (reply.status >= 400 && !isGone) throw refusal(name, reply, repository, settings)
  discard(reply.body)
  if (stopAt(reply)) return commitIn(reply)
  throw fileError(name, `${settings.endpoint} does not say which commit this is. Check HF_ENDPOINT.`)
}
