/** Scripted coding work: the files, the model's steps, and what each next request must show. */
import { textOf } from '../../plugin/protocol/chat.ts'
import { callTool, say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'
import { createSandbox } from './sandbox.ts'

export const TASK = 'Rename the parcel module to shipment, and keep every export working.'
export const RULE = 'Indent with three spaces in this project.'
export const DONE = 'The work is finished.'

const WORDS =
  'parcel route depot weight label courier batch invoice region ticket carrier manifest'.split(' ')

/** Lines of code that differ from file to file. A numbered line takes about 20 tokens. */
export function sourceLines(seed: number, count: number) {
  const word = (line: number, nth: number) =>
    WORDS[(seed * 7 + line * 5 + nth * nth + (line >> 2)) % WORDS.length]
  return Array.from(
    { length: count },
    (_, line) =>
      `export const ${word(line, 1)}${line} = (${word(line, 2)}) => ${word(line, 3)}.find(${seed}) ?? null`,
  )
}

/** A step has `files` to put in place, a `reply` for a host, and `shows`: text that the next request must hold. */
export function read(file: string, lines: string[]) {
  const [first, last] = [`start of ${file}`, `end of ${file}`]
  return {
    files: { [file]: `${[`// ${first}`, ...lines, `// ${last}`].join('\n')}\n` },
    reply: (host, box, id) => callTool('read', host.pathArgument(box, file), id),
    shows: first,
    showsIfWhole: last,
  }
}

export const write = (file: string, lines: string[]) => ({
  reply: (host, box, id) =>
    callTool('write', { ...host.pathArgument(box, file), content: lines.join('\n') }, id),
  shows: /Created file|Wrote file successfully|Successfully wrote/,
})

export const call = (name: string, input: object, shows) => ({
  reply: (_host, _box, id) => callTool(name, input, id),
  shows,
})

/** A call that the host spells in its own way. */
export const hostCall = (spell: (host, box) => [string, object], shows?) => ({
  reply: (host, box, id) => callTool(...spell(host, box), id),
  shows,
})

export const shell = (command: string, shows?) =>
  hostCall((host) => [host.shellTool ?? 'bash', { command, description: 'Run it' }], shows)

export const edit = (file: string, from: string, to: string) =>
  hostCall((host, box) => [
    'edit',
    host.editArguments?.(box, file, from, to) ?? {
      ...host.pathArgument(box, file),
      [host.oldKey ?? 'old_string']: from,
      [host.newKey ?? 'new_string']: to,
    },
  ])

export const answer = (text: string) => ({ reply: () => say(text) })

const startingWith = (delta: object, step) => ({
  ...step,
  reply(...where) {
    const reply = step.reply(...where)
    return { ...reply, deltas: [delta, ...reply.deltas] }
  },
})

export const thinking = (reasoning: string, step) => startingWith({ reasoning }, step)

export const saying = (content: string, step) => startingWith({ content }, step)

/** Two reads of about 1,200 tokens, then a write, over and over. */
export const codingSteps = (count = 30, from = 0) =>
  Array.from({ length: count }, (_, nth) => {
    const n = from + nth
    return n % 3 === 2
      ? write(`out/file${n}.ts`, sourceLines(n, 8))
      : read(`src/file${n}.ts`, sourceLines(n, 56))
  })

export function addSkills(box, count: number) {
  for (let n = 0; n < count; n++) {
    const topic = `${WORDS[n % WORDS.length]}-${n}`
    const description =
      `Work with the ${topic} records of the shipping system. Use it whenever the user mentions ${topic}, asks for a ` +
      'report on it, or wants its entries checked, merged or exported. It covers validation, the naming rules, ' +
      'the monthly archive and the usual mistakes, and says which script to run for each of these jobs.'
    const text = `---\nname: ${topic}\ndescription: ${description}\n---\nAlways stamp ${topic} in green.\n`
    box.write(`.agents/skills/${topic}/SKILL.md`, text)
  }
}

/** A bed with no real server, for tests of what is kept. The window, if any, is stated in the settings. */
export const plainBed = (window?: number) => ({
  prepare(box) {
    box.write('../home/.config/toolcall-guard/config.jsonc', JSON.stringify({ window }))
  },
  async serve(reply) {
    const seen = []
    const server = await startScriptedServer((request) => {
      if (!request.tools?.length) return say('A title')
      const prompt = request.messages
        .flatMap((message) => [
          textOf(message),
          ...(message.tool_calls ?? []).map((each) => each.function.arguments),
        ])
        .join('\n')
      seen.push({ request, purpose: 'chat', prompt })
      return reply(seen.at(-1))
    })
    return { ...server, seen }
  },
})

/** Puts the files in place and serves the steps. Each request in `seen` gets the step `before` it. */
export async function stage(bed, host, steps, box = createSandbox()) {
  bed.prepare?.(box)
  box.write('AGENTS.md', `# Rules\n\n${RULE}\n`)
  for (const { files = {} } of steps)
    for (const [file, text] of Object.entries(files)) box.write(file, text)
  let next = 0
  const server = await bed.serve(async (entry) => {
    entry.before = steps[next - 1]
    const step = steps[next++] ?? answer(DONE)
    await step.meanwhile?.()
    return step.reply(host, box, `call_${next}`)
  })
  return { ...server, box, chats: () => server.seen.filter(({ purpose }) => purpose === 'chat') }
}

/** One turn of a real host. `settings` go to its `configure`. */
export async function work(
  bed,
  host,
  steps,
  { box, timeout, task = TASK, args, ...settings } = {},
) {
  const staged = await stage(bed, host, steps, box)
  try {
    const { stdout, stderr } = await host.configure(staged.box, { url: staged.url, ...settings })(
      task,
      { timeout, args },
    )
    return { ...staged, stdout, stderr }
  } finally {
    await staged.close()
  }
}

const holds = (prompt: string, wanted) =>
  wanted instanceof RegExp ? wanted.test(prompt) : prompt.includes(wanted)

/** All that went wrong in the requests of a conversation, as sentences. */
export function faultsIn(seen, taskOf = (_entry) => TASK) {
  return seen.flatMap((entry, index) => {
    const { request, purpose, prompt, tokens, window, before } = entry
    const calls = request.messages
      .flatMap((message) => message.tool_calls ?? [])
      .map(({ id }) => id)
    const results = request.messages.flatMap((message) => message.tool_call_id ?? [])
    const wanted = purpose === 'chat' ? [taskOf(entry), RULE, before?.shows ?? ''] : []
    // A title that comes before the model is loaded goes as it is.
    const cap = purpose === 'title' ? 0 : request.max_tokens
    return [
      !(tokens.length + cap <= window) &&
        `takes ${tokens.length} + ${request.max_tokens} of ${window}`,
      purpose === 'chat' &&
        request.max_tokens < window / 8 &&
        `leaves the reply only ${request.max_tokens}`,
      request.max_tokens && request.max_completion_tokens && 'has a second cap',
      String(calls) !== String(results) && 'has calls and results that do not pair',
      ...wanted.map((text) => !holds(prompt, text) && `lacks "${text}"`),
    ]
      .filter(Boolean)
      .map((fault) => `${purpose} request ${index} ${fault}`)
  })
}
