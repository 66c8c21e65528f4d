import { addAbortListener } from "node:events"
import { S3Client, type S3ClientConfig } from "@aws-sdk/client-s3"
import { FileError, fileError } from "../../errors.ts"
import type { Cancellation } from "../cancellation.ts"
import { Transient } from "../remote/retry.ts"
import { ProxyingHandler } from "./handler.ts"
import { problemOf, statusOf } from "./problems.ts"
import { retryStrategy } from "./retries.ts"

/** How Alibaba's, Tencent's and Volcengine's servers say that the bucket belongs in the host name. */
const WANTS_HOST_NAME = new Set(["SecondLevelDomainForbidden", "PathStyleDomainForbidden", "InvalidPathAccess"])

export const REQUESTS_AT_ONCE = 16

type Sender = Pick<S3Client, "send">

/** The SDK aborts a request, but not its search for credentials. */
function cancellable(client: S3Client, abortSignal: AbortSignal): Sender {
  const send = (command: Parameters<S3Client["send"]>[0]) =>
    new Promise((resolve, reject) => {
      const listener = addAbortListener(abortSignal, () => reject(abortSignal.reason))
      client.send(command, { abortSignal }).then(resolve, reject).finally(listener[Symbol.dispose])
    })
  return { send } as Sender
}

/** A bucket's client, and its failures as messages. The SDK itself retries what is transient. */
export class Bucket {
  /** Until the server says that it cannot. */
  deletesBatches = true
  private client: S3Client

  private constructor(
    readonly name: string,
    private settings: S3ClientConfig,
    readonly cancellation: Cancellation,
  ) {
    this.client = new S3Client(settings)
  }

  static async connect(name: string, cancellation: Cancellation): Promise<Bucket> {
    // The SDK is bundled at one version, so its advice to upgrade Node is of no use to our users.
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true"
    const { config: configured } = new S3Client()
    const settings: S3ClientConfig = {
      // Any region will do to begin with: the answer names the bucket's own.
      region: await configured.region().catch(() => "us-east-1"),
      followRegionRedirects: true,
      // Servers other than Amazon's seldom have a host name for each bucket.
      forcePathStyle: (await configured.serviceConfiguredEndpoint?.()) !== undefined,
      // The signature already covers each body's SHA-256, and not every server knows the newer checksums.
      requestChecksumCalculation: "WHEN_REQUIRED",
      responseChecksumValidation: "WHEN_REQUIRED",
      retryStrategy: retryStrategy(cancellation),
      requestHandler: new ProxyingHandler(),
    }
    return new Bucket(name, settings, cancellation)
  }

  nameOf(key: string): string {
    return `s3://${this.name}${key && `/${key}`}`
  }

  /** Runs requests about `key`, and names it in their failure. */
  async about<A>(
    key: string,
    act: (client: Sender, target: { Bucket: string; Key: string }) => Promise<A>,
  ): Promise<A> {
    const { signal } = this.cancellation
    const { client, settings } = this
    try {
      signal.throwIfAborted()
      return await act(cancellable(client, signal), { Bucket: this.name, Key: key })
    } catch (cause) {
      signal.throwIfAborted()
      if (cause instanceof FileError || cause instanceof Transient) throw cause
      if (settings.forcePathStyle && WANTS_HOST_NAME.has((cause as Error).name)) {
        if (client === this.client) {
          this.settings = { ...settings, forcePathStyle: false }
          this.client = new S3Client(this.settings)
        }
        return this.about(key, act)
      }
      throw fileError(this.nameOf(key), problemOf(cause as Error))
    }
  }
}

/** Turns the failures that have one of these statuses into undefined. */
export const unless =
  (...statuses: number[]) =>
  (cause: unknown): undefined => {
    if (statuses.includes(statusOf(cause) ?? 0) && (cause as Error).name !== "NoSuchBucket") return undefined
    throw cause
  }
