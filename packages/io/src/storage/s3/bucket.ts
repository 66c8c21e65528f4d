import { addAbortListener } from "node:events"
import { S3Client, type S3ClientConfig, type S3ServiceException } from "@aws-sdk/client-s3"
import { FileError, fileError } from "../../errors.ts"
import type { Cancellation } from "../cancellation.ts"
import { networkReason, Transient } from "../remote/retry.ts"

const ATTEMPTS = 8

const CREDENTIALS = "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."
const REMEDIES: Readonly<Record<string, string>> = {
  NoSuchBucket: "the bucket does not exist. Create it, or check its name and AWS_ENDPOINT_URL.",
  NoSuchKey: "no such file.",
  NotFound: "no such file.",
  InvalidAccessKeyId: `the server does not know the access key. ${CREDENTIALS}`,
  SignatureDoesNotMatch: `the secret key does not go with the access key. ${CREDENTIALS}`,
  ExpiredToken: "the credentials have expired. Renew them, and run the same command again.",
  RequestTimeTooSkewed: "this machine's clock is too far from the server's.",
  PreconditionFailed: "changed while it was being read. Run the same command again.",
  InvalidObjectState: "is archived. Restore it first.",
  NoSuchUpload: "its upload was aborted by someone else. Is another run writing here?",
  NotImplemented: "the server lacks a part of S3 that trajmill needs, such as conditional writes.",
}

export const statusOf = (cause: unknown): number | undefined => (cause as S3ServiceException).$metadata?.httpStatusCode

function problemOf(cause: Error): string {
  const status = statusOf(cause)
  const known = Object.hasOwn(REMEDIES, cause.name) ? REMEDIES[cause.name] : undefined
  if (known) return known
  if (cause.name === "CredentialsProviderError")
    return `no AWS credentials were found (${cause.message}). ${CREDENTIALS}`
  if (status === 403)
    return "access is denied. The credentials must allow listing and reading, and in an output writing and deleting."
  if (status === undefined)
    return `S3 cannot be reached (${networkReason(cause)}). Check the network and AWS_ENDPOINT_URL.`
  return `S3 answered ${status} (${cause.name}: ${cause.message.split("\n")[0]}).`
}

type Sender = Pick<S3Client, "send">

/** The SDK aborts a request, but neither its pause before the next attempt nor its search for credentials. */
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
  private constructor(
    readonly name: string,
    private readonly client: S3Client,
    readonly cancellation: Cancellation,
  ) {}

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
      maxAttempts: process.env.AWS_MAX_ATTEMPTS ? undefined : ATTEMPTS,
      requestHandler: { connectionTimeout: 15_000, socketTimeout: 120_000 },
    }
    return new Bucket(name, new S3Client(settings), cancellation)
  }

  nameOf(key: string): string {
    return `s3://${this.name}${key && `/${key}`}`
  }

  /** Runs requests about `key`, and names it in their failure. */
  async about<A>(key: string, act: (client: Sender, target: { Bucket: string; Key: string }) => Promise<A>) {
    const { signal } = this.cancellation
    try {
      signal.throwIfAborted()
      return await act(cancellable(this.client, signal), { Bucket: this.name, Key: key })
    } catch (cause) {
      signal.throwIfAborted()
      if (cause instanceof FileError || cause instanceof Transient) throw cause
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
