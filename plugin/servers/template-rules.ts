/** Shapes of request that a server's template or grammar refuses, and how to avoid each without losing a word. */
import { type ChatRequest, isSystem, type Message, type Schema } from '../protocol/chat.ts'
import { withMoreContent } from '../protocol/notes.ts'
import { rewriteSchema } from '../protocol/schema.ts'

interface TemplateRule {
  name: string
  refusal: RegExp
  suit(request: ChatRequest): ChatRequest
}

/** From here llama.cpp refuses a count of repeats in a grammar. */
const LARGE_BOUND = 2000
const BOUNDS = ['maxLength', 'minLength', 'maxItems', 'minItems']

const ofMessages =
  (change: (messages: Message[]) => Message[]) =>
  (request: ChatRequest): ChatRequest => ({ ...request, messages: change(request.messages) })

function joinNeighbours(
  messages: Message[],
  belong: (first: Message, second: Message) => boolean,
): Message[] {
  const joined: Message[] = []
  for (const message of messages) {
    const last = joined.at(-1)
    if (last && belong(last, message))
      joined[joined.length - 1] = withMoreContent(
        { ...last, ...message, content: last.content },
        message.content,
      )
    else joined.push(message)
  }
  return joined
}

const bothAre =
  (role: string) =>
  (first: Message, second: Message): boolean =>
    first.role === role && second.role === role && !first.tool_calls?.length

/** A later system message stays in its place as the user's, which keeps the server's cache. */
function oneSystem(messages: Message[]): Message[] {
  const firstOther = messages.findIndex((message) => !isSystem(message))
  const recast = messages.map((message, at) =>
    isSystem(message)
      ? { ...message, role: firstOther < 0 || at < firstOther ? 'system' : 'user' }
      : message,
  )
  return joinNeighbours(recast, bothAre('system'))
}

/** Mistral's templates count neither calls nor results as a turn, so the user may not speak right after them. */
function alternating(messages: Message[]): Message[] {
  const joined = joinNeighbours(
    joinNeighbours(oneSystem(messages), bothAre('user')),
    bothAre('assistant'),
  )
  return joined.flatMap((message, at) => {
    const before = joined[at - 1]?.role ?? 'system'
    if (message.role === 'user' && before === 'tool')
      return [{ role: 'assistant', content: 'OK.' }, message]
    if (message.role === 'assistant' && before === 'system')
      return [{ role: 'user', content: 'Go on.' }, message]
    return message
  })
}

function noSystem(messages: Message[]): Message[] {
  const recast = messages.map((message) =>
    isSystem(message) ? { ...message, role: 'user' } : message,
  )
  return joinNeighbours(recast, bothAre('user'))
}

/** A host ends a request so to steer the model, and it reads as well from the user. */
function noPrefill(messages: Message[]): Message[] {
  const last = messages.at(-1)
  if (last?.role !== 'assistant' || last.tool_calls?.length) return messages
  return messages.with(-1, { role: 'user', content: last.content || 'Go on.' })
}

/** Moves the keywords that `refused` picks into the description. The host still checks a call against them. */
function inWords(refused: (schema: Schema) => string[]): TemplateRule['suit'] {
  const describe = (schema: Schema): Schema => {
    for (const keyword of refused(schema)) {
      schema.description = `${schema.description ?? ''} (${keyword}: ${schema[keyword]})`.trim()
      delete schema[keyword]
    }
    return schema
  }
  return (request) => ({
    ...request,
    tools: request.tools?.map((tool) => {
      const parameters = rewriteSchema(tool.function?.parameters, describe) as Schema | undefined
      return tool.function ? { ...tool, function: { ...tool.function, parameters } } : tool
    }),
  })
}

const patternUnless = (allowed: RegExp): TemplateRule['suit'] =>
  inWords(({ pattern }) =>
    typeof pattern === 'string' && !allowed.test(pattern) ? ['pattern'] : [],
  )

const GRAMMAR_FAILED =
  /JSON schema conversion failed|failed to parse grammar|Failed to initialize samplers/i

/** In the order in which they are applied. Of those that match an error, the first that changes the request is taken. */
const RULES: TemplateRule[] = [
  {
    name: 'one system message',
    refusal:
      /system message must be (?:at the beginning|the first)|only (?:one|a single) system message|Unexpected (?:message )?role\W+(?:system|developer)|Unexpected message role|Only user, assistant and tool roles/i,
    suit: ofMessages(oneSystem),
  },
  {
    name: 'no system message',
    refusal: /System role not supported|Only user and assistant roles are supported/i,
    suit: ofMessages(noSystem),
  },
  {
    name: 'no prefill',
    refusal:
      /response prefill is incompatible|not support assistant message prefill|Expected last role User or Tool|2 or more assistant messages at the end|last message is from the assistant/i,
    suit: ofMessages(noPrefill),
  },
  {
    name: 'alternating roles',
    refusal: /roles must alternate|Unexpected role\W+user\W+after role\W+tool/i,
    suit: ofMessages(alternating),
  },
  {
    name: 'no null content',
    refusal:
      /invalid message content type|content\W[^.]{0,60}(?:must be|is required|null)|can only concatenate str \(not \W+NoneType/i,
    suit: ofMessages((messages) =>
      messages.map((message) => ({ ...message, content: message.content ?? '' })),
    ),
  },
  {
    name: 'anchored patterns',
    refusal: /Pattern must start with/i,
    suit: patternUnless(/^\^.*\$$/s),
  },
  {
    name: 'small bounds',
    refusal: GRAMMAR_FAILED,
    suit: inWords((schema) => BOUNDS.filter((bound) => Number(schema[bound]) >= LARGE_BOUND)),
  },
  { name: 'no patterns', refusal: GRAMMAR_FAILED, suit: patternUnless(/(?!)/) },
]

/** The rules that one model's server has shown. */
export class Template {
  private readonly learned = new Set<TemplateRule>()

  get rules(): string[] {
    return [...this.learned].map(({ name }) => name)
  }

  suit(request: ChatRequest): ChatRequest {
    return RULES.reduce(
      (suited, rule) => (this.learned.has(rule) ? rule.suit(suited) : suited),
      request,
    )
  }

  /** Takes the error that `sent` met. Returns whether the request would now be sent in another shape. */
  learn(error: string, sent: ChatRequest): boolean {
    const before = JSON.stringify(sent)
    // A rule that a request beside this one has just taught counts too.
    const rule = RULES.find(
      ({ refusal, suit }) => refusal.test(error) && JSON.stringify(suit(sent)) !== before,
    )
    if (rule) this.learned.add(rule)
    return rule !== undefined
  }
}
