/** The edit that a user's words spell out, and the words that leave a doubt. */
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { editFor } from '../../../plugin/budget/guide/task/edit/edit.ts'
import { clausesOf } from '../../../plugin/budget/guide/task/mood.ts'
import { Phrase } from '../../../plugin/budget/guide/task/phrase.ts'

const FILES = {
  'app.ini': '[web]\nport = 80\ntimeout_ms = 80\ndebug = off\n\n[mail]\nport = 25\nwait = 30s\n',
  'app.json': '{\n  "name": "kiln",\n  "maxUsers": 12,\n  "smtp": { "tls": false }\n}\n',
  'page.html': '<title>Kiln</title>\n<h1>Kiln</h1>\n<button class="label">Start</button>\n',
  'sum.js': 'let tmp = 0\ntmp = tmp - price\nreturn Math.min(tmp, cap)\n',
  'list.md': '- clay\n- glaze\n- glaze brush\n',
  '说明.txt': '周一烧窑\n周三上釉\n',
}

function edited(task) {
  const path = Object.keys(FILES).find((name) => task.includes(name))
  const phrase = Phrase.of(task, { isFile: (name) => name === path, isFolder: () => false })
  const edit = editFor(clausesOf(phrase), FILES[path], path)
  return { before: FILES[path], after: edit && FILES[path].replace(edit.from, () => edit.to), edit }
}

test.each([
  ['Set the mail port to 587 in app.ini', 'port = 25', 'port = 587'],
  ['In app.ini change the timeout from 80 to 200.', 'ms = 80', 'ms = 200'],
  ['app.ini: turn debug on, please', 'off', 'on'],
  ['Make the wait 45 seconds in app.ini', '30s', '45s'],
  [
    'In app.ini set the web port to 81 and timeout_ms to 9.',
    '80\ntimeout_ms = 80',
    '81\ntimeout_ms = 9',
  ],
  ['把 app.ini 里的超时改成 500', 'ms = 80', 'ms = 500'],
  ['Raise max users to 20 in app.json', '12', '20'],
  ['Enable tls in app.json', 'false', 'true'],
  ['The h1 of page.html should read "Pots". Keep the title.', '<h1>Kiln', '<h1>Pots'],
  ['Replace Start with Book Now in page.html', 'Start', 'Book Now'],
  ['sum.js subtracts where it should add. Fix that.', ' - ', ' + '],
  ['Rename tmp to total in sum.js', /tmp/g, 'total'],
  ['sum.js takes the minimum, but it should take the maximum.', 'min', 'max'],
  ['Add "slip" to list.md', 'brush\n', 'brush\n- slip\n'],
  ['Insert "slip" after clay in list.md', 'clay\n', 'clay\n- slip\n'],
  ['Put "# Stock" at the top of list.md', '- clay', '# Stock\n- clay'],
  ['Remove glaze from list.md', '- glaze\n', ''],
  ['在说明.txt 末尾加一行：周五出窑', '釉\n', '釉\n周五出窑\n'],
  ['说明.txt 把“周二”写成了“周三”，请改正', '周三', '周二'],
])('%s', (task, old, wanted) => {
  const { before, after } = edited(task)
  expect(after).toBe(before.replace(old, wanted))
})

test.each([
  'Set the port to 8080 in app.ini',
  'Raise the mail port by 2 in app.ini',
  'Set the timeout in app.ini to 2 minutes',
  'Set the web port and timeout_ms both to 1 in app.ini',
  'Set the mail port to 587 in app.ini, and fix the rest',
  'Set the name to 5 in app.json',
  'Add "x" to app.json',
  'Change the label in page.html from Start to Play now',
  'Change the label in page.html to "Go"',
  'Replace "Stop" with "Go" in page.html',
  'Add "beta" to the first word in list.md',
  'Add 5 to list.md',
  'Delete the line after clay in list.md',
  'Fix the bug in sum.js',
])('"%s" leaves a doubt', (task) => {
  expect(edited(task).edit).toBeUndefined()
})

test('whatever the words, an edit has an old text that stands in its file once', () => {
  const word = fc.constantFrom(
    ...'set add remove replace rename to with from the line port tmp glaze "glaze" "x$&" 80 25 7 and , 把 改成 周一'.split(
      ' ',
    ),
  )
  let edits = 0
  const property = fc.property(
    fc.constantFrom(...Object.keys(FILES)),
    fc.array(word),
    (path, words) => {
      const { before, edit } = edited(`${words.join(' ')} in ${path}`)
      if (!edit) return
      edits++
      expect(before.split(edit.from)).toHaveLength(2)
      expect(edit.to).not.toBe(edit.from)
    },
  )
  fc.assert(property, { seed: 15, numRuns: 1500 })
  expect(edits).toBeGreaterThan(10)
})
