import { type CompletedPart, CopyObjectCommand, UploadPartCopyCommand } from "@aws-sdk/client-s3"
import { encodePath } from "../remote/paths.ts"
import { rangeHeader } from "../remote/ranges.ts"
import type { Bucket } from "./bucket.ts"
import { Multipart } from "./upload.ts"

// One request copies at most 5 GB.
const COPY_BYTES = 1 << 30

/** Copies within the server: no byte comes to this machine. */
export async function copyObject(bucket: Bucket, from: string, to: string, size: number, step = COPY_BYTES) {
  const CopySource = `${bucket.name}/${encodePath(from)}`
  if (size <= step) {
    await bucket.about(to, (s3, target) => s3.send(new CopyObjectCommand({ ...target, CopySource })))
    return
  }
  const multipart = await Multipart.begin(bucket, to)
  try {
    const parts: CompletedPart[] = []
    for (let start = 0; start < size; start += step) {
      const PartNumber = parts.length + 1
      const CopySourceRange = rangeHeader(start, Math.min(size, start + step))
      const part = { UploadId: multipart.id, PartNumber, CopySource, CopySourceRange }
      const copied = await bucket.about(to, (s3, target) => s3.send(new UploadPartCopyCommand({ ...target, ...part })))
      parts.push({ ETag: copied.CopyPartResult?.ETag, PartNumber })
    }
    await multipart.complete(parts)
  } catch (cause) {
    await multipart.abort()
    throw cause
  }
}
