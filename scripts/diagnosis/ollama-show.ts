import type { OllamaShow } from '../../plugin/servers/ollama.ts'
import { positiveInteger } from '../../plugin/servers/server.ts'

export const trainedLengthOf = ({ model_info: info }: OllamaShow): number | undefined =>
  positiveInteger(info?.[`${info['general.architecture']}.context_length`])
