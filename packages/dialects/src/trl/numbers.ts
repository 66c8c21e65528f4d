import { impossible, type TrainerContext } from "../trainer/changes.ts"
import type { Call } from "../trainer/dialogue.ts"

// `datasets` decodes JSON with pandas' parser, which multiplies a fraction's digits by a power of ten. It reads 0.3 as
// 0.30000000000000004, and the model would learn that. With more zeros, as 0.30, nearly every number comes out right.

const MAX_DECIMALS = 15
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?)(\d+)(?:\.(\d+))?([eE][-+]?\d+)?/g

const asPandasReads = (whole: string, decimals: string) =>
  Number(whole) + Number(decimals) * Number(`1e-${decimals.length}`)

function exactSpelling(value: number): string | undefined {
  const plain = value.toFixed(MAX_DECIMALS)
  const [whole = "", decimals = ""] = (String(value).includes("e") ? plain.replace(/0+$/, "") : String(value)).split(
    ".",
  )
  for (let padded = decimals || "0"; padded.length <= MAX_DECIMALS; padded += "0") {
    const text = `${whole}.${padded}`
    if (asPandasReads(whole, padded) === value && Number(text) === value) return text
  }
  return undefined
}

/** A call's arguments, with each number spelled so that `datasets` decodes it to the value that was written. */
export const exactArguments = (call: Call, { changed }: TrainerContext): string =>
  call.arguments.replace(STRING_OR_NUMBER, (token, sign: string, whole?: string, decimals?: string, power?: string) => {
    if (whole === undefined) return token
    const where = `${token.slice(0, 40)} in call ${call.index + 1}`
    if (whole.length > 18 && BigInt(whole.slice(0, 21)) > (sign ? 2n ** 63n : 2n ** 64n - 1n))
      throw impossible(`The number ${where} needs more than 64 bits, and \`datasets\` cannot decode it.`)
    if (decimals === undefined && power === undefined) return token
    const value = Math.abs(Number(token))
    if (decimals && !power && decimals.length <= MAX_DECIMALS && asPandasReads(whole, decimals) === value) return token
    const exact = value < Number.MAX_SAFE_INTEGER ? exactSpelling(value) : undefined
    if (exact) changed("number-padded", `${where} is written ${sign}${exact}, which \`datasets\` decodes exactly.`)
    else changed("number-inexact", `\`datasets\` may decode ${where} with an error in its last digits.`)
    return exact ? sign + exact : token
  })
