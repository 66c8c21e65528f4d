import { hash, randomUUID } from "node:crypto"
import {
  HeadObjectCommand,
  ListMultipartUploadsCommand,
  type ListMultipartUploadsRequest,
  ListObjectsV2Command,
  PutObjectCommand,
  type S3ServiceException,
} from "@aws-sdk/client-s3"
import { fileError } from "../../errors.ts"
import { below, isAtOrBelow, prefixOf } from "../remote/paths.ts"
import { retrying, Transient } from "../remote/retry.ts"
import { type FileInfo, readAll, type Storage, writeAll } from "../storage.ts"
import { type Bucket, REQUESTS_AT_ONCE, unless } from "./bucket.ts"
import { copyObject } from "./copy.ts"
import { openObject, versionOf } from "./object.ts"
import { isNotImplemented, statusOf } from "./problems.ts"
import { removeObjects } from "./remove.ts"
import { Multipart, Upload } from "./upload.ts"

const LONGEST_KEY_BYTES = 1024
const NO_CONDITIONAL_WRITES =
  "cannot be an output. Its server has no conditional writes (it answered NotImplemented), so two runs could replace " +
  "each other's dataset. Write to a folder, and copy that to the bucket with manifest.json last."

/** The objects below a prefix. A write is durable when it returns, and no reader sees a part of one. */
export class S3Storage implements Storage {
  readonly requestsAtOnce = REQUESTS_AT_ONCE

  constructor(
    readonly uri: string,
    private readonly bucket: Bucket,
    private readonly root: string,
  ) {}

  private keyOf(path: string) {
    const key = below(this.root, path)
    if (key === undefined) throw fileError(`${this.bucket.nameOf(this.root)}/${path}`, "no such file.")
    return key
  }

  async stat(path: string): Promise<FileInfo | undefined> {
    const key = below(this.root, path)
    if (key === undefined || key === this.root || Buffer.byteLength(key) > LONGEST_KEY_BYTES) return undefined
    const head = await this.bucket.about(key, (s3, target) =>
      s3.send(new HeadObjectCommand(target)).catch(async (cause) => {
        // An answer to HEAD has no body to say what is wrong. A listing's has.
        if (statusOf(cause) !== 404)
          await s3.send(new ListObjectsV2Command({ Bucket: target.Bucket, Prefix: key, MaxKeys: 1 }))
        return unless(404)(cause)
      }),
    )
    return head && { path, size: head.ContentLength ?? 0, version: versionOf(head.ETag) }
  }

  async escapes() {
    return undefined
  }

  async holds(uri: string) {
    return isAtOrBelow(this.uri, uri)
  }

  async linkAbove() {
    return undefined
  }

  private async *pages(folder: string, Delimiter?: "/") {
    let ContinuationToken: string | undefined
    do {
      const page = await this.bucket.about(folder, (s3, { Bucket }) =>
        s3.send(new ListObjectsV2Command({ Bucket, Prefix: prefixOf(folder), Delimiter, ContinuationToken })),
      )
      yield page
      ContinuationToken = page.IsTruncated ? page.NextContinuationToken : undefined
    } while (ContinuationToken)
  }

  async children(folder: string) {
    const key = below(this.root, folder)
    if (key === undefined) return []
    const names = new Set<string>()
    for await (const { Contents = [], CommonPrefixes = [] } of this.pages(key, "/")) {
      for (const name of [...Contents.map(({ Key }) => Key), ...CommonPrefixes.map(({ Prefix }) => Prefix)]) {
        names.add(name?.slice(prefixOf(key).length) ?? "")
      }
    }
    // Consoles make an empty object to stand for a folder.
    names.delete("")
    return [...names].sort()
  }

  async *walk(folder: string) {
    const key = below(this.root, folder)
    for await (const { Contents = [] } of key === undefined ? [] : this.pages(key)) {
      for (const { Key = "", Size = 0, ETag } of Contents) {
        if (!Key.endsWith("/"))
          yield { path: Key.slice(prefixOf(this.root).length), size: Size, version: versionOf(ETag) }
      }
    }
  }

  async open(path: string) {
    return openObject(this.bucket, this.keyOf(path))
  }

  async create(path: string) {
    return new Upload(this.bucket, this.keyOf(path))
  }

  async putOnce(path: string, Body: Uint8Array) {
    const present = await this.stat(path)
    if (present?.size === Body.length) {
      // The ETag is the content's MD5, unless the bucket encrypts with KMS or the object came in parts.
      if (present.version === hash("md5", Body) || (await readAll(this, path)).equals(Body)) return false
    }
    await this.bucket.about(this.keyOf(path), (s3, target) => s3.send(new PutObjectCommand({ ...target, Body })))
    return true
  }

  /** An object cannot grow, so each text is one of its own. */
  append(folder: string, text: string) {
    return writeAll(this, `${folder}/${randomUUID()}`, text)
  }

  replace(path: string, Body: Uint8Array, version: string | undefined) {
    const key = this.keyOf(path)
    const condition = version === undefined ? { IfNoneMatch: "*" } : { IfMatch: `"${version}"` }
    return retrying(this.bucket.nameOf(key), this.bucket.cancellation.signal, () =>
      this.bucket.about(key, async (s3, target) => {
        try {
          await s3.send(new PutObjectCommand({ ...target, Body, ...condition }))
          return true
        } catch (cause) {
          if (statusOf(cause) === 409) throw new Transient("another write to it was under way")
          if (isNotImplemented(cause)) throw fileError(this.bucket.nameOf(this.root), NO_CONDITIONAL_WRITES)
          unless(404, 412)(cause)
          // When an answer was lost, what the SDK's next attempt found in its way may be our own write.
          const repeated = ((cause as S3ServiceException).$metadata.attempts ?? 1) > 1
          return repeated && (await this.stat(path)) !== undefined && (await readAll(this, path)).equals(Body)
        }
      }),
    )
  }

  async move(from: string, to: string) {
    const file = await this.stat(from)
    if (!file) throw fileError(this.bucket.nameOf(this.keyOf(from)), "no such file.")
    if (this.keyOf(from) === this.keyOf(to)) return
    await copyObject(this.bucket, this.keyOf(from), this.keyOf(to), file.size)
    await this.remove([from])
  }

  async remove(paths: ReadonlyArray<string>) {
    await removeObjects(
      this.bucket,
      this.root,
      paths.map((path) => this.keyOf(path)),
    )
  }

  async dropUnfinished(folder: string) {
    let after: { KeyMarker?: string; UploadIdMarker?: string } | undefined = {}
    while (after) {
      const query: ListMultipartUploadsRequest = {
        Bucket: this.bucket.name,
        Prefix: prefixOf(this.keyOf(folder)),
        ...after,
      }
      const page = await this.bucket.about(this.root, (s3) => s3.send(new ListMultipartUploadsCommand(query)))
      for (const { Key = "", UploadId } of page.Uploads ?? []) await Multipart.abort(this.bucket, Key, UploadId)
      after = page.IsTruncated ? { KeyMarker: page.NextKeyMarker, UploadIdMarker: page.NextUploadIdMarker } : undefined
    }
  }

  async flush() {}

  async freeBytes() {
    return undefined
  }
}
