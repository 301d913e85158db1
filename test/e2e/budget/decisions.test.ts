/** The user answers a question, refuses a command and approves a plan in real hosts, and the output then moves on. */
import { expect, onTestFinished, test } from 'vitest'
import { DSH } from '../../support/dsh.ts'
import { OPENCODE, OPENCODE_2 } from '../../support/opencode.ts'
import { waitFor } from '../../support/sandbox.ts'
import { openSession } from '../../support/sessions.ts'
import { call, codingSteps, DONE, plainBed, shell, stage, TASK } from '../../support/work.ts'

const ANSWER = 'Never drop the orders table'
const REASON = 'The data folder is shared'
const question = {
  question: 'What about the old table?',
  header: 'Table',
  options: [
    { label: ANSWER, description: 'Keep it' },
    { label: 'Drop it', description: 'Remove it' },
  ],
}

async function converse(host, steps, prepare = (_box) => {}) {
  const staged = await stage(plainBed(8192), host, [...steps, ...codingSteps(9)])
  prepare(staged.box)
  const session = await openSession(host, staged.box, { url: staged.url })
  onTestFinished(() => Promise.all([session.close(), staged.close()]))
  return { session, lastPrompt: () => staged.chats().at(-1).prompt }
}

function pending({ ask }, path: string) {
  return waitFor(path, async () => {
    const list = JSON.parse(await ask(path))
    return (list.data ?? list)[0]
  })
}

const USERS = new Map([
  [
    OPENCODE,
    async (session) => {
      const asked = await pending(session, '/question')
      await session.ask(`/question/${asked.id}/reply`, { answers: [[ANSWER]] })
      const { id } = await pending(session, '/permission')
      await session.ask(`/permission/${id}/reply`, { reply: 'reject', message: REASON })
    },
  ],
  [
    OPENCODE_2,
    async (session) => {
      const own = `/session/${session.id}`
      const form = await pending(session, `${own}/form`)
      await session.ask(`${own}/form/${form.id}/reply`, {
        answer: { [form.fields[0].key]: ANSWER },
      })
      const { id } = await pending(session, `${own}/permission`)
      await session.ask(`${own}/permission/${id}/reply`, { decision: 'reject', message: REASON })
    },
  ],
])

test.each([OPENCODE_2, OPENCODE])('$name keeps an answer and a refusal', async (host) => {
  const steps = [call('question', { questions: [question] }), shell('rm -r data')]
  const { session, lastPrompt } = await converse(host, steps, (box) =>
    box.write('opencode.json', JSON.stringify({ permission: { bash: 'ask' } })),
  )
  await Promise.all([session.send(TASK, DONE), USERS.get(host)(session)])
  expect(lastPrompt()).toMatch(new RegExp(`The answer: [^\\n]*${ANSWER}`))
  expect(lastPrompt()).toMatch(new RegExp(`rm -r data was REFUSED by the user[^\\n]*${REASON}`))
  expect(lastPrompt()).not.toMatch(/Fetch it again|end of src\/file0/)
})

test("DSH's web UI keeps an answer and an approved plan", async () => {
  const plan = '# Plan\n\n1. Copy the rows.\n2. Switch the readers.'
  const { session, lastPrompt } = await converse(DSH, [
    call('ask_user_question', { questions: [{ id: 'table', ...question }] }),
    call('exit_plan_mode', { plan }),
  ])
  const { page } = session
  const decide = async () => {
    await page.getByText(ANSWER, { exact: true }).click()
    await page.getByRole('button', { name: /^Submit/ }).click()
    await page.getByRole('button', { name: /^Approve/ }).click()
  }
  await Promise.all([session.send(`/plan ${TASK}`, DONE), decide()])
  expect(lastPrompt()).toMatch(new RegExp(`The answer: [^\\n]*${ANSWER}`))
  expect(lastPrompt()).toMatch(/answer to your plan: Plan approved.*2\. Switch the readers\./s)
  expect(lastPrompt()).not.toContain('end of src/file0')
})
