import { HubServer } from "@trajmill/testkit/hub/server"
import { onTestFinished, vi } from "vitest"
import { fresh } from "./inputs-support.ts"

export const TOKEN = "a-token-of-our-own"

/** A Hub for one test, at which this process is pointed, with a token that may write. */
export async function useHub() {
  const hub = await HubServer.start()
  onTestFinished(async () => {
    await hub.close()
    vi.unstubAllEnvs()
  })
  hub.tokens.add(TOKEN)
  hub.writers.add(TOKEN)
  for (const name of Object.keys(process.env)) if (/^(HF_|HUGGING)|_proxy$/i.test(name)) vi.stubEnv(name, "")
  vi.stubEnv("HF_ENDPOINT", hub.endpoint)
  vi.stubEnv("HF_HOME", fresh("hf"))
  vi.stubEnv("HF_TOKEN", TOKEN)
  return hub
}
