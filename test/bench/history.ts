/** Times `repair` on many conversations and on a long one. */
import { conversation, jsonLines, stepsWith, store } from '../support/conversation.ts'
import { createSandbox, removeSandboxes } from '../support/sandbox.ts'
import { withZstd } from '../support/stored-conversations.ts'
import { type Command, commandTable } from './processes.ts'

const COMMANDS: Command[] = [
  ['repair', /[\d,]+ broken\./],
  ['repair --write', /[\d,]+ repaired\./],
  ['repair --undo', /[\d,]+ restored\./],
]

/** As DSH stores it: the header in a frame of its own, then a frame for each few events. */
const compressed = (text: string) =>
  withZstd(
    `(zlib, bytes) => {
      const [header, ...events] = bytes.toString().split(/(?<=\\n)/)
      const frames = [header]
      for (let at = 0; at < events.length; at += 5) frames.push(events.slice(at, at + 5).join(''))
      return Buffer.concat(frames.map((frame) => zlib.zstdCompressSync(frame)))
    }`,
    text,
  )

/** Every call has the same ID. */
const withCalls = (count: number) =>
  compressed(jsonLines(conversation(stepsWith(...Array(count).fill('call_0')), { version: 4 })))

function homeWith(name: string, count: number, bytes: Buffer) {
  const box = createSandbox()
  for (let nth = 0; nth < count; nth++)
    store(box.dshHome, `session-${nth}`, bytes, 'session.v4.jsonl.zstd')
  return { name, box }
}

try {
  const compare = commandTable()
  const short = withCalls(10)
  await compare(
    homeWith('10 broken conversations', 10, short),
    homeWith('300', 300, short),
    ...COMMANDS,
  )
  await compare(
    homeWith('One of 100 calls', 1, withCalls(100)),
    homeWith('10,000 calls', 1, withCalls(10_000)),
    ...COMMANDS,
  )
} finally {
  removeSandboxes()
}
