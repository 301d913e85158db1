/** What the guide knows of one request: the user's task, the tools, and the project's files. */
import { resolve } from 'node:path'
import type { ToolRole } from '../../profile.ts'
import type { Schema } from '../../protocol/chat.ts'
import type { Draft } from '../draft.ts'
import { isSameFile, withSlashes } from '../history/files.ts'
import type { Item } from '../history/items.ts'
import { endsOf } from '../history/relevance.ts'
import { type Licence, licenceIn } from './words.ts'

const NETWORK_PATH = /^[\\/]{2}/
const LONGEST_TASK = 300
/** A "yes" or "go on" rests on what was said before it. */
const MESSAGES_THAT_COUNT = 3

/** The files at absolute paths. No text from here is sent anywhere. */
export interface Disk {
  isFile(path: string): boolean
  textOf(path: string): string | undefined
}

export class Scene {
  readonly draft: Draft
  private readonly disk: Disk | undefined
  private knownTask: string | undefined

  constructor(draft: Draft, disk: Disk | undefined) {
    this.draft = draft
    this.disk = disk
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

  get licence(): Licence {
    return licenceIn(
      this.draft.history.textsOf('words').slice(-MESSAGES_THAT_COUNT).map(endsOf).join('\n'),
    )
  }

  /** Empty if they are long, since a cue in pasted text, or a part of the words, could mislead. */
  get shortTask(): string {
    return this.task.length <= LONGEST_TASK ? this.task : ''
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
