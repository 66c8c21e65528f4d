import { fileError } from "../errors.ts"

const UNPACK = "Unpack it first; only gzip is read in place."

export const TAR = /^.{257}ustar[\0 ][0 ][0\0]/s

// Matched against the first bytes as Latin-1.
const IMPOSTORS: ReadonlyArray<readonly [RegExp, string]> = [
  [
    /^version https:\/\/git-lfs/,
    "is a Git LFS pointer, not the data. Run `git lfs install && git lfs pull` in the clone, or fetch the dataset with `hf download`.",
  ],
  [/^[./\w]*\/annex\/objects\//, "is a git-annex pointer, not the data. Run `git annex get`."],
  [
    /^(\.\.\/)+blobs\/[0-9a-f]{40}/,
    "is a link of the Hub's cache that was copied as text. Copy it again with `cp -L`.",
  ],
  [
    /^(\xef\xbb\xbf)?\s*(<!doctype html|<html|<\?xml[^>]*>\s*<Error)/i,
    "is a web page, not the data: the download returned an error or a login page. Download it again.",
  ],
  [/^\0{8}/, "starts with zeros, as an unfinished download does. Download it again."],
  [/^(\xff\xfe|\0{0,2}\xfe\xff|[{[]\0|\0{1,3}[{[])/, "is UTF-16 or UTF-32 text. Save it as UTF-8."],
  [/^(\(\xb5\/\xfd|[P-_]\*M[\s\S]{10}\xb5\/\xfd)/, `is compressed with zstd. ${UNPACK}`],
  [/^\xfd7zXZ/, `is compressed with xz. ${UNPACK}`],
  [/^BZh/, `is compressed with bzip2. ${UNPACK}`],
  [/^[^ -~]"M[^ -~]/, `is compressed with LZ4. ${UNPACK}`],
  [/^7z\xbc\xaf/, `is a 7z archive. ${UNPACK}`],
  [/^Rar!/, `is a RAR archive. ${UNPACK}`],
  [TAR, "is a tar archive, not a data file. Unpack it and convert the folder."],
  [
    /^PK[^ -~]{2}.{26}(?:_journal\/|header\.json|samples\/.+_epoch_)/s,
    'is a ZIP archive of Inspect. Convert it with `inspect log convert --to json`, or unpack it and name "FOLDER/samples/*.json".',
  ],
  [/^PK[^ -~]{2}/, "is a ZIP archive, not a data file. Unpack it and convert the folder."],
  [/^PARE/, "is an encrypted Parquet file. Write it again without encryption."],
  [/^FEA1/, "is a Feather file of version 1. Write it again as version 2, or as Parquet."],
]

/** What a file is, when it is one of the things that people find in place of their data. */
export function impostorOf(head: Buffer): string | undefined {
  const start = head.toString("latin1", 0, IMPOSTOR_BYTES)
  return IMPOSTORS.find(([signature]) => signature.test(start))?.[1]
}

export const IMPOSTOR_BYTES = 512

export function refuseImpostor(name: string, head: Buffer): void {
  const problem = impostorOf(head)
  if (problem) throw fileError(name, problem)
}
