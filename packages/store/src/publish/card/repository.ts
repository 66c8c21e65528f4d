import { shellWord } from "@trajmill/dialects/trainer/card"
import type { HubAddress } from "@trajmill/io/storage/hub/address"

// How a card's code names a repository. Downloads go to the Hub's cache, which has a folder for each commit. In a
// folder of the user's choice, a download would leave the shards of an earlier version beside the new ones.

export type Repository = Pick<HubAddress, "repository" | "revision">

/** A JSON string is a Python string too. */
export const pythonText = (text: string): string => JSON.stringify(text)

export const revisionArguments = ({ revision }: Repository): string[] =>
  revision === "main" ? [] : [`revision=${pythonText(revision)}`]

export const IMPORT_DOWNLOAD = "from huggingface_hub import snapshot_download"

/** Downloads the repository, and gives its folder. */
export const downloadInPython = (place: Repository): string =>
  `snapshot_download(${[pythonText(place.repository), 'repo_type="dataset"', ...revisionArguments(place)].join(", ")})`

/** The same, as one word of a shell's command. */
export function downloadInShell({ repository, revision }: Repository): string {
  const branch = revision === "main" ? "" : ` --revision=${shellWord(revision)}`
  return `"$(hf download ${repository} --repo-type dataset${branch} --quiet)"`
}

/** The name of a link to the download, for a file of settings, which can run no command. */
export const linkTo = ({ repository }: Repository): string => `hub--${repository.replace("/", "--")}`
