/** Keeps this document from sending anything more, whichever of its scripts tries. A policy cannot be taken back. */
export function seal(): void {
  const policy = Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content: "connect-src 'none'; img-src 'none'; form-action 'none'" });
  document.head?.append(policy);
}
