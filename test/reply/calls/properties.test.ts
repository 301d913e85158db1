import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MISSING_ID, serverIdOf } from '../../../plugin/reply/calls/ids.ts'
import { CallRepair } from '../../../plugin/reply/calls/repair.ts'
import { ReplyFault } from '../../../plugin/reply/fault.ts'
import { chunkOf, fragment, oneEach, receive } from './host.ts'

const SETTINGS = { seed: 1, numRuns: 1000 }

const awkward = fc.string({ unit: fc.constantFrom(...'{}[]"\\ \n,:a中😀'), maxLength: 6 })
const argumentText = fc
  .tuple(
    fc.dictionary(awkward, fc.oneof(awkward, fc.jsonValue({ maxDepth: 2 })), { maxKeys: 3 }),
    fc.nat(1),
  )
  .map(([value, indent]) => JSON.stringify(value, null, indent))
const call = fc.record({
  name: fc.constantFrom('read', 'list'),
  text: argumentText,
  cuts: fc.array(fc.nat()),
})

/** One server's habits, which hold for all calls of a response. */
const profile = fc.record({
  ids: fc.constantFrom('own', 'shared', 'none'),
  indexes: fc.constantFrom('own', 'shared', 'none'),
  absent: fc.constantFrom(undefined, null, ''),
  bareHeader: fc.boolean(),
  repeats: fc.subarray(['id', 'index', 'name']),
  trailer: fc.boolean(),
})

function split(text, cuts) {
  const ends = [...new Set([...cuts.map((cut) => 1 + (cut % text.length)), text.length])].sort(
    (a, b) => a - b,
  )
  return ends.map((end, i) => text.slice(ends[i - 1] ?? 0, end))
}

const idOf = ({ ids }, nth) => ({ own: `call_${nth}`, shared: 'call_0' })[ids]

function fragmentsOf({ name, text, cuts }, nth, habits) {
  const { indexes, absent, bareHeader, repeats, trailer } = habits
  const fields = { id: idOf(habits, nth), index: { own: nth, shared: 0 }[indexes], name }
  return [...(bareHeader ? [absent] : []), ...split(text, cuts), ...(trailer ? [absent] : [])].map(
    (piece, i) => {
      const field = (key) => (i === 0 || repeats.includes(key) ? fields[key] : undefined) ?? absent
      return fragment(field('index'), field('id'), field('name'), piece)
    },
  )
}

/** Calls alternate only if their fragments say whose they are. They begin in order. */
function interleave(queues, { ids, indexes, repeats }, picks) {
  const labelled =
    (indexes === 'own' && repeats.includes('index')) || (ids === 'own' && repeats.includes('id'))
  const fragments = []
  let begun = 0
  for (const pick of labelled ? picks : []) {
    const nth = pick % Math.min(begun + 1, queues.length)
    begun = Math.max(begun, nth + 1)
    fragments.push(...queues[nth].splice(0, 1))
  }
  return [...fragments, ...queues.flat()]
}

function streamOf(calls, habits, picks) {
  const queues = calls.map((one, nth) => fragmentsOf(one, nth, habits))
  return interleave(queues, habits, picks)
}

const calls = fc.array(call, { minLength: 1, maxLength: 4 })
const picks = fc.array(fc.nat(), { maxLength: 40, size: 'max' })

test('however calls are labelled, fragmented, interleaved and packed, the host gets each once and in order', () => {
  fc.assert(
    fc.property(calls, profile, picks, fc.boolean(), (sent, habits, order, oneChunk) => {
      // A whole copy of the call before it, under the same labels, cannot be told from a summary of that call.
      fc.pre(habits.bareHeader || sent.every(({ text }, i) => text !== sent[i - 1]?.text))
      const fragments = streamOf(sent, habits, order)
      const received = receive(oneChunk ? [{ tool_calls: fragments }] : oneEach(fragments)).calls
      expect(received.map(({ id, name, text }) => [serverIdOf(id), name, text || '{}'])).toEqual(
        sent.map(({ name, text }, nth) => [idOf(habits, nth) ?? MISSING_ID, name, text]),
      )
    }),
    SETTINGS,
  )
})

test('a last call that is cut at any point never runs, and the whole ones before it do', () => {
  fc.assert(
    fc.property(calls, profile, picks, fc.nat(), (sent, habits, order, at) => {
      const last = sent.at(-1)
      const cut = { ...last, text: last.text.slice(0, 1 + (at % (last.text.length - 1))) }
      fc.pre(habits.bareHeader || sent.every(({ text }, i) => text !== sent[i - 1]?.text))
      const play = () => receive(oneEach(streamOf(sent.with(-1, cut), habits, order)))
      if (sent.length === 1) expect(play).toThrow('cut short')
      else
        expect(play().calls.map(({ text }) => text || '{}')).toEqual(
          sent.slice(0, -1).map(({ text }) => text),
        )
    }),
    SETTINGS,
  )
})

test('each argument fragment leaves in the chunk that brought it', () => {
  fc.assert(
    fc.property(call, profile, (sent, habits) => {
      fc.pre(sent.text !== '{}')
      const repair = new CallRepair()
      for (const piece of fragmentsOf(sent, 0, habits)) {
        const { delta } = repair.push(chunkOf({ tool_calls: [piece] }))[0].choices[0]
        expect(delta.tool_calls[0]?.function.arguments ?? '').toBe(piece.function.arguments ?? '')
      }
    }),
    SETTINGS,
  )
})

test('whatever a server sends, the host gets well-formed calls or a ReplyFault', () => {
  const any = (...likely) =>
    fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...likely) }, fc.jsonValue({ maxDepth: 1 }))
  const piece = fc
    .tuple(
      any(0, 1, null),
      any('x', 'y', null),
      any('read', 'list', null),
      any('', '{', '}', '{}', '{"a":1}', '"'),
    )
    .map((fields) => fragment(...fields))
  fc.assert(
    fc.property(
      fc.array(fc.oneof({ weight: 9, arbitrary: piece }, fc.constantFrom(null, 7, [], {}))),
      (fragments) => {
        try {
          for (const { id, name } of receive(oneEach(fragments)).calls)
            expect(`${id} ${name}`).toMatch(/^tg.+ \S/s)
        } catch (error) {
          if (!(error instanceof ReplyFault)) throw error
        }
      },
    ),
    SETTINGS,
  )
})
