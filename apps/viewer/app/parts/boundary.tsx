import { Component, type ReactNode } from "react"
import { LongText } from "./text.tsx"

interface Props {
  readonly children: ReactNode
  /** When it changes, the children get another try. */
  readonly resetBy?: unknown
  /** What they were to lay out, to be shown as text. */
  readonly data?: unknown
}

interface State {
  readonly failure?: string
  readonly resetBy?: unknown
}

/** Without one, React answers an exception by emptying the whole page. */
export class Boundary extends Component<Props, State> {
  override state: State = {}

  static getDerivedStateFromError(cause: unknown): State {
    return { failure: `${cause}` }
  }

  static getDerivedStateFromProps({ resetBy }: Props, state: State): State | null {
    return resetBy === state.resetBy ? null : { failure: undefined, resetBy }
  }

  override render() {
    const { children, data } = this.props
    const { failure } = this.state
    if (failure === undefined) return children
    return (
      <div className="stack">
        <p className="notice" data-tone="error" role="alert">
          <strong>This cannot be laid out, which is a bug in trajmill.</strong> {failure}
        </p>
        {data !== undefined && (
          <div className="code">
            <LongText text={JSON.stringify(data, null, 2)} />
          </div>
        )}
      </div>
    )
  }
}
