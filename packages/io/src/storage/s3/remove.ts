import { hash } from "node:crypto"
import { DeleteObjectCommand, DeleteObjectsCommand, type DeleteObjectsRequest } from "@aws-sdk/client-s3"
import { fileError } from "../../errors.ts"
import { mapAtOnce } from "../overlap.ts"
import { retrying, Transient } from "../remote/retry.ts"
import { type Bucket, REQUESTS_AT_ONCE, unless } from "./bucket.ts"

const KEYS_PER_DELETE = 1000
/** Google's store has answered 400 with InvalidArgument and with NotImplemented. Any real fault shows again for one key. */
const NO_SUCH_REQUEST = [400, 405, 501]
const PASSING = new Set(["SlowDown", "InternalError", "ServiceUnavailable"])

/** The request must have a checksum. The SDK sends a CRC, where older servers such as MinIO know only MD5. */
function withMd5(input: DeleteObjectsRequest) {
  const command = new DeleteObjectsCommand(input)
  command.middlewareStack.add(
    (next) => (call) => {
      const { headers, body } = call.request as { headers: Record<string, string>; body: string }
      for (const name of Object.keys(headers)) if (/^x-amz-(sdk-)?checksum-/i.test(name)) delete headers[name]
      headers["content-md5"] = hash("md5", body, "base64")
      return next(call)
    },
    { step: "build", priority: "low" },
  )
  return command
}

/** Says whether the server has such a request. */
async function removeBatch(bucket: Bucket, folder: string, keys: ReadonlyArray<string>): Promise<boolean> {
  let Objects = keys.map((Key) => ({ Key }))
  // An answer of 200 can still refuse some keys, and the SDK does not try those again.
  return retrying(bucket.nameOf(folder), bucket.cancellation.signal, async () => {
    const answer = await bucket.about(folder, (s3, { Bucket }) =>
      s3.send(withMd5({ Bucket, Delete: { Objects, Quiet: true } })).catch(unless(...NO_SUCH_REQUEST)),
    )
    const failed = (answer?.Errors ?? []).filter(({ Code }) => Code !== "NoSuchKey")
    const lasting = failed.find(({ Code = "" }) => !PASSING.has(Code))
    if (lasting) throw fileError(bucket.nameOf(lasting.Key ?? ""), `cannot be deleted (${lasting.Code}).`)
    Objects = failed.map(({ Key = "" }) => ({ Key }))
    if (failed[0]) throw new Transient(`${failed[0].Key} was not deleted (${failed[0].Code})`)
    return answer !== undefined
  })
}

/** Unlike Amazon's, Google's store answers 404 for a key that is gone already. */
const removeOne = (bucket: Bucket, key: string): Promise<unknown> =>
  bucket.about(key, (s3, target) => s3.send(new DeleteObjectCommand(target)).catch(unless(404)))

export async function removeObjects(bucket: Bucket, folder: string, keys: ReadonlyArray<string>): Promise<void> {
  for (let at = 0; at < keys.length; at += KEYS_PER_DELETE) {
    const batch = keys.slice(at, at + KEYS_PER_DELETE)
    if (bucket.deletesBatches && (await removeBatch(bucket, folder, batch))) continue
    bucket.deletesBatches = false
    await mapAtOnce({ requestsAtOnce: REQUESTS_AT_ONCE }, batch, (key) => removeOne(bucket, key))
  }
}
