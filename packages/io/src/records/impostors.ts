import { fileError } from "../errors.ts"

const UNPACK = "Unpack it first; only gzip is read in place."

const IMPOSTORS: ReadonlyArray<readonly [string, string]> = [
  [
    "version https://git-lfs",
    "is a Git LFS pointer, not the data. Run `git lfs install && git lfs pull` in the clone, or fetch the dataset with `hf download`.",
  ],
  ["/annex/objects/", "is a git-annex pointer, not the data. Run `git annex get`."],
  ["<!doctype html", "is a web page, not the data: the download returned an error or a login page. Download it again."],
  ["<html", "is a web page, not the data: the download returned an error or a login page. Download it again."],
  ["\0\0\0\0\0\0\0\0", "starts with zeros, as an unfinished download does. Download it again."],
  ["\xff\xfe", "is UTF-16 or UTF-32 text. Save it as UTF-8."],
  ["\xfe\xff", "is UTF-16 text. Save it as UTF-8."],
  ["{\0", "is UTF-16 or UTF-32 text. Save it as UTF-8."],
  ["\x28\xb5\x2f\xfd", `is compressed with zstd. ${UNPACK}`],
  ["\xfd7zXZ", `is compressed with xz. ${UNPACK}`],
  ["BZh", `is compressed with bzip2. ${UNPACK}`],
  ["7z\xbc\xaf", `is a 7z archive. ${UNPACK}`],
  ["Rar!", `is a RAR archive. ${UNPACK}`],
  ["PK\x03\x04", "is a ZIP archive, not a data file. Unpack it and convert the folder."],
]

/** What a file is, when it is one of the things that people find in place of their data. */
export function impostorOf(head: Buffer): string | undefined {
  const start = head.toString("latin1", 0, 64).toLowerCase()
  return IMPOSTORS.find(([signature]) => start.startsWith(signature.toLowerCase()))?.[1]
}

export function refuseImpostor(name: string, head: Buffer): void {
  const problem = impostorOf(head)
  if (problem) throw fileError(name, problem)
}
