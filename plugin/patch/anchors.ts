/** Finds the two expressions that the patch wraps. It reads the syntax tree, so layout and names do not matter. */
import type {
  CallExpression,
  Expression,
  ForOfStatement,
  Node,
  Pattern,
  Program,
  VariableDeclarator,
} from 'acorn'
import { ownCommand } from '../command.ts'
import { describeError, GuardError } from '../errors.ts'
import { library } from '../libraries.ts'

export interface Anchors {
  /** The first argument of `….chat.completions.create(…)`. */
  request: Node
  /** What `for await` iterates over: a variable declared with that call's result. */
  stream: Node
}

export const reinstall = (): string =>
  `Reinstall the host to get a clean copy, then run: ${ownCommand()} patch`

export function parseModule(text: string): Program {
  try {
    return library('acorn').parse(text, {
      ecmaVersion: 'latest',
      sourceType: 'module',
      preserveParens: true,
    })
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error
    throw new GuardError(
      `The adapter is not valid JavaScript: ${describeError(error)}.`,
      reinstall(),
    )
  }
}

/** `a.b.c` as `['b', 'c']`. */
function propertyPath(node: CallExpression['callee']): string[] {
  if (node.type !== 'MemberExpression' || node.computed || node.property.type !== 'Identifier')
    return []
  return [...propertyPath(node.object), node.property.name]
}

/** The variable that gets the stream: `name` in `const name = …` and in `const { data: name } = …`. */
function streamVariable(pattern: Pattern | undefined): string | undefined {
  if (pattern?.type === 'Identifier') return pattern.name
  if (pattern?.type !== 'ObjectPattern') return undefined
  const data = pattern.properties.find(
    (entry) => entry.type === 'Property' && isNamed(entry.key, 'data'),
  )
  return data?.type === 'Property' ? streamVariable(data.value) : undefined
}

export const isNamed = (node: Expression | Pattern, name: string | undefined): boolean =>
  node.type === 'Identifier' && node.name === name

function exactlyOne<Match>(matches: Match[], anchor: string): Match {
  if (matches.length === 1) return matches[0] as Match
  throw new GuardError(
    `The anchor ${anchor} occurs ${matches.length} times in the adapter, and must occur once.`,
    'If this pi-ai is new, update toolcall-guard; if the file was edited, reinstall the host.',
  )
}

export function findAnchors(program: Program): Anchors {
  const requests: { request: Node; variable?: string }[] = []
  const loops: ForOfStatement[] = []
  library('acorn-walk').ancestor(program, {
    CallExpression({ callee, arguments: [request] }, _state, ancestors) {
      if (propertyPath(callee).slice(-3).join('.') !== 'chat.completions.create') return
      if (!request || request.type === 'SpreadElement') return
      const declarator = ancestors.findLast(
        (node): node is VariableDeclarator => node.type === 'VariableDeclarator',
      )
      requests.push({ request, variable: streamVariable(declarator?.id) })
    },
    ForOfStatement(loop) {
      if (loop.await) loops.push(loop)
    },
  })
  const { request, variable } = exactlyOne(requests, '"request" (the call chat.completions.create)')
  const overStream = loops.filter((loop) => isNamed(loop.right, variable))
  return {
    request,
    stream: exactlyOne(overStream, '"stream" (the for await over the response)').right,
  }
}
