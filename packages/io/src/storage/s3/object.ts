import type { Readable } from "node:stream"
import { GetObjectCommand } from "@aws-sdk/client-s3"
import { chunksOfBody, discard, parseContentRange, rangedSource, rangeHeader } from "../remote/ranges.ts"
import type { ByteSource } from "../storage.ts"
import { type Bucket, unless } from "./bucket.ts"

// Makes a run of ZIP entries up to 8 MB, and other reads 4 MB.
const REQUEST_COST = 1 << 20
// The request that learns an object's size brings its start, which for most images is all of it.
const HEAD_BYTES = 1 << 20

/** Some servers quote an ETag in a header, and not in a listing. */
export const versionOf = (etag = ""): string => etag.replaceAll('"', "")

/** What arrives of a body. If it breaks, later reads fetch the rest. */
async function whatArrives(body: Readable) {
  const chunks: Buffer[] = []
  try {
    for await (const chunk of chunksOfBody(body)) chunks.push(chunk)
  } catch {}
  return Buffer.concat(chunks)
}

export async function openObject(bucket: Bucket, key: string): Promise<ByteSource> {
  const first = await bucket.about(key, (s3, target) =>
    // An empty object has no byte to start a range at.
    s3.send(new GetObjectCommand({ ...target, Range: rangeHeader(0, HEAD_BYTES) })).catch(unless(416)),
  )
  const body = first?.Body as Readable | undefined
  const length = first?.ContentLength ?? 0
  if (body && length > HEAD_BYTES) discard(body)
  const source = rangedSource({
    name: bucket.nameOf(key),
    size: parseContentRange(first?.ContentRange)?.size ?? length,
    requestCost: REQUEST_COST,
    cancellation: bucket.cancellation,
    head: body && length <= HEAD_BYTES ? await whatArrives(body) : undefined,
    async request(Range) {
      // The condition keeps two versions of an object from being read as one file.
      const { ContentRange, Body } = await bucket.about(key, (s3, target) =>
        s3.send(new GetObjectCommand({ ...target, Range, IfMatch: first?.ETag })),
      )
      return { range: ContentRange, body: Body as Readable }
    },
  })
  return first ? { ...source, version: () => versionOf(first.ETag) } : source
}
