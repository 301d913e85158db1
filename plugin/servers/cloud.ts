/** Hosted APIs that people also enter by URL. They get no probes and no budget. */
const CLOUD_DOMAINS = [
  'aliyuncs.com/compatible-mode',
  'anthropic.com',
  'bigmodel.cn',
  'cerebras.ai',
  'deepinfra.com',
  'deepseek.com',
  'fireworks.ai',
  'githubcopilot.com',
  'googleapis.com',
  'groq.com',
  'minimax.io',
  'minimaxi.com',
  'mistral.ai',
  'moonshot.ai',
  'moonshot.cn',
  'ollama.com',
  'openai.azure.com',
  'openai.com',
  'opencode.ai',
  'openrouter.ai',
  'router.huggingface.co',
  'siliconflow.cn',
  'together.xyz',
  'volces.com',
  'x.ai',
  'z.ai',
]

export const LOOPBACK = /^https?:\/\/(?:localhost|127\.[\d.]+|\[::1\])[:/]/

export function isCloudUrl(url: string): boolean {
  if (!URL.canParse(url)) return false
  const { hostname, pathname } = new URL(url)
  const [, folder] = pathname.split('/')
  return CLOUD_DOMAINS.some((domain) =>
    [hostname, `${hostname}/${folder}`].some((at) => `.${at}`.endsWith(`.${domain}`)),
  )
}
