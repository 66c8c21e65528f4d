import { fileError } from "../../errors.ts"
import type { Cancellation } from "../cancellation.ts"
import { uriBelow } from "../remote/paths.ts"
import type { StorageProvider } from "../storage.ts"
import { isHubAddress, parseHubAddress, READ_ONLY } from "./address.ts"
import type { Hub } from "./hub.ts"

/** A provider pins each revision once, so all that one run reads from a branch comes from one commit. */
export function hubProvider(environment: NodeJS.ProcessEnv, cancellation: Cancellation): StorageProvider {
  let loaded: Promise<Hub> | undefined
  const hub = () => {
    loaded ??= import("./hub.ts").then(({ Hub }) => new Hub(environment, cancellation))
    return loaded
  }
  return {
    handles: isHubAddress,
    readOnly: READ_ONLY,
    quota: { requests: 3000, minutes: 5 },
    topName: (uri) => /^hf:\/\/datasets\/[^/]+\/([^/@]+)@[^/]+$/.exec(uri)?.[1],
    async resolve(address) {
      const { repository, revision, path } = parseHubAddress(address)
      const commit = await (await hub()).commitOf(repository, revision)
      const uri = uriBelow(`hf://datasets/${repository}@${commit}`, path)
      if (uri === undefined) throw fileError(address, "the path leaves the repository.")
      return uri
    },
    open: async (uri) => (await hub()).open(uri),
  }
}
