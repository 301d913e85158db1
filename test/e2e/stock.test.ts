/** Holds the fingerprint files to what the real hosts send. */
import { describe, expect, test } from 'vitest'
import { recognitionOf } from '../../plugin/budget/preamble/recognition.ts'
import { fingerprint } from '../../plugin/budget/preamble/sentences.ts'
import { captureRequest } from '../support/capture.ts'
import { captureStock, STOCK } from '../support/stock.ts'

/** The rest of a prompt is paths and names. */
const LEAST_PROMPT_SHARE = 0.6

function expectRecognised(profile, request) {
  const { promptShare, knownTools } = recognitionOf(profile, request)
  const briefed = request.tools.filter((tool) => Object.hasOwn(profile.briefs, tool.function.name))
  expect(promptShare).toBeGreaterThan(LEAST_PROMPT_SHARE)
  expect(knownTools).toBe(briefed.length)
  expect(knownTools).toBeGreaterThan(request.tools.length / 2)
}

describe.each(Object.keys(STOCK))('%s', (folder) => {
  const { profile, runs } = STOCK[folder]
  const [newest, ...older] = Object.keys(runs).filter((label) => !label.includes(' '))

  test(`${newest} sends no stock sentence that is not known`, async () => {
    const { request, sentences } = await captureStock(profile, runs[newest])
    const stock = profile.stockSentences()
    expect(sentences.filter((sentence) => !stock.has(fingerprint(sentence)))).toEqual([])
    expectRecognised(profile, request)
  })

  const byModel = Object.keys(runs).filter((label) =>
    /^1\.19\.6 (claude|muse|gpt-codex|gpt-6)/.test(label),
  )
  test.for([...older, ...byModel])('%s is recognised', async (label) => {
    expectRecognised(profile, await captureRequest(runs[label]))
  })
})
