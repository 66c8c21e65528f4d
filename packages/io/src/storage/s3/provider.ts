import { fileError } from "../../errors.ts"
import type { Cancellation } from "../cancellation.ts"
import { uriBelow } from "../remote/paths.ts"
import type { StorageProvider } from "../storage.ts"
import type { Bucket } from "./bucket.ts"

const ADDRESS = /^s3:\/\/([a-z0-9][\w.-]*)(?:\/(.*))?$/is

export function s3Provider(cancellation: Cancellation): StorageProvider {
  // A client for each bucket, since each has its own region.
  const buckets = new Map<string, Promise<Bucket>>()
  return {
    handles: (address) => /^s3:\/\//i.test(address),
    topName: (uri) => /^s3:\/\/([^/]+)$/.exec(uri)?.[1],
    async resolve(address) {
      const [, bucket, key = ""] = ADDRESS.exec(address) ?? []
      const uri = bucket && uriBelow(`s3://${bucket}`, key)
      if (!uri) throw fileError(address, "a place on S3 is named as s3://BUCKET[/PREFIX].")
      return uri
    },
    async open(uri) {
      const [, name = "", key = ""] = ADDRESS.exec(uri) ?? []
      const bucket = buckets.get(name) ?? import("./bucket.ts").then(({ Bucket }) => Bucket.connect(name, cancellation))
      buckets.set(name, bucket)
      const { S3Storage } = await import("./storage.ts")
      return new S3Storage(uri, await bucket, decodeURIComponent(key))
    },
  }
}
