import { script } from "./script.ts"
import type { StepKind } from "./step.ts"
import { system } from "./system.ts"

/** Every step that a recipe can name. */
export const STEP_KINDS: ReadonlyArray<StepKind> = [script, system] as ReadonlyArray<StepKind>
