import { displayUri, quotaOf } from "@trajmill/io/open/storages"
import { counted } from "@trajmill/model/finding"

/** Loose files that a unit fetches, one request each, from a storage that has a quota. */
export interface Requests {
  readonly uri: string
  readonly count: number
}

/** Tells the user what a step's loose files will cost. */
export function describeRequests({ uri, count }: Requests): string {
  const { requests = count, minutes = 0 } = quotaOf(uri) ?? {}
  const cost = `${displayUri(uri)} keeps its media in loose files, so reading them needs up to ${counted(count, "request")}.`
  if (count <= requests) return cost
  const waiting = (Math.ceil(count / requests) - 1) * minutes
  const quota = `${counted(requests, "request")} in ${minutes} minutes, the quota without a token`
  return `${cost} At ${quota}, that takes ${counted(waiting, "minute")} or more.`
}
