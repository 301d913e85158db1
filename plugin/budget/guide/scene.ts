/** What the guide knows of one request: the user's task, the tools, and the project's files. */
import { resolve } from 'node:path'
import type { ToolRole } from '../../profile.ts'
import type { Draft } from '../draft.ts'
import { isSameFile } from '../history/files.ts'
import type { Item } from '../history/items.ts'

/** The files at absolute paths. No text from here is sent anywhere. */
export interface Disk {
  isFile(path: string): boolean
  textOf(path: string): string | undefined
}

export class Scene {
  readonly draft: Draft
  private readonly disk: Disk | undefined

  constructor(draft: Draft, disk: Disk | undefined) {
    this.draft = draft
    this.disk = disk
  }

  /** The user's words in this turn. */
  get task(): string {
    return [...this.draft.history.current]
      .map(({ text }) => text)
      .join(' ')
      .trim()
  }

  toolFor(role: ToolRole): string | undefined {
    return this.draft.toolFor(role)
  }

  requiredBy(tool: string): string[] {
    const offered = this.draft.request.tools?.find((each) => each.function?.name === tool)
    return offered?.function?.parameters?.required ?? []
  }

  /** The results and attachments that concern a file. */
  itemsAbout(path: string): Item[] {
    return this.draft.history.items.filter(({ file, call }) =>
      [file ?? [], call?.files ?? []].flat().some((use) => isSameFile(use.path, path)),
    )
  }

  /** A path as it reads from the working folder, if it lies inside that. */
  inWorkingFolder(path: string): string {
    const folder = `${this.draft.workingFolder}/`
    return path.startsWith(folder) ? path.slice(folder.length) : path
  }

  isFile(path: string): boolean {
    const { workingFolder } = this.draft
    return Boolean(workingFolder && this.disk?.isFile(resolve(workingFolder, path)))
  }

  textOnDisk(path: string): string {
    const { workingFolder } = this.draft
    return (workingFolder && this.disk?.textOf(resolve(workingFolder, path))) || ''
  }
}
