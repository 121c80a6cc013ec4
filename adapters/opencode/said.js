/** Returns a line of the transcript that the adapter keeps, which takes events of up to 1 MiB. */
function said(role, part, time) {
  const text = Buffer.byteLength(JSON.stringify(part.text)) > 1e6 ? part.text.slice(0, 160000) + "…" : part.text
  return { id: part.id, timestamp: new Date(Number(time) || Date.now()).toISOString(), role, text }
}

/**
 * Passes on what a session has said, as far back as one event can hold.
 * @param {boolean} [gapless] Nothing else was said between the first line and the last.
 */
function feedLatest(session, lines, gapless) {
  let room = 1e6
  const latest = [...lines].reverse().filter((line) => (room -= Buffer.byteLength(JSON.stringify(line)) + 1) > 0)
  feed({ session, said: latest.reverse(), gapless }, true)
}

