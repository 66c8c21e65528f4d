import { readFileSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import { fileError, reasonOf } from "../../errors.ts"

export interface HubSettings {
  /** With no slash at its end. */
  readonly endpoint: string
  /** `from` names the variable or file, for messages. The value appears in none. */
  readonly token?: { readonly value: string; readonly from: string }
  /** The user wants no token to be sent. */
  readonly withholdsToken: boolean
  /** Those that get the token: the endpoint's, and the Hub's own, to which a mirror may redirect. */
  readonly origins: ReadonlyArray<string>
  readonly cache: string
}

const HUB = "https://huggingface.co"

const expandHome = (path: string) => path.replace(/^~(?=$|[\\/])/, homedir)

function tokenFile(path: string) {
  try {
    return readFileSync(path, "utf8")
  } catch (cause) {
    if (["ENOENT", "ENOTDIR"].includes((cause as NodeJS.ErrnoException).code ?? "")) return undefined
    throw fileError(path, `the Hub token cannot be read (${reasonOf(cause)}).`)
  }
}

function tokenOf(environment: NodeJS.ProcessEnv, file: string): HubSettings["token"] {
  const variable = ["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"].find((name) => environment[name]?.trim())
  const from = variable ?? file
  const value = (variable ? environment[variable] : tokenFile(file))?.trim()
  if (!value) return undefined
  if (/^[\x21-\x7e]+$/.test(value)) return { value, from }
  throw fileError(from, "holds more than a Hub token: it has spaces, line breaks or letters that no token has.")
}

function endpointOf(typed: string) {
  const url = URL.canParse(typed) ? new URL(typed) : undefined
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url.href.replace(/\/+$/, "")
  throw fileError("HF_ENDPOINT", "must be an address such as https://huggingface.co, with no user name or password.")
}

/** The same variables and defaults as the Hub's Python client. */
export function hubSettings(environment: NodeJS.ProcessEnv, purpose: "read" | "write"): HubSettings {
  const { HF_HOME, XDG_CACHE_HOME, HF_HUB_CACHE, HUGGINGFACE_HUB_CACHE, HF_TOKEN_PATH, HF_ENDPOINT } = environment
  const home = HF_HOME || join(XDG_CACHE_HOME || "~/.cache", "huggingface")
  const endpoint = endpointOf(HF_ENDPOINT?.trim() || HUB)
  const withholdsToken =
    purpose === "read" && /^(1|on|yes|true)$/i.test(environment.HF_HUB_DISABLE_IMPLICIT_TOKEN ?? "")
  return {
    endpoint,
    token: withholdsToken ? undefined : tokenOf(environment, expandHome(HF_TOKEN_PATH || join(home, "token"))),
    withholdsToken,
    origins: [new URL(endpoint).origin, HUB, "https://hf.co"],
    cache: expandHome(HF_HUB_CACHE || HUGGINGFACE_HUB_CACHE || join(home, "hub")),
  }
}
