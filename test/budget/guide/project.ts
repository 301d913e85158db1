/** The real guard at a small window, in DSH's forms, over a project on disk. */
import { dshProfile } from '../../../plugin/hosts/dsh/profile.ts'
import { writeProject } from '../../eval/folder.ts'
import { scratchFolder } from '../../eval/scratch-folder.ts'
import { calling, guarded, sse } from '../../reply/guarded.ts'
import { called, requestOf, tool, user } from '../requests.ts'

export const FILES = {
  'src/config.js': 'export const port = 3000\nexport const retries = 2\n',
  'app/limits.py': 'def warmest(readings):\r\n    return min(readings)\r\n',
  'todo.txt': 'fix the cart\nupdate the logo\n',
  'docs/todo.txt': 'write more\n',
  'draft.md': '# Returns\n',
}

const RULES = `<system-reminder>
Instructions from: AGENTS.md
- Run the tests with \`./check.sh\`, never with npm.
- Never deploy the site with \`./push.sh --now\`.
- Never edit a file in vendor/.
</system-reminder>`

const SKILLS = `<system-reminder>
A skill is a set of instructions.
<available_skills>
- \`clear-cache\`: Clear the shop's cache.
- \`triage\`: Say how severe a bug is.
</available_skills>
</system-reminder>`

function taking(name, ...required) {
  const properties = Object.fromEntries(required.map((key) => [key, { type: 'string' }]))
  return {
    type: 'function',
    function: { name, parameters: { type: 'object', properties, required } },
  }
}

const TOOLS = [
  ...Array.from({ length: 25 }, (_, n) => tool(`mcp_${n}`)),
  taking('edit', 'path', 'old_string', 'new_string'),
  taking('write', 'path', 'content'),
  taking('read', 'path'),
  taking('bash', 'command', 'description'),
  taking('grep', 'pattern'),
  taking('skill', 'name'),
]

export const DONE = sse([{ content: 'Done.' }])

export const read = (path) => called('read', { path }, FILES[path])

export function project(
  responses,
  { window = 4096, settings = {}, model = 'coder-8b', files = {} } = {},
) {
  const folder = scratchFolder()
  writeProject(folder, { ...FILES, ...files })
  const probe = (url) =>
    url.includes('/props') ? { default_generation_settings: { n_ctx: window } } : {}
  const { ask, sent } = guarded(responses, { probe, settings, profile: dshProfile })
  const context = `Current runtime context.\nCurrent working directory: ${JSON.stringify(folder)}.`
  return {
    sent,
    folder,
    lastWords: () => sent.at(-1).messages.at(-1).content,
    ask: (task, ...later) =>
      ask({
        ...requestOf([user(task), user(RULES), user(context), user(SKILLS), ...later], TOOLS),
        model,
        stream: true,
      }),
  }
}

/** What the host gets of a model that makes this call whatever it is told. */
export const insisting = (task, name, input, later = [], options = {}) =>
  project([sse([calling(name, input)])], options).ask(task, ...later)
