import { fileError } from "../../errors.ts"

export interface HubAddress {
  /** OWNER/NAME. */
  readonly repository: string
  readonly revision: string
  readonly path: string
}

// Pull requests and conversions are the only revisions whose slashes may stay as they are.
const ADDRESS =
  /^hf:\/\/datasets\/(\w[\w.-]*\/\w[\w.-]*)(?:@(refs\/pr\/\d+|refs\/convert\/[\w.-]+|[^/]+))?(?:\/(.*))?$/is
const WEB_PAGE = /^https?:\/\/(?:www\.)?(?:huggingface\.co|hf\.co)\/datasets\/([^/?#]+\/[^/?#]+)/i

export const READ_ONLY =
  "a run only reads from the Hub. Write to a folder or to S3, and send that with `trajmill publish`."

export const isHubAddress = (address: string): boolean => /^hf:\/\//i.test(address) || WEB_PAGE.test(address)
export const isCommit = (revision: string): boolean => /^[0-9a-f]{40}$/.test(revision)

export function parseHubAddress(address: string): HubAddress {
  const [, repository, revision = "main", path = ""] = ADDRESS.exec(address) ?? []
  if (repository) return { repository, revision: revision.replace(/%2F/gi, "/"), path }
  const meant =
    WEB_PAGE.exec(address)?.[1] ?? /^hf:\/\/(?:dataset\/)?(?!datasets\/)([^/]+\/[^/]+)\/?$/i.exec(address)?.[1]
  const hint = meant ? ` Did you mean hf://datasets/${meant}?` : ""
  throw fileError(address, `a dataset on the Hub is named as hf://datasets/OWNER/NAME[@REVISION][/PATH].${hint}`)
}
