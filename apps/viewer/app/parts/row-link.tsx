import { counted } from "@trajmill/model/finding"
import { Copy, ImageOff, Play, Type } from "lucide-react"
import { useState } from "react"
import type { ListedRow, MarkedRow } from "../../src/api.ts"
import { hasSequence } from "../../src/filter.ts"
import * as format from "../../src/format.ts"
import { mediaUrl, type RowName } from "../requests.ts"
import { Found } from "./text.tsx"

export function Thumbnail({ row, slot, alt = "" }: { row: RowName; slot: number; alt?: string }) {
  const [broken, setBroken] = useState(false)
  if (broken) return <ImageOff aria-label="The image cannot be read" />
  return <img src={mediaUrl(row, slot, "thumbnail")} alt={alt} loading="lazy" onError={() => setBroken(true)} />
}

export const mediaOf = ({ images, modality }: ListedRow) =>
  modality !== "video" ? counted(images, "image") : images > 0 ? `video, ${counted(images, "image")}` : "video"

export const tokensName = ({ countsMedia }: ListedRow) => (countsMedia ? "tokens" : "text tokens")

export function Labels({ row }: { row: ListedRow }) {
  return (
    <>
      {row.filtered && (
        <span className="chip" data-tone="error">
          {row.filtered.reason}
          {row.filtered.step && ` (${row.filtered.step})`}
        </span>
      )}
      {row.isChanged && (
        <span className="chip" data-tone="accent">
          changed
        </span>
      )}
      {row.domain !== "unspecified" && <span className="chip">{row.domain}</span>}
      <span className="chip">{row.modality}</span>
      {row.split !== null && <span className="chip">{row.split}</span>}
      {row.kind !== "trajectory" && (
        <span className="chip" data-tone="judge">
          {row.kind}
        </span>
      )}
      {row.sharedItems > 0 && (
        <span className="chip" data-tone="accent" title="Media that other rows use too">
          <Copy /> {row.sharedItems} shared
        </span>
      )}
    </>
  )
}

const SHOWN_CALLS = 6

export function RowLink({ row, href }: { row: MarkedRow; href: string }) {
  const Blank = row.modality === "video" ? Play : Type
  const { detail, duplicateOf } = row.filtered ?? {}
  const why = duplicateOf === undefined ? detail : `repeats ${duplicateOf}`
  const between = hasSequence(row) ? " → " : ", "
  return (
    <a className="row-link" href={href} data-id={row.id}>
      <span className="cover">
        {row.cover === null ? <Blank /> : <Thumbnail row={row} slot={row.cover} />}
        {row.cover !== null && row.modality === "video" && <Play className="badge" />}
      </span>
      <span className="about">
        <span className="chips">
          <code className="id">
            <Found text={row.id} />
          </code>
          {row.mark && (
            <span className="chip" data-tone={row.mark.mark === "good" ? "good" : "error"}>
              {row.mark.mark}
              {row.mark.note && <Found text={`: ${row.mark.note}`} />}
            </span>
          )}
          {row.stale && (
            <span className="chip" data-tone="warning" title="The mark with this id was made for another row">
              stale mark
            </span>
          )}
          <Labels row={row} />
          {row.warnings.map((code) => (
            <span key={code} className="chip" data-tone="warning">
              {code}
            </span>
          ))}
        </span>
        <span className="preview">
          <Found text={row.preview} />
        </span>
        {why && (
          <span className="preview note">
            <Found text={why} />
          </span>
        )}
        <code className="calls">
          {row.calls.slice(0, SHOWN_CALLS).join(between)}
          {row.calls.length > SHOWN_CALLS && `${between}${row.calls.length - SHOWN_CALLS} more`}
        </code>
      </span>
      <span className="figures note">
        <span>{counted(row.turns, "turn")}</span>
        <span>{mediaOf(row)}</span>
        <span>
          ≈ {format.compact(row.tokens)} {tokensName(row)}
        </span>
      </span>
    </a>
  )
}
