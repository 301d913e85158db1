/** What the plugin and its browser half agree on. */

/** GET gives a `View` of `?session=`. POST with `&dismiss=` takes a notice away first. */
export const VIEW_PATH = '/api/toolcall-guard'

export interface ShownNotice {
  id: number
  text: string
}

export interface View {
  /** Missing until the conversation's first request to a self-hosted model. */
  line?: string
  notices: ShownNotice[]
}
