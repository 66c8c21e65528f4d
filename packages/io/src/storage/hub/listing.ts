import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { fileError } from "../../errors.ts"
import { discard, wholeBody } from "../remote/ranges.ts"
import { Transient } from "../remote/retry.ts"
import type { HubClient } from "./client.ts"
import { refusal } from "./refusals.ts"

const Entry = Schema.Struct({
  type: Schema.String,
  path: Schema.String,
  size: Schema.optional(Schema.Number),
  oid: Schema.optional(Schema.String),
  lfs: Schema.optional(Schema.NullOr(Schema.Struct({ oid: Schema.String, size: Schema.Number }))),
})
export type Entry = typeof Entry.Type
const decodePage = Schema.decodeOption(Schema.parseJson(Schema.Array(Entry)))

export interface Listed {
  readonly repository: string
  readonly revision: string
  readonly folder: string
  readonly recursive: boolean
}

/** The entries of a folder, a page at a time. None if there is no such folder. */
export async function* pagesOf(client: HubClient, name: string, listed: Listed): AsyncGenerator<ReadonlyArray<Entry>> {
  const { repository, revision, folder, recursive } = listed
  const { endpoint } = client.settings
  const tree = [revision, ...(folder ? [folder] : [])].map(encodeURIComponent).join("/")
  const seen = new Set<string>()

  const fetchPage = async (url: URL) => {
    const reply = await client.ask(name, url, { probing: true })
    if (seen.size === 1 && reply.header("x-error-code") === "EntryNotFound") return void discard(reply.body)
    if (reply.status !== 200) throw refusal(name, reply, repository, client.settings)
    const text = (await wholeBody(reply.body)).toString()
    const entries = Option.getOrUndefined(decodePage(text))
    if (!entries && /^\s*\[/.test(text)) throw new Transient("the listing came damaged")
    if (!entries) throw fileError(name, `${endpoint} does not answer as the Hub does. Check HF_ENDPOINT.`)
    const next = /<([^>]+)>[^,]*\brel="?next\b/.exec(reply.header("link") ?? "")?.[1]
    // A mirror passes on links to the Hub itself.
    return { entries, next: next && new URL(next.replace(/^https:\/\/huggingface\.co(?=\/)/, endpoint), reply.url) }
  }

  let url: URL | undefined = new URL(
    `${endpoint}/api/datasets/${repository}/tree/${tree}${recursive ? "?recursive=true" : ""}`,
  )
  while (url) {
    const current: URL = url
    if (seen.size === seen.add(current.href).size) throw fileError(name, "the pages of its listing go in a circle.")
    const page = await client.retrying(name, () => fetchPage(current))
    if (page) yield page.entries
    url = page?.next || undefined
  }
}
