import * as kinds from "./kinds.ts"
import type { StepKind } from "./step.ts"

export const STEP_KINDS = Object.values(kinds) as ReadonlyArray<StepKind>
