import { fenced, paragraphs, THIS_FOLDER } from "@trajmill/dialects/trainer/card"
import type { Manifest } from "../../manifest.ts"
import { firstRowsOf, headerOf } from "./header.ts"
import { loadingText } from "./loading.ts"
import { downloadInPython, downloadInShell, IMPORT_DOWNLOAD, linkTo, type Repository } from "./repository.ts"

// A folder's card does not know where it will be published, so `publish` sends another one that does.

const CODE_BLOCK = /^(`{3,})(\w+)\n([\s\S]*?)\n\1$/gm
const PYTHON_PATH = new RegExp(`"${THIS_FOLDER}(")?`, "g")
const SHELL_PATH = new RegExp(`(/absolute/)?${THIS_FOLDER}`, "g")
const LOADING_SECTION = /^<!-- published to (\S+) at (\S+) -->\n[\s\S]*?^<!-- end -->\n\n/m

/** For each language of a card, a block that downloads the folder which `code` has a placeholder for. */
const WITH_DOWNLOAD: Readonly<Record<string, (code: string, place: Repository) => string>> = {
  python(code, place) {
    const folder = downloadInPython(place)
    return fenced("python", [IMPORT_DOWNLOAD, code.replace(PYTHON_PATH, (_, end) => (end ? folder : `${folder} + "`))])
  },
  sh: (code, place) => fenced("sh", [code.replace(SHELL_PATH, () => downloadInShell(place))]),
  yaml: (code, place) =>
    paragraphs(
      fenced("sh", [`ln -sfn ${downloadInShell(place)} ${linkTo(place)}`]),
      fenced("yaml", [code.replaceAll(THIS_FOLDER, linkTo(place))]),
    ),
}

const withDownloads = (card: string, place: Repository): string =>
  card.replace(CODE_BLOCK, (block: string, _: string, language: string, code: string) =>
    code.includes(THIS_FOLDER) ? (WITH_DOWNLOAD[language]?.(code, place) ?? block) : block,
  )

/** A dataset that came from the Hub has a card for that repository. Takes out its section, and redirects its code. */
function withoutEarlierPlace(card: string, place: Repository): string {
  const [section, repository, revision] = LOADING_SECTION.exec(card) ?? []
  if (!(section && repository && revision)) return card
  const earlier: Repository = { repository, revision: decodeURIComponent(revision) }
  return [downloadInPython, downloadInShell, linkTo].reduce(
    (text, spell) => text.replaceAll(spell(earlier), () => spell(place)),
    card.replace(LOADING_SECTION, ""),
  )
}

/** The card for the Hub. Its first code loads rows and images from `place`, and so does the code that it had. */
export function publishedCard(folderCard: string, manifest: Manifest, place: Repository): string {
  const card = withDownloads(withoutEarlierPlace(folderCard.replaceAll("\r\n", "\n"), place), place)
  const header = headerOf(card)
  if (!header) return card
  const section = paragraphs(
    `<!-- published to ${place.repository} at ${encodeURIComponent(place.revision)} -->`,
    "## Load",
    loadingText(manifest, firstRowsOf(header, manifest), place),
    "<!-- end -->\n\n",
  )
  const firstSection = card.search(/^## /m)
  return firstSection < 0 ? `${card}\n${section}` : card.slice(0, firstSection) + section + card.slice(firstSection)
}
