import { type FileError, fileError } from "../../errors.ts"
import { discard } from "../remote/ranges.ts"
import type { Reply } from "./client.ts"
import type { HubSettings } from "./settings.ts"

const LOG_IN = "set HF_TOKEN or run `hf auth login`"

function problemOf(reply: Reply, repository: string, { endpoint, token }: HubSettings): string {
  const code = reply.header("x-error-code")
  const said = reply.header("x-error-message") ?? ""
  if (code === "GatedRepo") {
    const page = `${endpoint}/datasets/${repository}`
    return token
      ? `the dataset is gated, and the token in ${token.from} has no access. Accept its terms at ${page}, and let the token read gated repositories.`
      : `the dataset is gated. Accept its terms at ${page}, then ${LOG_IN}.`
  }
  if (code === "RevisionNotFound") return "the dataset has no such branch, tag or commit."
  if (code === "EntryNotFound") return "no such file at this commit."
  if (said === "Access to this resource is disabled.") return "the Hub has disabled this dataset."
  const fromHub = reply.url.origin === new URL(endpoint).origin
  const invalid = said.startsWith("Invalid credentials") || (reply.status === 401 && code === undefined)
  if (fromHub && token && invalid) {
    return `the token in ${token.from} is not authorised: it is wrong, expired or revoked. Make a new one, then ${LOG_IN}.`
  }
  // The Hub does not tell strangers whether a private dataset exists.
  if (code === "RepoNotFound" || (fromHub && (reply.status === 401 || reply.status === 404))) {
    return token
      ? `the dataset was not found. Check its name, and that the token in ${token.from} may read it.`
      : `the dataset was not found. Check its name; if it is private, ${LOG_IN}.`
  }
  if (fromHub && reply.status === 403) {
    return token
      ? `the token in ${token.from} is not authorised to read this dataset. Give it read access.`
      : `reading this dataset is not authorised without a token: ${LOG_IN}.`
  }
  return `${reply.url.host} answered ${reply.status}.`
}

/** Closes a reply that says no, and names its cause. The server's own words are left out: they may repeat a secret. */
export function refusal(name: string, reply: Reply, repository: string, settings: HubSettings): FileError {
  discard(reply.body)
  return fileError(name, problemOf(reply, repository, settings))
}
