import { Connection, defaultGrpcRetryOptions, isGrpcServiceError, makeGrpcRetryInterceptor } from "@temporalio/client"
import { loadClientConnectConfig } from "@temporalio/envconfig"

export const CALL_MS = 10_000
// With five seconds between them, these carry a job through a restart of the server.
const CALL_ATTEMPTS = 60
const NOT_FOUND = 5
const PERMISSION_DENIED = 7
const UNAUTHENTICATED = 16

/** The namespace, TLS and API key come from Temporal's own variables and profile. */
export function settingsFor(address: string) {
  const { namespace = "default", connectionOptions } = loadClientConnectConfig({
    // CI systems set a variable to "" when its secret is absent, and an empty API key would turn TLS on.
    overrideEnvVars: Object.fromEntries(
      Object.entries(process.env).filter((entry): entry is [string, string] => !!entry[1]),
    ),
  })
  return { namespace, options: { ...connectionOptions, address } }
}

export const rootOf = (cause: unknown): Error => {
  const error = cause as Error
  return error.cause instanceof Error ? rootOf(error.cause) : error
}

export function explain(cause: unknown, namespace: string): Error {
  const root = rootOf(cause)
  const code = isGrpcServiceError(root) ? root.code : undefined
  if (code === NOT_FOUND) return new Error(`it has no namespace "${namespace}". Create it, or set TEMPORAL_NAMESPACE.`)
  if (code === PERMISSION_DENIED || code === UNAUTHENTICATED) {
    return new Error(`it denies access to the namespace "${namespace}". Check TEMPORAL_API_KEY and TEMPORAL_NAMESPACE.`)
  }
  const remedy = "Check the address, that the server runs, and TEMPORAL_TLS and TEMPORAL_API_KEY."
  return new Error(
    `it cannot be reached (${root.message.split("\n")[0]?.replace(/\.?\s*(Resolution note:.*)?$/, "")}). ${remedy}`,
  )
}

/** A connection that is known to work. What it throws has a message for the user. */
export async function connectTo(address: string): Promise<{ connection: Connection; namespace: string }> {
  const { namespace, options } = settingsFor(address)
  const once = Connection.lazy({ ...options, interceptors: [], connectTimeout: CALL_MS })
  try {
    await once.withDeadline(Date.now() + CALL_MS, () => once.workflowService.describeNamespace({ namespace }))
  } catch (cause) {
    throw explain(cause, namespace)
  } finally {
    await once.close()
  }
  const retries = defaultGrpcRetryOptions({ maxAttempts: CALL_ATTEMPTS, maxIntervalMs: () => 5000 })
  return { connection: Connection.lazy({ ...options, interceptors: [makeGrpcRetryInterceptor(retries)] }), namespace }
}
