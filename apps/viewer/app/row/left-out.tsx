import type { ReactElement } from "react"
import type { Reason } from "../../src/api.ts"
import { rowHref } from "../location.ts"
import { Notice } from "../parts/states.tsx"
import { Found } from "../parts/text.tsx"

export function LeftOutNotice({ why: { reason, step, detail, duplicateOf } }: { why: Reason }): ReactElement {
  return (
    <Notice tone="error" code={reason}>
      The export leaves this row out{step && `, at the step ${step}`}.
      {detail && (
        <>
          {" "}
          Why: <Found text={detail} />
        </>
      )}
      {duplicateOf !== undefined && (
        <>
          {" "}
          It repeats{" "}
          <a className="link" href={rowHref(duplicateOf)}>
            {duplicateOf}
          </a>
          .
        </>
      )}
    </Notice>
  )
}
