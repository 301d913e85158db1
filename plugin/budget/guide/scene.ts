/** What the guide knows of one request: the user's task, the tools, and the project's files. */
import { resolve } from 'node:path'
import type { FileCall, ToolRole } from '../../profile.ts'
import type { Schema } from '../../protocol/chat.ts'
import type { Detour } from '../../protocol/checks.ts'
import type { Draft } from '../draft.ts'
import { isSameFile, withSlashes } from '../history/files.ts'
import type { Item } from '../history/items.ts'
import { endsOf } from '../history/relevance.ts'
import { type Planned, plannedCall } from './plan.ts'
import { warningFor } from './rules.ts'
import { Phrase, type Places } from './task/phrase.ts'
import { Turn } from './turn.ts'
import { type Licence, licenceIn } from './words.ts'

const NETWORK_PATH = /^[\\/]{2}/
const LONGEST_TASK = 300
/** A "yes" or "go on" rests on what was said before it. */
const MESSAGES_THAT_COUNT = 3

/** The files at absolute paths. */
export interface Disk extends Places {
  textOf(path: string): string | undefined
}

export class Scene {
  readonly draft: Draft
  /** The model cannot be relied on to work out a call, or to make a sound change. */
  readonly isTiny: boolean
  private readonly disk: Disk | undefined
  private knownTask: string | undefined
  private knownPhrase: Phrase | undefined
  private knownWarning: { rule: string | undefined } | undefined
  private knownTurn: Turn | undefined
  private knownPlan: { call: Planned | undefined } | undefined

  constructor(draft: Draft, disk: Disk | undefined, isTiny: boolean) {
    this.draft = draft
    this.disk = disk
    this.isTiny = isTiny
  }

  /** The user's words in this turn, without the middle of what they pasted. */
  get task(): string {
    this.knownTask ??= endsOf(
      [...this.draft.history.current]
        .map(({ text }) => text)
        .join(' ')
        .trim(),
    )
    return this.knownTask
  }

  get recentWords(): string {
    return this.draft.history.textsOf('words').slice(-MESSAGES_THAT_COUNT).map(endsOf).join('\n')
  }

  get licence(): Licence {
    return licenceIn(this.recentWords)
  }

  /** Empty if they are long, since a cue in pasted text, or a part of the words, could mislead. */
  get shortTask(): string {
    return this.task.length <= LONGEST_TASK ? this.task : ''
  }

  get phrase(): Phrase {
    this.knownPhrase ??= Phrase.of(this.shortTask, this.atStart)
    return this.knownPhrase
  }

  get planned(): Planned | undefined {
    this.knownPlan ??= { call: plannedCall(this) }
    return this.knownPlan.call
  }

  /** A project rule against a file that the task names. */
  get warning(): string | undefined {
    this.knownWarning ??= { rule: warningFor(this) }
    return this.knownWarning.rule
  }

  get turn(): Turn {
    this.knownTurn ??= new Turn(this.draft.history)
    return this.knownTurn
  }

  /** The files as they were when the user spoke, so that the words read the same all through the turn. */
  get atStart(): Places {
    const isMade = (path: string): boolean =>
      this.turn.moves.some(({ destination }) => isSameFile(destination, path)) ||
      (this.turn.hasChanged(path) && this.isModelsOwn(path))
    const wasThere = (path: string): boolean =>
      this.turn.moves.some(({ source }) => isSameFile(source, path))
    return {
      isFile: (path) => wasThere(path) || (this.isFile(path) && !isMade(path)),
      isFolder: (path) => this.isFolder(path),
    }
  }

  isModelsOwn(path: string): boolean {
    const [first] = this.itemsAbout(path).filter(({ verdict }) => verdict !== 'failed')
    return first?.call?.role === 'write'
  }

  /** In the host's own names. */
  callFor(use: FileCall): Detour | undefined {
    const tool = this.toolFor(use.action)
    const input = tool && this.draft.profile.inputFor?.(use, this.schemaOf(tool))
    return input ? { tool, input } : undefined
  }

  toolFor(role: ToolRole): string | undefined {
    return this.draft.toolFor(role)
  }

  schemaOf(tool: string): Schema {
    const offered = this.draft.request.tools?.find((each) => each.function?.name === tool)
    return offered?.function?.parameters ?? {}
  }

  requiredBy(tool: string): string[] {
    return this.schemaOf(tool).required ?? []
  }

  /** The results and attachments that concern a file. */
  itemsAbout(path: string): Item[] {
    return this.draft.history.items.filter(({ file, call }) =>
      [file ?? [], call?.files ?? []].flat().some((use) => isSameFile(use.path, path)),
    )
  }

  /** A path as it reads from the working folder, if it lies inside that. */
  inWorkingFolder(path: string): string {
    const [folder, given] = [withSlashes(this.draft.workingFolder ?? ''), withSlashes(path)]
    return folder && `${given}/`.startsWith(`${folder}/`) ? `.${given.slice(folder.length)}` : path
  }

  isOutside(path: string): boolean {
    return Boolean(this.draft.workingFolder) && this.inWorkingFolder(path).startsWith('/')
  }

  /** Whether the user wrote the start of an absolute path. */
  namesRootOf(path: string): boolean {
    const root = path.split('/', 2).join('/')
    return this.draft.history.textsOf('words').some((words) => words.includes(root))
  }

  isFile(path: string): boolean {
    const place = this.placeOf(path)
    return Boolean(place && this.disk?.isFile(place))
  }

  isFolder(path: string): boolean {
    const place = this.placeOf(path)
    return Boolean(place && this.disk?.isFolder(place))
  }

  /** Empty if there is none. Hosts show a file with LF line ends. */
  textOnDisk(path: string): string {
    const place = this.placeOf(path)
    return (place && this.disk?.textOf(place)?.replaceAll('\r\n', '\n')) ?? ''
  }

  private placeOf(path: string): string | undefined {
    const { workingFolder } = this.draft
    // Windows would log in to whatever machine such a path names.
    const isRemote = NETWORK_PATH.test(this.inWorkingFolder(path))
    return workingFolder && !isRemote ? resolve(workingFolder, path) : undefined
  }
}
