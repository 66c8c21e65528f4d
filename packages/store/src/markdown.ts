/** Text from the data in which nothing is markup. */
export const markdownText = (text: string | number) =>
  typeof text === "number"
    ? text.toLocaleString("en-US")
    : text.replace(/[^\p{L}\p{N} .,:/+-]/gu, (sign) => (sign === "_" ? "\\_" : `&#${sign.codePointAt(0)};`))

export const markdownTable = (heads: ReadonlyArray<string>, rows: ReadonlyArray<ReadonlyArray<string | number>>) =>
  [heads, heads.map(() => "---"), ...rows.map((row) => row.map(markdownText))]
    .map((row) => `| ${row.join(" | ")} |`)
    .join("\n")
