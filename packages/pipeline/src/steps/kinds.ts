// Every step that a recipe can name, a line for each.
export { script } from "./script.ts"
export { system } from "./system.ts"
