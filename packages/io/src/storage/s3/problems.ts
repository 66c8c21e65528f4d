import type { S3ServiceException } from "@aws-sdk/client-s3"
import { lastingProblem, proxyRefusal } from "../remote/network.ts"
import { networkReason } from "../remote/retry.ts"

const CREDENTIALS = "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."
const DENIED =
  "access is denied. The credentials must allow listing and reading, and in an output writing and deleting."
const REMEDIES: Readonly<Record<string, string>> = {
  AccessDenied: DENIED,
  NoSuchBucket: "the bucket does not exist. Create it, or check its name and AWS_ENDPOINT_URL.",
  NoSuchKey: "no such file.",
  NotFound: "no such file.",
  InvalidAccessKeyId: `the server does not know the access key. ${CREDENTIALS}`,
  SignatureDoesNotMatch: `the secret key does not go with the access key. ${CREDENTIALS}`,
  ExpiredToken: "the credentials have expired. Renew them, and run the same command again.",
  RequestTimeTooSkewed: "this machine's clock is too far from the server's.",
  PreconditionFailed: "changed while it was being read. Run the same command again.",
  InvalidObjectState: "is archived. Restore it first.",
  SlowDown: "the server keeps throttling requests. Run the same command again to go on.",
  NoSuchUpload: "its upload was aborted by someone else. Is another run writing here?",
  NotImplemented: "the server lacks a part of S3 that trajmill needs.",
}

export const statusOf = (cause: unknown): number | undefined => (cause as S3ServiceException).$metadata?.httpStatusCode

/** Amazon and Alibaba answer 501, and Google 400. */
export const isNotImplemented = (cause: unknown): boolean =>
  (cause as Error).name === "NotImplemented" || statusOf(cause) === 501

/** Always with the server's own code, since servers other than Amazon's mean many things by one status. */
export function problemOf(cause: Error): string {
  const { name, message } = cause
  const status = statusOf(cause)
  if (name === "CredentialsProviderError") return `no AWS credentials were found (${message}). ${CREDENTIALS}`
  if (status === undefined) {
    const lasting = lastingProblem(cause)
    if (lasting) return `S3 cannot be reached: ${lasting}`
    return `S3 cannot be reached (${networkReason(cause)}). Check the network, AWS_ENDPOINT_URL and HTTPS_PROXY.`
  }
  if (status === 407) return `S3 cannot be reached: ${proxyRefusal("407")}`
  if (Object.hasOwn(REMEDIES, name)) return `${REMEDIES[name]} S3 answered ${status} (${name}).`
  // The answer to HEAD has no body, and so no code.
  if (status === 403 && /^(403|Unknown|Forbidden)/.test(name)) return `${DENIED} S3 answered 403.`
  return `S3 answered ${status} (${name}: ${message.split("\n")[0]?.replace(/\.$/, "")}).`
}
