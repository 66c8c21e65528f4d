import { existsSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { scratch, writeFile } from "./helpers.ts"

/**
 * A script with this body, which logs each row that it is given. `asked()` gives the ids since it was last called.
 * It says that it remembers no rows, so that none is asked about twice.
 */
export function script(body, name = "fix.mjs") {
  const file = scratch(name)
  const log = join(dirname(file), "asked.log")
  const rewrite = (text) =>
    writeFile(
      file,
      name.endsWith(".py")
        ? `def transform(row, media):\n    print(row["id"], file=open(${JSON.stringify(log)}, "a"))\n${text.replace(/^/gm, "    ")}\nremembers_rows = False\n`
        : `import * as fs from "node:fs"\nexport default (row, media) => { fs.appendFileSync(${JSON.stringify(log)}, row.id + "\\n")\n${text}\n}\nexport const remembersRows = false`,
    )
  let seen = 0
  function asked() {
    const ids = existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1) : []
    const fresh = ids.slice(seen)
    seen = ids.length
    return fresh.sort()
  }
  return { file: rewrite(body), flags: ["--transform", file], rewrite, asked }
}

/** Gives the first image other bytes, which still make a PNG. */
export const MARK_IMAGE = `const part = row.messages[0].content[0]
if (part.type === "image") part.bytes = Buffer.concat([media.read(part), Buffer.from(row.id)])
return row`
