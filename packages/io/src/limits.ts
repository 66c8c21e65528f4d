/** Each is far above anything in a real dataset. docs/manual.md states them. */
export const LIMITS = {
  recordBytes: 64_000_000,
  recordValues: 2_000_000,
  jsonDepth: 128,
  parquetPageBytes: 1_000_000_000,
  parquetPageValues: 50_000_000,
  arrowBatchBytes: 2_000_000_000,
  footerBytes: 200_000_000,
  mediaBytes: 1_000_000_000,
  pixels: 268_402_689,
  mediaPerRow: 10_000,
  labelCharacters: 1_000,
} as const
