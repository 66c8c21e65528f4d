import * as fs from "node:fs"
import { dirname } from "node:path"
import type { Linking } from "./storage.ts"

/** Makes a file that shares its blocks with another. Throws if the file systems cannot. */
export const LINKERS: Readonly<Record<Linking, (from: string, to: string) => void>> = {
  // A link to a symbolic link would be one more symbolic link, and the Hub's cache has nothing else.
  hard: (from, to) => fs.linkSync(fs.lstatSync(from).isSymbolicLink() ? fs.realpathSync.native(from) : from, to),
  clone(from, to) {
    // The caller has the bytes that it checked, and writes those if it must copy.
    fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE_FORCE | fs.constants.COPYFILE_EXCL)
    // A clone gets the permissions of its original, and should have those of any file that is new in its folder.
    fs.chmodSync(to, fs.statSync(dirname(to)).mode & 0o666)
  },
}
