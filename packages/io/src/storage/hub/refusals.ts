import { FileError, fileError } from "../../errors.ts"
import { discard } from "../remote/ranges.ts"
import type { Reply } from "./client.ts"
import type { HubSettings } from "./settings.ts"
import { isAboutStorage } from "./words.ts"

const LOG_IN = "set HF_TOKEN or run `hf auth login`"

/** The dataset does not exist, or is private. The Hub does not tell strangers which. */
export class NotFound extends FileError {}

const saidIn = (reply: Reply) => reply.header("x-error-message") ?? ""

/** What is wrong whatever was asked for. */
function problemOfAccess(reply: Reply, { token }: HubSettings): string | undefined {
  const code = reply.header("x-error-code")
  const wantsToken = [401, 403].includes(reply.status) || code === "RepoNotFound"
  if (token && !reply.fromHub && wantsToken && (code || saidIn(reply))) {
    const remedy = `If you trust that server, set HF_ENDPOINT to ${reply.url.origin}.`
    return `the request was redirected to ${reply.url.host}, which wants a token and is not sent yours. ${remedy}`
  }
  if (code === "RevisionNotFound") return "the dataset has no such branch, tag or commit."
  if (saidIn(reply) === "Access to this resource is disabled.") return "the Hub has disabled this dataset."
  const invalid = saidIn(reply).startsWith("Invalid credentials") || (reply.status === 401 && code === undefined)
  if (!(reply.fromHub && token && invalid)) return undefined
  return `the token in ${token.from} is not authorised: it is wrong, expired or revoked. Make a new one, then ${LOG_IN}.`
}

/** Closes a reply that says no, and names its cause. The server's own words are left out: they may repeat a secret. */
export function refusal(name: string, reply: Reply, repository: string, settings: HubSettings): FileError {
  discard(reply.body)
  const problem = problemOfAccess(reply, settings)
  if (problem) return fileError(name, problem)
  const { endpoint, token, withholdsToken } = settings
  const logIn = withholdsToken ? "unset HF_HUB_DISABLE_IMPLICIT_TOKEN, which keeps any token from being sent" : LOG_IN
  const code = reply.header("x-error-code")
  if (code === "GatedRepo") {
    const page = `${endpoint}/datasets/${repository}`
    return fileError(
      name,
      token
        ? `the dataset is gated, and the token in ${token.from} has no access. Accept its terms at ${page}, and let the token read gated repositories.`
        : `the dataset is gated. Accept its terms at ${page}, then ${logIn}.`,
    )
  }
  if (code === "EntryNotFound") return fileError(name, "no such file at this commit.")
  if (code === "RepoNotFound" || (reply.fromHub && (reply.status === 401 || reply.status === 404))) {
    const check = token ? `, and that the token in ${token.from} may read it` : `; if it is private, ${logIn}`
    return new NotFound({ file: name, message: `${name}: the dataset was not found. Check its name${check}.` })
  }
  if (!(reply.fromHub && reply.status === 403)) return fileError(name, `${reply.url.host} answered ${reply.status}.`)
  return fileError(
    name,
    token
      ? `the token in ${token.from} is not authorised to read this dataset. Give it read access.`
      : `reading this dataset is not authorised without a token: ${logIn}.`,
  )
}

/** Only the Hub's own words tell a full quota from a token that may not write. `said` must hold no secret. */
export function writeRefusal(name: string, reply: Reply, said: string, settings: HubSettings): FileError {
  const answer = `${reply.url.host} answered ${reply.status} (${said}).`
  if (isAboutStorage(said)) {
    const remedy = "Free some, or get more, and run the same command again to go on."
    return fileError(name, `${answer} The account has no storage left for this upload. ${remedy}`)
  }
  const mayBeToken = reply.fromHub && [401, 403, 404].includes(reply.status)
  const remedy = mayBeToken ? ` Check that the token in ${settings.token?.from} may write there.` : ""
  return fileError(name, problemOfAccess(reply, settings) ?? answer + remedy)
}
