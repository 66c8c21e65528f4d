import { execFileSync } from "node:child_process"

/** A new key and its certificate for the loopback address, which no authority has signed. */
export const selfSigned = (): string =>
  execFileSync(
    "openssl",
    [
      ...["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "-"],
      ...["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-days", "1"],
    ],
    { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] },
  )
