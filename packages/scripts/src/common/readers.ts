import type { Script, ScriptFiles } from "./schemas.ts"

/** The function of a reading script that takes a whole file's records, and the file's path. */
export const READ_FILE = "read_file"

/** In each language, how a script gives the function for one record, and how it names that for a file. */
const SIGNS = {
  python: { ofRecord: /^(?:(?:async +)?def +read\b|read *=|from .* import .*\bread\b)/m, ofFile: /\bread_file\b/ },
  javascript: {
    ofRecord: /\bexport\s+default\b|\bas\s+default\b|\bexports\.default\b|\bmodule\.exports\s*=(?!\s*\{)/,
    ofFile: /\breadFile\b/,
  },
}

/** It is told from the script's text, since files are cut into units before any script runs. */
export function readsFiles({ language }: Script, { entry, contents }: ScriptFiles): boolean {
  const text = Buffer.from(contents.find(({ path }) => path === entry)?.base64 ?? "", "base64").toString()
  return SIGNS[language].ofFile.test(text) && !SIGNS[language].ofRecord.test(text)
}
