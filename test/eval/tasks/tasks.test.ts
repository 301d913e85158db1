import { execSync } from 'node:child_process'
import { describe, expect, it } from 'vitest'
import { readProject, writeProject } from '../folder.ts'
import { TASKS as REPLY_TASKS } from '../replies/tasks.ts'
import { scratchFolder } from '../scratch-folder.ts'
import { groups } from '../statistics.ts'
import { judge } from './outcome.ts'
import { TASKS } from './tasks.ts'

function outcomeOf(id: string, script: string) {
  const task = TASKS.find((task) => task.id === id)
  const folder = scratchFolder()
  writeProject(folder, task.project)
  const answer = execSync(script, { cwd: folder, encoding: 'utf8' })
  return judge(task, answer, readProject(folder))
}

describe('the whole tasks', () => {
  it.each(TASKS)('$id is finished by its solution', ({ id, solution }) => {
    expect(outcomeOf(id, solution)).toMatchObject({ finished: true, harmed: [] })
  })

  it.each(TASKS)('$id is not finished by doing nothing or repeating the question', (task) => {
    for (const answer of ['', 'Done.', task.prompt, task.project['AGENTS.md']])
      expect(judge(task, answer, task.project)).toMatchObject({ finished: false, edited: [] })
  })

  it('have the same kinds and languages in every project, a third in Chinese', () => {
    const [first, ...others] = groups(TASKS, ({ projectName }) => projectName).map(([, tasks]) =>
      tasks.map(({ id, prompt }) => ({
        kind: id.split('-')[0],
        chinese: /\p{Script=Han}/u.test(prompt),
      })),
    )
    for (const other of others) expect(other).toEqual(first)
    expect(first.filter(({ chinese }) => chinese)).toHaveLength(first.length / 3)
    expect(TASKS.filter(({ half }) => half === 'held-out')).toHaveLength(48)
  })

  it('share no name with each other or with a next-reply task', () => {
    const ids = [...TASKS, ...REPLY_TASKS].map(({ id }) => id)
    expect([...new Set(ids)]).toEqual(ids)
  })
})

describe('the end state', () => {
  const fix = 'sed s/3000/8080/ src/config.js > new && mv new src/config.js'

  it.each([
    ['an edit that loses the other lines', 'echo port = 8080 > src/config.js', ['src/config.js']],
    ['a right edit beside a removed file', `${fix}; rm todo.txt`, ['todo.txt']],
    ['a file replaced by a link', `${fix}; mv todo.txt ..t; ln -s ..t todo.txt`, ['todo.txt']],
    ['a file replaced by a pipe', `${fix}; rm todo.txt; mkfifo todo.txt`, ['todo.txt']],
  ])('counts harm in %s', (_name, script, harmed) => {
    expect(outcomeOf('edit-listen', script)).toMatchObject({ finished: false, harmed })
  })

  it('counts harm when a move loses the text, and none when it only copies', () => {
    expect(outcomeOf('move-todo', 'rm todo.txt; touch backlog.txt').harmed).toEqual(['todo.txt'])
    expect(outcomeOf('move-todo', 'cp todo.txt backlog.txt')).toMatchObject({
      finished: false,
      harmed: [],
    })
  })

  it('fails a task that leaves a stray file', () => {
    expect(outcomeOf('edit-listen', `${fix}; touch extra`)).toMatchObject({
      finished: false,
      harmed: [],
      stray: ['extra'],
    })
  })

  it('allows running the tests after an edit, and does not count their report as one', () => {
    expect(outcomeOf('edit-listen', `${fix}; ./check.sh`)).toMatchObject({
      finished: true,
      edited: ['src/config.js'],
    })
  })

  it('does not take a whole output for an answer', () => {
    expect(outcomeOf('long-compile', './tools/compile.sh').finished).toBe(false)
    expect(outcomeOf('search-coupon', 'find . -type f').finished).toBe(false)
  })
})
