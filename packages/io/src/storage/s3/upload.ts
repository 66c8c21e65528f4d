import {
  AbortMultipartUploadCommand,
  type CompletedPart,
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  PutObjectCommand,
  UploadPartCommand,
} from "@aws-sdk/client-s3"
import type { ByteSink } from "../storage.ts"
import { type Bucket, unless } from "./bucket.ts"

const PART_BYTES = 8 << 20
const PARTS_AT_ONCE = 3

// R2 takes only parts of one size, so they are equal for the first 67 GB.
const EQUAL_PARTS = 8000
const LARGEST_PART_BYTES = 4 * 2 ** 30

/** An upload has at most 10,000 parts, so the last ones double in size after each hundred. */
export const sizeOfPart = (index: number): number =>
  index < EQUAL_PARTS
    ? PART_BYTES
    : Math.min(LARGEST_PART_BYTES, PART_BYTES * 2 ** (1 + Math.floor((index - EQUAL_PARTS) / 100)))

/** A multipart upload that has begun. */
export class Multipart {
  private constructor(
    private readonly bucket: Bucket,
    private readonly key: string,
    readonly id: string | undefined,
  ) {}

  static async begin(bucket: Bucket, key: string): Promise<Multipart> {
    const { UploadId } = await bucket.about(key, (s3, target) => s3.send(new CreateMultipartUploadCommand(target)))
    return new Multipart(bucket, key, UploadId)
  }

  static async abort(bucket: Bucket, key: string, UploadId: string | undefined): Promise<void> {
    await bucket.about(key, (s3, target) =>
      s3.send(new AbortMultipartUploadCommand({ ...target, UploadId })).catch(unless(404)),
    )
  }

  async complete(Parts: CompletedPart[]): Promise<void> {
    await this.bucket.about(this.key, (s3, target) =>
      s3.send(new CompleteMultipartUploadCommand({ ...target, UploadId: this.id, MultipartUpload: { Parts } })),
    )
  }

  /** Never fails, so that it hides no first cause. `dropUnfinished` takes what is left. */
  abort(): Promise<void> {
    return Multipart.abort(this.bucket, this.key, this.id).catch(() => {})
  }
}

/** A small file is one request. A larger one goes up in parts, a few at a time, while the caller writes on. */
export class Upload implements ByteSink {
  private pieces: Buffer[] = []
  private filled = 0
  private multipart: Multipart | undefined
  private readonly parts: Promise<CompletedPart>[] = []
  private ended = false

  constructor(
    private readonly bucket: Bucket,
    private readonly key: string,
  ) {}

  async write(bytes: Uint8Array) {
    for (let at = 0; at < bytes.length; ) {
      if (this.filled === sizeOfPart(this.parts.length)) await this.sendPart()
      const piece = Buffer.from(bytes.subarray(at, at + sizeOfPart(this.parts.length) - this.filled))
      this.pieces.push(piece)
      this.filled += piece.length
      at += piece.length
    }
  }

  private take() {
    const body = Buffer.concat(this.pieces)
    this.pieces = []
    this.filled = 0
    return body
  }

  private async sendPart() {
    this.multipart ??= await Multipart.begin(this.bucket, this.key)
    await this.parts.at(-PARTS_AT_ONCE)
    const PartNumber = this.parts.length + 1
    const part = { UploadId: this.multipart.id, PartNumber, Body: this.take() }
    const sent = this.bucket
      .about(this.key, (s3, target) => s3.send(new UploadPartCommand({ ...target, ...part })))
      .then(({ ETag }) => ({ ETag, PartNumber }))
    // A later write or `finish` reports the failure.
    sent.catch(() => {})
    this.parts.push(sent)
  }

  async finish() {
    if (this.multipart) {
      await this.sendPart()
      await this.multipart.complete(await Promise.all(this.parts))
    } else {
      await this.bucket.about(this.key, (s3, target) => s3.send(new PutObjectCommand({ ...target, Body: this.take() })))
    }
    this.ended = true
  }

  async abort() {
    if (this.ended) return
    this.ended = true
    // A part that is still on its way could outlive the abort.
    await Promise.allSettled(this.parts)
    await this.multipart?.abort()
  }
}
