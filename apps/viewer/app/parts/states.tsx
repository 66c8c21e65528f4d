import type { UseQueryResult } from "@tanstack/react-query"
import { CircleAlert, LoaderCircle, type LucideIcon, SearchX } from "lucide-react"
import type { ReactNode } from "react"
import { retryFailed } from "../requests.ts"
import { Boundary } from "./boundary.tsx"

export const Spinner = () => <LoaderCircle className="spinner" />

export const Loading = ({ label = "Loading", children }: { label?: string; children?: ReactNode }) => (
  <div className="state loading" role="status">
    <Spinner />
    <p>{label}…</p>
    {children}
  </div>
)

export const Empty = (props: { title: string; icon?: LucideIcon; children?: ReactNode }) => {
  const { title, icon: Icon = SearchX, children } = props
  return (
    <div className="state">
      <Icon />
      <h3>{title}</h3>
      {children}
    </div>
  )
}

export const Failure = ({ message }: { message: string }) => (
  <div className="state failure" data-tone="error" role="alert">
    <CircleAlert />
    <p>{message}</p>
    <button type="button" className="button" onClick={retryFailed}>
      Try again
    </button>
  </div>
)

/** An answer from the server, or what stands in for it. */
export function Answer<A>({ of, children }: { of: UseQueryResult<A>; children: (answer: A) => ReactNode }) {
  if (of.error) return <Failure message={of.error.message} />
  if (of.data === undefined) return <Loading />
  return (
    <div aria-busy={of.isPlaceholderData}>
      <Boundary resetBy={of.data} data={of.data}>
        {children(of.data)}
      </Boundary>
    </div>
  )
}

export const Notice = ({ tone, code, children }: { tone?: string; code: string; children: ReactNode }) => (
  <p className="notice" data-tone={tone}>
    <code>{code}</code> <span>{children}</span>
  </p>
)
