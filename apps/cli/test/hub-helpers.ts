import { filesIn } from "@trajmill/testkit/hub/repository"
import { HubServer } from "@trajmill/testkit/hub/server"
import { onTestFinished } from "vitest"
import { hashesOf, scratch } from "./helpers.ts"

/** A Hub for one test, and the variables that point a run at it and at nothing of the user's own. */
export async function startHub() {
  const hub = await HubServer.start()
  onTestFinished(() => hub.close())
  const inherited = Object.keys(process.env).filter((name) => /^(HF_|HUGGING)|_proxy$/i.test(name))
  const env = {
    ...Object.fromEntries(inherited.map((name) => [name, ""])),
    HF_ENDPOINT: hub.endpoint,
    HF_HOME: scratch("hf"),
  }
  const publish = (name, folder) => {
    const commit = hub.repository(`lab/${name}`).commit(filesIn(folder))
    return { commit, source: `hf://datasets/lab/${name}` }
  }
  /** The requests since the last call. */
  const spent = () => {
    const requests = hub.requests.splice(0)
    const bytes = requests.reduce((sum, request) => sum + request.bytes, 0)
    return {
      requests,
      bytes,
      fetched: [...new Set(requests.filter((request) => request.bytes > 0).map(({ path }) => path))],
    }
  }
  const HF_TOKEN = "hf_testTokenThatMayWrite"
  for (const tokens of [hub.tokens, hub.writers]) tokens.add(HF_TOKEN)
  return { hub, env, writerEnv: { ...env, HF_TOKEN }, publish, spent }
}

/** The hashes of all but the two files that name a source's commit. */
export function contentOf(folder) {
  const { "manifest.json": _, "README.md": __, ...content } = hashesOf(folder)
  return content
}
