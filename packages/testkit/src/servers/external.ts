// The servers and programs that .ci/run provides. Tests that need one are skipped without it, and say so.

function addressOf(variable: string, tests: string): string | undefined {
  const address = process.env[variable] || undefined
  if (!address) process.stderr.write(`Skipped: ${tests}, since ${variable} is not set. .ci/run provides that.\n`)
  return address
}

export const s3Server = (tests: string) => addressOf("TRAJMILL_TEST_S3", `${tests} against an S3 server`)
export const temporalServer = (tests: string) => addressOf("TRAJMILL_TEST_TEMPORAL", `${tests} on a Temporal server`)
/** A Python that has `datasets` and Pillow. */
export const hubPython = (tests: string) => addressOf("TRAJMILL_TEST_PYTHON", `${tests} with Hugging Face's client`)

/** Points the AWS SDK at a test server, and at nothing of the user's own. */
export const s3Environment = (endpoint: string): Record<string, string> => ({
  AWS_ENDPOINT_URL: endpoint,
  AWS_ENDPOINT_URL_S3: endpoint,
  AWS_ACCESS_KEY_ID: "trajmill",
  AWS_SECRET_ACCESS_KEY: "trajmill-test",
  AWS_SESSION_TOKEN: "",
  AWS_PROFILE: "",
  AWS_CONFIG_FILE: "/nonexistent",
  AWS_SHARED_CREDENTIALS_FILE: "/nonexistent",
  AWS_EC2_METADATA_DISABLED: "true",
  ...Object.fromEntries(Object.keys(process.env).flatMap((name) => (/_proxy$/i.test(name) ? [[name, ""]] : []))),
})

/** The bucket that .ci/run makes. Each test takes a prefix of its own. */
export const TEST_BUCKET = "trajmill-test"
